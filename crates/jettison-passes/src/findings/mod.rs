//! Findings: the loads and stores that stay in a loop though their address does not change.
//!
//! A pass's refusal goes stale as soon as a later pass succeeds. So findings are taken from the final
//! graph, by asking hoisting and promotion for their plans and committing none.

mod steady;
mod trial;

use jettison_alias::{Facts, Location};
use jettison_graph::{Module, Node, Op, Span, Touch};
use jettison_options::{Options, Stage};
use rustc_hash::FxHashMap;

use self::steady::{Access, Steady};
use crate::motion::{Motion, outermost_loops};
use crate::paths::Point;
use crate::{Cx, Skip, Stays, hoist, promote};

/// A finding lists at most this many nodes that block it.
pub const MOST_BLOCKERS: usize = 32;

/// Whether to optimize copies of each function, to fill in [`Finding::freed_by`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trials {
    Run,
    Skip,
}

/// Why an access is still in its loop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    Refused(Stays),
    /// Its address comes from this load, which stays in the loop too.
    HangsOn(Node),
    /// Nothing is in its way now: the passes have not seen the code in this form.
    Unvisited,
}

#[derive(Clone, Debug)]
pub struct Finding {
    /// An index into the module's graphs.
    pub function: usize,
    pub node: Node,
    /// The innermost loop around it.
    pub theta: Node,
    /// The innermost loop around that one in which its address changes.
    pub varies_in: Option<Node>,
    pub cause: Cause,
    /// Whether the loop stores to this very address.
    pub updated: bool,
    /// If other accesses are the cause, those that may meet it, the most frequent first. For a load,
    /// those that may write come before those that only read.
    pub blockers: Vec<Node>,
    /// Whether the first blocker may write its memory, and not only read it.
    pub is_written: bool,
    /// If the first blocker is a call, the index of the graph and the node in it that is to blame.
    pub culprit: Option<(usize, Node)>,
    /// The index of a parameter that frees it when marked `noalias`, as a trial showed.
    pub freed_by: Option<usize>,
    /// How often it runs: in all if a profile counted the function's calls, else for each call.
    pub executions: f64,
}

/// The findings of a module, by function and in the order of the code. The module is left as it was.
pub fn findings(module: &mut Module, options: &Options, trials: Trials) -> Vec<Finding> {
    let options = &Options { eager: false, verify: false, dump: false, ..options.clone() };
    let facts = Facts::new(module, options);
    let Module { context, graphs } = module;
    let mut all = Vec::new();
    for (function, graph) in graphs.iter_mut().enumerate() {
        if Skip::of(graph.policy).is_some() || !graph.has_loops() {
            continue;
        }
        let mut cx = Cx { function, ..Cx::new(context, &facts, graph, options, Stage::Standalone) };
        let mut found = examine(&mut cx);
        if trials == Trials::Run {
            trial::restrict_parameters(&mut cx, &mut found);
        }
        all.append(&mut found);
    }
    all
}

fn examine(cx: &mut Cx<'_>) -> Vec<Finding> {
    let mut found = Vec::new();
    let (mut motion, mut steady) = (Motion::default(), Steady::default());
    for span in outermost_loops(cx) {
        motion.focus(span);
        let mut cells = FxHashMap::<Node, FxHashMap<Node, _>>::default();
        for Access { node, theta, varies_in, hangs_on, is_stored } in steady.accesses(cx, span) {
            let cells = cells.entry(theta).or_insert_with(|| cells_of(cx, &mut motion, theta));
            let cell = cells.get(&node).copied();
            let point = Point::before(cx.graph, &cx.alias.outline, node);
            let verdict = match (hangs_on, cell) {
                (Some(load), _) if cx.graph.is_plain(node) => Cause::HangsOn(load),
                (_, Some((_, verdict))) => {
                    verdict.map_or_else(Cause::Refused, |()| Cause::Unvisited)
                }
                _ => hoisting(cx, &mut motion, node, point, theta),
            };
            let blockers = match verdict {
                Cause::Refused(Stays::Clobbered { by } | Stays::Observed { by }) => {
                    blockers(cx, &mut motion, node, theta, cell.map(|cell| cell.0), by)
                }
                _ => Vec::new(),
            };
            let is_written = blockers.first().is_some_and(|it| it.1 == Touch::WRITE);
            let culprit = blockers.first().and_then(|&(call, kind)| {
                cx.alias.behaviour(cx.graph, call)?;
                let location = cx.alias.location(cx.graph, node);
                let culprit = cx.alias.blame(cx.graph, call, &location, kind)?;
                Some((culprit.function as usize, culprit.node))
            });
            let calls = cx.graph.entry_count.unwrap_or(1) as f64;
            found.push(Finding {
                function: cx.function,
                node,
                theta,
                varies_in,
                cause: verdict,
                updated: cell.is_some() || is_stored,
                blockers: blockers.into_iter().map(|it| it.0).collect(),
                is_written,
                culprit,
                freed_by: None,
                executions: calls * f64::from(runs(cx, node)),
            });
        }
    }
    found
}

