//! Looks for miscompiles. It shares no logic with alias analysis or the passes, and needs no LLVM.
//!
//! [`generate`] makes a program from a seed, [`interpret`] runs it before and after optimization,
//! and [`refine`] compares the two runs. [`trial`] puts these together, and has [`shrink`] make a
//! program that fails small. [`answers`] holds alias analysis against the addresses that runs use.
//! [`llvm`] prints a program so that it can go through LLVM and run natively.
#![forbid(unsafe_code)]

pub mod answers;
pub mod generate;
pub mod interpret;
pub mod llvm;
pub mod program;
pub mod refine;
pub mod shrink;
pub mod trial;
