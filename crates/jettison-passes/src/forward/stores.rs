//! Deletes a store whose value is already there on every path.
//!
//! A store may also change the type of memory. So type tags don't carry the old value past another
//! store, and each source must have had the tag of the store that goes.

use jettison_alias::Location;
use jettison_graph::{Flags, Node, Op, Time};
use smallvec::SmallVec;

use super::Forwarder;
use super::plan::{Known, Shape, State};
use super::search::Wanted;
use crate::Rewrite;
use crate::paths::Point;

/// How many merges are looked through.
const MOST_PARTS: usize = 16;

impl Forwarder<'_, '_> {
    /// Returns whether the store is gone.
    #[inline]
    pub(super) fn remove_if_redundant(&mut self, store: Node, location: &Location) -> bool {
        let point = Point::before(self.cx.graph, &self.cx.alias.outline, store);
        let last = self.memory.last_source(self.cx, location, point.time, |_| true);
        // The last source may give its value through a condition that holds only on its own path.
        let is_constant = self.cx.graph.as_unsigned(self.cx.graph.input(store, 1)).is_some();
        let is_likely = |source| {
            self.gives(source, store, point.time)
                || is_constant && self.conditions.knows(self.moved_value(source))
        };
        if !last.is_some_and(|last| is_likely(last.node)) {
            return false;
        }
        let (wanted, first_plan) = (
            Wanted::exactly(location.untagged(), self.cx.graph.accessed_type(store)),
            self.plans.data.len(),
        );
        let redundant =
            self.search(&wanted, point).is_ok_and(|known| self.all_give(known, store, point.time));
        self.plans.forget_conditional(first_plan);
        let fired = redundant && self.cx.fire(Rewrite::RedundantStore, store).is_ok();
        if fired {
            self.cx.graph.remove(store);
        }
        fired
    }

    /// Whether, at `time`, a source with the store's type and tag is known to have moved its value.
    fn gives(&self, source: Node, store: Node, time: Time) -> bool {
        let graph = &*self.cx.graph;
        let (old, new) = (self.moved_value(source), graph.input(store, 1));
        let limits_capture = matches!(graph.op(source), Op::Store(_))
            && graph.flags(source).contains(Flags::VALUE_FACTS);
        graph.op(source).tags().tbaa == graph.op(store).tags().tbaa
            && !limits_capture
            && graph.ty(old) == graph.ty(new)
            && (old == new
                || graph.as_unsigned(new).is_some_and(|new| {
                    self.conditions.constant(graph, &self.cx.alias.outline, old, time) == Some(new)
                }))
            && self.fixes_type(source)
    }

    /// Whether memory has the type of an access's tag after it. A load of any type says nothing, and
    /// storing its value back would let all types follow. The same goes for a type that is part of
    /// others: after the store, a load could name another of those than the last writer did.
    fn fixes_type(&self, access: Node) -> bool {
        let (op, context) = (self.cx.graph.op(access), self.cx.context);
        let parent = |ty| context.tbaa_types[ty].fields.first().map(|field| field.1);
        let is_part = |part| {
            context.tbaa_types.values().flat_map(|ty| &ty.fields).any(|field| field.1 == part)
        };
        let is_specific = |tag| {
            parent(context.tbaa[tag].access).and_then(parent).is_some()
                && !is_part(context.tbaa[tag].base)
        };
        matches!(op, Op::Store(_))
            || context.tbaa.is_empty()
            || op.tags().tbaa.expand().is_some_and(is_specific)
    }

    fn all_give(&self, known: Known, store: Node, time: Time) -> bool {
        let (graph, outline) = (&*self.cx.graph, &self.cx.alias.outline);
        let mut parts: SmallVec<[(Known, Time); 4]> = [(known, time)].into_iter().collect();
        for index in 0..MOST_PARTS {
            let Some(&(known, time)) = parts.get(index) else { return true };
            let plan = match self.plans.settle(known) {
                Known::Moved { source, skip: 0 } if self.gives(source, store, time) => continue,
                Known::Plan(plan) => &self.plans.data[plan],
                _ => return false,
            };
            // Round a loop, one node would stand for two values.
            match (plan.shape, plan.state) {
                (Shape::Merge(label), State::Ready)
                    if !graph.is_entry(label) && plan.parts.len() < MOST_PARTS =>
                {
                    parts.extend(
                        plan.parts
                            .iter()
                            .zip(graph.exits(label))
                            .map(|(&part, &exit)| (part, outline.span(exit).end)),
                    );
                }
                _ => return false,
            }
        }
        false
    }
}
