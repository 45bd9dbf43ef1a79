//! Splitting: a loop with a rare call becomes a loop without it, inside one that makes the call.
//!
//! Before: `theta { a; if rare { f() }; b }`.
//! After: `theta { theta { a; if rare exit; b }; f(); b }`.
//!
//! Hoisting and promotion then work on the inner loop as on any other: cells are written back before
//! the call, and read again only once another iteration is certain, since the call may free them.
//! Every path runs the same nodes in the same order as before.

use jettison_graph::{
    Copies, Effects, Landing, LoopHints, Node, Op, Place, Region, Span, Step, Target, Touch,
    Traits, Type,
};

use crate::certainty::may_stop;
use crate::motion::Motion;
use crate::paths::Point;
use crate::reshape::{Loop, hand_over, inherit, may_copy, ports_like};
use crate::{Cx, Rewrite, Stays, version};

const MOST_STEPS: u32 = 400;
/// The most steps of the rest of an iteration, which is copied.
const MOST_COPIED: usize = 48;
/// The share of iterations that may make the call.
const RARE: f32 = 0.35;
/// The accesses that must be saved in each iteration, and the most whose values get registers.
const WORTH: f32 = 0.6;
const MOST_SAVED: usize = 8;

struct Plan {
    rare: Region,
    /// The regions whose ends finish an iteration after the call, with the nodes to run in each.
    rest: Vec<(Region, Vec<Node>)>,
    /// The values of the loop that those need.
    needed: Vec<Node>,
}

pub fn run(cx: &mut Cx<'_>) {
    for (it, plan) in Loop::plan_each(cx, MOST_STEPS, plan) {
        if cx.fire(Rewrite::Split, it.theta).is_ok() {
            commit(cx, it, &plan);
        }
    }
}

fn plan(cx: &mut Cx<'_>, motion: &mut Motion, it: Loop) -> Result<Plan, Stays> {
    let rare = rare_arm(cx, it).ok_or(Stays::Unprofitable)?;
    // Threads that must reach a call together would part at the inner loop's exit.
    if it.nodes(cx).any(|node| cx.alias.traits(cx.graph, node).contains(Traits::UNIQUE)) {
        return Err(Stays::Pinned);
    }
    pays(cx, motion, it, rare)?;
    let (graph, outline) = (&*cx.graph, &cx.alias.outline);
    let span = outline.span(it.body);
    let mut rest = vec![(rare, graph.nodes(rare).collect::<Vec<_>>())];
    while let Some(label) = graph.exit(rest[rest.len() - 1].0).filter(|&label| label != it.head) {
        let after = match graph.target(label) {
            _ if !span.contains(outline.label_time(graph, label)) => break,
            Target::End(node) => graph.next(node),
            Target::Start(region) => graph.first(region),
        };
        let region = Point::at_label(graph, outline, label).region;
        rest.push((region, std::iter::successors(after, |&node| graph.next(node)).collect()));
    }
    let steps_of = |&node: &Node| std::iter::once(Step::Node(node)).chain(graph.walk_inside(node));
    let steps: Vec<_> = rest
        .iter()
        .flat_map(|part| part.1.iter().flat_map(steps_of).chain([Step::Leave(part.0)]))
        .collect();
    if steps.len() > MOST_COPIED + (outline.span(rare).end - outline.span(rare).start) as usize {
        return Err(Stays::Unprofitable);
    }
    may_copy(cx, steps.iter().copied().chain([Step::Enter(rare)]))?;

    let is_copied = |node| steps.contains(&Step::Node(node));
    let mut needed = Vec::new();
    for &step in &steps {
        match step {
            Step::Node(node) if !graph.is_port(node) => needed.extend(graph.inputs(node)),
            Step::Leave(region) if let Some(label) = graph.exit(region) => {
                let stays_inside =
                    label != it.head && span.contains(outline.label_time(graph, label));
                if stays_inside
                    && !is_copied(graph.holder(label))
                    && !rest.iter().any(|part| part.0 == region)
                {
                    return Err(Stays::Unprofitable);
                }
                needed.extend(graph.ports(label).map(|port| graph.passed(region, port)));
            }
            _ => {}
        }
    }
    needed.retain(|&value| span.contains(outline.time(value)) && !is_copied(value));
    needed.sort_unstable();
    needed.dedup();
    let mut passed = needed.iter().copied().chain(graph.ports(it.head));
    if passed.all(|value| cx.may_keep(graph.ty(value))) {
        Ok(Plan { rare, rest, needed })
    } else {
        Err(Stays::Pinned)
    }
}

/// The innermost arm of a branch that holds all of the loop's calls that write or may not return.
fn rare_arm(cx: &Cx<'_>, it: Loop) -> Option<Region> {
    let (graph, outline) = (&*cx.graph, &cx.alias.outline);
    let blocks = |&node: &Node| {
        let is_call = cx.alias.behaviour(graph, node).is_some_and(|call| call.builtin.is_none());
        is_call && (may_stop(cx, node) || cx.alias.effects(graph, node).contains(Effects::WRITES))
    };
    let mut calls = it.nodes(cx).filter(blocks);
    let first = calls.next()?;
    let last = outline.time(calls.last().unwrap_or(first));
    // Of the arms that hold them all, the outermost may hold more that is in the way.
    let around = std::iter::successors(Some(graph.region(first)), |&region| graph.parent(region));
    let mut arms = around
        .take_while(|&region| region != it.body)
        .filter(|&region| outline.span(region).contains(last));
    let is_arm =
        |&region: &Region| graph.owner(region).is_some_and(|owner| graph.op(owner) == Op::Branch);
    let innermost = arms.find(is_arm)?;
    let has_access = |node| {
        graph.op(node).access().is_some() && !outline.span(innermost).contains(outline.time(node))
    };
    let outer = arms.filter(is_arm).last().filter(|&arm| {
        it.nodes(cx).any(|node| has_access(node) && !outline.span(arm).contains(outline.time(node)))
    });
    Some(outer.unwrap_or(innermost)).filter(|&arm| graph.landing(arm) == Landing::Open)
}

