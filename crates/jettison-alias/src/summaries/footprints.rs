//! Sets of bytes, as a function's callers can name them.

use jettison_graph::{Node, Symbol, Tbaa};

use crate::{Bounds, Targets};

/// The most footprints kept for all parameters, and for everything else. A set that outgrows this
/// becomes coarser, so a call costs a bounded time however much its callee does.
const MOST: usize = 128;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Place {
    /// All that unknown code or another thread can reach.
    Outside,
    /// Behind a pointer that comes from memory, an integer or a call.
    Escaped(Targets),
    Errno,
    Global(Symbol),
    Parameter(u32),
}

impl Place {
    pub const ESCAPED: Self = Self::Escaped(Targets::UNKNOWN);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Manner {
    Untyped,
    /// The object is freed. No valid load follows, so this hides no value from one.
    Freed,
    Typed(Tbaa),
}

/// The node behind a footprint.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Culprit {
    /// An index into the module's graphs.
    pub function: u32,
    /// An access, a fence, or a call that can't be seen into. A pass may have removed it since.
    pub node: Node,
}

#[derive(Clone, Copy, Debug)]
pub struct Footprint {
    pub place: Place,
    pub manner: Manner,
    /// The first and last byte, counted from the parameter or the start of the global.
    pub bytes: Bounds,
    pub culprit: Culprit,
}

impl Footprint {
    fn key(&self) -> (Place, Manner, i32, i32) {
        (self.place, self.manner, self.bytes.low, !self.bytes.high)
    }

    fn covers(&self, other: &Self) -> bool {
        self.place == other.place
            && (self.manner == other.manner || self.manner == Manner::Untyped)
            && self.bytes.low <= other.bytes.low
            && self.bytes.high >= other.bytes.high
    }
}

/// Both lists are sorted by [`Footprint::key`].
#[derive(Clone, Debug, Default)]
pub struct Footprints {
    pub parameters: Vec<Footprint>,
    pub shared: Vec<Footprint>,
}

impl Footprints {
    /// Whether nothing could be added to `shared`.
    pub fn reaches_outside(&self) -> bool {
        self.shared.first().is_some_and(|first| first.place == Place::Outside)
    }

    /// The footprints behind one parameter.
    pub fn behind(&self, parameter: usize) -> &[Footprint] {
        let place = Place::Parameter(parameter as u32);
        let from = &self.parameters[self.parameters.partition_point(|it| it.place < place)..];
        &from[..from.partition_point(|it| it.place == place)]
    }

    /// Returns whether the set grew.
    pub fn add(&mut self, new: Footprint) -> bool {
        let list = match new.place {
            Place::Parameter(_) => &mut self.parameters,
            _ if self.reaches_outside() => return false,
            Place::Outside => {
                self.shared = vec![new];
                return true;
            }
            _ => &mut self.shared,
        };
        let at = list.partition_point(|it| it.key() <= new.key());
        let widest = || &list[list[..at].partition_point(|it| it.place < new.place).min(at - 1)];
        if at > 0 && (list[at - 1].covers(&new) || widest().covers(&new)) {
            return false;
        }
        let covered = list[at..].iter().take_while(|it| new.covers(it)).count();
        list.splice(at..at + covered, [new]);
        if list.len() > MOST {
            coarsen(list);
        }
        true
    }
}

/// Forgets offsets, then the types in named places, then everything, until there is room again.
fn coarsen(list: &mut Vec<Footprint>) {
    let steps: [fn(&mut Footprint); 3] = [
        |it| it.bytes = Bounds::ANY,
        |it| it.manner = if let Place::Escaped(_) = it.place { it.manner } else { Manner::Untyped },
        |it| (it.place, it.manner) = (Place::Outside, Manner::Untyped),
    ];
    for step in steps {
        list.iter_mut().for_each(step);
        list.dedup_by(|later, earlier| earlier.covers(later));
        if list.len() <= MOST * 3 / 4 {
            break;
        }
    }
}
