//! Alias analysis on the graph: may two accesses overlap, and what does a call read and write?
//!
//! [`Facts`] holds what is known of a whole module. [`Aliasing`] answers questions about one
//! function, through a chain that stops at the first sure answer:
//!
//! 1. base and offset;
//! 2. distinct objects, `noalias` and capture;
//! 3. TBAA and scopes;
//! 4. object sizes and ranges of offsets;
//! 5. the sites that whole-module points-to analysis finds for each pointer.
//!
//! [`Accesses`] indexes a function's reads or writes, so that the last one to touch a location is
//! found without looking at the others.
//!
//! An answer about two locations holds where each value that their addresses share is the same
//! value for both. So it holds across the iterations of a loop only if one address is invariant.
#![forbid(unsafe_code)]

mod accesses;
mod address;
mod calls;
mod cursors;
mod facts;
mod granules;
mod location;
mod numbers;
mod objects;
mod order;
mod points_to;
mod query;
mod reach;
mod scopes;
mod summaries;
mod tbaa;

pub use accesses::{Accesses, Entry};
pub use address::{Address, Base, BaseData, Bounds, Extension, Root, Term, value_bounds};
pub use facts::Facts;
pub use granules::Granules;
pub use location::{Class, Location, Size};
pub use objects::{Object, ObjectData, ObjectKind, Origins};
pub use points_to::{SoleTarget, Targets};
pub use query::{Aliasing, Answer, Tally};
pub use reach::Reach;
pub use summaries::Culprit;