/// For each access that is part of a cell, the cell's bytes and what promotion says of it.
fn cells_of(
    cx: &mut Cx<'_>,
    motion: &mut Motion,
    theta: Node,
) -> FxHashMap<Node, (Location, Result<(), Stays>)> {
    let cells = promote::verdicts(cx, motion, theta);
    let members = cells.iter().flat_map(|(cell, verdict)| {
        cell.members.iter().map(|member| (member.node, (cell.location, *verdict)))
    });
    members.collect()
}

/// What hoisting says of an access, given that its address could go with it.
fn hoisting(cx: &mut Cx<'_>, motion: &mut Motion, node: Node, at: Point, theta: Node) -> Cause {
    if let Err(why) = hoist::may_cross(cx, motion, node, at, theta, &mut None) {
        return Cause::Refused(why);
    }
    let saved = cx.frequencies().per_entry(cx.graph, &cx.alias.outline, at, theta);
    if saved < hoist::WORTH { Cause::Refused(Stays::Unprofitable) } else { Cause::Unvisited }
}

/// The nodes of a loop that may write what an access reads, or touch its cell, each with the worse of
/// what it may do. `known` is one of them.
fn blockers(
    cx: &mut Cx<'_>,
    motion: &mut Motion,
    node: Node,
    theta: Node,
    cell: Option<Location>,
    known: Node,
) -> Vec<(Node, Touch)> {
    let whole = cx.alias.outline.loop_span(cx.graph, theta);
    let location = cell
        .unwrap_or_else(|| cx.alias.location(cx.graph, node).across(cx.alias.outline.time(theta)));
    let mut found = vec![known];
    for kind in [Touch::WRITE].into_iter().chain(cell.map(|_| Touch::READ)) {
        let mut span: Span = whole;
        while found.len() < MOST_BLOCKERS
            && let Some(entry) =
                motion.index(cx, kind).any(&mut cx.alias, cx.graph, &location, span)
        {
            span.end = entry.time - 1;
            let is_own = entry.location.is_some_and(|it| location.covers(&it).is_some())
                && cx.graph.is_plain(entry.node);
            // What a loop does on its way out cannot change what a later iteration loads.
            let matters = cell.is_some() || steady::repeats(cx, entry.node, theta);
            if matters && !is_own && !found.contains(&entry.node) {
                found.push(entry.node);
            }
        }
    }
    let mut kind_of = |it| {
        let writes =
            cell.is_none() || !cx.alias.touch(cx.graph, it, &location, Touch::WRITE).is_empty();
        if writes { Touch::WRITE } else { Touch::READ }
    };
    let mut ranked: Vec<_> = found.into_iter().map(|it| (it, kind_of(it))).collect();
    ranked.sort_by(|a, b| runs(cx, b.0).total_cmp(&runs(cx, a.0)));
    if matches!(cx.graph.op(node), Op::Load(_)) {
        ranked.sort_by_key(|it| it.1 == Touch::READ);
    }
    ranked
}

/// How often a node runs for each call.
fn runs(cx: &Cx<'_>, node: Node) -> f32 {
    let point = Point::before(cx.graph, &cx.alias.outline, node);
    cx.frequencies().per_iteration(cx.graph, &cx.alias.outline, point, None)
}
