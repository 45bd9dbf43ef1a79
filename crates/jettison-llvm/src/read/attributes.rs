//! Sets of attributes, each decoded once.

use std::sync::LazyLock;

use bitflags::bitflags;
use jettison_graph::{Align, Capture, PointerFacts, Touch};
use llvm_sys::core::LLVMGetEnumAttributeKindForName;

use super::Tables;
use crate::shim::*;

bitflags! {
    /// The attributes whose presence matters. In lower case, each is LLVM's name for it.
    #[derive(Clone, Copy)]
    pub struct Has: u64 {
        const NOUNWIND = 1;
        const WILLRETURN = 1 << 1;
        const NORETURN = 1 << 2;
        const NOFREE = 1 << 3;
        const NOSYNC = 1 << 4;
        const NOCALLBACK = 1 << 5;
        const SPECULATABLE = 1 << 6;
        const COLD = 1 << 7;
        const CONVERGENT = 1 << 8;
        const NOMERGE = 1 << 9;
        const NODUPLICATE = 1 << 10;
        const STRICTFP = 1 << 11;
        const RETURNS_TWICE = 1 << 12;
        const MUSTPROGRESS = 1 << 13;
        const OPTNONE = 1 << 14;
        const NAKED = 1 << 15;
        const PRESPLITCOROUTINE = 1 << 16;
        const OPTSIZE = 1 << 17;
        const MINSIZE = 1 << 18;
        const NULL_POINTER_IS_VALID = 1 << 19;

        const SANITIZE_ADDRESS = 1 << 20;
        const SANITIZE_HWADDRESS = 1 << 21;
        const SANITIZE_MEMORY = 1 << 22;
        const SANITIZE_MEMTAG = 1 << 23;
        const SANITIZE_THREAD = 1 << 24;
        const SANITIZE_TYPE = 1 << 25;
        const SANITIZE_NUMERICAL_STABILITY = 1 << 26;
        const SANITIZE_REALTIME = 1 << 27;
        const SANITIZE_REALTIME_BLOCKING = 1 << 28;
        const SANITIZE_ALLOC_TOKEN = 1 << 29;

        const NOALIAS = 1 << 32;
        const NOUNDEF = 1 << 33;
        const NONNULL = 1 << 34;
        const RANGE = 1 << 35;
        const NOFPCLASS = 1 << 36;
        const ALIGN = 1 << 37;
        const BYVAL = 1 << 38;
        const READNONE = 1 << 39;
        const READONLY = 1 << 40;
        const WRITEONLY = 1 << 41;
        const WRITABLE = 1 << 42;
        const DEAD_ON_UNWIND = 1 << 43;
        const DEAD_ON_RETURN = 1 << 44;
        const RETURNED = 1 << 45;
        const ALLOCPTR = 1 << 46;
        const SWIFTERROR = 1 << 47;
        const INALLOCA = 1 << 48;
        const PREALLOCATED = 1 << 49;
    }
}

impl Has {
    pub const ANY_SANITIZER: Self = Self::from_bits_retain(0x3ff << 20);
    /// On a result, what makes a wrong value poison.
    pub const VALUE_FACTS: Self =
        Self::NONNULL.union(Self::RANGE).union(Self::NOFPCLASS).union(Self::ALIGN);
    /// Memory that belongs to the calling convention.
    pub const SPECIAL_SLOT: Self = Self::SWIFTERROR.union(Self::INALLOCA).union(Self::PREALLOCATED);

    /// The flags whose attributes are among these.
    pub fn select<F: Copy + FromIterator<F>>(self, table: &[(Self, F)]) -> F {
        table.iter().filter(|row| self.intersects(row.0)).map(|row| row.1).collect()
    }
}

static KINDS: LazyLock<Vec<(u32, Has)>> = LazyLock::new(|| {
    let kind = |(name, has): (&str, Has)| {
        let name = name.to_lowercase();
        let kind = unsafe { LLVMGetEnumAttributeKindForName(name.as_ptr().cast(), name.len()) };
        assert!(kind != 0, "LLVM has no attribute `{name}`");
        (kind, has)
    };
    Has::all().iter_names().map(kind).collect()
});

/// Indices into an attribute list. Argument `i` has `i + 1`.
pub const RESULT: u32 = 0;
pub const FUNCTION: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub struct Attributes {
    pub has: Has,
    pub values: AttributeValues,
}

impl Attributes {
    /// Adds the promises of another set for the same thing.
    fn merge(mut self, other: Self) -> Self {
        let (ours, theirs) = (&mut self.values, other.values);
        self.has |= other.has;
        ours.dereferenceable = ours.dereferenceable.max(theirs.dereferenceable);
        ours.dereferenceable_or_null =
            ours.dereferenceable_or_null.max(theirs.dereferenceable_or_null);
        ours.align = ours.align.max(theirs.align);
        ours.pointee_size = ours.pointee_size.max(theirs.pointee_size);
        if ours.size_argument < 0 {
            (ours.size_argument, ours.count_argument) =
                (theirs.size_argument, theirs.count_argument);
        }
        ours.memory = std::array::from_fn(|index| ours.memory[index] & theirs.memory[index]);
        ours.keeps_to_read &= theirs.keeps_to_read;
        ours.keeps_to_write &= theirs.keeps_to_write;
        ours.returns_to_read &= theirs.returns_to_read;
        ours.returns_to_write &= theirs.returns_to_write;
        ours.allocates |= theirs.allocates;
        ours.frees |= theirs.frees;
        ours.zeroed |= theirs.zeroed;
        ours.uninitialized |= theirs.uninitialized;
        self
    }

    pub fn pointer_facts(&self) -> PointerFacts {
        let Self { has, values } = self;
        let mut dereferenceable = values.dereferenceable.max(values.pointee_size);
        let is_defined = dereferenceable > 0 || has.contains(Has::NOUNDEF);
        if is_defined && has.contains(Has::NONNULL) {
            dereferenceable = dereferenceable.max(values.dereferenceable_or_null);
        }
        PointerFacts {
            dereferenceable,
            align: Align::of(if is_defined { values.align } else { 1 }),
        }
    }

    /// What may be done through a pointer argument.
    pub fn touch(&self) -> Touch {
        let denied = [
            (Has::READNONE | Has::WRITEONLY, Touch::READ),
            (Has::READNONE | Has::READONLY, Touch::WRITE),
        ];
        !self.has.select(&denied)
    }

    pub fn capture(&self) -> Capture {
        let (values, is_returned) = (self.values, self.has.contains(Has::RETURNED));
        match (
            values.keeps_to_read,
            values.keeps_to_write || values.returns_to_write || is_returned,
        ) {
            (true, true) => Capture::Full,
            (true, false) => Capture::ReadOnly,
            (false, _) if values.returns_to_read || is_returned => Capture::Returned,
            (false, _) => Capture::None,
        }
    }
}

impl Tables {
    pub(super) fn attributes(&mut self, list: AttributeList, index: u32) -> Attributes {
        let set = jt_attribute_set(list, index);
        *self.attributes.entry(set).or_insert_with(|| Attributes {
            has: KINDS.iter().filter(|it| jt_has_attribute(set, it.0)).map(|it| it.1).collect(),
            values: jt_attribute_values(self.handles.scanner, set),
        })
    }

    /// What a call site and its callee promise together.
    pub(super) fn merged_attributes(
        &mut self,
        [site, callee]: [AttributeList; 2],
        index: u32,
    ) -> Attributes {
        self.attributes(site, index).merge(self.attributes(callee, index))
    }
}
