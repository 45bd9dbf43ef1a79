//! The optimizer beside LLVM's `licm,gvn,dse`, on real programs' IR before (`early`) and after
//! (`late`) LLVM's -O2.

use std::path::Path;

use anyhow::{Result, ensure};
use xtask::process::Cmd;
use xtask::{cmd, ir};

use super::measure::{self, Census, Summary};
use crate::compilers::{Jettison, Side};
use crate::programs::{self, Fetched};

#[derive(clap::Args)]
pub struct Arguments {
    /// Programs [default: all]
    only: Vec<String>,
    /// Measure one stage alone
    #[arg(long, value_parser = ["early", "late"])]
    stage: Option<String>,
    /// Do not run the optimized programs, which takes most of the time
    #[arg(long)]
    no_run: bool,
}

/// Copied code would blur the counts of what was removed.
const COUNTING_OPTIONS: &str = "no-growth";

/// One side's figures for one module.
#[derive(Default)]
struct Figures {
    removed: Census,
    /// Loads that a second run removes.
    removed_again: f64,
    seconds: f64,
    peak_bytes: f64,
    executed: Census,
}

type Figure = fn(&Figures) -> f64;

pub fn run(arguments: &Arguments, jettison: &Jettison, work: &Path) -> Result<Summary> {
    let programs = programs::fetch(&arguments.only)?;
    let early = programs::early_passes();
    let mut summary = Summary::default();
    println!(
        "{:30}{:^24}{:>7}{:>9}{:>7}{:^24}",
        "", "removed", "again", "", "peak", "executed, millions"
    );
    println!(
        "{:30}{:>8}{:>8}{:>8}{:>7}{:>9}{:>7}{:>12}{:>12}",
        "", "loads", "stores", "all", "loads", "seconds", "MB", "loads", "stores"
    );
    for (stage, passes) in [("early", early.as_str()), ("late", "default<O2>")] {
        if arguments.stage.as_ref().is_some_and(|chosen| chosen != stage) {
            continue;
        }
        let mut rows = Vec::new();
        for program in &programs {
            let module = program.bitcode(passes)?;
            let mut row = measure_module(&module, jettison, work)?;
            if !arguments.no_run {
                count_executed(program, &module, jettison, work, &mut row)?;
            }
            for (side, figures) in Side::both(jettison).iter().zip(&row) {
                println!("{stage:6}{:15}{:9}{figures}", program.name, side.name());
            }
            rows.push(row);
        }
        summarize(stage, &rows, &mut summary);
    }
    Ok(summary)
}

fn measure_module(module: &Path, jettison: &Jettison, work: &Path) -> Result<[Figures; 2]> {
    let before = Census::of(&cmd!["opt-22", "-S", module].read()?);
    let sides = Side::both(jettison);
    let [llvm, ours] = sides.map(|side| measure::passes_only(side.opt(""), module));
    let seconds = measure::least_seconds(&[llvm, ours, measure::reading_only(module)], 5)?;
    let output = work.join("optimized.ll");
    let mut row = [Figures::default(), Figures::default()];
    for (index, (side, figures)) in sides.into_iter().zip(&mut row).enumerate() {
        side.opt(COUNTING_OPTIONS).with(&["-S", "-o"]).with(&[&output, module]).run()?;
        let after = Census::of(&std::fs::read_to_string(&output)?);
        let again = Census::of(&side.opt(COUNTING_OPTIONS).with("-S").with(&output).read()?);
        figures.removed = Census {
            loads: before.loads - after.loads,
            stores: before.stores - after.stores,
            instructions: before.instructions - after.instructions,
        };
        figures.removed_again = after.loads - again.loads;
        figures.seconds = (seconds[index] - seconds[2]).max(0.001);
        let command_line = match side {
            Side::Llvm => side.opt(""),
            Side::Jettison(jettison) => cmd![jettison.binary, "opt"],
        };
        let write_bitcode = command_line.with(module).with("-o").with(&work.join("optimized.bc"));
        figures.peak_bytes = measure::peak_bytes(write_bitcode)?;
    }
    Ok(row)
}

