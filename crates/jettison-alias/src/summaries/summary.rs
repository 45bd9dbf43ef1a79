//! What a call of one function may do.

use jettison_graph::{Capture, Touch, Traits};

use super::footprints::{Culprit, Footprint, Footprints, Manner, Place};
use super::pointers::{Parameters, Pointer, parameter};
use crate::Bounds;

/// The traits that a body can prove. It starts with all of them, and loses what it breaks.
pub const PROVABLE: Traits =
    Traits::NO_UNWIND.union(Traits::WILL_RETURN).union(Traits::NO_FREE).union(Traits::NO_SYNC);

/// Whether a function may still return normally from some point.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Path {
    /// It can only unwind, exit or `longjmp`.
    Parting,
    #[default]
    Returning,
}

#[derive(Clone, Debug)]
pub struct Summary {
    pub reads: Footprints,
    pub writes: Footprints,
    /// Writes after which the function can't return normally.
    pub parting_writes: Footprints,
    /// Parameters that are stored or otherwise lost track of. Accesses through such copies have
    /// the place [`Place::Escaped`].
    pub leaked: Parameters,
    /// Those that only leak once the function can't return normally.
    pub leaked_in_parting: Parameters,
    pub returned: Parameters,
    pub traits: Traits,
    /// Counts the changes, so that a cycle of calls can tell when it has settled.
    pub version: u32,
}

impl Summary {
    /// A function that does nothing, and follows only the parameters in `traced`.
    pub fn new(traced: Parameters) -> Self {
        let (reads, writes, parting_writes) = Default::default();
        Self {
            reads,
            writes,
            parting_writes,
            leaked: !traced,
            leaked_in_parting: 0,
            returned: 0,
            traits: PROVABLE,
            version: 0,
        }
    }

    /// Whether an argument may leak before control goes on in the caller. After an `invoke` it
    /// goes on even if the callee unwinds.
    pub fn leaks(&self, argument: usize, catches: bool) -> bool {
        let leaked = self.leaked | if catches { self.leaked_in_parting } else { 0 };
        parameter(argument) & !leaked == 0
    }

    pub fn capture(&self, argument: usize, catches: bool) -> Capture {
        if self.leaks(argument, catches) {
            Capture::Full
        } else if self.returned & parameter(argument) != 0 {
            Capture::Returned
        } else {
            Capture::None
        }
    }

    /// What the footprints leave out of the accesses to an argument's object. A copy of the pointer
    /// counts as [`Place::Escaped`], which covers the object only if the caller takes it to escape.
    pub fn untraced(&self, argument: usize, declared: Capture) -> Option<Path> {
        if self.leaks(argument, false) {
            (declared != Capture::Full).then_some(Path::Returning)
        } else {
            self.leaks(argument, true).then_some(Path::Parting)
        }
    }

    pub fn lose(&mut self, traits: Traits) {
        self.version += u32::from(self.traits.intersects(traits));
        self.traits -= traits;
    }

    pub fn leak(&mut self, parameters: Parameters, path: Path) {
        let set = match path {
            Path::Returning => &mut self.leaked,
            Path::Parting => &mut self.leaked_in_parting,
        };
        self.version += u32::from(parameters & !*set != 0);
        *set |= parameters;
    }

    pub fn add(&mut self, touch: Touch, path: Path, footprint: Footprint) {
        if touch.contains(Touch::READ) {
            self.version += u32::from(self.reads.add(footprint));
        }
        if touch.contains(Touch::WRITE) {
            let writes =
                if path == Path::Returning { &mut self.writes } else { &mut self.parting_writes };
            self.version += u32::from(writes.add(footprint));
        }
    }

    /// Adds an access to all of a place.
    pub fn add_place(&mut self, touch: Touch, path: Path, place: Place, culprit: Culprit) {
        self.add(touch, path, Footprint { place, ..Footprint::whole(culprit) });
    }

    /// Adds an access whose bytes are counted from a pointer.
    #[inline]
    pub fn add_behind(&mut self, touch: Touch, path: Path, pointer: Pointer, access: Footprint) {
        let bytes = pointer.offset.plus(access.bytes);
        for place in pointer.places() {
            let bytes = if let Place::Escaped(_) = place { Bounds::ANY } else { bytes };
            self.add(touch, path, Footprint { place, bytes, ..access });
        }
    }

    /// Another thread may now read and write all that it can reach.
    pub fn synchronize(&mut self, path: Path, culprit: Culprit) {
        self.lose(Traits::NO_SYNC);
        self.add_place(Touch::all(), path, Place::Outside, culprit);
    }
}

impl Footprint {
    /// An untyped access to any part of an object.
    pub fn whole(culprit: Culprit) -> Self {
        Self { place: Place::ESCAPED, manner: Manner::Untyped, bytes: Bounds::ANY, culprit }
    }
}
