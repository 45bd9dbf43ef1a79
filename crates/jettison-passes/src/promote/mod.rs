//! Promotion: a location that a loop stores to lives in a loop variable instead.
//!
//! Before: `theta { v = load p; store p, v + x }`. After: `v = load p; theta { v += x }; store p, v`.
//!
//! Invariant: at each point of the loop, `v` is what a load of `p` would have returned. So `p` is
//! invariant, its accesses are plain, and nothing else in the loop touches it or can end the function
//! while memory is out of date. The first load is sure to have run, or cannot fault. An exit stores
//! only if the loop would have stored: memory may be read-only, or another thread's.
//!
//! Loops are tried from the outside in, so a cell leaves as much of a nest as it can.

mod cell;
mod commit;
mod plan;

use jettison_graph::{Node, Region, Span};
use rustc_hash::FxHashMap;

pub use self::cell::Cell;
use crate::Cx;
use crate::cost::DEEPEST_NEST;
use crate::motion::{Motion, outermost_loops};

#[derive(Default)]
struct Promoter {
    motion: Motion,
    /// The first write-back at each exit. A later one goes in front: the stores that it replaces were
    /// found to come before those of the cells already promoted.
    fronts: FxHashMap<Region, Node>,
    /// How many more write-backs may be made, since cells times exits can be quadratic.
    allowance: usize,
}

pub fn run(cx: &mut Cx<'_>) {
    let mut promoter = Promoter { allowance: cx.graph.node_count(), ..Promoter::default() };
    let mut thetas = shallow_nests(cx);
    for span in outermost_loops(cx).into_iter().rev() {
        promoter.motion.focus(span);
        while let Some(theta) = thetas.pop_if(|theta| span.contains(cx.alias.outline.time(*theta)))
        {
            promoter.promote_in(cx, theta);
        }
    }
}

/// The thetas that hold few enough levels of others, each after those inside it.
fn shallow_nests(cx: &Cx<'_>) -> Vec<Node> {
    let outline = &cx.alias.outline;
    // For each level, the deepest one that has been reached since a theta there ended.
    let mut deepest = Vec::new();
    let is_shallow = |&theta: &Node| {
        let level = outline.loop_depth(cx.graph.region(theta)) as usize;
        deepest.resize(deepest.len().max(level + 2), 0);
        let reached = std::mem::take(&mut deepest[level + 1]).max(level);
        deepest[level] = deepest[level].max(reached);
        reached - level < DEEPEST_NEST as usize
    };
    outline.thetas().iter().copied().filter(is_shallow).collect()
}

/// What promotion would say of each cell of a theta. Changes nothing.
pub(crate) fn verdicts(
    cx: &mut Cx<'_>,
    motion: &mut Motion,
    theta: Node,
) -> Vec<(Cell, Result<(), crate::Stays>)> {
    let allowance = cx.graph.node_count();
    let mut promoter =
        Promoter { motion: std::mem::take(motion), allowance, ..Promoter::default() };
    let (span, mut survey) = (cx.alias.outline.node_span(cx.graph, theta), None);
    let cells = Cell::all(cx, &mut promoter.motion, span).into_iter();
    let verdicts = cells.map(|cell| {
        let verdict = promoter.plan(cx, theta, &cell, &mut survey).map(drop);
        (cell, verdict)
    });
    let verdicts = verdicts.collect();
    *motion = promoter.motion;
    verdicts
}

impl Promoter {
    fn promote_in(&mut self, cx: &mut Cx<'_>, theta: Node) {
        let span: Span = cx.alias.outline.node_span(cx.graph, theta);
        let mut survey = None;
        for cell in Cell::all(cx, &mut self.motion, span) {
            let result = self
                .plan(cx, theta, &cell, &mut survey)
                .and_then(|plan| self.commit(cx, theta, &cell, &plan));
            for member in &cell.members {
                cx.note(member.node, result);
            }
        }
    }
}
