//! The subcommands, and the flags that several of them share.

use std::ffi::OsString;

use anyhow::Result;
use clap::{Args, Parser, Subcommand};
use jettison_options::Options;

use crate::commands::{bisect, cargo, cc, doctor, explain, graph, install, manual, opt, plugin};
use crate::toolchain::Language;

const EXAMPLES: &str = "\
Examples:
  jettison cc -O2 main.c -o main        Compile C with Jettison inside clang
  make CC='jettison cc'                 The same for a whole project
  jettison cargo build --release        Build a Rust project
  jettison explain main.c               Say why loads stay in loops, and what to change
  jettison opt in.ll -S --stats         Optimize LLVM IR, and count what changed

JETTISON_OPTIONS sets options wherever the optimizer runs; `jettison opt --help` lists them.";

/// Removes memory traffic from LLVM IR
///
/// Jettison forwards stores to loads, moves work out of loops, keeps memory in registers and deletes
/// dead stores. It runs on IR files, or inside clang and lld.
#[derive(Parser)]
#[command(name = "jettison", version = crate::plugin::BUILD, after_help = EXAMPLES)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run clang with Jettison loaded
    #[command(after_help = cc::HELP)]
    Cc(ClangArguments),
    /// Run clang++ with Jettison loaded
    #[command(name = "c++", after_help = cc::HELP)]
    Cxx(ClangArguments),
    Cargo(cargo::Arguments),
    Opt(opt::Arguments),
    Explain(explain::Arguments),
    Graph(graph::Arguments),
    Bisect(bisect::Arguments),
    Plugin(plugin::Arguments),
    Doctor(doctor::Arguments),
    Install(install::Arguments),
    Completions(manual::Completions),
    Man(manual::Man),
}

#[derive(Args)]
struct ClangArguments {
    /// Anything that clang accepts
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    arguments: Vec<OsString>,
}

impl Cli {
    pub fn run(self) -> Result<()> {
        match self.command {
            Command::Cc(clang) => cc::run(Language::C, &clang.arguments),
            Command::Cxx(clang) => cc::run(Language::Cxx, &clang.arguments),
            Command::Cargo(arguments) => arguments.run(),
            Command::Opt(arguments) => arguments.run(),
            Command::Explain(arguments) => arguments.run(),
            Command::Graph(arguments) => arguments.run(),
            Command::Bisect(arguments) => arguments.run(),
            Command::Plugin(arguments) => arguments.run(),
            Command::Doctor(arguments) => arguments.run(),
            Command::Install(arguments) => arguments.run(),
            Command::Completions(arguments) => arguments.run(),
            Command::Man(arguments) => arguments.run(),
        }
    }
}

/// The flag `--options`.
#[derive(Args)]
pub struct OptionFlags {
    /// Set options, as in 'fuel=10;no-growth', on top of JETTISON_OPTIONS
    #[arg(long, value_name = "OPTIONS", long_help = options_help())]
    options: Vec<String>,
}

impl OptionFlags {
    pub fn resolve(&self) -> Result<Options> {
        Ok(Options::from_environment()?.with(&self.options.join(";"))?)
    }
}

fn options_help() -> String {
    let rows = Options::describe().into_iter();
    let rows: String = rows.map(|(usage, row)| format!("\n{usage}\n    {}", row.help())).collect();
    format!("Set options, as in 'fuel=10;no-growth', on top of JETTISON_OPTIONS\n{rows}")
}

#[test]
fn the_definition_is_consistent() {
    <Cli as clap::CommandFactory>::command().debug_assert();
}
