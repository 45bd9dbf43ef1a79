//! Turns a cell's accesses into uses of a variable, and writes it back at the exits.

use jettison_alias::Accesses;
use jettison_graph::{
    Binary, Builder, Cast, Compare, Constant, Copies, Edits, Flags, Node, Op, Place, Region, Span,
    Step, Touch, Type,
};

use super::cell::Member;
use super::plan::Plan;
use super::{Cell, Promoter};
use crate::coerce::{Coercion, insert};
use crate::motion::build_address;
use crate::paths::Point;
use crate::variable::Variable;
use crate::{Cx, Rewrite, Stays};

impl Promoter {
    pub(super) fn commit(
        &mut self,
        cx: &mut Cx<'_>,
        theta: Node,
        cell: &Cell,
        plan: &Plan,
    ) -> Result<(), Stays> {
        let flags = stored_flags(cx, theta, cell, plan);
        let is_guarded = flags.iter().any(|&flag| cx.graph.as_unsigned(flag).is_none());
        cx.fire(if is_guarded { Rewrite::PromoteGuarded } else { Rewrite::Promote }, plan.model)?;
        self.allowance -= plan.exits.len();

        let (count, before) = (cx.graph.node_count(), Place::Before(theta));
        let pointer = plan
            .pointer
            .unwrap_or_else(|| build_address(cx, cell.location.address, plan.model, before));
        let loaded = plan
            .first_load
            .map(|access| cx.build(before, plan.model).add(Op::Load(access), plan.ty, &[pointer]));
        let known = loaded.or_else(|| self.loaded_before(cx, theta, cell, plan.ty));
        let first = known.unwrap_or_else(|| cx.graph.constant(plan.ty, Constant::Poison));
        cx.date(count, before);

        let (lasts, accumulates) = rewrite_members(cx, theta, cell, plan, first);
        // Comparing keeps a flag out of the loop, where it would stop the vectorizer.
        let compared = (is_guarded && accumulates && known.is_some() && !plan.may_be_retyped)
            .then(|| freeze_first(cx, theta, first))
            .flatten();
        for (((exit, repeats), last), flag) in plan.exits.iter().zip(lasts).zip(flags) {
            if cx.graph.as_unsigned(flag) == Some(0) {
                continue;
            }
            let place = self.front(*exit);
            let count = cx.graph.node_count();
            let mut build = cx.build(place, plan.model);
            let store = |build: &mut Builder<'_>| {
                build.add(Op::Store(plan.write_back), Type::Void, &[pointer, last])
            };
            if build.graph.as_unsigned(flag).is_some() {
                store(&mut build);
            } else {
                let differs = compared.map(|first| build.compare(Compare::Ne, last, first));
                let condition = differs.map_or(flag, |differs| build.freeze(differs));
                build.branch(condition, |build| (store(build), Vec::new()).1, |_| Vec::new());
            }
            for &repeat in repeats {
                let copy = cx.graph.copy(repeat, place, &mut Copies::default());
                cx.forget_scopes_since(copy, 0);
            }
            self.fronts.extend(cx.graph.nodes_since(count).next().map(|front| (*exit, front)));
        }
        Ok(())
    }

    fn front(&self, exit: Region) -> Place {
        self.fronts.get(&exit).map_or(Place::End(exit), |&front| Place::Before(front))
    }

    /// A load of the cell that starts one of the loop's variables, as when its loads were forwarded.
    fn loaded_before(
        &mut self,
        cx: &mut Cx<'_>,
        theta: Node,
        cell: &Cell,
        ty: Type,
    ) -> Option<Node> {
        let graph = &*cx.graph;
        let (prologue, head) = (graph.prologue(theta), graph.label(graph.body(theta)?)?);
        let starts = graph.ports(head).take(32).map(|port| graph.passed(prologue, port));
        let mut loads = starts.filter(|&it| {
            matches!(graph.op(it), Op::Load(_)) && graph.is_plain(it) && graph.ty(it) == ty
        });
        let load =
            loads.find(|&it| cx.alias.location(graph, it).covers(&cell.location) == Some(0))?;
        let before = Point::before(graph, &cx.alias.outline, theta);
        let span: Span = crate::motion::between(cx, cx.alias.outline.time(load), before);
        if span.end.saturating_sub(span.start) > 256 || graph.edits(load).contains(Edits::NEW) {
            return None;
        }
        let mut writes = Accesses::of(Touch::WRITE, &mut cx.alias, graph, span);
        let promises = graph.flags(load).contains(Flags::VALUE_FACTS);
        (!promises
            && !self.wrote_back_in(cx, span)
            && writes.any(&mut cx.alias, graph, &cell.location.untagged(), span).is_none())
        .then_some(load)
    }

    /// Whether an earlier promotion changed the stores in a span, which the outline does not show.
    fn wrote_back_in(&self, cx: &Cx<'_>, span: Span) -> bool {
        (span.start..=span.end).any(|time| matches!(cx.alias.outline.step(time), Step::Leave(exit) if self.fronts.contains_key(&exit)))
    }
}

