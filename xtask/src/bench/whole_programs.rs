//! Real programs, built at -O2 with and without Jettison. Each figure is Jettison's over LLVM's.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use xtask::cmd;

use super::measure::{self, Summary, Traced};
use crate::compilers::{Jettison, Side, with_users_options};
use crate::programs::{self, Fetched};

const FIGURES: [&str; 5] = ["instructions", "accesses", "size", "build", "time"];

pub fn run(only: &[String], jettison: &Jettison, work: &Path) -> Result<Summary> {
    let mut ratios = FIGURES.map(|_| Vec::new());
    let (mut lost, mut gained) = (0, 0);
    for program in programs::fetch(only)? {
        // Names of one length, so that both get the same layout of the stack.
        let executables = [work.join("l"), work.join("j")];
        let mut theirs = Build::measure(&program, Side::Llvm, &executables[0])?;
        let mut ours = Build::measure(&program, Side::Jettison(jettison), &executables[1])?;
        ensure!(
            ours.printed == theirs.printed,
            "{} prints something else with Jettison",
            program.name
        );
        let seconds = measure::least_seconds(&executables.map(|executable| cmd![executable]), 11)?;
        theirs.figures.push(seconds[0]);
        ours.figures.push(seconds[1]);

        let mut line = Summary::default();
        for (index, name) in FIGURES.into_iter().enumerate() {
            let ratio = ours.figures[index] / theirs.figures[index];
            line.set(name, ratio);
            ratios[index].push(ratio);
        }
        println!("{:14}{line}", program.name);
        let vectorized = measure::compare_vectorized(&theirs.messages, &ours.messages);
        (lost, gained) = (lost + vectorized.0, gained + vectorized.1);
    }
    let mut summary = Summary::default();
    for (name, ratios) in FIGURES.into_iter().zip(ratios) {
        summary.set(name, measure::geometric_mean(&ratios));
        summary.set(format!("worst_{name}"), measure::greatest(ratios));
    }
    summary.set("vectorized_lost", lost as f64);
    summary.set("vectorized_gained", gained as f64);
    Ok(summary)
}

struct Build {
    /// In the order of [`FIGURES`].
    figures: Vec<f64>,
    messages: String,
    printed: String,
}

impl Build {
    fn measure(program: &Fetched, side: Side, executable: &Path) -> Result<Self> {
        let flags = if program.is_rust() { &[][..] } else { &[measure::VECTORIZER_REMARKS] };
        let built = program.build(side, flags, &with_users_options(""), executable)?;
        let traced = Traced::run(cmd![executable], true)?;
        let sizes = cmd!["llvm-size-22", executable].read()?;
        let code = sizes.lines().nth(1).and_then(|line| line.split_whitespace().next());
        let code = code.context("llvm-size printed no size")?.parse()?;
        let figures = vec![traced.instructions()?, traced.accesses()?, code, built.cpu_seconds];
        Ok(Self { figures, messages: built.stderr, printed: traced.printed })
    }
}
