//! The table of options. A row gives the field, its default, its parser and its help.

use crate::value::{Stats, Value};

/// What the help, the man page and the docs say about one option.
#[derive(Clone, Copy, Debug)]
pub struct Description {
    field: &'static str,
    help: &'static str,
}

impl Description {
    /// The option's name, as users write it.
    pub fn name(&self) -> String {
        self.field.replace('_', "-")
    }

    /// What it does.
    pub fn help(&self) -> &'static str {
        self.help.trim()
    }
}

macro_rules! options {
    ($($(#[doc = $help:literal])+ $field:ident: $type:ty = $default:expr,)*) => {
        /// Everything that can be set about a run of the optimizer.
        #[derive(Clone, Debug, PartialEq, Eq)]
        pub struct Options {
            $($(#[doc = $help])+ pub $field: $type,)*
        }

        impl Default for Options {
            fn default() -> Self {
                Self { $($field: $default,)* }
            }
        }

        impl Options {
            pub(crate) fn rows(&self) -> Vec<(Description, &dyn Value)> {
                vec![$((Description { field: stringify!($field), help: concat!($($help),+) }, &self.$field),)*]
            }

            pub(crate) fn value_mut(&mut self, name: &str) -> Option<&mut dyn Value> {
                match name.replace('-', "_").as_str() {
                    $(stringify!($field) => Some(&mut self.$field),)*
                    _ => None,
                }
            }
        }
    };
}

options! {
    /// Run only these passes, in this order.
    passes: Option<Vec<String>> = None,
    /// Stop after this many rewrites in each run over a module.
    fuel: Option<u64> = None,
    /// Copy code and add run-time checks where that pays.
    growth: bool = true,
    /// Keep a location that a loop reads and writes in a register.
    promote: bool = true,
    /// Reuse the value of an earlier load, and not only that of a store.
    load_to_load: bool = true,
    /// Use branch conditions to tell which store reaches a load.
    predicates: bool = true,
    /// Hoist every operation as far as it may go, whatever that costs.
    eager: bool = false,
    /// Trace a pointer to at most this many origins.
    origin_limit: u32 = 16,
    /// Ask the points-to analysis when nothing cheaper can tell two pointers apart.
    points_to: bool = true,
    /// Work out what each function reads and writes, and use that at its calls.
    summaries: bool = true,
    /// LLVM's loop vectorizer runs afterwards: do nothing that would stop it.
    vectorizer_follows: bool = false,
    /// The link will run Jettison again: in a compile for ThinLTO, leave loop versioning to that run.
    link_follows: bool = false,
    /// Optimize functions on this many threads. Without it, `jettison opt` uses every core and a
    /// compiler uses one.
    threads: Option<usize> = None,
    /// Print counts and times to standard error.
    stats: Stats = Stats::Off,
    /// Print each rewrite to standard error.
    trace: bool = false,
    /// Keep a remark for each rewrite, and for each one that was refused.
    remarks: bool = false,
    /// Print the graph after each pass.
    dump: bool = false,
    /// Print the constraints of the points-to analysis.
    dump_constraints: bool = false,
    /// Verify the graph after each pass and the IR at the end, and make an internal error fatal.
    verify: bool = false,
    /// Check the points-to solver against a naive one.
    check_points_to: bool = false,
    /// Put each region in another valid order, chosen by this seed, before the passes run.
    shuffle: Option<u64> = None,
    /// Take each run's fuel from this folder, and log its rewrites there. `jettison bisect` sets it.
    bisect: Option<String> = None,
}
