//! Finds out whether `restrict` would help by trying it: the passes run on a copy of the function
//! in which one parameter is `noalias`.

use jettison_alias::Root;
use jettison_graph::{Graph, Node, Op, Outline, ParamTraits};

use super::Finding;
use crate::{Cx, PASSES, Run};

/// Each trial costs a run of the passes.
const MOST_TRIALS: usize = 8;

pub fn restrict_parameters(cx: &mut Cx<'_>, found: &mut [Finding]) {
    let mut suspects = vec![Vec::new(); cx.graph.params.len()];
    for (index, finding) in found.iter().enumerate() {
        for access in finding.blockers.first().into_iter().flat_map(|&it| [finding.node, it]) {
            if let Some(param) = plain_parameter(cx, access) {
                suspects[param].push(index);
            }
        }
    }
    let passes: Vec<_> = PASSES.iter().collect();
    let suspects = suspects.iter().enumerate().filter(|it| !it.1.is_empty());
    for (param, indices) in suspects.take(MOST_TRIALS) {
        let mut copy = cx.graph.clone();
        copy.params[param].traits |= ParamTraits::NO_ALIAS;
        let run = Run::new(cx.options, cx.stage);
        let (done, _) =
            run.function(&passes, cx.context, cx.alias.facts, &mut copy, cx.function, u64::MAX);
        if done.warning.is_some() {
            continue;
        }
        let outline = Outline::new(&copy);
        for &index in indices {
            let node = found[index].node;
            if depth(&copy, &outline, node) < depth(cx.graph, &cx.alias.outline, node) {
                found[index].freed_by.get_or_insert(param);
            }
        }
    }
}

/// How many loops repeat a node.
fn depth(graph: &Graph, outline: &Outline, node: Node) -> usize {
    let around = |&node: &Node| outline.theta(graph.region(node));
    std::iter::successors(Some(node).filter(|&it| graph.is_live(it)), around).skip(1).count()
}

/// The parameter that a load or store goes through, unless it is `noalias` already.
fn plain_parameter(cx: &mut Cx<'_>, access: Node) -> Option<usize> {
    cx.graph.op(access).access()?;
    let address = cx.alias.location(cx.graph, access).address;
    let Root::Value(mut root) = cx.alias.base(address.base).root else { return None };
    // A cursor is a loop variable whose first input is where it starts.
    if let Op::Port(label) = cx.graph.op(root)
        && cx.graph.is_entry(label)
    {
        let starts = cx.graph.inputs(root).min_by_key(|&input| cx.alias.outline.time(input))?;
        let address = cx.alias.address(cx.graph, starts);
        let Root::Value(start) = cx.alias.base(address.base).root else { return None };
        root = start;
    }
    let Op::Param(index) = cx.graph.op(root) else { return None };
    let traits = cx.graph.params[index as usize].traits;
    (!traits.contains(ParamTraits::NO_ALIAS)).then_some(index as usize)
}
