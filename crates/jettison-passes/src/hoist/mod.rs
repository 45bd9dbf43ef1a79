//! Hoisting: what a loop computes the same way each time round is computed once, before it.
//!
//! Before: `theta { a = load p; b = a * k; use b }`. After: `a = load p; b = a * k; theta { use b }`.
//!
//! One walk visits each node after its inputs have risen, so whole chains go in one run. A node may
//! leave a theta if its inputs are outside and no write in the loop can change what it reads. It must
//! also be safe there: either entering the loop was sure to run it, or it cannot trap. Of the places
//! that are allowed, it takes the one that runs least. With `eager` it leaves gammas too, at any cost.

mod regions;

use cranelift_entity::EntitySet;
use jettison_graph::{Access, Effects, Node, Op, Place, Span, Step, Time, Touch};
use rustc_hash::FxHashMap;

use crate::cost::DEEPEST_NEST;
use crate::motion::{Motion, may_leave, only_computes, outermost_loops};
use crate::paths::{Point, outlives_label, sole_input};
use crate::{Count, Cx, Rewrite, Stays};

/// A node leaves a loop if it would run at least this often for each time that the loop is entered.
pub(crate) const WORTH: f32 = 1.01;

/// A place that a node may rise to.
#[derive(Clone, Copy)]
pub struct Rise {
    /// The node that it goes in front of.
    pub above: Node,
    /// It may run there though it would not have run.
    pub speculative: bool,
}

pub fn run(cx: &mut Cx<'_>) {
    cx.count_nodes(Count::NodesBeforeHoisting);
    let whole = cx.alias.outline.whole();
    let (spans, steering) = if cx.options.eager {
        (vec![whole], steering(cx))
    } else {
        (outermost_loops(cx), EntitySet::new())
    };
    let (mut motion, mut risen) = (Motion::default(), FxHashMap::default());
    for span in spans {
        motion.focus(span);
        for time in span.start..=span.end {
            match cx.alias.outline.step(time) {
                Step::Node(node) if cx.graph.is_port(node) => forget_if_unchanging(cx, node),
                Step::Node(node) if cx.graph.has_regions(node) || steering.contains(node) => {}
                Step::Node(node) => {
                    let result = plan(cx, &mut motion, node)
                        .and_then(|rise| commit(cx, &mut motion, node, rise));
                    if cx.graph.op(node).access().is_some() {
                        cx.note(node, result);
                    } else if result.is_ok() {
                        merge_with_twin(cx, &mut risen, node);
                    }
                }
                Step::End(node) => drop(regions::hoist(cx, &mut motion, node)),
                Step::Enter(_) | Step::Leave(_) => {}
            }
        }
    }
    cx.count_nodes(Count::NodesAfterHoisting);
}

/// Equal operations from different arms meet before their loop. `risen` has the last with each number.
fn merge_with_twin(cx: &mut Cx<'_>, risen: &mut FxHashMap<Node, Node>, node: Node) {
    let number = cx.alias.renumber(cx.graph, node);
    // It went in behind all that share its time.
    let point = Point::before(cx.graph, &cx.alias.outline, node);
    let is_in_scope =
        |twin| Point { time: point.time + 1, ..point }.sees(cx.graph, &cx.alias.outline, twin);
    let twin = risen.get(&number).copied().filter(|&twin| is_in_scope(twin));
    if twin.is_none_or(|twin| cx.reuse(node, twin).is_err()) {
        risen.insert(number, node);
    }
}

/// Replaces a loop variable that never changes by its first value, so that its users can rise.
fn forget_if_unchanging(cx: &mut Cx<'_>, port: Node) {
    if let Op::Port(label) = cx.graph.op(port)
        && cx.graph.is_entry(label)
        && let Some(value) = sole_input(cx.graph, port)
        && outlives_label(cx.graph, &cx.alias.outline, value, label)
        && cx.fire_unless_new(Rewrite::Fold, port).is_ok()
    {
        cx.graph.replace(port, value);
    }
}

/// The constants that decide a gamma, directly or through a port. They say which paths are possible.
fn steering(cx: &Cx<'_>) -> EntitySet<Node> {
    let graph = &*cx.graph;
    let gammas =
        graph.live_nodes().filter(|&node| matches!(graph.op(node), Op::Branch | Op::Switch(_)));
    let (mut work, mut seen): (Vec<_>, _) =
        (gammas.map(|gamma| graph.input(gamma, 0)).collect(), EntitySet::new());
    while let Some(node) = work.pop() {
        if matches!(graph.op(node), Op::Const(_) | Op::Port(_)) && seen.insert(node) {
            work.extend(graph.inputs(node));
        }
    }
    seen
}

/// The next node out that something at `point` can rise above.
#[inline]
fn next_above(cx: &Cx<'_>, point: Point) -> Option<Node> {
    if !cx.options.eager {
        return cx.alias.outline.theta(point.region);
    }
    // Nothing can stand before some opaque terminators, nor so before a scope that starts with one.
    let starts = |&node: &Node| {
        (cx.graph.op(node) == Op::Scope).then(|| cx.graph.first(cx.graph.regions(node)[0]))?
    };
    let owner = cx.graph.owner(point.region)?;
    std::iter::successors(Some(owner), starts)
        .all(|node| !matches!(cx.graph.op(node), Op::Opaque(_)))
        .then_some(owner)
}

