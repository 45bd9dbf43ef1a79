//! Reads an LLVM 22 module into Jettison's graph, and writes the edits back.
//!
//! [`optimize_module`] and [`optimize_function`] do it all. For more control, [`read`] gives the
//! graphs and their [`Handles`], through which [`Handles::write_back`] edits the original functions.
//!
//! # Safety
//!
//! Every `unsafe` block in this crate calls LLVM with handles that came from the module that was
//! read, and rests on what the caller of [`read`] promised: that module is valid, outlives its
//! handles, and is changed only through them. Write-back deletes instructions last, once nothing
//! will look at them again.

mod handles;
mod hints;
mod lists;
mod optimize;
mod read;
mod shim;
mod spelling;
mod write;

pub use handles::{Handles, Location};
pub use optimize::{Error, optimize_function, optimize_module};
pub use read::{read, read_function};
pub use write::Unwritable;
