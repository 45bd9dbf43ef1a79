//! The questions that hoisting, sinking and promotion all ask, with analyses made on first need.

use jettison_alias::{Accesses, Address, Extension, Location, Root, Size};
use jettison_graph::{
    Builder, Cast, Constant, Effects, Landing, LoopHints, Node, Op, Place, Region, Span, Time,
    Touch, Traits, Type,
};

use crate::paths::Point;
use crate::speculation::Speculation;
use crate::{Cx, Stays};

/// A call that only reads is compared with each write in a span, so only up to this many.
const MOST_WRITES_PER_CALL: usize = 256;

#[derive(Default)]
pub struct Motion {
    pub speculation: Speculation,
    /// The span that the two indexes cover.
    span: Span,
    reads: Option<Accesses>,
    writes: Option<Accesses>,
}

impl Motion {
    /// Says that the coming questions are about this span.
    pub fn focus(&mut self, span: Span) {
        if self.span != span {
            (self.span, self.reads, self.writes) = (span, None, None);
        }
    }

    pub fn index(&mut self, cx: &mut Cx<'_>, kind: Touch) -> &mut Accesses {
        let slot = if kind == Touch::READ { &mut self.reads } else { &mut self.writes };
        slot.get_or_insert_with(|| Accesses::of(kind, &mut cx.alias, cx.graph, self.span))
    }

    /// The last write in a span that may change a location by the end of that span.
    pub fn last_write(&mut self, cx: &mut Cx<'_>, location: &Location, span: Span) -> Option<Node> {
        self.index(cx, Touch::WRITE)
            .last(&mut cx.alias, cx.graph, location, span)
            .map(|write| write.node)
    }

    /// The last read or write in a span that may touch a location, wherever control goes from there.
    pub fn any(
        &mut self,
        cx: &mut Cx<'_>,
        kind: Touch,
        location: &Location,
        span: Span,
    ) -> Option<Node> {
        self.index(cx, kind).any(&mut cx.alias, cx.graph, location, span).map(|entry| entry.node)
    }

    /// Checks that nothing in a span changes what a load or call would read in `region`. `view` says
    /// how the reader's tags apply there.
    pub fn reads_the_same(
        &mut self,
        cx: &mut Cx<'_>,
        reader: Node,
        (span, region): (Span, Region),
        view: impl Fn(Location) -> Location,
    ) -> Result<(), Stays> {
        let clobbered = |by: Option<Node>| by.map_or(Ok(()), |by| Err(Stays::Clobbered { by }));
        let Some(call) = cx.alias.behaviour(cx.graph, reader) else {
            let location = view(cx.alias.location(cx.graph, reader));
            let writes = self.index(cx, Touch::WRITE);
            let write = writes.last_reaching(&mut cx.alias, cx.graph, &location, span, region);
            return clobbered(write.map(|write| write.node));
        };
        let writes = self.index(cx, Touch::WRITE).within(span);
        if writes.len() > MOST_WRITES_PER_CALL {
            return Err(Stays::Unprofitable);
        }
        let graph = &*cx.graph;
        let through_pointers = (call.other | call.errno | call.inaccessible).is_empty()
            && graph
                .arguments(reader)
                .all(|it| graph.ty(it).is_pointer() || !cx.context.holds_pointer(graph.ty(it)));
        let mut clobbers = writes.iter().filter(|write| match write.location {
            Some(written) => {
                !cx.alias.touch(graph, reader, &written.untagged(), Touch::READ).is_empty()
            }
            None if !through_pointers => true,
            None => {
                graph.arguments(reader).filter(|&it| graph.ty(it).is_pointer()).any(|pointer| {
                    let read = cx.alias.pointee(graph, pointer, Size::Anywhere, None);
                    !cx.alias.touch(graph, write.node, &read, Touch::WRITE).is_empty()
                })
            }
        });
        clobbered(clobbers.next().map(|write| write.node))
    }
}

/// The spans of the thetas that no other encloses.
pub fn outermost_loops(cx: &Cx<'_>) -> Vec<Span> {
    let outline = &cx.alias.outline;
    let mut spans: Vec<Span> = Vec::new();
    for &theta in outline.thetas().iter().rev() {
        let span = outline.node_span(cx.graph, theta);
        if !spans.last().is_some_and(|outer| outer.contains(span.start)) {
            spans.push(span);
        }
    }
    spans.reverse();
    spans
}

/// Checks that code may be taken out of a theta and put before it.
pub fn may_leave(cx: &Cx<'_>, theta: Node) -> Result<(), Stays> {
    if cx.graph.hints(theta).contains(LoopHints::NO_MOTION) {
        return Err(Stays::Forbidden);
    }
    if cx.graph.landing(cx.graph.prologue(theta)) == Landing::Open {
        Ok(())
    } else {
        Err(Stays::NoLanding)
    }
}

/// Whether a node without regions does nothing but yield a value, though it may read or trap.
pub fn only_computes(cx: &Cx<'_>, node: Node) -> Option<Effects> {
    let effects = cx.alias.effects(cx.graph, node);
    let fresh = matches!(cx.graph.op(node), Op::Call(..))
        && cx.alias.traits(cx.graph, node).contains(Traits::FRESH_RESULT);
    (effects.is_removable() && !fresh && cx.may_keep(cx.graph.ty(node))).then_some(effects)
}

/// The times at which something may run after `since` and before control gets to `point`.
pub fn between(cx: &Cx<'_>, since: Time, point: Point) -> Span {
    let outline = &cx.alias.outline;
    let loops = std::iter::successors(outline.theta(point.region), |&theta| {
        outline.theta(cx.graph.region(theta))
    });
    let passed =
        loops.take_while(|&theta| cx.graph.body(theta).is_none() || outline.time(theta) >= since);
    Span {
        start: since + 1,
        end: passed.last().map_or(point.time - 1, |theta| outline.loop_span(cx.graph, theta).end),
    }
}

/// Whether all that an address is made of can be used at a point.
pub fn is_at_hand(cx: &Cx<'_>, address: Address, point: Point) -> bool {
    cx.alias.base(address.base).values().all(|value| point.sees(cx.graph, &cx.alias.outline, value))
}

/// Builds an address that is at hand, with no flag that could make it poison. `like` is an access to it.
pub fn build_address(cx: &mut Cx<'_>, address: Address, like: Node, place: Place) -> Node {
    let base = cx.alias.base(address.base).clone();
    let (ty, width) = (cx.graph.ty(cx.graph.input(like, 0)), Type::Int(base.index_bits));
    let mut build: Builder<'_> = cx.build(place, like);
    let mut pointer = match base.root {
        Root::Value(root) => root,
        Root::Symbol(symbol) => build.graph.constant(ty, Constant::Address { symbol, offset: 0 }),
    };
    for term in base.terms {
        let index = if term.extension == Extension::Zero {
            build.cast(Cast::ZExt, term.value, width)
        } else {
            term.value
        };
        pointer = build.element(pointer, index, term.scale, width);
    }
    build.offset(pointer, address.offset)
}
