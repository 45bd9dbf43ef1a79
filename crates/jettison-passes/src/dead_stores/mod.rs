//! Dead stores: a store goes if nothing can see it.
//!
//! Before: `store p, 1; if c { f(q) }; store p, 2`, where `f` returns and does not read `p`.
//! After: `if c { f(q) }; store p, 2`.
//!
//! It is the mirror image of forwarding. Every path from the store is followed forward to a *killer*,
//! which overwrites its bytes or ends its object, with no possible read in between. Leaving the
//! function counts as a read, unless the object dies with it. No path is followed round a loop that
//! changes the address. A store that only a few early exits need [moves to those](partial).

mod fills;
mod killers;
mod partial;

use jettison_alias::{Location, ObjectData, ObjectKind};
use jettison_graph::{Label, Node, Op, ParamTraits, Span, Step, Time, Touch, Traits};
use rustc_hash::FxHashSet;

use self::killers::Killers;
use crate::certainty::may_stop;
use crate::motion::Motion;
use crate::paths::Point;
use crate::{Cx, Rewrite, Stays};

struct Eliminator {
    killers: Killers,
    motion: Motion,
    /// How many more barriers may be passed. Real code stops at the first few, but a thousand stores
    /// to a local that is read after a thousand checks would each pass them all.
    allowance: usize,
    work: Vec<Point>,
    seen: FxHashSet<Label>,
}

pub fn run(cx: &mut Cx<'_>) {
    let whole = cx.alias.outline.whole();
    let (killers, stores) = Killers::new(cx);
    let (motion, work, seen) = Default::default();
    let mut pass =
        Eliminator { killers, motion, allowance: whole.end as usize / 2 + 1024, work, seen };
    pass.motion.focus(whole);
    for (store, location) in stores {
        if pass.killers.may_kill(cx, store, &location) || is_mortal(cx, &location, Op::Return) {
            let result = match pass.is_dead(cx, store, &location.across(0)) {
                Ok(()) => cx.fire(Rewrite::DeadStore, store).map(|()| cx.graph.remove(store)),
                Err(why) => pass.move_to_exits(cx, store, &location).map_err(|_| why),
            };
            cx.note(store, result);
        }
    }
    pass.remove_overwritten_fills(cx);
}

/// Whether nothing can read a location once the function is left in this way.
fn is_mortal(cx: &Cx<'_>, location: &Location, how: Op) -> bool {
    let param_is = |node, traits| matches!(cx.graph.op(node), Op::Param(it) if cx.graph.params[it as usize].traits.intersects(traits));
    cx.alias.lies_in(location, |object| match (object.kind, how) {
        (ObjectKind::Stack(_), Op::Return | Op::Unwind) => true,
        (ObjectKind::Restricted(param), Op::Return) => param_is(param, ParamTraits::DEAD_ON_RETURN),
        (ObjectKind::Restricted(param), Op::Unwind) => param_is(param, ParamTraits::DEAD_ON_UNWIND),
        (ObjectKind::Heap(_), Op::Return) => !object.escapes() && !object.returned,
        _ => false,
    })
}

impl Eliminator {
    fn is_dead(&mut self, cx: &mut Cx<'_>, store: Node, location: &Location) -> Result<(), Stays> {
        let start = Point::before(cx.graph, &cx.alias.outline, store);
        self.seen.clear();
        self.work.clear();
        self.work.push(Point { time: start.time + 1, ..start });
        // The last killer found stays the next one for all times up to its own.
        let (mut killer, mut since) = (None, Time::MAX);
        while let Some(point) = self.work.pop() {
            self.allowance = self.allowance.checked_sub(1).ok_or(Stays::Unprofitable)?;
            if !(since..=killer.unwrap_or(Time::MAX)).contains(&point.time) {
                (killer, since) = (self.killers.next(cx, location, point.time), point.time);
            }
            let next = self.next_of_note(cx, point, killer);
            let end = next.map_or(cx.alias.outline.span(point.region).end, |node| {
                cx.alias.outline.time(node)
            });
            self.is_unread(cx, location, Span { start: point.time, end })?;
            match next {
                Some(_) if killer == Some(end) => {}
                Some(node) => self.pass(cx, node, location)?,
                None => self.follow_exit(cx, point, location)?,
            }
        }
        Ok(())
    }

    fn is_unread(&mut self, cx: &mut Cx<'_>, location: &Location, span: Span) -> Result<(), Stays> {
        self.motion
            .any(cx, Touch::READ, location, span)
            .map_or(Ok(()), |by| Err(Stays::Observed { by }))
    }

    /// The next node in a point's region that is a barrier, or is or holds the killer.
    fn next_of_note(&mut self, cx: &Cx<'_>, point: Point, killer: Option<Time>) -> Option<Node> {
        let (graph, outline) = (&*cx.graph, &cx.alias.outline);
        let holder =
            killer.filter(|&time| outline.span(point.region).contains(time)).and_then(|time| {
                let Step::Node(killer) = outline.step(time) else { return None };
                let region = graph.region(killer);
                if region == point.region {
                    Some(killer)
                } else {
                    graph.owner(outline.outermost_without(
                        graph,
                        region,
                        outline.span(point.region).start,
                    ))
                }
            });
        let barrier = cx.certainty().barrier_after(cx, point);
        holder.into_iter().chain(barrier).min_by_key(|&node| outline.time(node))
    }

    /// Goes on into or past a node.
    fn pass(&mut self, cx: &Cx<'_>, node: Node, location: &Location) -> Result<(), Stays> {
        let (graph, outline) = (&*cx.graph, &cx.alias.outline);
        if may_stop(cx, node) {
            let returns = matches!(graph.op(node), Op::Call(..))
                && cx.alias.traits(graph, node).contains(Traits::WILL_RETURN);
            let how = if returns { Op::Unwind } else { graph.op(node) };
            let stays = returns && cx.alias.traits(graph, node).contains(Traits::NO_UNWIND);
            // After a call that never returns, exit handlers see only what has escaped by then.
            let is_hidden = || {
                let is_own =
                    |it: &ObjectData| matches!(it.kind, ObjectKind::Stack(_) | ObjectKind::Heap(_));
                cx.alias.lies_in(location, is_own)
                    && cx.alias.exposed(&location.class, node).is_empty()
            };
            if !(stays || is_mortal(cx, location, how) || how != Op::Return && is_hidden()) {
                return Err(Stays::MayLeave { at: node });
            }
        }
        let entered =
            graph.regions(node).iter().take(if graph.is_gamma(node) { usize::MAX } else { 1 });
        self.work
            .extend(entered.map(|&region| Point { region, time: outline.span(region).start + 1 }));
        if !graph.has_regions(node) {
            self.work.push(Point { region: graph.region(node), time: outline.time(node) + 1 });
        }
        Ok(())
    }

    fn follow_exit(&mut self, cx: &Cx<'_>, point: Point, location: &Location) -> Result<(), Stays> {
        let Some(label) = cx.graph.exit(point.region).filter(|&label| self.seen.insert(label))
        else {
            return Ok(());
        };
        let target = Point::at_label(cx.graph, &cx.alias.outline, label);
        let born = cx.alias.base(location.address.base).born;
        if cx.graph.is_entry(label) && born > cx.alias.outline.time(cx.graph.holder(label)) {
            return Err(Stays::Varies);
        }
        self.work.push(target);
        Ok(())
    }
}
