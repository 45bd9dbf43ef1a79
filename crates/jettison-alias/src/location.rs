//! The bytes that an access covers, with all that tells them from other bytes.

use jettison_graph::{AliasTags, Node, Time};

use crate::{Address, Bounds, Origins};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Size {
    Exactly(u32),
    /// Any number of bytes from the address on, perhaps none.
    Onward,
    /// Any bytes of the object, before the address or after it.
    Anywhere,
}

impl Size {
    pub fn of(bytes: Option<u64>) -> Self {
        bytes
            .filter(|&bytes| bytes < 1 << 29)
            .map_or(Self::Onward, |bytes| Self::Exactly(bytes as u32))
    }

    /// The first and last byte, counted from the address.
    pub(crate) fn extent(self) -> Bounds {
        match self {
            Self::Exactly(size) => Bounds::new(0, size.saturating_sub(1).into()),
            Self::Onward => Bounds::NOT_NEGATIVE,
            Self::Anywhere => Bounds::ANY,
        }
    }

    pub fn bytes(self) -> Option<u32> {
        if let Self::Exactly(bytes) = self { Some(bytes) } else { None }
    }
}

/// What is known of a location apart from its address. Locations in classes that are apart never
/// overlap, wherever they are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Class {
    pub origins: Origins,
    pub tags: AliasTags,
    /// Scopes that a loop declares after this time don't count.
    pub horizon: Time,
    /// Nothing writes it.
    pub read_only: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Location {
    pub address: Address,
    pub size: Size,
    pub class: Class,
    pub pointer: Node,
}

impl Location {
    /// The location as seen from other iterations of the loop that starts at `time`.
    #[must_use]
    pub fn across(mut self, time: Time) -> Self {
        self.class.horizon = self.class.horizon.min(time);
        self
    }

    /// The location without its type tag. A store may change the type of memory, so only this form
    /// is right for moving a load down or for reordering stores.
    #[must_use]
    pub fn untyped(mut self) -> Self {
        self.class.tags.tbaa = None.into();
        self
    }

    /// The location as an access sees it that may run where the original would not.
    #[must_use]
    pub fn untagged(mut self) -> Self {
        (self.class.tags, self.class.horizon) = (AliasTags::default(), 0);
        self
    }

    /// The location as code sees it that may free it, as even memory that never changes can be.
    #[must_use]
    pub fn perishable(mut self) -> Self {
        self.class.read_only = false;
        self
    }

    /// `size` bytes from `skip` bytes into the location.
    #[must_use]
    pub fn part(mut self, skip: u32, size: u32) -> Self {
        self.address.offset = self.address.offset.wrapping_add(skip.into());
        self.address.bounds = self.address.bounds.plus(Bounds::exactly(skip.into()));
        self.size = Size::Exactly(size);
        self
    }

    /// How far into this location `inner` starts, if it lies wholly inside.
    #[inline]
    pub fn covers(&self, inner: &Self) -> Option<u32> {
        let skip = u32::try_from(inner.address.offset.checked_sub(self.address.offset)?).ok()?;
        let fits = inner.size.bytes()?.checked_add(skip)? <= self.size.bytes()?;
        (fits && self.address.base == inner.address.base).then_some(skip)
    }
}
