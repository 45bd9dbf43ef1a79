//! One module for each subcommand.

pub mod bisect;
pub mod cargo;
pub mod cc;
pub mod doctor;
pub mod explain;
pub mod graph;
pub mod install;
pub mod manual;
pub mod opt;
pub mod plugin;