/// For each exit, whether the loop has stored to the cell by then.
fn stored_flags(cx: &mut Cx<'_>, theta: Node, cell: &Cell, plan: &Plan) -> Vec<Node> {
    let [no, yes] = [0, 1].map(|bit| cx.graph.constant(Type::BOOL, Constant::Bits(bit)));
    let mut stored = Variable::new(Type::BOOL);
    stored.assign(cx.alias.outline.time(theta), no);
    cell.members
        .iter()
        .filter(|member| member.is_store)
        .for_each(|store| stored.assign(store.time, yes));
    let flags = read_at_exits(cx, &mut stored, plan);
    stored.finish(cx.graph, &cx.alias.outline);
    cx.stale = true;
    flags.into_iter().map(|flag| cx.graph.resolve(flag)).collect()
}

fn read_at_exits(cx: &mut Cx<'_>, variable: &mut Variable, plan: &Plan) -> Vec<Node> {
    let outline = &mut cx.alias.outline;
    plan.exits
        .iter()
        .map(|exit| variable.read(cx.graph, outline, Point::end(outline, exit.0)))
        .collect()
}

/// Replaces the loads and removes the stores. Returns the value at each exit, and whether each store
/// only added to, subtracted from or xored the value before it.
fn rewrite_members(
    cx: &mut Cx<'_>,
    theta: Node,
    cell: &Cell,
    plan: &Plan,
    first: Node,
) -> (Vec<Node>, bool) {
    let mut variable = Variable::new(plan.ty);
    variable.assign(cx.alias.outline.time(theta), first);
    // A narrow store needs the value before it, so a stand-in holds its place until that can be read.
    let mut stored = Vec::new();
    for store in cell.members.iter().filter(|member| member.is_store) {
        let (value, place, count) =
            (cx.graph.input(store.node, 1), Place::Before(store.node), cx.graph.node_count());
        let mut build = cx.build(place, store.node);
        let value = if cell.is_whole(store) {
            build.cast(Cast::Bitcast, value, plan.ty)
        } else {
            build.freeze(first)
        };
        cx.date(count, place);
        variable.assign(store.time, value);
        stored.push((store, value, first));
    }
    let mut value_before = |cx: &mut Cx<'_>, member: &Member| {
        let point = Point::before(cx.graph, &cx.alias.outline, member.node);
        variable.read(cx.graph, &mut cx.alias.outline, point)
    };
    for (store, value, old) in &mut stored {
        *old = value_before(cx, store);
        if !cell.is_whole(store) {
            let (context, part) = (cx.context, cx.graph.input(store.node, 1));
            let merged = insert(
                context,
                &mut cx.build(Place::Before(*value), store.node),
                *old,
                part,
                cell.skip(store),
            );
            cx.graph.set_input(*value, 0, merged);
        }
    }
    for load in cell.members.iter().filter(|member| !member.is_store) {
        let (whole, place) = (value_before(cx, load), Place::Before(load.node));
        let coercion =
            Coercion::plan(cx.context, plan.ty, cell.skip(load), cx.graph.ty(load.node), true);
        let count = cx.graph.node_count();
        let value =
            coercion.expect("the plan tried it").apply(&mut cx.build(place, load.node), whole);
        cx.date(count, place);
        cx.graph.replace(load.node, value);
    }
    let lasts = read_at_exits(cx, &mut variable, plan);
    let ports = variable.finish(cx.graph, &cx.alias.outline);
    if let Some(load) =
        cell.members.iter().find(|member| !member.is_store && cx.graph.ty(member.node) == plan.ty)
    {
        let made = cx.graph.edits(first).contains(Edits::NEW) && !cx.graph.floats(first);
        ports
            .into_iter()
            .chain(made.then_some(first))
            .for_each(|node| cx.alias.inherit(node, load.node));
    }
    let graph = &mut *cx.graph;
    let accumulates = stored.iter().all(|&(_, value, old)| {
        let (value, old) = (graph.resolve(value), graph.resolve(old));
        match graph.op(value) {
            Op::Binary(Binary::Add | Binary::Xor) => graph.inputs(value).any(|input| input == old),
            Op::Binary(Binary::Sub) => graph.input(value, 0) == old,
            _ => false,
        }
    });
    stored.iter().for_each(|store| graph.remove(store.0.node));
    (lasts, accumulates && plan.ty.int_bits().is_some())
}

/// Freezes the value that a natural loop starts with, so that it compares equal to itself.
fn freeze_first(cx: &mut Cx<'_>, theta: Node, first: Node) -> Option<Node> {
    let graph = &*cx.graph;
    let (prologue, head) = (graph.prologue(theta), graph.label(graph.body(theta)?)?);
    let starters: Vec<_> =
        graph.ports(head).filter(|&port| graph.passed(prologue, port) == first).collect();
    let (index, count) = (graph.exit_index(prologue), graph.node_count());
    let frozen = cx.build(Place::Before(theta), first).freeze(first);
    cx.date(count, Place::Before(theta));
    starters.iter().for_each(|&port| cx.graph.set_input(port, index, frozen));
    (!starters.is_empty()).then_some(frozen)
}
