//! One stretch of a search: back from a point to a source, or to where paths part.

use jettison_alias::{Entry, Location, Root};
use jettison_graph::{Builtin, Constant, Fill, Flags, Node, Op, Policy, Span, Time, Type};
use smallvec::SmallVec;

use super::Forwarder;
use super::memory::Source;
use super::plan::{Known, Shape};
use crate::coerce::{Coercion, can_assemble, has_zero, read_constant};
use crate::paths::{Back, Point, look_back};
use crate::{Rewrite, Stays};

use super::search::{Failure, Found, MOST_CHANGES, UNAVAILABLE, Wanted};

impl Forwarder<'_, '_> {
    /// Goes back from a point to a source, or to where the search has to split.
    pub(super) fn find(&mut self, mut wanted: Wanted, asked: Point) -> Result<Found, Failure> {
        let mut point = asked;
        loop {
            if let Some(constant) = self.initializer(&wanted) {
                return Ok(Found::Known(Known::Constant(constant)));
            }
            let source = self
                .memory
                .last_source(self.cx, &wanted.location, point.time, |it| self.matters(it, &wanted));
            if source.is_none() {
                if !self.may_be_known(&wanted, point) {
                    return Err(UNAVAILABLE);
                }
                let condition = self.selector(&wanted).filter(|_| wanted.changes < MOST_CHANGES);
                if let Some(condition) =
                    condition.filter(|&it| asked.sees(self.cx.graph, &self.cx.alias.outline, it))
                    && self.has_source_elsewhere(&wanted)
                {
                    return Ok(Found::Parts(Shape::Select(condition), wanted, point));
                }
            }
            let floor = source
                .map_or(self.cx.alias.base(wanted.location.address.base).born, |source| {
                    source.time
                });
            let span = Span { start: floor + 1, end: point.time - 1 };
            let write =
                self.memory.writes.last(&mut self.cx.alias, self.cx.graph, &wanted.location, span);
            match self.look_back(
                &wanted.location,
                point,
                write.map_or(floor, |write| write.time),
            )? {
                Back::Skip(earlier) => point = earlier,
                Back::Label(label) => return Ok(Found::Parts(Shape::Merge(label), wanted, asked)),
                Back::Event => match (write, source) {
                    (Some(write), _) => match self.through_copy(&wanted, &write) {
                        Some(copied) => {
                            (wanted, point) = (
                                copied,
                                Point {
                                    time: write.time,
                                    region: self.cx.graph.region(write.node),
                                },
                            )
                        }
                        None => return self.written(&wanted, &write).map(Found::Known),
                    },
                    (None, Some(source)) => return self.moved(wanted, source, point),
                    (None, None) => return self.at_birth(wanted, asked),
                },
            }
        }
    }

    fn look_back(
        &mut self,
        location: &Location,
        point: Point,
        event: Time,
    ) -> Result<Back, Failure> {
        let (mut loops, mut all) = (SmallVec::<[Node; 4]>::new(), false);
        // The innermost loop decides most searches, so the others are listed only if it is clean.
        let back = loop {
            loops.clear();
            let back = look_back(self.cx.graph, &self.cx.alias.outline, point, event, |theta| {
                loops.push(theta);
                !all
            });
            let Some(&theta) = loops.first() else { return Ok(back) };
            if std::mem::replace(&mut all, true) {
                break back;
            }
            if self.memory.write_in_loop(self.cx, location, theta, self.now).is_some() {
                let is_seen = self.cx.alias.outline.loop_span(self.cx.graph, theta).end < self.now;
                return if is_seen { Ok(back) } else { Err(Failure::TooEarly) };
            }
        };
        if loops.len() == 1 {
            return Ok(back);
        }
        // A write in a loop is one in the loop around it too, unless control never gets back to that.
        let (graph, alias) = (&*self.cx.graph, &self.cx.alias);
        let rejoins = |&inner: &Node, &outer: &Node| {
            !alias
                .reach
                .shadow(graph.region(inner))
                .contains(alias.outline.loop_span(graph, outer).end)
        };
        let nests: SmallVec<[_; 2]> = loops.chunk_by(rejoins).collect();
        let mut is_written =
            |theta| self.memory.write_in_loop(self.cx, location, theta, self.now).is_some();
        let Some(loops) = nests.into_iter().find(|nest| is_written(nest[nest.len() - 1])) else {
            return Ok(back);
        };
        let clean = loops[..loops.len() - 1].partition_point(|&theta| !is_written(theta));

        if self.cx.alias.outline.loop_span(self.cx.graph, loops[clean]).end >= self.now {
            return Err(Failure::TooEarly);
        }
        Ok(look_back(self.cx.graph, &self.cx.alias.outline, point, event, |theta| {
            theta == loops[clean]
        }))
    }

