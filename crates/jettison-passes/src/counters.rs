//! Counters: a promoted cell that only counts the laps is worked out on the way out.
//!
//! Before: `theta { i += 1; c += k; if i == n { use c; exit } }`.
//! After: `theta { i += 1; if i == n { use c0 + k * (i - i0); exit } }`.
//!
//! LLVM does this before Jettison runs, and not again. Its vectorizer would take `c` for a reduction,
//! and use fewer lanes for its sake. The result is exact modulo the counter's width, and the variable
//! that it is worked out from is no poison there, since the loop has just branched on it.

use jettison_graph::{Binary, Cast, Flags, Graph, Node, Op, Place, Region, Step, Type};

use crate::induction::Induction;
use crate::reshape::Loop;
use crate::{Cx, Rewrite, clean};

const MOST_STEPS: u32 = 128;

/// A loop variable that moves by a constant.
#[derive(Clone, Copy)]
struct Stepper {
    port: Node,
    next: Node,
    step: i64,
}

pub fn run(cx: &mut Cx<'_>) {
    // Promotion leaves unused ports, which would count as uses.
    clean::run(cx);
    cx.refresh();
    let loops = Loop::innermost(cx, MOST_STEPS).into_iter();
    let plans: Vec<_> = loops.filter_map(|it| Some((it, plan(cx, it)?))).collect();
    for (it, (way_out, clock, counters)) in plans {
        for counter in counters {
            if cx.fire(Rewrite::CountLaps, counter.next).is_ok() {
                commit(cx, it, way_out, clock, counter);
            }
        }
    }
}

/// The arm that leaves at the loop's bottom, the variable tested there, and the counters it can replace.
fn plan(cx: &Cx<'_>, it: Loop) -> Option<(Region, Stepper, Vec<Stepper>)> {
    let graph = &*cx.graph;
    let (test, back) = it.bottom(graph)?;
    let way_out = graph.regions(test)[1 - graph.index(back)];
    let condition =
        Some(graph.input(test, 0)).filter(|&it| matches!(graph.op(it), Op::Compare(_)))?;
    let steppers = || graph.ports(it.head).filter_map(|port| stepper(graph, back, port));
    let clock = steppers().find(|clock| {
        let counts = match graph.op(clock.next) {
            Op::Gep { .. } => {
                graph.flags(clock.next).contains(Flags::INBOUNDS)
                    && u64::try_from(clock.step).is_ok_and(u64::is_power_of_two)
                    && graph.ty(clock.port) == Type::PTR
                    && Induction::fits_target(cx.context)
            }
            _ => clock.step.unsigned_abs() == 1,
        };
        counts && graph.inputs(condition).any(|input| input == clock.next)
    })?;
    let width = graph.ty(clock.port).int_bits().unwrap_or(64);
    let counters = steppers().filter(|counter| {
        graph.ty(counter.port).int_bits().is_some_and(|bits| bits <= width)
            && is_only_used_in(cx, it, way_out, *counter)
    });
    Some((way_out, clock, counters.collect()))
}

fn stepper(graph: &Graph, back: Region, port: Node) -> Option<Stepper> {
    let next = graph.passed(back, port);
    let step = match graph.op(next) {
        Op::Binary(Binary::Add) => graph.as_signed(graph.input(next, 1))?,
        Op::Gep { offset } if graph.inputs(next).len() == 1 => offset,
        _ => return None,
    };
    (graph.input(next, 0) == port).then_some(Stepper { port, next, step })
}

/// Whether a counter feeds nothing but itself, apart from its last value in one arm.
fn is_only_used_in(cx: &Cx<'_>, it: Loop, arm: Region, counter: Stepper) -> bool {
    let (graph, outline) = (&*cx.graph, &cx.alias.outline);
    let (body, arm) = (outline.span(it.body), outline.span(arm));
    (body.start..=body.end).all(|time| {
        let is_other =
            |value| value != counter.port && (value != counter.next || arm.contains(time));
        match outline.step(time) {
            Step::Node(node) if !graph.is_port(node) && node != counter.next => {
                graph.inputs(node).all(is_other)
            }
            Step::Leave(region) if let Some(label) = graph.exit(region) => {
                let ports = graph.ports(label).filter(|&port| port != counter.port);
                ports.map(|port| graph.passed(region, port)).all(is_other)
            }
            _ => true,
        }
    })
}

fn commit(cx: &mut Cx<'_>, it: Loop, way_out: Region, clock: Stepper, counter: Stepper) {
    let mut start = cx.graph.passed(it.prologue, clock.port);
    if cx.graph.op(start) != Op::Freeze && cx.graph.as_unsigned(start).is_none() {
        // It is used twice from now on, and must be the same both times.
        let original = start;
        start = cx.build(Place::Before(it.theta), clock.next).freeze(original);
        cx.alias.inherit(start, original);
        cx.graph.set_input(clock.port, cx.graph.exit_index(it.prologue), start);
    }
    let (first, ty) = (cx.graph.passed(it.prologue, counter.port), cx.graph.ty(counter.port));
    let place = cx.graph.first(way_out).map_or(Place::End(way_out), Place::Before);
    let mut build = cx.build(place, counter.next);
    let laps = if build.graph.ty(start).is_pointer() {
        let [from, to] = [start, clock.next].map(|it| build.cast(Cast::PtrToAddr, it, Type::I64));
        let bytes = build.binary(Binary::Sub, to, from);
        let shift = build.int(Type::I64, clock.step.trailing_zeros().into());
        build.binary(Binary::LShr, bytes, shift)
    } else {
        build.binary(Binary::Sub, clock.next, start)
    };
    let laps = build.cast(Cast::Trunc, laps, ty);
    let step = build.int(ty, counter.step.wrapping_mul(clock.step.signum()));
    let counted = build.binary(Binary::Mul, laps, step);
    let last = build.binary(Binary::Add, first, counted);
    cx.graph.remove(counter.port);
    cx.graph.replace(counter.next, last);
}
