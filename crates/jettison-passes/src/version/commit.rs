//! Builds the check and the copy, and tells the copy's accesses what the check has shown.

use jettison_graph::{
    AliasScope, AliasTags, Behaviour, Builtin, Constant, Copies, Graph, LoopHints, Node, Op, Place,
    ScopeSetsData, Type,
};
use rustc_hash::FxHashMap;

use super::plan::Plan;
use crate::Cx;
use crate::reshape::{hand_over, inherit};

/// The scopes that the copies of some nodes are to have.
type NewScopes = FxHashMap<Node, ScopeSetsData>;

/// `scope { scope { check; copy }; theta }`, where a failing check leaves the inner scope.
pub fn commit(cx: &mut Cx<'_>, theta: Node, plan: &Plan) {
    let originals: Vec<_> = cx.graph.nodes_inside(theta).collect();
    for node in originals.iter().copied().chain([theta]) {
        if let Op::Theta(hints) = cx.graph.op(node) {
            cx.graph.restate(node, Op::Theta(hints | LoopHints::NO_VERSIONING));
        }
    }
    let outer = cx.graph.enclose(theta);
    hand_over(cx, cx.graph.end(theta), cx.graph.end(outer));
    let (_, [fast]) = cx.build(Place::Before(theta), theta).structure(Op::Scope, &[]);
    let built = plan.check.build(cx, fast, plan.scopes[0][0][0]);

    let mut copies = Copies::default();
    let copy = cx.graph.copy(theta, Place::End(fast), &mut copies);
    inherit(cx, &copies);
    let mut sets = renewed_scopes(cx, &originals);
    let domain = new_number(cx.graph);
    for [within, apart] in &plan.scopes {
        // What the check has read for the copy needs no scope.
        if within.iter().all(|access| plan.known.iter().any(|known| known.0 == *access)) {
            continue;
        }
        let scope = AliasScope { domain, id: new_number(cx.graph) };
        declare(cx, scope, copy);
        within.iter().for_each(|&it| scopes_of(cx.graph, &mut sets, it).within.push(scope));
        apart.iter().for_each(|&it| scopes_of(cx.graph, &mut sets, it).apart.push(scope));
    }
    let mut interned = FxHashMap::default();
    for node in originals {
        let Some(mut data) = sets.remove(&node) else { continue };
        data.within.sort_unstable();
        data.apart.sort_unstable();
        let scopes =
            *interned.entry(data).or_insert_with_key(|it| cx.graph.scope_sets.push(it.clone()));
        let op = cx.graph.op(node);
        cx.graph.restate(
            copies.value(node),
            op.with_tags(AliasTags { scopes: scopes.into(), ..op.tags() }),
        );
    }
    for &arm in &plan.never_taken {
        let branch = copies.value(cx.graph.owner(arm).expect("an arm has a branch"));
        let other = cx.graph.constant(Type::BOOL, Constant::Bits(cx.graph.index(arm) as u64));
        cx.graph.set_input(branch, 0, other);
    }
    for &(load, contents) in &plan.known {
        let value = built.node(cx, contents);
        cx.graph.replace(copies.value(load), value);
    }
}

fn new_number(graph: &mut Graph) -> u32 {
    graph.scope_count += 1;
    graph.scope_count - 1
}

/// The scopes that the copy of a node is to have, which start as its own.
fn scopes_of<'a>(graph: &Graph, sets: &'a mut NewScopes, node: Node) -> &'a mut ScopeSetsData {
    let own = || graph.op(node).tags().scopes.expand().map(|it| graph.scope_sets[it].clone());
    sets.entry(node).or_insert_with(|| own().unwrap_or_default())
}

/// Gives the copy scopes of its own for those that the nest declares.
fn renewed_scopes(cx: &mut Cx<'_>, originals: &[Node]) -> NewScopes {
    let (mut sets, mut renewed) = (NewScopes::default(), FxHashMap::default());
    for &node in originals {
        if cx.alias.builtin(cx.graph, node) == Some(Builtin::ScopeDeclaration) {
            for scope in scopes_of(cx.graph, &mut sets, node).within.clone() {
                renewed.insert(scope, AliasScope { id: new_number(cx.graph), ..scope });
            }
        }
    }
    let scoped = |&&node: &&Node| !renewed.is_empty() && cx.graph.op(node).tags().scopes.is_some();
    for &node in originals.iter().filter(scoped) {
        let data = scopes_of(cx.graph, &mut sets, node);
        for scope in data.within.iter_mut().chain(&mut data.apart) {
            *scope = renewed.get(scope).copied().unwrap_or(*scope);
        }
    }
    sets
}

/// The check speaks of one run of the copy, and the declaration says so to loops further out.
fn declare(cx: &mut Cx<'_>, scope: AliasScope, copy: Node) {
    let data = ScopeSetsData { within: [scope].into_iter().collect(), ..ScopeSetsData::default() };
    let tags = AliasTags { scopes: cx.graph.scope_sets.push(data).into(), ..AliasTags::default() };
    let callee = cx.graph.constant(Type::PTR, Constant::Poison);
    cx.build(Place::Before(copy), copy).add(
        Op::Call(Behaviour::SCOPE_DECLARATION, tags),
        Type::Void,
        &[callee],
    );
}
