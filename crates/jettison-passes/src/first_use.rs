//! Hoisting to first use: an invariant load that is not safe before its loop still runs only once.
//!
//! Before: `theta { check; v = load p; use v }`.
//! After: `theta' { check; v = load p; use v; exit }; theta { check; use v }`.
//!
//! A copy of the loop runs until the end of the first iteration that makes the load, and then hands
//! over to the loop itself, which uses the value. So the load runs only where it would have, and
//! nothing in the loop writes what it reads.

use jettison_graph::{
    Builder, Constant, Copies, Landing, LoopHints, Node, Op, Place, Region, Type,
};

use crate::cost::is_in_passing;
use crate::hoist;
use crate::motion::Motion;
use crate::paths::Point;
use crate::reshape::{Loop, hand_over, inherit, may_copy, ports_like};
use crate::variable::Variable;
use crate::{Cx, Rewrite, Stays};

const MOST_STEPS: u32 = 96;
/// The most loads that get registers: in a loop of its own, and in one that a larger passes through.
const MOST_LOADS: [usize; 2] = [6, 3];
/// A load must be saved in each iteration for every so many steps that are copied.
const STEPS_PER_LOAD: f32 = 40.0;

struct Plan {
    /// Each runs before the next in an iteration.
    loads: Vec<Node>,
    /// For each back edge: whether the last load has run, then the value of each.
    passed: Vec<(Region, Vec<Node>)>,
}

pub fn run(cx: &mut Cx<'_>) {
    for (it, plan) in Loop::plan_each(cx, MOST_STEPS, plan) {
        if cx.fire(Rewrite::FirstUse, plan.loads[0]).is_ok() {
            commit(cx, it, &plan);
        }
    }
}

fn plan(cx: &mut Cx<'_>, motion: &mut Motion, it: Loop) -> Result<Plan, Stays> {
    let start = cx.alias.outline.time(it.theta);
    let is_invariant = |&node: &Node| {
        matches!(cx.graph.op(node), Op::Load(_))
            && cx.alias.outline.time(cx.graph.input(node, 0)) < start
    };
    let mut loads: Vec<_> = it.nodes(cx).filter(is_invariant).collect();
    let is_copied = cx.graph.hints(it.theta).contains(LoopHints::NO_VERSIONING);
    if loads.is_empty() || is_copied || it.calls(cx) {
        return Err(Stays::Unprofitable);
    }
    let span = cx.alias.outline.node_span(cx.graph, it.theta);
    motion.focus(span);
    loads.retain(|&load| {
        matches!(hoist::may_cross_loop(cx, motion, load, it.theta), Err(Stays::MayTrap { .. }))
    });
    let (graph, outline) = (&*cx.graph, &cx.alias.outline);
    let point = |node| Point::before(graph, outline, node);
    let last = *loads.last().ok_or(Stays::Unprofitable)?;
    loads.retain(|&load| load == last || point(last).sees(graph, outline, load));
    let runs = cx.frequencies().per_iteration(graph, outline, point(last), Some(it.theta));
    let saved = runs * loads.len() as f32;
    let is_long = cx.frequencies().trips(it.theta) >= 4.0;
    if !is_long
        || loads.len() > MOST_LOADS[usize::from(is_in_passing(cx, it.theta))]
        || saved * STEPS_PER_LOAD < (span.end - span.start) as f32
    {
        return Err(Stays::Unprofitable);
    }
    may_copy(cx, graph.walk_inside(it.theta))?;
    let back_edges: Vec<_> = it.back_edges(graph).collect();
    if back_edges.iter().any(|&edge| graph.landing(edge) != Landing::Open) {
        return Err(Stays::NoLanding);
    }
    let [no, yes] = [0, 1].map(|bit| cx.graph.constant(Type::BOOL, Constant::Bits(bit)));
    let mut passed: Vec<_> = back_edges.into_iter().map(|edge| (edge, Vec::new())).collect();
    for (at, value, otherwise) in
        [(last, yes, Some(no))].into_iter().chain(loads.iter().map(|&load| (load, load, None)))
    {
        let (ty, outline) = (cx.graph.ty(value), &mut cx.alias.outline);
        let mut variable = Variable::new(ty);
        variable.assign(
            outline.span(it.body).start,
            otherwise.unwrap_or_else(|| cx.graph.constant(ty, Constant::Poison)),
        );
        variable.assign(outline.time(at), value);
        for (edge, values) in &mut passed {
            values.push(variable.read(cx.graph, outline, Point::end(outline, *edge)));
        }
        variable.finish(cx.graph, outline).into_iter().for_each(|port| cx.alias.inherit(port, at));
    }
    Ok(Plan { loads, passed })
}

fn commit(cx: &mut Cx<'_>, it: Loop, plan: &Plan) {
    let scope = cx.graph.enclose(it.theta);
    hand_over(cx, cx.graph.end(it.theta), cx.graph.end(scope));
    plan.loads.iter().for_each(|&load| cx.graph.drop_value_facts(load));
    let mut copies = Copies::default();
    let first = cx.graph.copy(it.theta, Place::Before(it.theta), &mut copies);
    inherit(cx, &copies);
    cx.graph.restate(
        first,
        Op::Theta(cx.graph.hints(first) | LoopHints::NO_MOTION | LoopHints::NO_VERSIONING),
    );

    let variables: Vec<_> = cx.graph.ports(it.head).collect();
    let (again, done) = (copies.label(it.head), cx.graph.end(first));
    let ports = ports_like(cx, done, &[variables.as_slice(), &plan.loads].concat());
    for (edge, values) in &plan.passed {
        let edge = copies.regions[edge];
        let values: Vec<_> =
            values.iter().map(|&value| copies.value(cx.graph.resolve(value))).collect();
        let next = cx.graph.clear_exit(edge);
        let all = [next.as_slice(), &values[1..]].concat();
        if cx.graph.as_unsigned(values[0]) == Some(1) {
            cx.graph.set_exit(edge, done, &all);
        } else {
            let (_, [loaded, not_yet]) =
                Builder::at(cx.graph, Place::End(edge)).structure(Op::Branch, &values[..1]);
            cx.graph.set_exit(loaded, done, &all);
            cx.graph.set_exit(not_yet, again, &next);
        }
    }
    let (starts, values) = ports.split_at(variables.len());
    cx.graph.clear_exit(it.prologue);
    cx.graph.set_exit(it.prologue, it.head, starts);
    plan.loads.iter().zip(values).for_each(|(&load, &value)| cx.graph.replace(load, value));
}
