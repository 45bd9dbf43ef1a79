//! How the optimizer's time and memory grow when generated code grows tenfold.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use xtask::process::Cmd;
use xtask::{cmd, ir, project};

use super::measure::{self, Census, Summary, Traced};
use super::shapes::{SHAPES, Shape};
use crate::compilers::{Jettison, Side};
use crate::statistics::{self, Statistics};
use crate::{programs, select};

#[derive(clap::Args)]
pub struct Arguments {
    /// Shapes [default: all]
    only: Vec<String>,
    /// Make each large module about this many instructions [default: 20,000 statements]
    #[arg(long, value_name = "INSTRUCTIONS")]
    size: Option<f64>,
    /// Also measure growth in machine instructions, which is exact and slow
    #[arg(long)]
    cachegrind: bool,
    /// Measure LLVM's passes instead
    #[arg(long)]
    llvm: bool,
}

/// The size that the driver's arrays are made for, and the default for the small module.
const RUNNABLE: usize = 2000;
/// Shorter times are noise.
const SHORTEST_SECONDS: f64 = 0.02;
/// Memory that does not depend on the input, such as the plugin's code.
const FIXED_BYTES: f64 = 16e6;

pub fn run(arguments: &Arguments, jettison: &Jettison, work: &Path) -> Result<Summary> {
    let side = if arguments.llvm { Side::Llvm } else { Side::Jettison(jettison) };
    let mut summary = Summary::default();
    let mut failed = Vec::new();
    for shape in select::by_name(SHAPES, &arguments.only, |shape| shape.name)? {
        match measure_shape(shape, side, arguments, work) {
            Ok(row) => {
                println!("{:14}{row}", shape.name);
                summary.nest(shape.name, row);
            }
            Err(error) => {
                println!("{:14} FAILED: {error:#}", shape.name);
                failed.push(shape.name);
            }
        }
    }
    ensure!(failed.is_empty(), "these shapes failed: {}", failed.join(", "));
    Ok(summary)
}

fn measure_shape(shape: &Shape, side: Side, arguments: &Arguments, work: &Path) -> Result<Summary> {
    let runnable = module(shape, RUNNABLE)?;
    let original = cmd!["opt-22", "-S", runnable].read()?;
    let optimized = limited(side.opt("")).with("-S").with(&runnable).read()?;
    ensure!(
        output_of(&optimized, work)? == output_of(&original, work)?,
        "it prints something else"
    );

    let per_statement = Census::of(&original).instructions / RUNNABLE as f64;
    let large = arguments.size.map_or(10 * RUNNABLE, |size| (size / per_statement) as usize);
    let large = large.clamp(RUNNABLE, shape.largest);
    let mut row = Summary::default();
    let (mut seconds, mut executed) = (Vec::new(), Vec::new());
    for (size, n) in [("small", large / 10), ("large", large)] {
        let module = module(shape, n)?;
        let census =
            |opt: Cmd| limited(opt).with("-S").with(&module).read().map(|it| Census::of(&it));
        let (before, grown) = (census(cmd!["opt-22"])?, census(side.opt(""))?);
        row.set(format!("{size}_left"), census(side.opt("no-growth"))?.loads / before.loads);

        let commands =
            [measure::passes_only(side.opt("threads=1"), &module), measure::reading_only(&module)];
        let times = measure::least_seconds(&commands, if arguments.llvm { 1 } else { 3 })?;
        let time = (times[0] - times[1]).max(0.001);
        row.set(format!("{size}_s"), time);
        seconds.push(time);
        if arguments.cachegrind {
            let [all, reading] = commands.clone().map(|it| Traced::run(it, false)?.instructions());
            executed.push(all? - reading?);
        }
        if n == large {
            let [peak, reading] = commands.map(measure::peak_bytes);
            let added = (peak? - reading? - FIXED_BYTES).max(0.0);
            row.set("bytes_per_instruction", (added / before.instructions).round());
            let counted = measure::passes_only(side.opt(statistics::OPTION), &module).run()?;
            let skipped: u64 = Statistics::read(&counted.stderr).skipped.values().sum();
            row.set("skipped", skipped as f64);
            row.set("cost", time / times[1]);
            row.set("instructions", before.instructions);
            row.set("output_size", grown.instructions / before.instructions);
        }
    }
    row.set("growth", seconds[1] / seconds[0].max(SHORTEST_SECONDS));
    if let [small, large] = executed[..] {
        row.set("counted_growth", large / small);
    }
    Ok(row)
}

/// Something quadratic must not exhaust the machine.
fn limited(command: Cmd) -> Cmd {
    command.within_gigabytes(5).within_seconds(120)
}

fn module(shape: &Shape, n: usize) -> Result<PathBuf> {
    let source = shape.source(n);
    programs::cached(&format!("{}-{n}.bc", shape.name), &source, |module| {
        let file = module.with_extension("c");
        std::fs::write(&file, &source)?;
        let flags = ["-w", "-O2", "-fbracket-depth=4096", "-c"];
        let unwinding = source.contains("cleanup").then_some("-fexceptions");
        cmd!["clang-22", flags, unwinding, ir::FRONT_END_ONLY, file, "-o", module].run()?;
        cmd!["opt-22", "-passes=mem2reg", module, "-o", module].run().map(drop)
    })
}

fn output_of(module: &str, work: &Path) -> Result<String> {
    let (file, executable) = (work.join("shape.ll"), work.join("shape"));
    std::fs::write(&file, module)?;
    let driver = project::root().join("benches/scale-driver.c");
    limited(cmd!["clang-22", "-w", "-O0", file, driver, "-o", executable]).run()?;
    cmd![executable].within_seconds(30).read()
}
