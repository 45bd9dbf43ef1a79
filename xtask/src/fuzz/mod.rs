//! Differential fuzzing through real LLVM: generated programs must print the same after Jettison.

mod generators;
mod reduce;
mod trial;

use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;

use crate::compilers::Jettison;
use crate::statistics::Statistics;
use generators::{Generator, Generators};
pub use reduce::Oracle;
use trial::{Tools, Verdict};

#[derive(clap::Args)]
pub struct Arguments {
    /// Generators [default: all]
    generators: Vec<Generator>,
    /// Programs from each generator
    #[arg(long, default_value_t = 100)]
    count: u64,
    /// The first seed
    #[arg(long, default_value_t = 0)]
    from: u64,
    /// Programs at a time [default: one for each core]
    #[arg(long, short)]
    jobs: Option<usize>,
    /// Stop a generator after this many failures
    #[arg(long, default_value_t = 5)]
    failures: usize,
    /// How long llvm-reduce may work on each failure
    #[arg(long, default_value_t = 60, value_name = "SECONDS")]
    reduce: u32,
}

#[derive(Default)]
struct Tally {
    programs: u64,
    /// Programs that run too long to be of use.
    endless: u64,
    /// Programs that LLVM alone gets wrong too.
    disputed: u64,
    failures: Vec<PathBuf>,
    statistics: Statistics,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let chosen = match &arguments.generators[..] {
        [] => Generator::value_variants(),
        chosen => chosen,
    };
    let tools = Tools::build(Jettison::build()?)?;
    let generators = Generators::build(chosen)?;
    let mut failures = 0;
    for &generator in chosen {
        let tally = campaign(generator, &generators, &tools, arguments)?;
        let Tally { programs, endless, disputed, statistics, .. } = &tally;
        println!(
            "{generator}: {programs} programs checked, {} failed, {disputed} wrong with LLVM alone; \
             {endless} more ran too long\n{statistics}",
            tally.failures.len()
        );
        for folder in tally.failures.iter().filter(|_| arguments.reduce > 0) {
            reduce::reduce(folder, arguments.reduce)?;
        }
        failures += tally.failures.len();
    }
    ensure!(failures == 0, "{failures} programs failed");
    Ok(())
}

fn campaign(
    generator: Generator,
    generators: &Generators,
    tools: &Tools,
    arguments: &Arguments,
) -> Result<Tally> {
    let tally = Mutex::new(Tally::default());
    let next_seed = AtomicU64::new(arguments.from);
    // A seed whose program is endless is replaced, so that `count` programs are really checked.
    let claim_program = || {
        let mut tally = tally.lock().expect("no worker panics");
        let more = tally.programs < arguments.count && tally.failures.len() < arguments.failures;
        tally.programs += u64::from(more);
        more
    };
    let worker = || -> Result<()> {
        while claim_program() {
            let (seed, work) = (next_seed.fetch_add(1, Ordering::Relaxed), tempfile::tempdir()?);
            check_seed(generator, seed, generators, tools, work.path(), &tally)
                .with_context(|| format!("{generator}, seed {seed}"))?;
        }
        Ok(())
    };
    let jobs = arguments.jobs.unwrap_or(std::thread::available_parallelism()?.get());
    std::thread::scope(|scope| {
        let workers: Vec<_> = (0..jobs).map(|_| scope.spawn(worker)).collect();
        workers.into_iter().try_for_each(|worker| worker.join().expect("no worker panics"))
    })?;
    Ok(tally.into_inner()?)
}

fn check_seed(
    generator: Generator,
    seed: u64,
    generators: &Generators,
    tools: &Tools,
    work: &Path,
    tally: &Mutex<Tally>,
) -> Result<()> {
    let tally = || tally.lock().expect("no worker panics");
    let Some(sample) = generators.sample(generator, seed, tools, work)? else {
        let mut tally = tally();
        tally.programs -= 1;
        tally.endless += 1;
        ensure!(tally.endless < 50 + tally.programs, "most programs do not run to their end");
        return Ok(());
    };
    for trial in &sample.trials {
        match trial.judge(&sample.expected, tools, work)? {
            Verdict::Passed { messages } => tally().statistics.add(&messages),
            Verdict::Disputed => tally().disputed += 1,
            Verdict::Failed(failure) => {
                let folder =
                    reduce::save(&format!("{generator}-{seed}"), trial, &failure, tools, work)?;
                println!("FAILED {}\n{:.600}", folder.display(), failure.description);
                tally().failures.push(folder);
                break;
            }
        }
    }
    Ok(())
}
