//! What a pass did, or why it did not.

use jettison_graph::{Node, Policy};

/// Declares an enum whose variants have names for statistics, and whose comments describe them.
macro_rules! named {
    ($(#[$meta:meta])* $enum:ident { $(#[doc = $doc:literal] $variant:ident = $name:literal,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $enum { $(#[doc = $doc] $variant,)* }

        impl $enum {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            pub fn description(self) -> &'static str {
                match self { $(Self::$variant => $doc,)* }.trim().trim_end_matches('.')
            }
        }
    };
}
pub(crate) use named;

named! {
    /// One kind of change. Each costs a unit of fuel.
    Rewrite {
        /// A load took the value of a store.
        ForwardStore = "forward-store",
        /// A load took the value of an earlier load.
        ForwardLoad = "forward-load",
        /// A load took a different value from each path.
        ForwardMerge = "forward-merge",
        /// A load took a value from the previous iteration.
        ForwardLoop = "forward-loop",
        /// A load was cut out of a value of another size or type.
        ForwardCoerce = "forward-coerce",
        /// A load was put together from several values.
        ForwardAssemble = "forward-assemble",
        /// A load took its value from a fill, or from the source of a copy.
        ForwardBulk = "forward-bulk",
        /// A load of memory that was just allocated took its first contents.
        ForwardFresh = "forward-fresh",
        /// A load through a merged or selected address took the value at each.
        ForwardTranslate = "forward-translate",
        /// A load took its value from the only paths that its conditions allow.
        ForwardPredicate = "forward-predicate",
        /// A load moved to the paths that lacked its value.
        ForwardPartial = "forward-partial",
        /// A load from a constant became a constant.
        ForwardConstant = "forward-constant",
        /// An access through a pointer with one possible target named that global instead.
        Resolve = "resolve",
        /// An operation was replaced by an equal, earlier one.
        Reuse = "reuse",
        /// An operation was folded.
        Fold = "fold",
        /// A branch whose outcome is known was removed.
        FoldBranch = "fold-branch",
        /// An operation that nothing used was deleted.
        Delete = "delete",
        /// An operation was hoisted.
        HoistOperation = "hoist-operation",
        /// A load was hoisted.
        HoistLoad = "hoist-load",
        /// A call was hoisted.
        HoistCall = "hoist-call",
        /// A store was hoisted.
        HoistStore = "hoist-store",
        /// A whole branch or loop was hoisted.
        HoistRegion = "hoist-region",
        /// An operation was sunk out of a loop.
        SinkOperation = "sink-operation",
        /// A load was sunk out of a loop.
        SinkLoad = "sink-load",
        /// A call was sunk out of a loop.
        SinkCall = "sink-call",
        /// A location was kept in a register throughout a loop.
        Promote = "promote",
        /// A location was kept in a register, and is written back only if the loop stored to it.
        PromoteGuarded = "promote-guarded",
        /// A promoted counter is worked out when its loop ends.
        CountLaps = "count-laps",
        /// A loop was split around a rare call.
        Split = "split",
        /// An invariant load now runs only at its first use.
        FirstUse = "first-use",
        /// A load took an element that an earlier iteration had.
        Carry = "carry",
        /// A loop got a copy for when a check finds that its accesses do not overlap.
        Version = "version",
        /// A store was deleted because another overwrites it, or its object dies, before any read.
        DeadStore = "dead-store",
        /// A store in a loop was deleted because the next loop overwrites each element.
        DeadFill = "dead-fill",
        /// A store was deleted because its value is already there.
        RedundantStore = "redundant-store",
        /// A store moved to the paths that do not overwrite it.
        SinkStore = "sink-store",
    }
}

/// Why a node stays where it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stays {
    /// No earlier access gives its value on every path.
    Unavailable,
    /// Its address, or another input, changes in the loop.
    Varies,
    /// This node may write what it accesses.
    Clobbered {
        by: Node,
    },
    /// This node may read what it writes.
    Observed {
        by: Node,
    },
    /// It is not sure to run, and may trap if it runs where it did not. `guard` is the branch or call
    /// that may keep it from running.
    MayTrap {
        guard: Option<Node>,
    },
    /// Memory must be up to date here, since this node may unwind or never return.
    MayLeave {
        at: Node,
    },
    /// It is volatile or atomic, or has some other effect that ties it to its place.
    Pinned,
    /// The value is known, but cannot soundly be turned into the wanted type.
    Unconvertible,
    /// No run-time check can tell where this store, which may write its bytes, will go.
    Unbounded {
        by: Node,
    },
    /// Code would have to go on an edge that cannot be split.
    NoLanding,
    /// The loop's metadata, the function's attributes or an option forbids it.
    Forbidden,
    /// It would cost more than it saves.
    Unprofitable,
    OutOfFuel,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// `source` is the store or load that a load took its value from, if there is just one.
    Done {
        rewrite: Rewrite,
        source: Option<Node>,
    },
    Refused(Stays),
}

/// What became of one node. Removed nodes keep their operation and origin, so a remark outlives its node.
#[derive(Clone, Copy, Debug)]
pub struct Remark {
    /// An index into the module's graphs.
    pub function: usize,
    pub pass: &'static str,
    pub node: Node,
    pub outcome: Outcome,
}

named! {
    /// Why a whole function is left alone.
    Skip {
        /// It is marked `optnone`.
        OptNone = "optnone",
        /// It is marked `naked`.
        Naked = "naked",
        /// It is a coroutine, and a suspension may switch threads or free its frame.
        Coroutine = "coroutine",
        /// It calls a function that returns twice, along an edge that its code does not show.
        ReturnsTwice = "returns-twice",
    }
}

impl Skip {
    pub fn of(policy: Policy) -> Option<Self> {
        let reasons = [
            (Policy::OPT_NONE, Self::OptNone),
            (Policy::NAKED, Self::Naked),
            (Policy::COROUTINE, Self::Coroutine),
            (Policy::RETURNS_TWICE, Self::ReturnsTwice),
        ];
        reasons.into_iter().find(|reason| policy.contains(reason.0)).map(|reason| reason.1)
    }
}
