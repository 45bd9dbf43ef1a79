//! What a node computes. Unless noted, an operation means what its namesake does in LLVM.

use bitflags::bitflags;

use crate::{AliasTags, Behaviour, Cases, Constant, Label};

/// An operation. Each variant lists its inputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Param(u32),
    Const(Constant),
    /// One value for each exit to the label, in the order of [`Graph::exits`](crate::Graph::exits).
    Port(Label),

    /// `left, right`.
    Binary(Binary),
    /// `left, right`.
    Compare(Compare),
    /// `value`.
    Cast(Cast),
    /// `condition, if_true, if_false`.
    Select,
    /// `value`.
    Freeze,
    /// `base, (index, scale)*`: the address `base + offset + sum(index * scale)`. Each scale is a
    /// constant as wide as the address space's indices, to which each index is sign-extended or
    /// truncated. A GEP on vectors or over scalable types is opaque instead.
    Gep {
        offset: i64,
    },
    /// `vector, lane`.
    ExtractLane,
    /// `vector, value, lane`.
    InsertLane,
    /// `aggregate`. With a path of several fields, the instruction is opaque instead.
    ExtractField(u32),
    /// `aggregate, value`.
    InsertField(u32),

    /// `count?`. An object of `size` bytes, times `count` if there is one. `size` is 0 if unknown.
    Alloca {
        size: u64,
        align: Align,
    },
    /// `address`.
    Load(Access),
    /// `address, value`.
    Store(Access),
    /// `address, value+`: `atomicrmw` or `cmpxchg`, with its strongest ordering.
    Atomic(Access),
    Fence(Ordering),
    /// `argument*, callee`; bundle operands count as arguments. With arms it is an `invoke` or a
    /// `callbr`, and its value exists only on paths through the arms on which it returns.
    Call(Behaviour, AliasTags),
    /// Its operands. With arms it is a terminator such as `indirectbr` or `catchswitch`.
    Opaque(Opaque),

    /// `condition`. A gamma that runs arm 0 if it is true, else arm 1.
    Branch,
    /// `value`. A gamma that runs arm 0 unless one of the cases matches.
    Switch(Cases),
    Scope,
    Theta(LoopHints),

    /// `value?`.
    Return,
    /// Its operands. Leaves the function with an exception.
    Unwind,
    Unreachable,
}

impl Op {
    /// The details of a load, store or atomic update.
    #[inline]
    pub fn access(self) -> Option<Access> {
        match self {
            Self::Load(access) | Self::Store(access) | Self::Atomic(access) => Some(access),
            _ => None,
        }
    }

    #[inline]
    pub fn tags(self) -> AliasTags {
        if let Self::Call(_, tags) = self {
            tags
        } else {
            self.access().map(|access| access.tags).unwrap_or_default()
        }
    }

    /// The same operation with other tags.
    #[must_use]
    pub fn with_tags(mut self, new: AliasTags) -> Self {
        match &mut self {
            Self::Load(access) | Self::Store(access) | Self::Atomic(access) => access.tags = new,
            Self::Call(_, tags) => *tags = new,
            _ => {}
        }
        self
    }

    /// Whether it is one of the common operations that have no effect, but for a division's trap.
    #[inline]
    pub fn is_pure(self) -> bool {
        matches!(
            self,
            Self::Port(_)
                | Self::Binary(_)
                | Self::Compare(_)
                | Self::Cast(_)
                | Self::Select
                | Self::Gep { .. }
        )
    }

    #[inline]
    pub fn may_access_memory(self) -> bool {
        use Op::{Atomic, Call, Fence, Load, Opaque, Store};
        matches!(self, Load(_) | Store(_) | Atomic(_) | Fence(_) | Call(..) | Opaque(_))
    }

    /// Whether control never passes it.
    pub fn is_terminal(self) -> bool {
        matches!(self, Self::Return | Self::Unwind | Self::Unreachable)
    }
}

/// How much must be assumed of an instruction that has no operation of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Opaque {
    /// It cannot trap, and its value depends on its inputs alone.
    Pure,
    /// It stays where it is, but accesses no memory: `landingpad`, `indirectbr`.
    Pinned,
    /// It may do whatever an unknown call may: `va_arg`, funclet pads and their terminators.
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Binary {
    Add,
    Sub,
    Mul,
    UDiv,
    SDiv,
    URem,
    SRem,
    Shl,
    LShr,
    AShr,
    And,
    Or,
    Xor,
    UMin,
    UMax,
    SMin,
    SMax,
    FAdd,
    FSub,
    FMul,
    FDiv,
    FRem,
}

impl Binary {
    pub fn is_division(self) -> bool {
        matches!(self, Self::UDiv | Self::SDiv | Self::URem | Self::SRem)
    }

