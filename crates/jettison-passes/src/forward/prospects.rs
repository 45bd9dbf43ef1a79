//! Quick tests that spare most loads a search.

use jettison_alias::{Location, Root};
use jettison_graph::{Node, Time};

use super::Forwarder;
use super::plan::NARROW;
use crate::paths::Point;

use super::search::{Failure, MOST_CHANGES, UNAVAILABLE, Wanted};

impl Forwarder<'_, '_> {
    /// A quick test that spares most loads a search: is there anything that a search could find?
    #[inline]
    pub(super) fn may_be_known(&mut self, wanted: &Wanted, point: Point) -> bool {
        let time = if self.now == Time::MAX && self.is_invariant(wanted, point) {
            Time::MAX
        } else {
            point.time
        };
        self.has_source(&wanted.location, time)
            || wanted.changes < MOST_CHANGES && self.has_source_elsewhere(wanted)
    }

    #[inline]
    fn has_source(&self, location: &Location, before: Time) -> bool {
        let base = self.cx.alias.base(location.address.base);
        self.memory.last_source(self.cx, location, before, |_| true).is_some()
            || self.memory.has_bulk_write(location.address.base)
            || match base.root {
                Root::Symbol(symbol) => {
                    base.terms.is_empty()
                        && self.cx.alias.facts.contents(self.cx.context, symbol).is_some()
                }
                Root::Value(root) => {
                    self.first_contents(root).is_some() && self.cx.alias.born(root) == base.born
                }
            }
    }

    /// Whether the address is merged or selected from others, of which one has a source.
    pub(super) fn has_source_elsewhere(&mut self, wanted: &Wanted) -> bool {
        if let Some(condition) = self.selector(wanted) {
            let has = |taken| {
                self.selected(wanted, condition, taken)
                    .is_some_and(|it| self.has_source(&it, Time::MAX))
            };
            return [true, false].into_iter().all(has);
        }
        let Some(label) = self.birthplace(wanted) else { return false };
        let exits = self.cx.graph.exits(label).len();
        // Of a loop only the way in is looked at: an element carried round it is another pass's job.
        let looks = if self.cx.graph.is_entry(label) {
            usize::from(!self.cx.vectorizer_follows()) * exits
        } else {
            exits
        };
        (0..looks.min(NARROW)).any(|index| {
            let exit = self.cx.graph.exits(label)[index];
            let time = self.cx.alias.outline.span(exit).end;
            time < self.cx.alias.outline.label_time(self.cx.graph, label)
                && self
                    .translated(wanted, label, exit)
                    .is_some_and(|location| self.has_source(&location, time))
        })
    }

    /// Whether a point is in a loop that leaves the address as it is.
    fn is_invariant(&self, wanted: &Wanted, point: Point) -> bool {
        let outline = &self.cx.alias.outline;
        let born = self.cx.alias.base(wanted.location.address.base).born;
        outline.theta(point.region).is_some_and(|theta| born < outline.time(theta))
    }

    /// Whether a load that failed should be tried again once the walk is over.
    pub(super) fn waits(&self, load: Node, wanted: &Wanted, failure: Failure) -> bool {
        let point = Point::before(self.cx.graph, &self.cx.alias.outline, load);
        failure == Failure::TooEarly || failure == UNAVAILABLE && self.is_invariant(wanted, point)
    }

    /// Whether a load that waited has anything but itself to get a value from.
    pub(super) fn may_come_round(&mut self, load: Node, wanted: &Wanted) -> bool {
        self.memory
            .last_source(self.cx, &wanted.location, Time::MAX, |source| source.node != load)
            .is_some()
            || self.memory.has_bulk_write(wanted.location.address.base)
            || self.has_source_elsewhere(wanted)
    }
}
