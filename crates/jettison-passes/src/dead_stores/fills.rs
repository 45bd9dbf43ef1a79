//! Deletes a store in a loop when the next loop overwrites each of its elements unread.
//!
//! Before: `for i { a[i] = 0 }; for i { a[i] = b[i] }`. After: `for i {}; for i { a[i] = b[i] }`.
//!
//! The second loop is sure to follow and to finish. Both loops go round by the same function of
//! variables that start and step alike, so the second makes every trip that the first does; and both
//! addresses are the same function of those variables.

use jettison_alias::Size;
use jettison_graph::{Graph, Node, Op, Region, Span, Touch};
use smallvec::SmallVec;

use super::Eliminator;
use crate::paths::Point;
use crate::reshape::Loop;
use crate::{Cx, Rewrite};

const MOST_STEPS: u32 = 64;
const DEEPEST: u32 = 6;

/// Compares values of two loops, iteration by iteration.
struct Lockstep<'g> {
    graph: &'g Graph,
    loops: [Loop; 2],
    back_edges: [Region; 2],
    /// Loop variables that are taken to be equal while their next values are compared.
    assumed: SmallVec<[(Node, Node); 2]>,
}

impl Lockstep<'_> {
    fn same(&mut self, a: Node, b: Node, depth: u32) -> bool {
        let (graph, [first, second]) = (self.graph, self.loops);
        let Some(depth) = depth.checked_sub(1) else { return false };
        match (graph.op(a), graph.op(b)) {
            _ if a == b || self.assumed.contains(&(a, b)) => true,
            (Op::Port(x), Op::Port(y)) if (x, y) == (first.head, second.head) => {
                self.assumed.push((a, b));
                let same = graph.passed(first.prologue, a) == graph.passed(second.prologue, b)
                    && self.same(
                        graph.passed(self.back_edges[0], a),
                        graph.passed(self.back_edges[1], b),
                        depth,
                    );
                self.assumed.pop();
                same
            }
            (op @ (Op::Binary(_) | Op::Compare(_) | Op::Cast(_) | Op::Gep { .. }), other) => {
                (op, graph.ty(a), graph.inputs(a).len())
                    == (other, graph.ty(b), graph.inputs(b).len())
                    && graph.inputs(a).zip(graph.inputs(b)).all(|(a, b)| self.same(a, b, depth))
            }
            _ => false,
        }
    }
}

impl Eliminator {
    pub(super) fn remove_overwritten_fills(&mut self, cx: &mut Cx<'_>) {
        for pair in Loop::innermost(cx, MOST_STEPS).windows(2) {
            let loops = [pair[0], pair[1]];
            for store in self.overwritten(cx, loops).unwrap_or_default() {
                let mut location = cx.alias.location(cx.graph, store).across(0);
                location.size = Size::Anywhere;
                let [first, second] = loops.map(|it| cx.alias.outline.span(it.body));
                let unread = self
                    .motion
                    .any(cx, Touch::READ, &location, Span { start: first.start, end: second.end })
                    .is_none();
                if unread && cx.fire(Rewrite::DeadFill, store).is_ok() {
                    cx.graph.remove(store);
                }
            }
        }
    }

    /// The stores of the first loop whose every element the second overwrites.
    fn overwritten(&mut self, cx: &Cx<'_>, loops: [Loop; 2]) -> Option<Vec<Node>> {
        let (graph, outline) = (&*cx.graph, &cx.alias.outline);
        let [(first_test, first_back), (second_test, second_back)] =
            [loops[0].bottom(graph)?, loops[1].bottom(graph)?];
        let mut lockstep = Lockstep {
            graph,
            loops,
            back_edges: [first_back, second_back],
            assumed: SmallVec::new(),
        };
        let same_trips = graph.index(first_back) == graph.index(second_back)
            && lockstep.same(graph.input(first_test, 0), graph.input(second_test, 0), DEEPEST);
        let (start, end) = (
            Point::before(graph, outline, loops[0].theta),
            Point::before(graph, outline, second_test),
        );
        if !same_trips
            || !outline.encloses(start.region, end.region)
            || cx.certainty().guard(cx, start, end).is_some()
        {
            return None;
        }
        let stores = |it: Loop| {
            graph
                .nodes(it.body)
                .filter(|&node| matches!(graph.op(node), Op::Store(_)) && graph.is_plain(node))
        };
        let size = |store| cx.context.size_of(graph.accessed_type(store));
        let mut covers = |early, late| {
            size(early).is_some()
                && size(late) >= size(early)
                && lockstep.same(graph.input(early, 0), graph.input(late, 0), DEEPEST)
        };
        Some(
            stores(loops[0])
                .filter(|&early| stores(loops[1]).any(|late| covers(early, late)))
                .collect(),
        )
    }
}
