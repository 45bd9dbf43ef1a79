//! Benchmarks. Each measures Jettison and LLVM on the same work in one run, prints a summary as its
//! last line in JSON, and fails if code from Jettison prints something else than the original.

mod interfaces;
mod kernels;
mod measure;
mod passes;
mod scale;
mod shapes;
mod whole_programs;

use anyhow::Result;

use crate::compilers::Jettison;

#[derive(clap::Subcommand)]
pub enum Benchmark {
    /// The optimizer's time, memory and removals on real programs' IR, beside licm, gvn and dse
    Passes(passes::Arguments),
    /// Real programs built with and without Jettison: accesses, run time, size and build time
    Run {
        /// Programs [default: all]
        only: Vec<String>,
    },
    /// Run time of loops that LLVM leaves in memory, beside clang, gcc and perfect alias facts
    Kernels {
        /// Kernels, or files in benches/kernels without their extension [default: all]
        only: Vec<String>,
    },
    /// How time and memory grow when generated code grows tenfold
    Scale(scale::Arguments),
    /// The time of each interface on tiny, ordinary and huge input
    Interfaces {
        /// Sizes of input [default: all]
        only: Vec<String>,
    },
}

pub fn run(benchmark: Benchmark) -> Result<()> {
    let jettison = Jettison::build()?;
    let work = tempfile::tempdir()?;
    let summary = match benchmark {
        Benchmark::Passes(arguments) => passes::run(&arguments, &jettison, work.path()),
        Benchmark::Run { only } => whole_programs::run(&only, &jettison, work.path()),
        Benchmark::Kernels { only } => kernels::run(&only, &jettison, work.path()),
        Benchmark::Scale(arguments) => scale::run(&arguments, &jettison, work.path()),
        Benchmark::Interfaces { only } => interfaces::run(&only, &jettison, work.path()),
    }?;
    println!("{}", summary.into_json());
    Ok(())
}