    /// Any store matters, since it hides what came before. A load matters only if it can serve.
    #[inline]
    fn matters(&self, source: Source, wanted: &Wanted) -> bool {
        let (start, end) = source.place_of(&wanted.location);
        matches!(self.cx.graph.op(source.node), Op::Store(_))
            || start >= 0
                && end <= source.size.into()
                && self.converted(source.node, start as u32, wanted.ty).is_some()
    }

    /// The value that a load or store moved.
    #[inline]
    pub(super) fn moved_value(&self, source: Node) -> Node {
        let graph = &*self.cx.graph;
        if let Op::Store(_) = graph.op(source) {
            graph.input(source, 1)
        } else {
            graph.resolve(source)
        }
    }

    #[inline]
    fn converted(&self, source: Node, skip: u32, to: Type) -> Option<Known> {
        let (graph, context) = (&*self.cx.graph, self.cx.context);
        let from = graph.accessed_type(source);
        if from == to {
            return Some(Known::Moved { source, skip });
        }
        let exact = matches!(graph.op(source), Op::Store(_))
            || graph.flags(source).contains(Flags::NO_UNDEF);
        if let Op::Const(value) = graph.op(self.moved_value(source))
            && let Some(constant) =
                read_constant(context, value, from, skip.into(), to).filter(|_| exact)
        {
            return Some(Known::Constant(constant));
        }
        Coercion::plan(context, from, skip.into(), to, exact).map(|_| Known::Moved { source, skip })
    }

    fn moved(&self, wanted: Wanted, source: Source, point: Point) -> Result<Found, Failure> {
        let (start, end) = source.place_of(&wanted.location);
        if start >= 0 && end <= source.size.into() {
            let known = self.converted(source.node, start as u32, wanted.ty);
            return known.map(Found::Known).ok_or(Failure::Stays(Stays::Unconvertible));
        }
        if !can_assemble(self.cx.context, wanted.ty) || wanted.changes >= 2 * MOST_CHANGES {
            return Err(Failure::Stays(Stays::Clobbered { by: source.node }));
        }
        let (below, above) = ((-start).max(0), (end - i64::from(source.size)).max(0));
        let mut sizes = [below, end - start - below - above, above].map(|size| size as u8);
        sizes.rotate_left((below == 0).into());
        Ok(Found::Parts(Shape::Assemble(sizes), wanted, point))
    }

    /// The bytes that a copy took those of `wanted` from.
    fn through_copy(&mut self, wanted: &Wanted, write: &Entry) -> Option<Wanted> {
        let skip = write.location?.covers(&wanted.location)?;
        let plain = !self.cx.graph.flags(write.node).contains(Flags::VOLATILE)
            && wanted.changes < MOST_CHANGES;
        let source = self.cx.alias.source(self.cx.graph, write.node).filter(|_| plain)?;
        self.detour = Some(Rewrite::ForwardBulk);
        Some(wanted.changed(source.untyped().part(skip, wanted.location.size.bytes()?), wanted.ty))
    }

