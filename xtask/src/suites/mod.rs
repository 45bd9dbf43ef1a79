//! Real code as a test: crates' own test suites, and real programs in every build mode.

mod build_modes;
mod crate_tests;

use anyhow::{Result, ensure};

use crate::compilers::Jettison;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    part: Option<Part>,
}

#[derive(clap::Subcommand)]
enum Part {
    /// The tests of well-known crates and of Jettison, built through the plugin
    Crates {
        /// Crates [default: all]
        only: Vec<String>,
    },
    /// The benchmarks' programs with debug info, LTO and sanitizers, and built twice
    Programs {
        /// Programs [default: all]
        only: Vec<String>,
        /// Build modes [default: all]
        #[arg(long, value_delimiter = ',')]
        modes: Vec<String>,
    },
}

/// Prints each result as it comes, and goes on after a failure.
#[derive(Default)]
struct Results {
    passed: usize,
    failed: usize,
}

impl Results {
    fn record(&mut self, name: &str, result: Result<String>) {
        match &result {
            Ok(note) => println!("ok      {name}: {note}"),
            Err(error) => println!("FAILED  {name}: {error:#}"),
        }
        *if result.is_ok() { &mut self.passed } else { &mut self.failed } += 1;
    }
}

pub fn run(arguments: Arguments) -> Result<()> {
    let jettison = Jettison::build()?;
    let all =
        || vec![Part::Crates { only: vec![] }, Part::Programs { only: vec![], modes: vec![] }];
    let mut results = Results::default();
    for part in arguments.part.map_or_else(all, |part| vec![part]) {
        match part {
            Part::Crates { only } => crate_tests::run(&only, &jettison, &mut results)?,
            Part::Programs { only, modes } => {
                build_modes::run(&only, &modes, &jettison, &mut results)?
            }
        }
    }
    println!("{} passed, {} failed", results.passed, results.failed);
    ensure!(results.failed == 0, "some suites failed");
    Ok(())
}