/// Runs the program as each side leaves it, with Jettison's default options.
fn count_executed(
    program: &Fetched,
    module: &Path,
    jettison: &Jettison,
    work: &Path,
    row: &mut [Figures; 2],
) -> Result<()> {
    let counter = ir::build_counter(work)?;
    let execute = |opt: Cmd| {
        let (counted, executable) = (work.join("counted.ll"), work.join("counted"));
        let text = opt.with("-S").with(module).read()?;
        std::fs::write(&counted, ir::instrument(&text, &["load", "store"], ""))?;
        program.link(&counted, &counter, &executable)?;
        ir::run_counted(cmd![executable].within_seconds(600))
    };
    // What LLVM makes of a module does not change between runs.
    let key = (module, std::fs::read(&program.driver)?);
    let reference = programs::cached("executed.json", key, |file| {
        Ok(std::fs::write(file, serde_json::to_string(&execute(Side::Llvm.opt(""))?)?)?)
    })?;
    let theirs: (String, Vec<u64>) = serde_json::from_slice(&std::fs::read(reference)?)?;
    let ours = execute(Side::Jettison(jettison).opt(""))?;
    ensure!(ours.0 == theirs.0, "{} prints something else after Jettison", module.display());
    for (figures, (_, counts)) in row.iter_mut().zip([theirs, ours]) {
        (figures.executed.loads, figures.executed.stores) = (counts[0] as f64, counts[1] as f64);
    }
    Ok(())
}

fn summarize(stage: &str, rows: &[[Figures; 2]], summary: &mut Summary) {
    let total = |side: usize, of: Figure| rows.iter().map(|row| of(&row[side])).sum::<f64>();
    let ratios = |of: Figure| -> Vec<f64> {
        rows.iter().filter(|row| of(&row[0]) > 0.0).map(|row| of(&row[1]) / of(&row[0])).collect()
    };
    let mut set = |name: &str, figure| summary.set(format!("{stage}_{name}"), figure);
    let removals: [(&str, Figure); 3] = [
        ("", |it| it.removed.loads),
        ("stores_", |it| it.removed.stores),
        ("instructions_", |it| it.removed.instructions),
    ];
    for (kind, of) in removals {
        set(&format!("llvm_{kind}removed"), total(0, of));
        set(&format!("jettison_{kind}removed"), total(1, of));
        if total(0, of) > 0.0 {
            set(&format!("{kind}share"), total(1, of) / total(0, of));
        }
    }
    set("worst_share", measure::least(ratios(|it| it.removed.loads)));
    set("second_run", total(1, |it| it.removed_again) / total(1, |it| it.removed.loads).max(1.0));
    set("llvm_s", total(0, |it| it.seconds));
    set("jettison_s", total(1, |it| it.seconds));
    set("speedup", total(0, |it| it.seconds) / total(1, |it| it.seconds));
    set("worst_peak", measure::greatest(ratios(|it| it.peak_bytes)));
    let executions: [(&str, Figure); 2] =
        [("loads", |it| it.executed.loads), ("stores", |it| it.executed.stores)];
    for (kind, of) in executions.into_iter().filter(|(_, of)| total(0, *of) > 0.0) {
        set(&format!("executed_{kind}"), measure::geometric_mean(&ratios(of)));
        set(&format!("worst_executed_{kind}"), measure::greatest(ratios(of)));
    }
}

impl std::fmt::Display for Figures {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Census { loads, stores, instructions } = self.removed;
        write!(f, "{loads:8}{stores:8}{instructions:8}{:7}", self.removed_again)?;
        write!(f, "{:9.3}{:7.0}", self.seconds, self.peak_bytes / 1e6)?;
        if self.executed.loads > 0.0 {
            write!(f, "{:12.2}{:12.2}", self.executed.loads / 1e6, self.executed.stores / 1e6)?;
        }
        Ok(())
    }
}
