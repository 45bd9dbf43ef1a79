//! Moves a store that is overwritten further on to the few early exits in between.
//!
//! Before: `store p, 0; if c { exit }; store p, x`. After: `if c { store p, 0; exit }; store p, x`.
//! No path gains a store, and nothing in between reads or writes the bytes.

use jettison_alias::Location;
use jettison_graph::{Copies, Landing, Node, Op, Place, Policy, Region, Span, Step, Touch};
use smallvec::SmallVec;

use super::Eliminator;
use crate::paths::Point;
use crate::{Cx, Rewrite, Stays};

const MOST_EXITS: usize = 3;

impl Eliminator {
    pub(super) fn move_to_exits(
        &mut self,
        cx: &mut Cx<'_>,
        store: Node,
        location: &Location,
    ) -> Result<(), Stays> {
        let time = cx.alias.outline.time(store);
        let end = self.killers.next(cx, location, time + 1).ok_or(Stays::Unprofitable)?;
        let exits = self
            .early_exits(cx, store, end)
            .filter(|exits| !exits.is_empty())
            .ok_or(Stays::Unprofitable)?;
        let span = Span { start: time + 1, end };
        self.is_unread(cx, &location.across(0), span)?;
        if let Some(by) =
            self.motion.any(cx, Touch::WRITE, &location.untagged(), Span { end: end - 1, ..span })
        {
            return Err(Stays::Clobbered { by });
        }
        cx.fire(Rewrite::SinkStore, store)?;
        for exit in exits {
            let copy = cx.graph.copy(store, Place::End(exit), &mut Copies::default());
            cx.forget_scopes_since(copy, 0);
        }
        cx.graph.remove(store);
        Ok(())
    }

    /// The empty arms through which control can get from a store past the killer at `end`, if there
    /// is no other way.
    fn early_exits(
        &mut self,
        cx: &Cx<'_>,
        store: Node,
        end: u32,
    ) -> Option<SmallVec<[Region; MOST_EXITS]>> {
        let (graph, outline) = (&*cx.graph, &cx.alias.outline);
        let (Step::Node(killer), Op::Store(_)) = (outline.step(end), graph.op(store)) else {
            return None;
        };
        let start = Point::before(graph, outline, store);
        if !matches!(graph.op(killer), Op::Store(_))
            || graph.policy.contains(Policy::SMALL)
            || !cx.may_keep(graph.accessed_type(store))
            || !outline.encloses(start.region, graph.region(killer))
        {
            return None;
        }
        let mut exits = SmallVec::new();
        let mut point = Point::before(graph, outline, killer);
        loop {
            let barrier =
                cx.certainty().barrier_before(point).filter(|&it| outline.time(it) > start.time);
            let node = match barrier {
                None if point.region == start.region => return Some(exits),
                None => graph.owner(point.region)?,
                Some(barrier) => barrier,
            };
            let is_plain_scope =
                barrier.is_none() && graph.op(node) == Op::Scope && graph.index(point.region) == 0;
            if !is_plain_scope {
                matches!(graph.op(node), Op::Branch | Op::Switch(_)).then_some(())?;
                for &arm in graph.regions(node).iter().filter(|&&arm| arm != point.region) {
                    let span = outline.span(arm);
                    (span.end == span.start + 1 && graph.landing(arm) == Landing::Open)
                        .then_some(())?;
                    let goes_on = barrier.is_some() && graph.exit(arm) == Some(graph.end(node));
                    exits.extend((!goes_on).then_some(arm));
                    (goes_on || cx.alias.reach.resumes(arm) > end && exits.len() <= MOST_EXITS)
                        .then_some(())?;
                }
            }
            point = Point::before(graph, outline, node);
        }
    }
}
