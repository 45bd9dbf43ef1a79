//! Puts a finding in terms of the source, and chooses the fixes that fit it.

use std::collections::HashSet;

use jettison_graph::{Builtin, Graph, Linkage, Module, Node, Op, Traits, Type};
use jettison_llvm::Handles;
use jettison_passes::Stays;
use jettison_passes::findings::{Cause, Finding as Found};
use jettison_report::record::{Access, Blocker, Finding, Fix, Language, Reason, Role, Version};

use super::loops::Loops;
use super::source::Function;

/// The finding, and the node that blocks it. There is none if it is not true of the source's loop.
pub fn describe(
    module: &Module,
    handles: &Handles,
    loops: &Loops<'_>,
    found: &Found,
) -> Option<(Finding, Option<Node>)> {
    let function = loops.function;
    let (graph, version) = (function.graph, loops.version(found.node, found.theta));
    if version == Version::Detour || loops.parts(found.theta).any(|it| Some(it) == found.varies_in)
    {
        return None;
    }
    let (reason, blocker) = reason(function, found);
    let mut at = function.describe(found.node);
    if at.site.0.is_empty() {
        at.site = function.site(found.theta);
        at.text = at.text.filter(|_| at.site.0.is_empty());
    }
    // Unrolling copies a blocker, but the user sees one.
    let place = |&node: &Node| function.site(node).own().map(|it| it.place.clone()).ok_or(node);
    let places: HashSet<_> = found.blockers.iter().map(place).collect();
    let mut finding = Finding {
        function: function.symbol(),
        language: function.language(),
        access: if matches!(graph.op(found.node), Op::Load(_)) {
            Access::Load
        } else {
            Access::Store
        },
        is_approximate: function.location(found.node).is_none() && at.text.is_none(),
        at,
        in_loop: loops.site(found.theta),
        version,
        reason,
        blocker: blocker.map(|node| blocking(function, node)),
        culprit: found
            .culprit
            .map(|(index, node)| blocking(Function::new(module, handles, index), node)),
        other_blockers: places.len().saturating_sub(1),
        is_updated: found.updated,
        fixes: Vec::new(),
        executions: found.executions,
        is_profiled: graph.entry_count.is_some(),
    };
    if !is_meant(module, function, found) {
        finding.fixes = fixes(function, found, &finding);
    }
    Some((finding, blocker))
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
            let only_reads = match why {
                Stays::Unbounded { .. } => role(function, by) == Role::Load,
                _ => !found.is_written,
            };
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

/// Whether a blocker is there to use the value, so that no fix would leave the program right.
fn is_meant(module: &Module, function: Function<'_>, found: &Found) -> bool {
    let graph = function.graph;
    let address = graph.input(found.node, 0);
    let object = object_of(graph, address);
    let is_local = matches!(graph.op(object), Op::Alloca { .. });
    let field = graph.op(found.node).tags().tbaa;
    let names_field = found.culprit.is_some_and(|(index, node)| {
        field.is_some() && module.graphs[index].op(node).tags().tbaa == field
    });
    found.blockers.iter().enumerate().any(|(rank, &blocker)| {
        let is_handed = |pointer| graph.arguments(blocker).any(|it| it == pointer);
        match role(function, blocker) {
            Role::Call(_) | Role::Copy | Role::Assembly => {
                (is_local || address != object) && is_handed(address)
                    || (is_local || rank == 0 && names_field) && is_handed(object)
            }
            Role::Lifetime => is_handed(object),
            _ => false,
        }
    })
}

/// The pointer that an address is an offset from.
fn object_of(graph: &Graph, mut address: Node) -> Node {
    while matches!(graph.op(address), Op::Gep { .. }) {
        address = graph.input(address, 0);
    }
    address
}

fn fixes(function: Function<'_>, found: &Found, finding: &Finding) -> Vec<Fix> {
    let graph = function.graph;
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
    // What a call updates, such as a vector's length, is not the loop's to keep elsewhere.
    let site = &finding.at.site;
    let call = site.call_in(&finding.in_loop).or(site.library_call().and(site.own()));
    let is_same_call = |&blocker: &Node| {
        function.site(blocker).0.iter().any(|it| call.is_some_and(|call| it.place == call.place))
    };
    let is_callees = call.is_some() && (found.updated || found.blockers.iter().any(is_same_call));
    if !is_callees
        && matches!(
            finding.reason,
            MayBeWritten | MayBeRead | MayFault | MayNotReturn | AddressIsLoaded
        )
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
