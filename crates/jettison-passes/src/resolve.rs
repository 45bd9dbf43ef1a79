//! An access through a loaded pointer that can only lead to one global names that global instead.
//!
//! Before: `p = load @route; store p, 1`, where `@route` only ever holds null or `@level`.
//! After: `store @level, 1`. The other passes then see that it must alias other accesses to `@level`.
//!
//! An access through null is undefined, so one that runs is at that address. Only the access
//! changes: the pointer itself may well be null, and its other uses keep it. Where the offset is not
//! known, an access that fills the global can only be at its start.

use jettison_graph::{Constant, Node, Op, Step, Symbol, Type};
use rustc_hash::FxHashMap;

use crate::{Cx, Rewrite};

pub fn applies(cx: &Cx<'_>) -> bool {
    !cx.alias.facts.sole_targets(cx.graph.symbol).is_empty()
}

pub fn run(cx: &mut Cx<'_>) {
    // For each pointer with a sole target: the global, and the offset if it is known.
    let targets = cx.alias.facts.sole_targets(cx.graph.symbol).iter();
    let mut known: FxHashMap<Node, _> =
        targets.map(|it| (it.load, (it.symbol, it.offset.map(i64::from)))).collect();
    for index in 0..cx.alias.outline.steps().len() {
        let Step::Node(node) = cx.alias.outline.steps()[index] else { continue };
        let graph = &*cx.graph;
        let Some(&(symbol, start)) = graph.inputs(node).next().and_then(|it| known.get(&it)) else {
            continue;
        };
        if let Op::Gep { offset } = graph.op(node) {
            let start = start.filter(|_| graph.inputs(node).len() == 1);
            known.insert(node, (symbol, start.and_then(|start| start.checked_add(offset))));
        } else if graph.is_plain(node)
            && let Some(offset) = place(cx, node, symbol, start)
            && cx.fire(Rewrite::Resolve, node).is_ok()
        {
            let address = cx.graph.constant(Type::PTR, Constant::Address { symbol, offset });
            cx.graph.set_input(node, 0, address);
        }
    }
}

/// Where in a global an access lies, if that is certain and in bounds.
fn place(cx: &Cx<'_>, access: Node, symbol: Symbol, start: Option<i64>) -> Option<i32> {
    let size = cx.context.size_of(cx.graph.accessed_type(access))?;
    let spare = cx.context.delta(symbol)?.size?.checked_sub(size)?;
    let fills = spare == 0 && cx.context.symbols[symbol].linkage.is_final();
    let start = start.or(fills.then_some(0))?;
    i32::try_from(start)
        .ok()
        .filter(|&start| u64::try_from(start).is_ok_and(|start| start <= spare))
}
