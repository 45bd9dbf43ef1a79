//! Makes a generated program defined, by running it and taking back what went wrong.

use jettison_graph::{
    Access, AliasTags, Builder, Builtin, Constant, Flags, Graph, LoopHints, Node, Op, Ordering,
    ParamTraits, Place, PointerFacts, Type,
};
use rustc_hash::FxHashSet;

use super::Host;
use super::world::World;
use crate::interpret::{Blur, Ending, Fault, Outcome, Promise, Site};

/// After so many rounds, the entry points that still fail are dropped.
const ROUNDS: usize = 12;

pub fn repair(world: &mut World) {
    let mut tolerated = FxHashSet::default();
    for round in 0.. {
        let outcomes = world.program.run();
        let failing = outcomes.iter().filter(|it| crashes(it)).count();
        // When few runs crash, their arguments are to blame, and the code is worth keeping.
        let drops = 3 * failing <= outcomes.len() && round > 0;
        let mut changed = false;
        for (entry, outcome) in world.program.entries.clone().into_iter().zip(&outcomes) {
            let blurred =
                world.host == Host::Native && outcome.blurs.iter().any(|it| is_output(world, it.0));
            let hopeless = round >= ROUNDS && (!outcome.is_defined() || blurred)
                || outcome.ending == Ending::Abandoned && outcome.faults.is_empty()
                || drops && crashes(outcome);
            if hopeless {
                world.program.drop_entry(entry);
            } else if round < ROUNDS {
                changed |= mend(world, outcome, round, &mut tolerated);
            }
        }
        if !changed {
            return;
        }
    }
}

/// Whether a run did something that no weaker promise would excuse.
fn crashes(outcome: &Outcome) -> bool {
    outcome.faults.iter().any(|it| !matches!(it.1, Fault::Broken(_) | Fault::Race))
}

fn is_output(world: &World, site: Site) -> bool {
    let graph = world.program.module.graphs.iter().find(|graph| graph.symbol == site.function);
    graph.is_some_and(|graph| {
        matches!(graph.op(site.node), Op::Call(..)) && graph.ty(site.node) == Type::Void
    })
}

/// Returns whether the run must be made again.
fn mend(
    world: &mut World,
    outcome: &Outcome,
    round: usize,
    tolerated: &mut FxHashSet<Site>,
) -> bool {
    let mut changed = !outcome.faults.is_empty();
    let mut poisoned = false;
    for &(site, _) in outcome.blurs.iter().filter(|it| it.1 == Blur::Poisoned) {
        // Some poison stays, to see where the optimizer spreads it.
        if tolerated.insert(site) && world.chance(90) {
            let graph = world.program.graph_mut(site.function);
            graph
                .set_flags(site.node, graph.flags(site.node) & (Flags::NO_UNDEF | Flags::VOLATILE));
            (changed, poisoned) = (true, true);
        }
    }
    // One crash brings others after it, and so does poison.
    let mut crashes_left = if poisoned { 0 } else { 1 + 2 * round };
    let mut seen = FxHashSet::default();
    for (site, fault) in &outcome.faults {
        match fault {
            Fault::Broken(promise) => retract(world, *site, promise),
            Fault::Race => defuse(world, *site, fault),
            _ if crashes_left > 0 && seen.insert(*site) => {
                crashes_left -= 1;
                defuse(world, *site, fault);
            }
            _ => {}
        }
    }
    if !poisoned && !crashes(outcome) {
        // What reaches the checksum first is the cause; the checksum itself then reaches more.
        for &(site, _) in outcome.blurs.iter().filter(|it| it.1 == Blur::Indefinite) {
            changed |= sharpen(world, site);
        }
    }
    changed
}

