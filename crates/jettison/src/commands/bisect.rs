//! `jettison bisect`: finds the first rewrite that changes a test's result.
//!
//! One build with everything on lists each run of the optimizer, in whichever compiler or linker,
//! with its number of rewrites. That numbers all the rewrites of the build, and a binary search
//! finds the shortest prefix of them that changes the result.

use std::collections::HashMap;
use std::process::{Command, ExitStatus, Output, Stdio};

use anyhow::{Context, Result, bail, ensure};
use indicatif::ProgressBar;
use jettison_options::ledger::{self, Entry};
use jettison_options::{ENVIRONMENT_VARIABLE, Options};

use crate::cli::OptionFlags;
use crate::{output, terminal};

const EXAMPLES: &str = "\
The build must compile everything again each time it runs. It may be parallel, and may use LTO.

Examples:
  jettison bisect --build 'jettison cc -O2 a.c b.c -o prog' --test ./prog
  jettison bisect --build 'make -B -j8 CC=\"jettison cc\"' --test 'make check' --status-only";

/// Find the first rewrite that changes the result of a test
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A shell command that builds the program through Jettison
    #[arg(long, value_name = "COMMAND")]
    build: String,
    /// A shell command whose exit status and standard output are the result
    #[arg(long, value_name = "COMMAND")]
    test: String,
    /// Ignore what the test prints
    #[arg(long)]
    status_only: bool,
    /// Stop a test after this long, and take that as its result
    #[arg(long, value_name = "SECONDS")]
    timeout: Option<u64>,
    #[command(flatten)]
    options: OptionFlags,
}

/// What one build and test came to.
#[derive(PartialEq, Eq)]
enum Outcome {
    BuildFailed,
    Ran { status: ExitStatus, printed: Vec<u8> },
}

struct Trial {
    outcome: Outcome,
    spent: Vec<Entry>,
    build_errors: String,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let bar = terminal::progress(3);
        let found = self.search(&bar);
        bar.finish_and_clear();
        output::print(found?)
    }

    fn search(&self, bar: &ProgressBar) -> Result<String> {
        let trial = |what: String, allowed: Option<&[Entry]>| {
            bar.set_message(format!("building with {what}"));
            self.trial(allowed).inspect(|_| bar.inc(1))
        };
        let reference = trial("no rewrites".into(), Some(&[]))?;
        if reference.outcome == Outcome::BuildFailed {
            bail!("the build fails even with no rewrites:\n{}", reference.build_errors);
        }
        let everything = trial("all rewrites".into(), None)?;
        let runs = merge_namesakes(everything.spent);
        let total: u64 = runs.iter().map(|run| run.rewrites).sum();
        ensure!(
            everything.outcome != reference.outcome,
            "the result is the same with none and all of the {total} rewrites"
        );
        ensure!(
            trial("no rewrites, again".into(), Some(&[]))?.outcome == reference.outcome,
            "the result varies even with no rewrites; if only what the test prints varies, use --status-only"
        );
        ensure!(
            total > 0,
            "the result changed, though Jettison logged no rewrite:\n{}",
            everything.build_errors
        );

        bar.inc_length(total.next_power_of_two().ilog2().into());
        let (mut good, mut bad, mut bad_runs) = (0, total, runs.clone());
        while bad - good > 1 {
            let middle = good.midpoint(bad);
            let tried =
                trial(format!("{middle} of {total} rewrites"), Some(&prefix(&runs, middle)))?;
            if tried.outcome == reference.outcome {
                good = middle;
            } else {
                (bad, bad_runs) = (middle, merge_namesakes(tried.spent));
            }
        }

        let culprit = prefix(&runs, bad).pop().expect("a prefix of one rewrite or more has a run");
        let logged = bad_runs.iter().find(|run| run.run == culprit.run);
        let rewrite =
            logged.map_or("the compiler stopped before it logged the rewrite", |run| &run.last);
        Ok(format!(
            "Rewrite {bad} of {total} is the first that changes the result:\n  {rewrite}\nIt is rewrite {} of {}.\n",
            culprit.rewrites, culprit.run
        ))
    }

    /// Builds with the fuel in `allowed`, or with no limit, and runs the test.
    fn trial(&self, allowed: Option<&[Entry]>) -> Result<Trial> {
        // A new folder makes new options, so no build cache can answer for the compiler.
        let folder = tempfile::Builder::new().prefix("jettison-bisect-").tempdir()?;
        if let Some(allowed) = allowed {
            ledger::append(&folder.path().join(ledger::ALLOWED), allowed)?;
        }
        let bisect = folder.path().to_str().context("the temporary folder's name is not UTF-8")?;
        let options = Options { bisect: Some(bisect.into()), ..self.options.resolve()? };

        let build = shell(&self.build, &options, None)?;
        let build_errors = String::from_utf8_lossy(&build.stderr).trim().to_owned();
        let spent = ledger::read(&folder.path().join(ledger::SPENT))?;
        if !build.status.success() {
            return Ok(Trial {
                outcome: Outcome::BuildFailed,
                spent: spent.unwrap_or_default(),
                build_errors,
            });
        }
        let spent = spent.context(
            "the build did not run Jettison; it must compile again each time (as `make -B` does), \
             through Jettison and with optimization on",
        )?;
        let test = shell(&self.test, &options, self.timeout)?;
        let printed = if self.status_only { Vec::new() } else { test.stdout };
        Ok(Trial { outcome: Outcome::Ran { status: test.status, printed }, spent, build_errors })
    }
}

fn shell(script: &str, options: &Options, timeout: Option<u64>) -> Result<Output> {
    let mut command = Command::new(if timeout.is_some() { "timeout" } else { "sh" });
    if let Some(seconds) = timeout {
        command.args(["--signal=KILL", &seconds.to_string(), "sh"]);
    }
    command
        .args(["-c", script])
        .env(ENVIRONMENT_VARIABLE, options.to_string())
        .stdin(Stdio::null());
    command.output().with_context(|| format!("cannot run {}", command.get_program().display()))
}

/// A file that is compiled twice logs two runs of one name. They share their fuel, so the longer
/// stands for both.
fn merge_namesakes(spent: Vec<Entry>) -> Vec<Entry> {
    let mut runs: Vec<Entry> = Vec::new();
    let mut places = HashMap::new();
    for entry in spent {
        let place = *places.entry(entry.run.clone()).or_insert(runs.len());
        match runs.get_mut(place) {
            None => runs.push(entry),
            Some(first) if first.rewrites < entry.rewrites => *first = entry,
            Some(_) => {}
        }
    }
    runs
}

/// The fuel with which `runs` make the first `rewrites` of their rewrites.
fn prefix(runs: &[Entry], mut rewrites: u64) -> Vec<Entry> {
    let share = |entry: &Entry| {
        let share = entry.rewrites.min(rewrites);
        rewrites -= share;
        (share > 0).then(|| Entry { run: entry.run.clone(), rewrites: share, last: String::new() })
    };
    runs.iter().filter_map(share).collect()
}
