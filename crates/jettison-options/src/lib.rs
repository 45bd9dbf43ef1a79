//! Jettison's options, defined once for the command line, the pass plugin and the C API.
//!
//! They are written `a;b=1;no-c`: `a` turns a switch on, `b=1` sets a value, and `no-c` turns a
//! switch off or takes a value away. The last mention wins.
//!
//! ```
//! use jettison_options::Options;
//!
//! let options: Options = "verify;fuel=10;no-growth".parse()?;
//! assert_eq!(options.fuel, Some(10));
//! assert!(options.verify && !options.growth);
//! # Ok::<(), jettison_options::Error>(())
//! ```

#![forbid(unsafe_code)]

pub mod ledger;
mod syntax;
mod table;
mod value;

pub use syntax::{ENVIRONMENT_VARIABLE, Error, Suggestion};
pub use table::{Description, Options};
pub use value::Stats;

/// Where in a compiler's pipeline the optimizer is running, which decides the passes that fit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Stage {
    /// On its own, as in `jettison opt` or `-passes=jettison`: everything runs.
    #[default]
    Standalone,
    /// Before LLVM's loop vectorizer, which a value carried across iterations would stop.
    BeforeVectorizer,
    /// After the vectorizer and the unroller, at the end of the pipeline.
    AfterVectorizer,
    /// In a compile whose link runs the plugin again. Versioning loops and carrying values across
    /// iterations are left to that run.
    BeforeLink,
}
