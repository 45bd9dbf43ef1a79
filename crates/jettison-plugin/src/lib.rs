//! Jettison as a shared library, with three ways in:
//!
//! - a pass plugin for clang, opt and lld;
//! - the C API of `include/jettison.h`, in [`api`];
//! - the tools behind the `jettison` command, which loads this library on demand.
//!
//! No panic crosses any of them. Rust programs call `jettison-llvm` directly instead.

pub mod api;
mod bisect;
mod observe;
mod pass;
mod run;
mod shim;
mod tool;
