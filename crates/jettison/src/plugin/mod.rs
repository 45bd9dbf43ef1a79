//! The pass plugin that this binary carries: where it is on disk, and how to call it.

mod cache;
#[allow(unsafe_code)]
mod loader;

pub use cache::{keyed_file, path};
pub use loader::call;

/// The shared library itself.
pub static LIBRARY: &[u8] = include_bytes!(env!("JETTISON_PLUGIN"));

/// Tells this build of the plugin from every other.
pub const BUILD: &str = concat!(env!("CARGO_PKG_VERSION"), "-", env!("JETTISON_PLUGIN_HASH"));
