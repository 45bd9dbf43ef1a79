//! Versioning: a loop that only possible overlap holds back gets a copy, which a check selects.
//!
//! Before: `theta { n = load p; store a[i], x; i < n }`.
//! After: `n = load p; if p is outside a[0..n] { theta { store a[i], x; i < n } } else { as before }`.
//!
//! The check reads the cells that the loop keeps in memory, works out from them every address that the
//! loop's other accesses can have, and compares. If none can hit a cell, then by induction over the
//! accesses in the order in which they run, the cells hold what was assumed and the addresses stay in
//! their ranges. In the copy, cells that nothing writes are replaced by their values, and alias scopes
//! let forwarding, promotion and LLVM's vectorizer deal with the rest.
//!
//! The outermost loop that can be checked is copied. Only small nests are looked at, so time is linear.

mod check;
mod commit;
mod entry;
mod goal;
mod laps;
mod plan;
mod profit;
mod ranges;
mod survey;

use jettison_graph::{Builtin, LoopHints, Node, Op, Policy, Region, Step, Type};
use jettison_options::Stage;

use self::plan::Plan;
use self::survey::{Survey, is_steady};
use crate::induction::{Induction, Nest};
use crate::motion::{Motion, may_leave};
use crate::reshape::{is_real_call, may_copy};
use crate::{Cx, Rewrite, Stays};

const MOST_STEPS: u32 = 320;
const MOST_LOOPS: usize = 4;
/// A loop that a profile or its weights say makes fewer trips is left alone.
const FEWEST_TRIPS: f32 = 4.0;

/// A link that runs the optimizer again sees more, and so is left to decide.
pub fn applies(cx: &Cx<'_>) -> bool {
    cx.stage != Stage::BeforeLink
}

pub fn run(cx: &mut Cx<'_>) {
    let (mut motion, mut plans) = (Motion::default(), Vec::new());
    let mut planned_from = u32::MAX;
    for theta in cx.alias.outline.thetas().to_vec().into_iter().rev() {
        let nest = Nest::new(cx.graph, &cx.alias.outline, theta);
        if nest.span.start > planned_from {
            continue;
        }
        let Some(held) = held_back(cx, &nest) else { continue };
        let result = plan(cx, &mut motion, &nest);
        if let Some(plan) = cx.note(held, result) {
            planned_from = nest.span.start;
            plans.push((theta, held, plan));
        }
    }
    for (theta, held, plan) in plans.into_iter().rev() {
        if cx.fire(Rewrite::Version, held).is_ok() {
            commit::commit(cx, theta, &plan);
        }
    }
}

/// Whether a loop would be versioned if an arm of it were an exit.
pub fn pays_without(cx: &mut Cx<'_>, motion: &mut Motion, theta: Node, arm: Region) -> bool {
    let nest = Nest { cut: Some(arm), ..Nest::new(cx.graph, &cx.alias.outline, theta) };
    applies(cx) && held_back(cx, &nest).is_some() && plan(cx, motion, &nest).is_ok()
}

/// A quick look for an access that a check might free, in a nest small enough to copy.
fn held_back(cx: &mut Cx<'_>, nest: &Nest) -> Option<Node> {
    (nest.span.end - nest.span.start <= MOST_STEPS).then_some(())?;
    // Beside a call, a few accesses are not worth a copy.
    (!nest.nodes(&cx.alias.outline).any(|node| is_real_call(cx, node))).then_some(())?;
    let accesses: Vec<_> =
        nest.nodes(&cx.alias.outline).filter(|&node| cx.graph.is_plain(node)).collect();
    let is_store = |&node: &Node| matches!(cx.graph.op(node), Op::Store(_));
    let stores: Vec<_> = accesses.iter().copied().filter(is_store).collect();
    (!stores.is_empty() && accesses.len() > 1).then_some(())?;
    accesses.iter().copied().find(|&access| is_steady(cx, access)).or_else(|| {
        // A recurrence through memory needs a check only if there is another store.
        let mut address = |access| cx.alias.address(cx.graph, cx.graph.input(access, 0));
        let written: Vec<_> = stores.iter().map(|&store| address(store)).collect();
        written.iter().any(|it| it.base != written[0].base).then_some(())?;
        accesses.iter().copied().filter(|it| !stores.contains(it)).find(|&load| {
            let read = address(load);
            written.iter().any(|it| it.base == read.base && it.offset != read.offset)
        })
    })
}

fn plan(cx: &mut Cx<'_>, motion: &mut Motion, nest: &Nest) -> Result<Plan, Stays> {
    may_version(cx, nest)?;
    let (frequencies, region) = (cx.frequencies(), cx.graph.region(nest.theta));
    let is_short = frequencies.trips(nest.theta) < FEWEST_TRIPS;
    if is_short || frequencies.is_cold(region) || cx.graph.entry_count == Some(0) {
        return Err(Stays::Unprofitable);
    }
    let survey = Survey::new(cx, motion, nest)?;
    plan::plan(cx, nest, &survey)
}

fn may_version(cx: &Cx<'_>, nest: &Nest) -> Result<(), Stays> {
    let (graph, outline) = (&*cx.graph, &cx.alias.outline);
    // The check loads early, and takes pointers for numbers.
    let is_foreign = |node| graph.is_plain(node) && graph.ty(graph.input(node, 0)) != Type::PTR;
    if graph.policy.intersects(Policy::SANITIZED | Policy::COLLECTED)
        || !Induction::fits_target(cx.context)
        || nest.nodes(outline).any(is_foreign)
    {
        return Err(Stays::Forbidden);
    }
    let inner = nest.nodes(outline).filter(|&node| graph.is_theta(node));
    for (count, theta) in [nest.theta].into_iter().chain(inner).enumerate() {
        may_leave(cx, theta)?;
        if graph
            .hints(theta)
            .intersects(LoopHints::NO_VERSIONING | LoopHints::NO_TRANSFORMS | LoopHints::VECTORIZED)
        {
            return Err(Stays::Forbidden);
        }
        if count == MOST_LOOPS || graph.body(theta).is_none() {
            return Err(Stays::Unprofitable);
        }
    }
    // The copy gets scopes of its own.
    let declares = |step: &Step| matches!(*step, Step::Node(it) if cx.alias.builtin(graph, it) == Some(Builtin::ScopeDeclaration));
    may_copy(cx, graph.walk_inside(nest.theta).filter(|step| !declares(step)))
}
