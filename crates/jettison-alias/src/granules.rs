//! Small accesses by base and offset, to find those that overlap a location with the same base.

use std::ops::RangeInclusive;

use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use crate::{Aliasing, Base, Location};

const GRANULE_BITS: u32 = 3;
const LARGEST: u32 = 64;

/// Lists of `T`, in the order added, for each eight bytes behind each base.
pub struct Granules<T> {
    lists: FxHashMap<(Base, i32), SmallVec<[T; 3]>>,
}

impl<T> Default for Granules<T> {
    fn default() -> Self {
        Self { lists: FxHashMap::default() }
    }
}

impl<T: Copy> Granules<T> {
    pub fn with_capacity(granules: usize) -> Self {
        Self { lists: FxHashMap::with_capacity_and_hasher(granules, FxBuildHasher) }
    }

    /// The granules of a location, unless it is large or so far from its base that it might wrap.
    #[inline]
    pub fn of(aliasing: &Aliasing<'_>, location: &Location) -> Option<RangeInclusive<i32>> {
        let size = location.size.bytes().filter(|size| (1..=LARGEST).contains(size))?;
        let (offset, bits) =
            (location.address.offset, aliasing.base(location.address.base).index_bits);
        (offset.unsigned_abs() < 1 << (bits.clamp(8, 32) - 2)).then(|| {
            offset as i32 >> GRANULE_BITS..=(offset as i32 + size as i32 - 1) >> GRANULE_BITS
        })
    }

    /// Files `item` under a location. Returns whether that is small enough to be filed.
    #[inline]
    pub fn insert(&mut self, aliasing: &Aliasing<'_>, location: &Location, item: T) -> bool {
        let Some(granules) = Self::of(aliasing, location) else { return false };
        granules.for_each(|granule| {
            self.lists.entry((location.address.base, granule)).or_default().push(item)
        });
        true
    }

    /// The lists that hold all that was filed under locations that overlap this one.
    #[inline]
    pub fn near(&self, aliasing: &Aliasing<'_>, location: &Location) -> impl Iterator<Item = &[T]> {
        let base = location.address.base;
        let granules = Self::of(aliasing, location).into_iter().flatten();
        granules.filter_map(move |granule| self.lists.get(&(base, granule)).map(SmallVec::as_slice))
    }
}
