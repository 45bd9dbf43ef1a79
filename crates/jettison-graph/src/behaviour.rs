//! What a call declares about itself: the attributes of its site and its callee, merged.

use bitflags::bitflags;
use cranelift_entity::entity_impl;

use crate::Align;

bitflags! {
    /// The ways in which some memory may be accessed.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Touch: u8 {
        const READ = 1;
        const WRITE = 2;
    }

    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Traits: u16 {
        const NO_UNWIND = 1;
        const WILL_RETURN = 1 << 1;
        const NO_RETURN = 1 << 2;
        const NO_FREE = 1 << 3;
        const NO_SYNC = 1 << 4;
        const NO_CALLBACK = 1 << 5;
        const SPECULATABLE = 1 << 6;
        const COLD = 1 << 7;
        /// The result points to an object that nothing else points to yet.
        const FRESH_RESULT = 1 << 8;
        /// Neither moved, merged nor deleted: `convergent`, `nomerge`, `musttail`, `strictfp`,
        /// operand bundles, and assembly with side effects.
        const PINNED = 1 << 9;
        /// Never copied: `noduplicate` and `convergent`.
        const UNIQUE = 1 << 10;
        /// Nothing may stand between it and the return that follows.
        const MUST_TAIL = 1 << 11;
        /// Inline assembly, or a call with operand bundles: a callee's body doesn't tell all.
        const HIDDEN_EFFECTS = 1 << 12;
    }
}

/// What a callee may keep of a pointer. Keeping only its address grants no access, so it is `None`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Capture {
    None,
    /// The result may be derived from it; nothing else is kept.
    Returned,
    /// It may be kept, or returned, to read through.
    ReadOnly,
    Full,
}

/// What a callee may do with one argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Passing {
    /// Accesses through this pointer during the call, already limited by
    /// [`BehaviourData::arguments`]. Empty if the argument holds no pointer.
    pub touch: Touch,
    pub capture: Capture,
    /// The call reads this many bytes and passes a copy. Then `touch` is `READ`.
    pub by_value: Option<u64>,
}

impl Passing {
    pub const UNKNOWN: Self = Self { touch: Touch::all(), capture: Capture::Full, by_value: None };
}

/// What an allocation holds at first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fill {
    Undefined,
    Zero,
    Unknown,
}

/// Intrinsics and library functions whose meaning is known. Arguments are in LLVM's order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Builtin {
    /// `(to, from, length)`. The ranges are equal or disjoint.
    MemCopy,
    /// `(to, from, length)`.
    MemMove,
    /// `(to, byte, length)`.
    MemSet,
    LifetimeStart,
    LifetimeEnd,
    /// `llvm.experimental.noalias.scope.decl`. The call's tags hold the scope.
    ScopeDeclaration,
    /// `llvm.assume` and other markers that access nothing, whatever they declare.
    Marker,
    StackRestore,
    /// `llvm.threadlocal.address`: this thread's instance of the argument.
    ThreadLocal,
    /// A fresh object of `size` times `count` bytes, where these are argument numbers. It touches
    /// no other memory that the program can reach, except `errno`.
    Allocate {
        size: Option<u8>,
        count: Option<u8>,
        fill: Fill,
    },
    /// Ends the object that this argument points to.
    Free(u8),
}

/// Promises about a pointer value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct PointerFacts {
    /// Bytes that can be read where the value is defined.
    pub dereferenceable: u64,
    /// Only an alignment whose violation is undefined behaviour, not mere poison.
    pub align: Align,
}

impl PointerFacts {
    /// What holds this many bytes further on, unless that is past the end.
    pub fn after(self, bytes: u64) -> Option<Self> {
        let dereferenceable = self.dereferenceable.checked_sub(bytes)?;
        Some(Self { dereferenceable, align: self.align.at(bytes as i64) })
    }
}

/// An interned [`BehaviourData`] in [`Context::behaviours`](crate::Context::behaviours).
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Behaviour(u32);
entity_impl!(Behaviour, "behaviour");

impl Behaviour {
    /// Every context has it, so that passes can declare scopes. Such a call has poison for its callee.
    pub const SCOPE_DECLARATION: Self = Self(0);
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct BehaviourData {
    /// Accesses through pointer arguments.
    pub arguments: Touch,
    /// Accesses to memory that the module cannot name.
    pub inaccessible: Touch,
    pub errno: Touch,
    /// Accesses to everything else.
    pub other: Touch,
    pub traits: Traits,
    pub builtin: Option<Builtin>,
    /// By argument. Inputs past the end, such as bundle operands, may be used in any way.
    pub passing: Vec<Passing>,
    pub result: PointerFacts,
}

impl BehaviourData {
    /// A call that may do anything.
    pub fn unknown() -> Self {
        Self::touching(Touch::all(), Traits::empty())
    }

    /// A call that may access all memory in this way.
    pub fn touching(touch: Touch, traits: Traits) -> Self {
        Self {
            arguments: touch,
            inaccessible: touch,
            errno: touch,
            other: touch,
            traits,
            builtin: None,
            passing: Vec::new(),
            result: PointerFacts::default(),
        }
    }

    pub(crate) fn scope_declaration() -> Self {
        let harmless = Traits::NO_UNWIND | Traits::WILL_RETURN | Traits::NO_FREE | Traits::NO_SYNC;
        Self {
            inaccessible: Touch::all(),
            builtin: Some(Builtin::ScopeDeclaration),
            ..Self::touching(Touch::empty(), harmless | Traits::NO_CALLBACK)
        }
    }

    #[inline]
    pub fn passing(&self, argument: usize) -> Passing {
        self.passing
            .get(argument)
            .copied()
            .unwrap_or(Passing { touch: self.arguments, ..Passing::UNKNOWN })
    }

    /// All of its accesses together.
    #[inline]
    pub fn touch(&self) -> Touch {
        let copies = self.passing.iter().any(|passing| passing.by_value.is_some());
        let copied = if copies { Touch::READ } else { Touch::empty() };
        self.arguments | self.inaccessible | self.errno | self.other | copied
    }

    /// Whether control always comes back to the caller in the normal way.
    #[inline]
    pub fn returns(&self) -> bool {
        self.traits.contains(Traits::NO_UNWIND | Traits::WILL_RETURN)
    }
}
