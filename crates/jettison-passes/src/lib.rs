//! The passes, and the loop that runs them. They see only the graph, so they need no LLVM.
//!
//! ```
//! use jettison_graph::{Builder, Context, Graph, Module, Type};
//! use jettison_options::{Options, Stage};
//! use jettison_passes::{Rewrite, optimize};
//!
//! // *p = x; return *p;
//! let mut context = Context::default();
//! let mut graph = Graph::new(context.declare_function("echo"), [Type::PTR, Type::I32]);
//! let (p, x) = (graph.param(0), graph.param(1));
//! let mut build = Builder::new(&mut graph);
//! build.store(p, x);
//! let loaded = build.load(Type::I32, p);
//! let ret = build.ret(Some(loaded));
//!
//! let mut module = Module { context, graphs: vec![graph] };
//! let report = optimize(&mut module, &Options::default(), Stage::Standalone)?;
//! assert_eq!(module.graphs[0].input(ret, 0), x);
//! assert_eq!(report.statistics.fired(Rewrite::ForwardStore), 1);
//! # Ok::<(), jettison_passes::Error>(())
//! ```
#![forbid(unsafe_code)]

mod carry;
pub mod certainty;
mod clean;
mod coerce;
pub mod cost;
mod counters;
mod cx;
mod dead_stores;
mod driver;
pub mod findings;
mod first_use;
mod fold;
mod forward;
pub mod hoist;
mod induction;
pub mod motion;
pub mod paths;
mod promote;
mod prune;
mod remark;
mod report;
mod reshape;
mod resolve;
mod sink;
pub mod speculation;
mod split;
mod table;
pub mod variable;
mod version;

pub use cx::Cx;
pub use driver::{Error, Observer, Run, check_options, guarded, optimize, optimize_only};
pub use remark::{Outcome, Remark, Rewrite, Skip, Stays};
pub use report::{Count, Report, Statistics, Warning};
pub use table::{PASSES, Pass};