    pub fn commutes(self) -> bool {
        use Binary::{Add, And, FAdd, FMul, Mul, Or, SMax, SMin, UMax, UMin, Xor};
        matches!(self, Add | Mul | And | Or | Xor | UMin | UMax | SMin | SMax | FAdd | FMul)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Compare {
    Eq,
    Ne,
    Ult,
    Ule,
    Ugt,
    Uge,
    Slt,
    Sle,
    Sgt,
    Sge,
    /// `fcmp`, with a bit for each outcome that makes it true: 1 equal, 2 greater, 4 less,
    /// 8 unordered.
    Float(u8),
}

impl Compare {
    /// The comparison that gives the same answer with its inputs exchanged.
    #[must_use]
    pub fn swapped(self) -> Self {
        match self {
            Self::Eq | Self::Ne => self,
            Self::Ult => Self::Ugt,
            Self::Ule => Self::Uge,
            Self::Ugt => Self::Ult,
            Self::Uge => Self::Ule,
            Self::Slt => Self::Sgt,
            Self::Sle => Self::Sge,
            Self::Sgt => Self::Slt,
            Self::Sge => Self::Sle,
            Self::Float(bits) => Self::Float(bits & 9 | (bits & 2) << 1 | (bits & 4) >> 1),
        }
    }

    /// The comparison that gives the opposite answer.
    #[must_use]
    pub fn negated(self) -> Self {
        match self {
            Self::Eq => Self::Ne,
            Self::Ne => Self::Eq,
            Self::Ult => Self::Uge,
            Self::Ule => Self::Ugt,
            Self::Ugt => Self::Ule,
            Self::Uge => Self::Ult,
            Self::Slt => Self::Sge,
            Self::Sle => Self::Sgt,
            Self::Sgt => Self::Sle,
            Self::Sge => Self::Slt,
            Self::Float(bits) => Self::Float(bits ^ 15),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Cast {
    Trunc,
    ZExt,
    SExt,
    Bitcast,
    PtrToInt,
    PtrToAddr,
    IntToPtr,
    AddressSpace,
    FpTrunc,
    FpExt,
    FpToUi,
    FpToSi,
    UiToFp,
    SiToFp,
}

/// A power of two, in bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Align(u8);

impl Align {
    /// The largest alignment that divides `bytes`.
    pub fn of(bytes: u64) -> Self {
        Self(bytes.trailing_zeros().min(32) as u8)
    }

    pub fn bytes(self) -> u64 {
        1 << self.0
    }

    /// The alignment `offset` bytes further on.
    #[must_use]
    pub fn at(self, offset: i64) -> Self {
        self.min(Self::of(offset as u64))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Ordering {
    #[default]
    NotAtomic,
    Unordered,
    Monotonic,
    Acquire,
    Release,
    AcquireRelease,
    Sequential,
}

impl Ordering {
    /// Whether it orders accesses to other memory too.
    pub fn synchronizes(self) -> bool {
        !matches!(self, Self::NotAtomic | Self::Unordered | Self::Monotonic)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Access {
    pub tags: AliasTags,
    pub align: Align,
    pub ordering: Ordering,
}

bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Flags: u32 {
        const NUW = 1;
        /// On a GEP, `nusw`.
        const NSW = 1 << 1;
        const EXACT = 1 << 2;
        const DISJOINT = 1 << 3;
        const NON_NEGATIVE = 1 << 4;
        const SAME_SIGN = 1 << 5;
        const INBOUNDS = 1 << 6;
        /// LLVM's seven fast-math flags, in its order.
        const FAST_MATH = 0x7f << 7;
        /// The value is never undef or poison: `!noundef`, or that attribute on a result or parameter.
        const NO_UNDEF = 1 << 14;
        /// It promises what the graph does not spell out: a range, an alignment or that it is not null
        /// (or else it is poison), a lower accuracy, or a limit on what a stored pointer may do.
        const VALUE_FACTS = 1 << 15;
        /// `!invariant.load`: the memory never changes while it can be read.
        const INVARIANT = 1 << 16;
        /// A volatile access or memory intrinsic. Accesses to `swifterror` and `inalloca` slots
        /// have it too, since they must be left alone just the same.
        const VOLATILE = 1 << 17;
    }

    /// What a loop's metadata promises or forbids.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct LoopHints: u8 {
        /// `mustprogress`, on the loop or its function.
        const MUST_PROGRESS = 1;
        /// Nothing is hoisted, sunk or promoted.
        const NO_MOTION = 1 << 1;
        /// Not to be versioned. Setting it marks the loop for later runs too.
        const NO_VERSIONING = 1 << 2;
        /// Not to be copied or reshaped in any way.
        const NO_TRANSFORMS = 1 << 3;
        /// The vectorizer has been here.
        const VECTORIZED = 1 << 4;
    }
}
