//! Long runs of the checker, and generated programs for other tools.

use std::process::ExitCode;

use clap::Parser;
use jettison_check::generate::{Host, generate};
use jettison_check::llvm;
use jettison_check::trial::{Coverage, check_seed};
use jettison_options::Options;
use jettison_passes::Rewrite;

/// Looks for miscompiles in generated programs.
#[derive(Parser)]
enum Command {
    /// Check a range of seeds, list those that fail, and count the rewrites that fired.
    Run {
        #[arg(default_value_t = 1000)]
        count: u64,
        #[arg(long, default_value_t = 0)]
        from: u64,
        /// Stop after this many failures.
        #[arg(long, default_value_t = 10)]
        failures: usize,
        /// Options for every run of the optimizer.
        #[arg(long, default_value = "")]
        options: Options,
    },
    /// Shrink the program of a seed that fails, and print it before and after optimization.
    Shrink {
        seed: u64,
        #[arg(long, default_value = "")]
        options: Options,
    },
    /// Print the program of a seed as graphs.
    Dump { seed: u64 },
    /// Print a program as LLVM IR, with a `main`. It needs the C++ runtime.
    Llvm { seed: u64 },
    /// Print what that program must print.
    Expected { seed: u64 },
}

fn main() -> ExitCode {
    let mut coverage = Coverage::default();
    match Command::parse() {
        Command::Run { count, from, failures, options } => {
            let (mut programs, mut failed) = (0, 0);
            while programs < count && failed < failures {
                if let Err(failure) = check_seed(from + programs, &options, &mut coverage) {
                    println!("{}", failure.headline());
                    failed += 1;
                }
                programs += 1;
            }
            for &rewrite in Rewrite::ALL {
                let fired = coverage.statistics.fired(rewrite);
                println!(
                    "{fired:>10} {}{}",
                    rewrite.name(),
                    if fired == 0 { "  (never)" } else { "" }
                );
            }
            let Coverage { runs, alias_answers, .. } = coverage;
            println!(
                "{programs} programs, {runs} runs, {alias_answers} alias answers: {failed} failed"
            );
            return ExitCode::from(u8::from(failed > 0));
        }
        Command::Shrink { seed, options } => match check_seed(seed, &options, &mut coverage) {
            Ok(()) => println!("seed {seed} passes"),
            Err(mut failure) => {
                failure.shrink();
                print!("{failure}");
                return ExitCode::FAILURE;
            }
        },
        Command::Dump { seed } => print!("{}", generate(seed, Host::Interpreter)),
        Command::Llvm { seed } => print!("{}", llvm::module(&generate(seed, Host::Native))),
        Command::Expected { seed } => {
            print!("{}", llvm::expected_output(&generate(seed, Host::Native)))
        }
    }
    ExitCode::SUCCESS
}
