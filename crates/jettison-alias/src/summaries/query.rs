//! Holds a callee's footprints against a location of its caller.

use jettison_graph::{Graph, Node, Symbol, Touch};

use super::footprints::{Culprit, Footprint, Footprints, Manner, Place};
use super::summary::{Path, Summary};
use crate::{Aliasing, Answer, Bounds, Class, Location, ObjectKind, Root, Size};

/// Why a call may touch a location.
enum Hit {
    Footprint(Culprit),
    /// It is handed a pointer there, and copies either the pointer or the bytes.
    Argument,
}

impl Summary {
    /// The footprints of one kind that matter to what follows a call.
    fn seen(&self, kind: Touch, catches: bool) -> impl Iterator<Item = &Footprints> + Clone {
        let first = if kind == Touch::READ { &self.reads } else { &self.writes };
        let parting = (kind == Touch::WRITE && catches).then_some(&self.parting_writes);
        [first].into_iter().chain(parting)
    }
}

impl<'m> Aliasing<'m> {
    #[inline]
    pub(crate) fn summary(&self, graph: &Graph, call: Node) -> Option<&'m Summary> {
        self.facts.summary(self.context, graph, call)
    }

    /// The node, in a call's callee or further down, that may read or write a location. There is
    /// none if the callee can't be seen into, or doesn't touch the location by an access of its own.
    pub fn blame(
        &mut self,
        graph: &Graph,
        call: Node,
        location: &Location,
        kind: Touch,
    ) -> Option<Culprit> {
        let summary = self.summary(graph, call)?;
        kind.iter().find_map(|kind| match self.hit(graph, call, summary, location, kind)? {
            Hit::Footprint(culprit) => Some(culprit),
            Hit::Argument => None,
        })
    }

    /// The kinds of access in `asked` that a call's summary does not rule out.
    pub(crate) fn summarized_touch(
        &mut self,
        graph: &Graph,
        call: Node,
        summary: &Summary,
        location: &Location,
        asked: Touch,
    ) -> Touch {
        asked
            .iter()
            .filter(|&kind| self.hit(graph, call, summary, location, kind).is_some())
            .collect()
    }

    /// The most that a summary lets a call do to a class without going through an argument.
    pub(crate) fn shared_touch(&self, graph: &Graph, call: Node, class: &Class) -> Touch {
        let exposed = self.exposed(class, call);
        let Some(summary) = self.summary(graph, call) else { return exposed };
        let hits = |&kind: &Touch| {
            let mut shared = summary.seen(kind, graph.has_regions(call)).flat_map(|it| &it.shared);
            shared.any(|footprint| self.meets_class(footprint, class))
        };
        exposed.iter().filter(hits).collect()
    }

    fn hit(
        &mut self,
        graph: &Graph,
        call: Node,
        summary: &Summary,
        location: &Location,
        kind: Touch,
    ) -> Option<Hit> {
        let catches = graph.has_regions(call);
        let seen = summary.seen(kind, catches);
        let is_exposed = self.exposed(&location.class, call).contains(kind);
        if is_exposed
            && let Some(footprint) =
                seen.clone().flat_map(|it| &it.shared).find(|it| self.meets_shared(it, location))
        {
            return Some(Hit::Footprint(footprint.culprit));
        }
        let behaviour = self.behaviour(graph, call)?;
        for (index, argument) in graph.arguments(call).enumerate() {
            let mut behind = seen.clone().flat_map(|it| it.behind(index)).peekable();
            if !graph.ty(argument).is_pointer() {
                // Only a call through a pointer of the wrong type has footprints here.
                match behind.next().filter(|_| is_exposed) {
                    Some(footprint) => return Some(Hit::Footprint(footprint.culprit)),
                    None => continue,
                }
            }
            let passing = behaviour.passing(index);
            let untraced = match summary.untraced(index, passing.capture) {
                _ if passing.by_value.is_some() => kind == Touch::READ,
                // Whatever catches or cleans up may read what it was given, even if the callee doesn't.
                Some(Path::Parting) => kind == Touch::READ || catches,
                path => path.is_some(),
            };
            if !untraced && behind.peek().is_none() {
                continue;
            }
            let passed = self.pointee(graph, argument, Size::Anywhere, None);
            if self.alias(graph, location, &passed) == Answer::No {
                continue;
            }
            let bytes = self.bytes_from(&passed, location);
            match behind.find(|footprint| self.meets(footprint, bytes, &location.class)) {
                Some(footprint) => return Some(Hit::Footprint(footprint.culprit)),
                None if untraced => return Some(Hit::Argument),
                None => {}
            }
        }
        None
    }

    /// The bytes of a location, counted from the address of another.
    fn bytes_from(&self, from: &Location, location: &Location) -> Bounds {
        let (a, b) = (from.address, location.address);
        let start = if self.base(a.base).index_bits < 32 {
            Bounds::ANY
        } else if a.base == b.base {
            Bounds::exactly(b.offset.wrapping_sub(a.offset))
        } else if self.base(a.base).root == self.base(b.base).root {
            b.bounds.plus(a.bounds.times(-1))
        } else {
            Bounds::ANY
        };
        start.plus(location.size.extent())
    }

    /// Whether a footprint meets some bytes of the same place. As between two accesses, types are
    /// not asked where the addresses are known to overlap.
    #[inline]
    fn meets(&self, footprint: &Footprint, bytes: Bounds, class: &Class) -> bool {
        let own = footprint.bytes;
        own.low <= bytes.high
            && bytes.low <= own.high
            && (own.is_finite() && bytes.is_finite() || self.types_meet(footprint, class))
    }

    #[inline]
    fn types_meet(&self, footprint: &Footprint, class: &Class) -> bool {
        class.tags.tbaa.expand().is_none_or(|tag| match footprint.manner {
            Manner::Untyped => true,
            Manner::Freed => false,
            Manner::Typed(other) => !self.facts.types.apart(self.context, tag, other),
        })
    }

    #[inline]
    fn meets_shared(&self, footprint: &Footprint, location: &Location) -> bool {
        let base = self.base(location.address.base);
        match footprint.place {
            Place::Global(symbol) if base.root == Root::Symbol(symbol) && base.index_bits >= 32 => {
                let bytes = location.address.bounds.plus(location.size.extent());
                self.meets(footprint, bytes, &location.class)
            }
            _ => self.meets_class(footprint, &location.class),
        }
    }

    /// Whether a shared footprint may meet any location of a class that is exposed to it.
    #[inline]
    fn meets_class(&self, footprint: &Footprint, class: &Class) -> bool {
        let points_to = &self.facts.points_to;
        let meets = |targets| {
            points_to.meet(targets, class.origins.targets) && self.types_meet(footprint, class)
        };
        match footprint.place {
            Place::Errno => self.may_be_errno(class),
            Place::Global(symbol) if self.names(class, symbol) => true,
            Place::Global(symbol) => class.origins.is_open() && meets(points_to.of_symbol(symbol)),
            Place::Escaped(targets) => meets(targets),
            Place::Outside | Place::Parameter(_) => true,
        }
    }

    fn names(&self, class: &Class, symbol: Symbol) -> bool {
        self.objects(class.origins).any(|object| object.kind == ObjectKind::Global(symbol))
    }
}