/// Where a node without regions should go, or why it stays. The focus of `motion` must hold its loops.
#[inline]
pub fn plan(cx: &mut Cx<'_>, motion: &mut Motion, node: Node) -> Result<Rise, Stays> {
    let home = Point::before(cx.graph, &cx.alias.outline, node);
    let ready = cx.graph.inputs(node).map(|input| cx.alias.outline.time(input)).max().unwrap_or(0);
    let (mut point, mut guard, mut saved) = (home, None, 1.0);
    let (mut best, mut most_saved) = (None, WORTH);
    let level = |cx: &Cx<'_>, point: Point| cx.alias.outline.loop_depth(point.region);
    let refusal = loop {
        let Some(above) = next_above(cx, point).filter(|&above| is_ready(cx, node, ready, above))
        else {
            break if point == home { Stays::Varies } else { Stays::Unprofitable };
        };
        if let Err(why) = may_cross(cx, motion, node, point, above, &mut guard) {
            break why;
        }
        let target = Point::before(cx.graph, &cx.alias.outline, above);
        if !cx.options.eager {
            if level(cx, home) - level(cx, target) > DEEPEST_NEST {
                break Stays::Unprofitable;
            }
            saved *= cx.frequencies().per_entry(cx.graph, &cx.alias.outline, point, above);
        }
        if saved >= most_saved || cx.options.eager {
            (best, most_saved) = (Some(Rise { above, speculative: guard.is_some() }), saved);
        }
        point = target;
    };
    best.ok_or(refusal)
}

/// Whether a node's inputs, of which the last is at `ready`, are all there before `above`.
#[inline]
fn is_ready(cx: &Cx<'_>, node: Node, ready: Time, above: Node) -> bool {
    // What was hoisted in front of a node shares its time.
    let time = cx.alias.outline.time(above);
    ready < time || ready == time && cx.graph.inputs(node).all(|input| input != above)
}

/// Checks that a node whose inputs are outside the innermost theta around it can leave that.
pub fn may_cross_loop(
    cx: &mut Cx<'_>,
    motion: &mut Motion,
    node: Node,
    theta: Node,
) -> Result<(), Stays> {
    may_cross(cx, motion, node, Point::before(cx.graph, &cx.alias.outline, node), theta, &mut None)
}

/// Checks that a node can go from `point` to just before `above`. `guard` is what may keep it from
/// running, as seen from the last place that was checked.
pub(crate) fn may_cross(
    cx: &mut Cx<'_>,
    motion: &mut Motion,
    node: Node,
    point: Point,
    above: Node,
    guard: &mut Option<Node>,
) -> Result<(), Stays> {
    let is_store = matches!(cx.graph.op(node), Op::Store(_)) && cx.graph.is_plain(node);
    let effects =
        if is_store { Effects::TRAPS } else { only_computes(cx, node).ok_or(Stays::Pinned)? };
    let outline = &cx.alias.outline;
    let target = Point::before(cx.graph, outline, above);
    let mut span = Span { start: target.time, end: point.time - 1 };
    if cx.graph.is_theta(above) {
        may_leave(cx, above)?;
        span.end = outline.loop_span(cx.graph, above).end;
    }
    if effects.contains(Effects::READS) {
        motion.reads_the_same(cx, node, (span, cx.graph.region(node)), |location| {
            location.across(target.time)
        })?;
    }
    if is_store {
        stores_alone(cx, motion, node, span)?;
    }
    if guard.is_none()
        && (!effects.is_empty() || matches!(cx.graph.op(node), Op::Call(..) | Op::Opaque(_)))
    {
        *guard = cx.certainty().guard(cx, target, point);
    }
    if guard.is_some() && (is_store || !motion.speculation.is_safe(cx, node, target)) {
        return Err(Stays::MayTrap { guard: *guard });
    }
    Ok(())
}

/// Checks that nothing in a span sees the bytes of a store before it runs, or writes them at all.
fn stores_alone(
    cx: &mut Cx<'_>,
    motion: &mut Motion,
    store: Node,
    span: Span,
) -> Result<(), Stays> {
    let location = cx.alias.location(cx.graph, store).untyped().across(span.start);
    let time = cx.alias.outline.time(store);
    let (earlier, later) = (Span { end: time - 1, ..span }, Span { start: time + 1, ..span });
    if let Some(by) = motion
        .any(cx, Touch::WRITE, &location, earlier)
        .or_else(|| motion.last_write(cx, &location, later))
    {
        return Err(Stays::Clobbered { by });
    }
    motion.any(cx, Touch::READ, &location, earlier).map_or(Ok(()), |by| Err(Stays::Observed { by }))
}

fn commit(
    cx: &mut Cx<'_>,
    motion: &mut Motion,
    node: Node,
    Rise { above, speculative }: Rise,
) -> Result<(), Stays> {
    let op = cx.graph.op(node);
    let rewrite = match op {
        Op::Load(_) => Rewrite::HoistLoad,
        Op::Store(_) => Rewrite::HoistStore,
        Op::Call(..) => Rewrite::HoistCall,
        _ => Rewrite::HoistOperation,
    };
    cx.fire(rewrite, node)?;
    let target = Point::before(cx.graph, &cx.alias.outline, above);
    if let (Op::Load(access), true) = (op, speculative) {
        let location = cx.alias.location(cx.graph, node);
        let known =
            motion.speculation.readable(cx, &location, target).expect("the plan found it safe");
        cx.graph.restate(node, Op::Load(Access { align: access.align.min(known), ..access }));
    }
    if speculative {
        cx.graph.speculate(node);
    }
    cx.forget_scopes_since(node, target.time);
    cx.graph.move_to(node, Place::Before(above));
    cx.alias.outline.set_time(node, target.time);
    Ok(())
}
