//! What the project's tasks and its file tests share: running programs, finding the project's
//! files, and counting the instructions that IR holds and executes.

#![forbid(unsafe_code)]

pub mod ir;
pub mod process;
pub mod project;
