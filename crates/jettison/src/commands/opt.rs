//! `jettison opt`: IR in, IR out.

use std::io::{self, IsTerminal};
use std::num::NonZero;
use std::path::PathBuf;
use std::thread;

use anyhow::Result;

use crate::cli::OptionFlags;
use crate::{output, plugin};

const EXAMPLES: &str = "\
Examples:
  jettison opt in.bc -o out.bc
  jettison opt in.ll -S --passes=forward,hoist --stats
  clang-22 -O2 -S -emit-llvm main.c -o - | jettison opt - -S --options=trace";

/// Optimize a module of LLVM IR
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// Text or bitcode; - is standard input
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// Where to write, which may be the input; - is standard output
    #[arg(short, long, value_name = "OUT", default_value = "-")]
    output: PathBuf,
    /// Write text instead of bitcode, as is always done to a terminal
    #[arg(short = 'S')]
    text: bool,
    /// Run only these passes, in this order
    #[arg(long, value_name = "A,B")]
    passes: Option<String>,
    /// Print counts and times to standard error
    #[arg(long, value_name = "FORMAT", value_parser = ["text", "json"])]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "text")]
    stats: Option<String>,
    #[command(flatten)]
    options: OptionFlags,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let mut options = self.options.resolve()?;
        for (name, value) in [("passes", &self.passes), ("stats", &self.stats)] {
            if let Some(value) = value {
                options = options.with(&format!("{name}={value}"))?;
            }
        }
        options.threads =
            options.threads.or_else(|| thread::available_parallelism().ok().map(NonZero::get));

        let to_terminal = self.output.as_os_str() == "-" && io::stdout().is_terminal();
        let format = if self.text || to_terminal { "text" } else { "bitcode" };
        let options = options.to_string();
        let module =
            plugin::call("opt", &[self.input.as_ref(), options.as_ref(), format.as_ref()])?;
        output::write(&self.output, &module)
    }
}