    /// The value that a write which is no source leaves behind, if it is known.
    fn written(&mut self, wanted: &Wanted, write: &Entry) -> Result<Known, Failure> {
        let (graph, context) = (&*self.cx.graph, self.cx.context);
        let skip = write.location.and_then(|location| location.covers(&wanted.location));
        let known = match (self.cx.alias.builtin(graph, write.node), skip) {
            _ if self.cx.alias.is_ordered(graph, write.node) => None,
            (Some(Builtin::MemSet), Some(_)) => match graph.as_unsigned(graph.input(write.node, 1))
            {
                Some(0) => {
                    has_zero(context, wanted.ty).then_some(Known::Constant(Constant::Bits(0)))
                }
                _ => can_assemble(context, wanted.ty)
                    .then(|| Known::Filled(graph.input(write.node, 1))),
            },
            (Some(Builtin::LifetimeStart), _) => {
                let object =
                    Root::Value(graph.input(write.node, graph.arguments(write.node).len() - 1));
                (self.cx.alias.base(wanted.location.address.base).root == object)
                    .then(|| self.undefined())
                    .flatten()
            }
            (None, Some(skip)) if matches!(graph.op(write.node), Op::Store(_)) => {
                self.converted(write.node, skip, wanted.ty)
            }
            _ => None,
        };
        let known = known.ok_or(Failure::Stays(Stays::Clobbered { by: write.node }))?;
        self.detour =
            Some(if skip.is_some() { Rewrite::ForwardBulk } else { Rewrite::ForwardFresh });
        Ok(known)
    }

    /// What a read of memory that was never written gives. A sanitizer wants to see that read.
    fn undefined(&self) -> Option<Known> {
        (!self.cx.graph.policy.contains(Policy::SANITIZED))
            .then_some(Known::Constant(Constant::Undef))
    }

    /// What the object that a node allocates holds at first.
    pub(super) fn first_contents(&self, node: Node) -> Option<Known> {
        match (self.cx.graph.op(node), self.cx.alias.builtin(self.cx.graph, node)) {
            (Op::Alloca { .. }, _) | (_, Some(Builtin::Allocate { fill: Fill::Undefined, .. })) => {
                self.undefined()
            }
            (_, Some(Builtin::Allocate { fill: Fill::Zero, .. })) => {
                Some(Known::Constant(Constant::Bits(0)))
            }
            _ => None,
        }
    }

    /// The search has come to where the address gets its value.
    fn at_birth(&mut self, wanted: Wanted, asked: Point) -> Result<Found, Failure> {
        let base = self.cx.alias.base(wanted.location.address.base);
        if let Root::Value(root) = base.root
            && self.cx.alias.born(root) == base.born
            && let Some(known) = self.first_contents(root)
        {
            self.detour = Some(Rewrite::ForwardFresh);
            return has_zero(self.cx.context, wanted.ty)
                .then_some(Found::Known(known))
                .ok_or(UNAVAILABLE);
        }
        let label = self
            .birthplace(&wanted)
            .filter(|_| wanted.changes < MOST_CHANGES)
            .ok_or(UNAVAILABLE)?;
        if self.cx.graph.is_entry(label) {
            if self.cx.vectorizer_follows() {
                return Err(UNAVAILABLE);
            }
            if self.cx.alias.outline.loop_span(self.cx.graph, self.cx.graph.holder(label)).end
                >= self.now
            {
                return Err(Failure::TooEarly);
            }
        }
        Ok(Found::Parts(Shape::Merge(label), wanted, asked))
    }

    fn initializer(&self, wanted: &Wanted) -> Option<Constant> {
        let base = self.cx.alias.base(wanted.location.address.base);
        let (Root::Symbol(symbol), true) = (base.root, base.terms.is_empty()) else { return None };
        let (contents, ty) = (
            self.cx.alias.facts.contents(self.cx.context, symbol)?,
            self.cx.context.delta(symbol)?.ty,
        );
        read_constant(
            self.cx.context,
            contents,
            ty,
            u64::try_from(wanted.location.address.offset).ok()?,
            wanted.ty,
        )
    }
}
