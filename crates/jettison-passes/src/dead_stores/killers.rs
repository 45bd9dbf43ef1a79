//! The nodes that make what a location holds irrelevant.

use jettison_alias::{Aliasing, Base, Granules, Location, Root, Size};
use jettison_graph::{Builtin, Effects, Graph, Node, Op, Policy, Time};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::Cx;

/// How many later copies and fills with a location's base are looked at.
const MOST_BULK: usize = 16;

#[derive(Clone, Copy)]
struct Killer {
    node: Node,
    time: Time,
    offset: i64,
    size: u32,
}

/// All lists are in the order of time.
#[derive(Default)]
pub struct Killers {
    small: Granules<Killer>,
    bulk: FxHashMap<Base, SmallVec<[Killer; 1]>>,
    /// Where the object at a root is freed, or its lifetime ends.
    ends: FxHashMap<Root, SmallVec<[Time; 2]>>,
}

impl Killers {
    /// Also returns the plain stores, copies and fills, with what they write.
    pub fn new(cx: &mut Cx<'_>) -> (Self, Vec<(Node, Location)>) {
        let (graph, mut killers, mut stores) = (&*cx.graph, Self::default(), Vec::new());
        let nodes = cx.alias.outline.memory_nodes(cx.alias.outline.whole()).to_vec();
        killers.small = Granules::with_capacity(nodes.len() / 4);
        for (time, node) in nodes {
            let location = match graph.op(node) {
                Op::Store(_) if graph.is_plain(node) => Some(cx.alias.location(graph, node)),
                Op::Call(..) if !graph.has_regions(node) && !cx.alias.is_ordered(graph, node) => {
                    killers.note_end(
                        cx.alias.builtin(graph, node),
                        &mut cx.alias,
                        graph,
                        node,
                        time,
                    );
                    cx.alias
                        .destination(graph, node)
                        .filter(|_| !cx.alias.effects(graph, node).contains(Effects::PINNED))
                }
                _ => None,
            };
            let Some(location) = location else { continue };
            stores.push((node, location));
            if let Size::Exactly(size) = location.size {
                let killer = Killer { node, time, offset: location.address.offset, size };
                if !killers.small.insert(&cx.alias, &location, killer) {
                    killers.bulk.entry(location.address.base).or_default().push(killer);
                }
            }
        }
        (killers, stores)
    }

    fn note_end(
        &mut self,
        builtin: Option<Builtin>,
        alias: &mut Aliasing<'_>,
        graph: &Graph,
        call: Node,
        time: Time,
    ) {
        let argument = match builtin {
            Some(Builtin::Free(argument)) => argument.into(),
            Some(Builtin::LifetimeEnd) => graph.arguments(call).len() - 1,
            _ => return,
        };
        let address = alias.address(graph, graph.input(call, argument));
        let base = alias.base(address.base);
        // `free(null)` ends nothing, whatever lies at a distance from null.
        if address.offset == 0
            && base.terms.is_empty()
            && !graph.policy.contains(Policy::NULL_IS_VALID)
        {
            self.ends.entry(base.root).or_default().push(time);
        }
    }

    /// Whether anything could kill a store: something later, or earlier in a loop around it.
    #[inline]
    pub fn may_kill(&self, cx: &Cx<'_>, store: Node, location: &Location) -> bool {
        let outline = &cx.alias.outline;
        let since = outline.theta(cx.graph.region(store)).map(|theta| outline.time(theta));
        let own = outline.time(store);
        self.next(cx, location, own + 1).is_some()
            || since.and_then(|since| self.next(cx, location, since)).is_some_and(|time| time < own)
    }

    /// The time of the first killer of a location from `time` on.
    #[inline]
    pub fn next(&self, cx: &Cx<'_>, location: &Location, time: Time) -> Option<Time> {
        let covers = |killer: &&Killer| {
            let skip = location.address.offset.wrapping_sub(killer.offset) as u64;
            let fits = location.size.bytes().is_some_and(|size| {
                skip <= killer.size.into() && skip + u64::from(size) <= killer.size.into()
            });
            fits && cx.graph.is_live(killer.node)
                && cx.alias.outline.time(killer.node) == killer.time
        };
        let first = |list: &[Killer], most: usize| {
            list[list.partition_point(|killer| killer.time < time)..]
                .iter()
                .take(most)
                .find(covers)
                .map(|killer| killer.time)
        };
        let small =
            self.small.near(&cx.alias, location).next().and_then(|list| first(list, 4 * MOST_BULK));
        if self.bulk.is_empty() && self.ends.is_empty() {
            return small;
        }
        let bulk = self.bulk.get(&location.address.base).and_then(|list| first(list, MOST_BULK));
        let ends = self.ends.get(&cx.alias.base(location.address.base).root);
        let end = ends.and_then(|ends| ends.get(ends.partition_point(|&end| end < time)).copied());
        [small, bulk, end].into_iter().flatten().min()
    }
}
