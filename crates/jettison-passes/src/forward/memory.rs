//! The accesses that the walk has passed: writes that hide a value, and sources that give one.

use cranelift_entity::EntitySet;
use jettison_alias::{Accesses, Base, Granules, Location};
use jettison_graph::{Builtin, Node, Span, Time, Touch};

use crate::Cx;

/// A plain load or store.
#[derive(Clone, Copy)]
pub struct Source {
    pub node: Node,
    pub time: Time,
    pub offset: i32,
    pub size: u32,
}

impl Source {
    /// Where `location`, which has the same base, starts and ends, counted from the source's start.
    #[inline]
    pub fn place_of(self, location: &Location) -> (i64, i64) {
        let start = location.address.offset - i64::from(self.offset);
        (start, start + i64::from(location.size.bytes().unwrap_or(0)))
    }

    #[inline]
    pub fn overlaps(self, location: &Location) -> bool {
        let (start, end) = self.place_of(location);
        end > 0 && start < self.size.into()
    }
}

pub struct Memory {
    pub writes: Accesses,
    sources: Granules<Source>,
    /// Bases written by a copy, a fill, or a store too large to be filed as a source.
    bulk: EntitySet<Base>,
    /// The writes of the outermost loop that the walk is in, indexed before the walk gets to them.
    ahead: Option<(Span, Accesses)>,
}

impl Memory {
    /// With room for the accesses that a function of this many nodes usually has.
    pub fn new(nodes: usize) -> Self {
        Self {
            writes: Accesses::with_capacity(Touch::WRITE, nodes / 6),
            sources: Granules::with_capacity(nodes / 8),
            bulk: EntitySet::new(),
            ahead: None,
        }
    }

    /// Files a plain store.
    #[inline]
    pub fn add_store(&mut self, cx: &Cx<'_>, store: Node, location: &Location) {
        self.writes.push(&cx.alias, cx.graph, store, Some(*location));
        if !self.add_source(cx, store, location) {
            self.bulk.insert(location.address.base);
        }
    }

    /// Files any other node that may write.
    #[inline]
    pub fn add_write(&mut self, cx: &mut Cx<'_>, node: Node) {
        self.writes.add(&mut cx.alias, cx.graph, node);
        if let Some(Builtin::MemCopy | Builtin::MemMove | Builtin::MemSet) =
            cx.alias.builtin(cx.graph, node)
        {
            self.bulk.insert(cx.alias.address(cx.graph, cx.graph.input(node, 0)).base);
        }
    }

    #[inline]
    pub fn add_source(&mut self, cx: &Cx<'_>, node: Node, location: &Location) -> bool {
        let (offset, size) = (location.address.offset as i32, location.size.bytes().unwrap_or(0));
        self.sources.insert(
            &cx.alias,
            location,
            Source { node, time: cx.alias.outline.time(node), offset, size },
        )
    }

    pub fn has_bulk_write(&self, base: Base) -> bool {
        self.bulk.contains(base)
    }

    /// The last source before `time` that overlaps a location and passes a test.
    #[inline]
    pub fn last_source(
        &self,
        cx: &Cx<'_>,
        location: &Location,
        time: Time,
        test: impl Fn(Source) -> bool,
    ) -> Option<Source> {
        let last_in = |list: &[Source]| {
            let earlier = &list[..list.partition_point(|source| source.time < time)];
            earlier.iter().rev().copied().find(|&source| source.overlaps(location) && test(source))
        };
        self.sources.near(&cx.alias, location).filter_map(last_in).max_by_key(|source| source.time)
    }

    /// A write in a loop that a later iteration's access to `location` may follow.
    pub fn write_in_loop(
        &mut self,
        cx: &mut Cx<'_>,
        location: &Location,
        theta: Node,
        now: Time,
    ) -> Option<Node> {
        let outline = &cx.alias.outline;
        let (span, location) =
            (outline.loop_span(cx.graph, theta), location.across(outline.time(theta)));
        if span.end < now {
            return self
                .writes
                .last(&mut cx.alias, cx.graph, &location, span)
                .map(|write| write.node);
        }
        if !self.ahead.as_ref().is_some_and(|ahead| ahead.0.contains(now)) {
            let around =
                std::iter::successors(Some(theta), |&inner| outline.theta(cx.graph.region(inner)));
            let whole = outline.loop_span(cx.graph, around.last().unwrap_or(theta));
            self.ahead = Some((whole, Accesses::of(Touch::WRITE, &mut cx.alias, cx.graph, whole)));
        }
        self.ahead
            .as_mut()?
            .1
            .last(&mut cx.alias, cx.graph, &location, span)
            .map(|write| write.node)
    }
}
