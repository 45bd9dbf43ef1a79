//! What a run did, and what it did wrong.

use std::ops::Range;

use jettison_graph::{Align, Capture, Node, PointerFacts, Symbol, Touch, Traits};
use smallvec::SmallVec;

use super::memory::Memory;
use super::value::Scalar;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Site {
    pub function: Symbol,
    pub node: Node,
}

/// Undefined behaviour. The run goes on as best it can, so that one run finds many faults.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fault {
    OutOfBounds,
    DeadObject,
    ReadOnly,
    /// A branch, or an argument that must be a number, is undef or poison.
    Indeterminate,
    Division,
    Unreachable,
    BadCallee,
    BadFree,
    OverlappingCopy,
    Race,
    /// The node or parameter said something of itself that is not true.
    Broken(Promise),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Promise {
    /// With the alignment that the access really had.
    Alignment(Align),
    /// With what really held of the value.
    Pointer(PointerFacts),
    /// With what the call really did.
    Behaviour(Conduct),
    NoAlias,
    ReadOnly,
    Writable,
    Scopes,
    Type,
    NoUndef,
    Invariant,
    Progress,
    /// No code stands on an edge that cannot be split.
    ClosedEdge,
}

/// What a call did.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Conduct {
    pub arguments: SmallVec<[(Touch, Capture); 8]>,
    pub inaccessible: Touch,
    pub errno: Touch,
    pub other: Touch,
    /// The traits that it does not have.
    pub disproved: Traits,
}

/// Defined, but likely to leave a test with less to compare.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blur {
    /// A flag turned a defined value into poison.
    Poisoned,
    /// The second input of an `xor`, or an output, is no definite number.
    Indefinite,
}

/// Something that the world outside sees at once: output, or a volatile or atomic access.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Event {
    pub what: &'static str,
    pub size: usize,
    /// The first byte, if it is in a global.
    pub place: Option<usize>,
    pub value: Scalar,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Returned,
    Unwound,
    Exited,
    /// A volatile store stopped the machine, so nothing reads memory afterwards.
    Halted,
    /// A loop came back to a state that it had been in.
    Endless,
    /// It reached the limit on steps or on the depth of calls, or could not go on after a fault.
    Abandoned,
}

/// The first store to a byte of a global between two synchronizations.
#[derive(Clone, Copy, Debug)]
pub struct Stored {
    pub byte: usize,
    pub interval: u16,
    /// A `noalias` parameter hides the byte from other threads.
    pub exclusive: bool,
    pub site: Site,
}

/// Bytes that a node, or something that it called, accessed.
#[derive(Clone, Debug)]
pub struct Footprint {
    pub site: Site,
    /// Numbers the call of `site.function`.
    pub activation: u32,
    /// How many back edges that call had taken.
    pub lap: u32,
    pub bytes: Range<usize>,
    pub writes: bool,
}

#[derive(Clone, Debug)]
pub struct Outcome {
    pub ending: Ending,
    pub faults: Vec<(Site, Fault)>,
    pub blurs: Vec<(Site, Blur)>,
    pub events: Vec<(Site, Event)>,
    pub stores: Vec<Stored>,
    /// For each access in the other thread's own code, whether it held back to avoid a race.
    pub abstentions: Vec<bool>,
    /// Empty unless asked for.
    pub footprints: Vec<Footprint>,
    pub memory: Memory,
}

impl Outcome {
    pub fn is_defined(&self) -> bool {
        self.faults.is_empty() && self.ending != Ending::Abandoned
    }
}
