//! A load that covers earlier, narrower ones moves up in front of them, and they are cut out of it.
//!
//! Reads have no order among themselves, so which came first must not matter. The wide load was sure
//! to run from there, and nothing in between writes any of its bytes.

use jettison_alias::Location;
use jettison_graph::{Flags, Node, Op, Place, Span};

use super::Forwarder;
use crate::Rewrite;
use crate::coerce::Coercion;
use crate::paths::Point;

impl Forwarder<'_, '_> {
    #[inline]
    pub(super) fn absorb_narrower(&mut self, load: Node, location: &Location) {
        // Without `noundef`, one poison byte would spoil the others.
        if self.cx.graph.flags(load).contains(Flags::NO_UNDEF) {
            while self.absorb_last(load, location).is_some() {}
        }
    }

    fn absorb_last(&mut self, load: Node, location: &Location) -> Option<()> {
        let cx = &mut *self.cx;
        let here = Point::before(cx.graph, &cx.alias.outline, load);
        let source = self.memory.last_source(cx, location, here.time, |_| true)?;
        let (narrow, (start, end)) = (source.node, source.place_of(location));
        let there = Point::before(cx.graph, &cx.alias.outline, narrow);
        let is_inside = matches!(cx.graph.op(narrow), Op::Load(_))
            && cx.graph.is_live(narrow)
            && start <= 0
            && end >= source.size.into()
            && there.region == here.region
            && there.sees(cx.graph, &cx.alias.outline, cx.graph.input(load, 0));
        is_inside.then_some(())?;
        let (from, to) = (cx.graph.ty(load), cx.graph.ty(narrow));
        let cut = Coercion::plan(cx.context, from, start.unsigned_abs(), to, true)?;
        let between = Span { start: there.time, end: here.time };
        let is_free = cx.certainty().guard(cx, there, here).is_none()
            && self.memory.writes.any(&mut cx.alias, cx.graph, location, between).is_none();
        is_free.then_some(())?;
        cx.fire_from(Rewrite::ForwardCoerce, narrow, Some(load)).ok()?;

        let (place, count) = (Place::Before(narrow), cx.graph.node_count());
        cx.forget_scopes_since(load, 0);
        cx.graph.move_to(load, place);
        cx.alias.outline.set_time(load, there.time);
        let value = cut.apply(&mut cx.build(place, narrow), load);
        cx.date(count, place);
        cx.graph.replace(narrow, value);
        Some(())
    }
}