fn retract(world: &mut World, site: Site, promise: &Promise) {
    let (node, op) = (site.node, world.program.graph_mut(site.function).op(site.node));
    if let (Promise::Behaviour(conduct), Op::Call(behaviour, tags)) = (promise, op) {
        let wider = world.intern(conduct.widen(&world.context().behaviours[behaviour]));
        return world.program.graph_mut(site.function).restate(node, Op::Call(wider, tags));
    }
    let graph = world.program.graph_mut(site.function);
    let mut lose = |lost| {
        let params = graph.params.iter_mut().filter(|param| param.node == node);
        params.for_each(|param| param.traits -= lost);
    };
    let writable =
        ParamTraits::WRITABLE | ParamTraits::DEAD_ON_RETURN | ParamTraits::DEAD_ON_UNWIND;
    match promise {
        Promise::NoAlias => lose(ParamTraits::NO_ALIAS | writable),
        Promise::ReadOnly => lose(ParamTraits::READ_ONLY),
        Promise::Writable => lose(writable),
        Promise::Scopes => {
            graph.restate(node, op.with_tags(AliasTags { scopes: None.into(), ..op.tags() }))
        }
        Promise::Type => {
            graph.restate(node, op.with_tags(AliasTags { tbaa: None.into(), ..op.tags() }))
        }
        Promise::NoUndef => {
            graph.set_flags(node, graph.flags(node) - Flags::NO_UNDEF);
            graph.pointer_facts.remove(&node);
        }
        Promise::Invariant => graph.set_flags(node, graph.flags(node) - Flags::INVARIANT),
        Promise::Progress => graph.restate(node, Op::Theta(LoopHints::empty())),
        Promise::Alignment(align) => {
            let lower = |access: Access| Access {
                align: access.align.min(*align),
                ordering: Ordering::NotAtomic,
                ..access
            };
            match op {
                Op::Load(access) => graph.restate(node, Op::Load(lower(access))),
                Op::Store(access) => graph.restate(node, Op::Store(lower(access))),
                _ => delete(graph, node),
            }
        }
        Promise::Pointer(held) => {
            if let Some(facts) = graph.pointer_facts.get_mut(&node) {
                let dereferenceable = facts.dereferenceable.min(held.dereferenceable);
                *facts = PointerFacts { dereferenceable, align: facts.align.min(held.align) };
            }
        }
        Promise::Behaviour(_) | Promise::ClosedEdge => {}
    }
}

/// Makes a node harmless. One that cannot be goes on failing, until its entry point is dropped.
fn defuse(world: &mut World, site: Site, fault: &Fault) {
    let (memmove, leaf) = (world.builtin(Builtin::MemMove), world.functions[0].symbol);
    let (graph, node) = (world.program.graph_mut(site.function), site.node);
    let mut set_last = |constant| {
        let index = graph.inputs(node).len() - 1;
        let constant = graph.constant(graph.ty(graph.input(node, index)), constant);
        graph.set_input(node, index, constant);
    };
    match fault {
        Fault::Division => set_last(Constant::Bits(3)),
        Fault::BadCallee => set_last(Constant::Address { symbol: leaf, offset: 0 }),
        Fault::OverlappingCopy => {
            set_last(Constant::Address { symbol: memmove.0, offset: 0 });
            graph.restate(node, Op::Call(memmove.1, AliasTags::default()));
        }
        _ => match graph.op(node) {
            Op::Branch | Op::Switch(_) | Op::Opaque(_) => {
                // False leaves every loop whose test was not negated, and true the others.
                let input = graph.input(node, 0);
                let choice = u64::from(graph.as_unsigned(input) == Some(0));
                let constant = graph.constant(graph.ty(input), Constant::Bits(choice));
                graph.set_input(node, 0, constant);
            }
            _ => delete(graph, node),
        },
    }
}

/// Replaces a node without regions by zero.
fn delete(graph: &mut Graph, node: Node) {
    if !graph.is_live(node)
        || graph.floats(node)
        || graph.has_regions(node)
        || graph.op(node).is_terminal()
    {
        return;
    }
    graph.pointer_facts.remove(&node);
    match graph.ty(node) {
        Type::Void => graph.remove(node),
        ty => {
            let zero = graph.constant(ty, Constant::Bits(0));
            graph.replace(node, zero);
        }
    }
}

/// Takes a value that is sometimes indefinite out of the checksum. The interpreter can still
/// compare it if it is printed alone.
fn sharpen(world: &mut World, site: Site) -> bool {
    let (prints, native) = (is_output(world, site), world.host == Host::Native);
    let (output, behaviour) = world.output();
    let (graph, node) = (world.program.graph_mut(site.function), site.node);
    let index = usize::from(!prints);
    let value = graph.input(node, index);
    // A checksum is indefinite only until its terms are mended.
    let is_sum = prints && matches!(graph.op(value), Op::Binary(jettison_graph::Binary::Xor));
    if prints && !native || graph.as_unsigned(value).is_some() || is_sum {
        return prints && native;
    }
    let mut build = Builder::at(graph, Place::Before(node));
    if !native {
        build.call(behaviour, output, Type::Void, &[value]);
    }
    let zero = build.int(Type::I32, 0);
    graph.set_input(node, index, zero);
    true
}
