//! Deletes a store whose value is already there on every path.
//!
//! A store may also change the type of memory. So type tags don't carry the old value past another
//! store, and each source must have had the tag of the store that goes.

use jettison_alias::{Location, Root};
use jettison_graph::{Builtin, Constant, Fill, Flags, Node, Op, Span, Time};
use smallvec::SmallVec;

use super::Forwarder;
use super::plan::{Known, Shape, State};
use super::search::Wanted;
use crate::Rewrite;
use crate::coerce::has_zero;
use crate::motion::between;
use crate::paths::Point;

/// How many merges are looked through.
const MOST_PARTS: usize = 16;

impl Forwarder<'_, '_> {
    /// Returns whether the store is gone.
    #[inline]
    pub(super) fn remove_if_redundant(&mut self, store: Node, location: &Location) -> bool {
        let point = Point::before(self.cx.graph, &self.cx.alias.outline, store);
        let redundant = self.is_still_zero(store, location, point)
            || self.repeats_value(store, location, point);
        let fired = redundant && self.cx.fire(Rewrite::RedundantStore, store).is_ok();
        if fired {
            self.cx.graph.remove(store);
        }
        fired
    }

    /// Whether a store of zero goes to bytes that `calloc` or a fill has cleared, and so left untyped.
    #[inline]
    fn is_still_zero(&mut self, store: Node, location: &Location, point: Point) -> bool {
        let (graph, alias) = (&*self.cx.graph, &mut self.cx.alias);
        let is_zero = |value| graph.op(value) == Op::Const(Constant::Bits(0));
        if !is_zero(graph.input(store, 1)) || !has_zero(self.cx.context, graph.accessed_type(store))
        {
            return false;
        }
        let base = alias.base(location.address.base);
        let cleared = match base.root {
            Root::Value(root)
                if matches!(
                    alias.builtin(graph, root),
                    Some(Builtin::Allocate { fill: Fill::Zero, .. })
                ) =>
            {
                Some(root)
            }
            _ if self.memory.has_bulk_write(location.address.base) => None,
            _ => return false,
        };
        let start = cleared.map_or(base.born, |call| alias.outline.time(call)) + 1;
        let span = Span { start, end: point.time - 1 };
        let cleared = match self.memory.writes.last(alias, graph, &location.untagged(), span) {
            None => cleared,
            Some(write) => Some(write.node).filter(|&fill| {
                alias.builtin(graph, fill) == Some(Builtin::MemSet)
                    && is_zero(graph.input(fill, 1))
                    && graph.op(fill).tags().tbaa.is_none()
                    && !alias.is_ordered(graph, fill)
                    && write.location.is_some_and(|it| it.covers(location).is_some())
            }),
        };
        let outline = &self.cx.alias.outline;
        cleared.is_some_and(|it| {
            point.sees(graph, outline, it)
                && between(self.cx, outline.time(it), point).end < point.time
        })
    }

    #[inline]
    fn repeats_value(&mut self, store: Node, location: &Location, point: Point) -> bool {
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
        redundant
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
