//! `cargo xtask`: the project's set-up, tests, fuzzing and benchmarks.

#![forbid(unsafe_code)]

mod bench;
mod compilers;
mod crates;
mod deb;
mod demo;
mod fuzz;
mod lint;
mod programs;
mod select;
mod setup;
mod statistics;
mod suites;

use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;
use xtask::project;

use setup::{Need, Source};

/// Jettison's development tasks. Each first installs the system packages that it lacks.
///
/// Set JETTISON to the path of a binary to use that one instead of building the checkout.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Optimize an example and show what was removed
    Demo,
    /// Run all tests
    Test {
        /// More arguments for `cargo test`
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        arguments: Vec<String>,
    },
    /// Try the slow recipes: distcc, and installing from git, packaged crates and a .deb
    Recipes,
    /// Build a Debian package, and print its path
    Deb,
    /// Run the formatters and linters for Rust, C, C++ and shell
    Lint,
    /// Measure Jettison beside LLVM
    #[command(subcommand)]
    Bench(bench::Benchmark),
    /// Compare what generated programs print before and after Jettison
    Fuzz(fuzz::Arguments),
    #[command(hide = true)]
    FuzzOracle(fuzz::Oracle),
    /// Run real test suites and programs, built through the plugin
    Suites(suites::Arguments),
    /// Only install packages, and print the variables with which plain `cargo` finds them
    Setup {
        /// What to install for, besides building
        needs: Vec<Need>,
        /// Take LLVM and all else from conda-forge into .tools, and leave the system alone
        #[arg(long)]
        local: bool,
    },
}

fn run(task: Task) -> Result<()> {
    let prepare = |needs| setup::prepare(needs, Source::Any);
    match task {
        Task::Demo => prepare(&[]).and_then(|()| demo::run()),
        Task::Test { arguments } => {
            prepare(&[Need::Test])?;
            project::cargo()
                .with(&["test", "--workspace", "--no-fail-fast"])
                .with(&arguments)
                .show()
        }
        Task::Recipes => {
            prepare(&[Need::Test, Need::Recipes])?;
            project::cargo()
                .with(&["test", "--package=jettison", "--test=cli", "--", "--ignored"])
                .show()
        }
        Task::Deb => prepare(&[]).and_then(|()| deb::run()),
        Task::Lint => prepare(&[Need::Lint]).and_then(|()| lint::run()),
        Task::Bench(benchmark) => prepare(&[Need::Bench]).and_then(|()| bench::run(benchmark)),
        Task::Fuzz(arguments) => prepare(&[Need::Fuzz]).and_then(|()| fuzz::run(&arguments)),
        Task::FuzzOracle(oracle) => oracle.run(),
        Task::Suites(arguments) => prepare(&[Need::Suites]).and_then(|()| suites::run(arguments)),
        Task::Setup { needs, local } => {
            setup::prepare(&needs, if local { Source::Local } else { Source::Any })?;
            setup::print_exports();
            Ok(())
        }
    }
}

fn main() -> ExitCode {
    let Err(error) = run(Task::parse()) else { return ExitCode::SUCCESS };
    eprintln!("error: {error:#}");
    ExitCode::FAILURE
}