/// Checks that the arm is rare, and is all that keeps enough accesses in the loop, or keeps it from
/// being versioned.
fn pays(cx: &mut Cx<'_>, motion: &mut Motion, it: Loop, rare: Region) -> Result<(), Stays> {
    let (whole, apart) = (cx.alias.outline.span(it.body), cx.alias.outline.span(rare));
    let runs = |cx: &Cx<'_>, point| {
        cx.frequencies().per_iteration(cx.graph, &cx.alias.outline, point, Some(it.theta))
    };
    let is_common =
        |&node: &Node| cx.graph.is_plain(node) && !apart.contains(cx.alias.outline.time(node));
    let accesses: Vec<_> = it.nodes(cx).filter(is_common).collect();
    let start = Point::before(cx.graph, &cx.alias.outline, it.theta);
    motion.focus(whole);
    let (mut saved, mut count) = (0.0, 0);
    for access in accesses {
        let location = cx.alias.location(cx.graph, access).across(start.time);
        if cx.alias.base(location.address.base).born > start.time {
            continue;
        }
        let is_load = matches!(cx.graph.op(access), Op::Load(_));
        let kinds = if is_load { [Touch::WRITE].as_slice() } else { &[Touch::WRITE, Touch::READ] };
        let mut is_in_the_way = |cx: &mut Cx<'_>, kind, mut span: Span| {
            while let Some(entry) =
                motion.index(cx, kind).any(&mut cx.alias, cx.graph, &location, span)
            {
                if entry.location.is_none_or(|other| other.address.base != location.address.base) {
                    return true;
                }
                span.end = entry.time - 1;
            }
            false
        };
        let others = [Span { end: apart.start, ..whole }, Span { start: apart.end, ..whole }];
        if kinds.iter().any(|&kind| others.iter().any(|&span| is_in_the_way(cx, kind, span)))
            || is_load && !is_in_the_way(cx, Touch::WRITE, apart)
        {
            continue;
        }
        let point = Point::before(cx.graph, &cx.alias.outline, access);
        if !is_load
            || cx.certainty().guard(cx, start, point).is_none()
            || motion.speculation.is_safe(cx, access, start)
        {
            (saved, count) = (saved + runs(cx, point), count + 1);
        }
    }
    let pays = runs(cx, Point { region: rare, time: apart.start }) <= RARE
        && (saved >= WORTH && count <= MOST_SAVED
            || version::pays_without(cx, motion, it.theta, rare));
    if pays { Ok(()) } else { Err(Stays::Unprofitable) }
}

fn commit(cx: &mut Cx<'_>, it: Loop, plan: &Plan) {
    let outer = cx.graph.add(
        Place::Before(it.theta),
        Op::Theta(cx.graph.hints(it.theta) & LoopHints::MUST_PROGRESS),
        Type::Void,
        &[],
    );
    let (prologue, body) = (cx.graph.add_region(outer), cx.graph.add_region(outer));
    let (head, end) = (cx.graph.label(body).expect("an entry has a label"), cx.graph.end(it.theta));
    hand_over(cx, end, cx.graph.end(outer));
    cx.graph.move_to(it.theta, Place::End(body));
    let variables: Vec<_> = cx.graph.ports(it.head).collect();
    let (starts, initial) = (ports_like(cx, head, &variables), cx.graph.clear_exit(it.prologue));
    cx.graph.set_exit(prologue, head, &initial);
    cx.graph.set_exit(it.prologue, it.head, &starts);

    // An earlier split may have replaced a value from before this loop, but none from inside it.
    let mut copies = Copies::default();
    copies.nodes.extend(plan.needed.iter().copied().zip(ports_like(cx, end, &plan.needed)));
    copies.labels.insert(it.head, head);
    for (index, (region, nodes)) in plan.rest.iter().enumerate() {
        for &node in nodes.iter().filter(|&&node| !cx.graph.is_port(node)).collect::<Vec<_>>() {
            cx.graph.copy(node, Place::End(body), &mut copies);
        }
        let Some(label) = cx.graph.exit(*region) else { break };
        let ports: Vec<_> = cx.graph.ports(label).collect();
        let values: Vec<_> =
            ports.iter().map(|&port| copies.value(cx.graph.passed(*region, port))).collect();
        if index + 1 < plan.rest.len() {
            copies.nodes.extend(ports.into_iter().zip(values));
        } else {
            cx.graph.set_exit(body, copies.label(label), &values);
        }
    }
    inherit(cx, &copies);
    cx.graph.clear_exit(plan.rare);
    while let Some(node) = cx.graph.first(plan.rare) {
        cx.graph.remove(node);
    }
    cx.graph.set_exit(plan.rare, end, &plan.needed);
    cx.graph.remove_unreachable(it.body);
}
