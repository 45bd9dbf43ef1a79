//! Deletes what nothing needs.
//!
//! Before: `a = load p; b = a + 1; return 0`. After: `return 0`.
//! A node is needed if it has an effect that must happen, or if a needed node uses it. Marking from
//! the effects also finds loop variables that only feed themselves.

use cranelift_entity::EntityRef;
use jettison_graph::{Edits, Graph, Node, Op};
use smallvec::SmallVec;

use crate::paths::sole_input;
use crate::{Cx, Rewrite};

const MOST_CARRIERS: usize = 4;

pub fn run(cx: &mut Cx<'_>) {
    let mut needed = vec![false; cx.graph.node_count()];
    let mut unsure = Vec::new();
    let (mut work, mut carriers) = (Vec::new(), Vec::new());
    // Users mostly come after what they use, so going backward decides most nodes at first sight.
    for node in
        cx.graph.all_nodes().rev().filter(|&node| cx.graph.is_live(node) && !cx.graph.floats(node))
    {
        if cx.graph.is_port(node) && is_written(cx, node) && is_carrier(cx.graph, node) {
            carriers.push(node);
        }
        if !needed[node.index()] && cx.alias.effects(cx.graph, node).is_removable() {
            unsure.push(node);
            continue;
        }
        work.push(node);
        while let Some(user) = work.pop() {
            for input in cx.graph.inputs(user) {
                if !std::mem::replace(&mut needed[input.index()], true) && input > node {
                    work.push(input);
                }
            }
        }
    }
    unsure.retain(|&node| !needed[node.index()]);
    remove_all(cx, &unsure);
    if cx.statistics.total_fired() > 0 {
        carriers.into_iter().for_each(|port| release_phi(cx, port));
    }
}

/// Whether all inputs of a port are one value, once the ports that carry them are looked through.
fn is_carrier(graph: &Graph, port: Node) -> bool {
    let inner = |&value: &Node| sole_input(graph, Some(value).filter(|&it| graph.is_port(it))?);
    let carried = |input| std::iter::successors(Some(input), inner).take(MOST_CARRIERS).last();
    let mut values = graph.inputs(port).map(carried);
    values.next().is_some_and(|first| values.all(|value| value == first))
}

/// A port that only carries a value out of a loop stays, but need not be an instruction any more.
fn release_phi(cx: &mut Cx<'_>, port: Node) {
    let (Op::Port(label), true) = (cx.graph.op(port), cx.graph.is_live(port)) else { return };
    if cx.fire(Rewrite::Fold, port).is_ok() {
        let inputs: SmallVec<[_; 4]> = cx.graph.inputs(port).collect();
        let bare = cx.graph.add_port(label, cx.graph.ty(port), &inputs);
        cx.alias.inherit(bare, port);
        cx.graph.replace(port, bare);
    }
}

fn is_written(cx: &Cx<'_>, node: Node) -> bool {
    !cx.graph.edits(node).contains(Edits::NEW)
}

/// Removes nodes that only use one another: all of them, or none if the fuel runs out.
fn remove_all(cx: &mut Cx<'_>, nodes: &[Node]) {
    if nodes.iter().filter(|&&node| is_written(cx, node)).count() as u64 > cx.fuel {
        // What is left goes unspent, so that more fuel never skips an earlier rewrite.
        cx.fuel = 0;
        return;
    }
    for &node in nodes {
        if cx.fire_unless_new(Rewrite::Delete, node).is_ok() {
            cx.graph.remove(node);
        }
    }
}
