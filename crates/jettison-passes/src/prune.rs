//! Pruning: a branch whose predicate has become a constant gives way to the arm that it takes.
//!
//! Before: `if true { a } else { b }`. After: `a`.
//! The other arms never run, and neither does what only they lead to.

use jettison_graph::{Graph, Landing, Node, Op, Place, Region, Step, Type};

use crate::fold::arm_for;
use crate::reshape::hand_over;
use crate::{Cx, Rewrite};

/// The arm that a gamma is sure to take.
fn taken_arm(graph: &Graph, gamma: Node) -> Option<Region> {
    matches!(graph.op(gamma), Op::Branch | Op::Switch(_)).then_some(())?;
    arm_for(graph, gamma, graph.as_unsigned(graph.input(gamma, 0))?)
}

pub fn applies(cx: &Cx<'_>) -> bool {
    cx.has_known_branch
}

pub fn run(cx: &mut Cx<'_>) {
    cx.has_known_branch = false;
    let graph = &*cx.graph;
    let is_tied = |step: &Step| match *step {
        Step::Enter(region) => graph.is_unique(region) || graph.landing(region) == Landing::Closed,
        // One irreducible entry may be kept alive by another, which no walk in order would find.
        Step::Node(node) => graph.is_theta(node) && graph.body(node).is_none(),
        Step::Leave(_) | Step::End(_) => false,
    };
    if cx.alias.outline.steps().iter().any(is_tied) {
        return;
    }
    let gammas: Vec<_> =
        graph.live_nodes().filter(|&node| taken_arm(graph, node).is_some()).collect();
    for gamma in gammas {
        if cx.graph.is_live(gamma) && cx.fire(Rewrite::FoldBranch, gamma).is_ok() {
            keep_arm(cx, gamma);
            cx.is_forwarded = false;
        }
    }
    cx.graph.remove_unreachable(Graph::ROOT);
}

/// Puts a scope that holds the taken arm in the place of a gamma.
fn keep_arm(cx: &mut Cx<'_>, gamma: Node) {
    let arm = taken_arm(cx.graph, gamma).expect("its predicate is still a constant");
    let scope = cx.graph.add(Place::Before(gamma), Op::Scope, Type::Void, &[]);
    let body = cx.graph.add_region(scope);
    hand_over(cx, cx.graph.end(gamma), cx.graph.end(scope));
    while let Some(node) = cx.graph.first(arm) {
        cx.graph.move_to(node, Place::End(body));
    }
    if let Some(label) = cx.graph.exit(arm) {
        let values = cx.graph.clear_exit(arm);
        cx.graph.set_exit(body, label, &values);
    }
    cx.graph.remove(gamma);
}
