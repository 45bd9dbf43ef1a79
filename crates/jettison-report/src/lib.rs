//! What Jettison tells people: why loads stay, what was removed, and what a graph looks like. It
//! needs no LLVM.
//!
//! Each run of the optimizer inside a compiler leaves a [`record::Record`]. An [`Explanation`] folds,
//! filters and ranks those of a whole build, and `render` turns it into text or a page.
#![forbid(unsafe_code)]

pub mod dot;
mod explanation;
pub mod names;
pub mod record;
#[cfg(feature = "render")]
pub mod render;
mod site;
pub mod wording;

pub use explanation::{Entry, Explanation, Filter, Mark, Removed, Versioned};
pub use site::{Frame, Place, Site};
