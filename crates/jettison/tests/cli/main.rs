//! The `jettison` command, used as a user would: from a shell, beside the real tools.

mod bad_input;
mod bisect;
mod builds;
mod caches;
mod cargo;
mod cc;
mod embedding;
mod explain;
mod opt;
mod packages;
mod sandbox;
mod setup;
