//! Puts a finding in terms of the source, and chooses the fixes that fit it.

use std::collections::HashSet;

use jettison_graph::{Builtin, Linkage, LoopHints, Module, Node, Op, Traits, Type};
use jettison_llvm::Handles;
use jettison_passes::Stays;
use jettison_passes::findings::{Cause, Finding as Found};
use jettison_report::record::{Access, Blocker, Finding, Fix, Language, Reason, Role};

use super::source::{Function, Location};

/// The finding, and the node that blocks it.
pub fn describe(module: &Module, handles: &Handles, found: &Found) -> (Finding, Option<Node>) {
    let function = Function::new(module, handles, found.function);
    let graph = function.graph;
    let (reason, blocker) = reason(function, found);
    let mut at = function.describe(found.node);
    if at.site.0.is_empty() {
        at.site = function.site(found.theta);
        at.text = at.text.filter(|_| at.site.0.is_empty());
    }
    // Unrolling copies a blocker, but the user sees one.
    let place = |&node: &Node| function.site(node).own().map(|it| it.place.clone()).ok_or(node);
    let places: HashSet<_> = found.blockers.iter().map(place).collect();
    let finding = Finding {
        function: function.symbol(),
        language: function.language(),
        access: if matches!(graph.op(found.node), Op::Load(_)) {
            Access::Load
        } else {
            Access::Store
        },
        is_approximate: function.location(found.node).is_none() && at.text.is_none(),
        at,
        in_loop: function.loop_start(found.theta).map(Location::site).unwrap_or_default(),
        is_versioned: graph
            .hints(found.theta)
            .intersects(LoopHints::NO_VERSIONING | LoopHints::VECTORIZED),
        reason,
        blocker: blocker.map(|node| blocking(function, node)),
        culprit: found
            .culprit
            .map(|(index, node)| blocking(Function::new(module, handles, index), node)),
        other_blockers: places.len().saturating_sub(1),
        is_updated: found.updated,
        fixes: fixes(function, found, reason),
        executions: found.executions,
        is_profiled: graph.entry_count.is_some(),
    };
    (finding, blocker)
}

fn reason(function: Function<'_>, found: &Found) -> (Reason, Option<Node>) {
    let why = match found.cause {
        Cause::HangsOn(load) => return (Reason::AddressIsLoaded, Some(load)),
        Cause::Unvisited => return (Reason::AppearedLate, None),
        Cause::Refused(why) => why,
    };
    match why {
        Stays::Clobbered { by } | Stays::Observed { by } | Stays::Unbounded { by } => {
            let by = found.blockers.first().copied().unwrap_or(by);
            let only_reads =
                matches!(why, Stays::Observed { .. }) || role(function, by) == Role::Load;
            (if only_reads { Reason::MayBeRead } else { Reason::MayBeWritten }, Some(by))
        }
        Stays::MayTrap { guard } => (Reason::MayFault, guard),
        Stays::MayLeave { at } => (Reason::MayNotReturn, Some(at)),
        Stays::Pinned if !function.graph.is_plain(found.node) => (Reason::VolatileOrAtomic, None),
        Stays::Unconvertible => (Reason::MixedTypes, None),
        Stays::NoLanding => (Reason::NoPlace, None),
        Stays::Forbidden | Stays::Pinned => (Reason::Forbidden, None),
        Stays::Unprofitable | Stays::OutOfFuel => (Reason::NoGain, None),
        Stays::Varies | Stays::Unavailable => (Reason::AppearedLate, None),
    }
}

fn blocking(function: Function<'_>, node: Node) -> Blocker {
    Blocker { role: role(function, node), at: function.describe(node) }
}

fn role(function: Function<'_>, node: Node) -> Role {
    let Function { context, graph, .. } = function;
    match graph.op(node) {
        _ if graph.synchronizes(node) => Role::Synchronization,
        Op::Load(_) => Role::Load,
        Op::Store(_) | Op::Atomic(_) => Role::Store,
        Op::Call(behaviour, _) => match context.behaviours[behaviour].builtin {
            Some(Builtin::MemCopy | Builtin::MemMove | Builtin::MemSet) => Role::Copy,
            Some(Builtin::LifetimeStart | Builtin::LifetimeEnd) => Role::Lifetime,
            _ if function.is_assembly(node) => Role::Assembly,
            _ => Role::Call(graph.callee(node).map(|it| context.symbols[it].name.to_string())),
        },
        Op::Theta(_) => Role::Loop,
        _ if graph.has_regions(node) => Role::Branch,
        _ => Role::Other,
    }
}

fn fixes(function: Function<'_>, found: &Found, reason: Reason) -> Vec<Fix> {
    let graph = function.graph;
    // A call that is handed the address, or a variable's new life, is there to change the value.
    let is_meant = |&blocker: &Node| match role(function, blocker) {
        Role::Call(_) | Role::Copy | Role::Assembly => {
            let address = graph.input(found.node, 0);
            matches!(graph.op(address), Op::Alloca { .. } | Op::Gep { .. })
                && graph.arguments(blocker).any(|it| it == address)
        }
        role => role == Role::Lifetime,
    };
    if found.blockers.iter().any(is_meant) {
        return Vec::new();
    }
    let parameter = found.freed_by.map(|index| function.parameter_name(index));
    let mut fixes = Vec::from_iter(parameter.map(|parameter| Fix::Restrict { parameter }));

    let callees: Option<Vec<_>> =
        found.blockers.iter().map(|&it| unseen_callee(function, it)).collect();
    if let Some(callees @ [callee, ..]) =
        callees.as_deref().filter(|_| function.language() != Language::Rust)
    {
        if !function.has_lto() {
            fixes.push(Fix::Lto { callee: callee.to_string() });
        }
        let yields = graph.ty(found.blockers[0]) != Type::Void;
        if yields && !found.updated && callees.iter().all(|it| it == callee) {
            fixes.push(Fix::Pure { callee: callee.to_string() });
        }
    }
    use Reason::{AddressIsLoaded, MayBeRead, MayBeWritten, MayFault, MayNotReturn};
    // What a library call updates, such as a vector's length, is not the user's to keep elsewhere.
    let site = function.site(found.node);
    let is_same_call = |&blocker: &Node| {
        function.site(blocker).own().map(|it| &it.place) == site.own().map(|it| &it.place)
    };
    let is_librarys =
        site.library_call().is_some() && (found.updated || found.blockers.iter().any(is_same_call));
    if !is_librarys
        && matches!(reason, MayBeWritten | MayBeRead | MayFault | MayNotReturn | AddressIsLoaded)
    {
        fixes.push(if found.updated { Fix::LocalAccumulator } else { Fix::LocalCopy });
    }
    fixes
}

/// The callee, if a node calls a function whose body is elsewhere and that may be the user's.
fn unseen_callee(function: Function<'_>, node: Node) -> Option<&str> {
    let Op::Call(behaviour, _) = function.graph.op(node) else { return None };
    let callee = &function.context.symbols[function.graph.callee(node)?];
    // LLVM knows this much only of the C library and of its own intrinsics.
    let behaviour = &function.context.behaviours[behaviour];
    let is_known = behaviour.builtin.is_some() || behaviour.traits.contains(Traits::NO_FREE);
    (callee.linkage == Linkage::Declared && !is_known && !function.calls_library(node))
        .then_some(&callee.name)
}
