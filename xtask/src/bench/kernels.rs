//! Loops that LLVM leaves in memory, at -O3. Each figure is a speedup over LLVM alone.
//!
//! A file in `benches/kernels` is a program that lists its kernels when it has no argument, runs
//! the one that is named, and with `--overlap` runs all on short loops and overlapping buffers. In C
//! and C++, the part under `DRIVER` is compiled apart. `IDEAL` (in Rust, `cfg(ideal)`) spells out
//! the facts that the compiler lacks, which shows the limit.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use xtask::process::Cmd;
use xtask::{cmd, project};

use super::measure::{self, Summary};
use crate::compilers::{Jettison, Side};

pub fn run(only: &[String], jettison: &Jettison, work: &Path) -> Result<Summary> {
    let mut speedups: BTreeMap<&str, Vec<f64>> = BTreeMap::new();
    let mut lost = 0;
    for source in project::files(project::root(), "benches/kernels/*.*")? {
        let (mut builds, mut messages) = (Vec::new(), Vec::new());
        for (name, compiler) in compilers(&source, jettison, work)? {
            let executable = work.join(name);
            messages.push(compiler.with(&source).with("-o").with(&executable).run()?.stderr);
            builds.push((name, executable));
        }
        lost += measure::compare_vectorized(&messages[0], &messages[1]).0;
        require_agreement(builds.iter().filter(|(name, _)| *name != "ideal"), "--overlap")?;

        let file = source.file_stem().unwrap_or_default();
        let is_chosen = |kernel: &&str| {
            only.is_empty() || only.iter().any(|it| it == kernel || file == it.as_str())
        };
        for kernel in cmd![builds[0].1].read()?.lines().filter(is_chosen) {
            require_agreement(builds.iter(), kernel)?;
            let commands: Vec<_> =
                builds.iter().map(|(_, program)| cmd![program, kernel]).collect();
            let seconds = measure::least_seconds(&commands, 5)?;
            print!("{kernel:20}");
            for ((name, _), time) in builds.iter().zip(&seconds).skip(1) {
                print!("  {name} {:5.2}x", seconds[0] / time);
                speedups.entry(name).or_default().push(seconds[0] / time);
            }
            println!();
        }
    }
    ensure!(!speedups.is_empty(), "no kernel is called {}", only.join(" or "));
    let mut summary = Summary::default();
    let mean = |name| measure::geometric_mean(&speedups[name]);
    for (name, values) in &speedups {
        summary.set(*name, mean(name));
        summary.set(format!("worst_{name}"), measure::least(values.iter().copied()));
    }
    summary.set("of_ideal", mean(&"jettison") / mean(&"ideal"));
    summary.set("vectorized_lost", lost as f64);
    Ok(summary)
}

/// The builds to compare. The first is LLVM alone and the second is Jettison.
fn compilers(source: &Path, jettison: &Jettison, work: &Path) -> Result<Vec<(&'static str, Cmd)>> {
    let is_rust = project::has_extension(source, "rs");
    let driver = work.join("driver.o");
    let flags = ["-O3", "-falign-loops=64"];
    let compiler = |side: Side| match is_rust {
        true => {
            cmd!["rustc", "--edition=2024", "-Copt-level=3", "-Ccodegen-units=1", side.rust_flags()]
        }
        false => side.clang(source).with(&flags).with(measure::VECTORIZER_REMARKS).with(&driver),
    };
    let mut all = Vec::from(Side::both(jettison).map(|side| (side.name(), compiler(side))));
    all.push(("ideal", compiler(Side::Llvm).with(if is_rust { "--cfg=ideal" } else { "-DIDEAL" })));
    if !is_rust {
        Side::Llvm
            .clang(source)
            .with(&["-O2", "-DDRIVER", "-c", "-o"])
            .with(&[&driver, source])
            .run()?;
        let gcc = if project::has_extension(source, "cpp") { "g++" } else { "gcc" };
        all.push(("gcc", cmd![gcc, flags, driver]));
    }
    Ok(all)
}

fn require_agreement<'a>(
    builds: impl Iterator<Item = &'a (&'a str, PathBuf)>,
    argument: &str,
) -> Result<()> {
    let mut first = None;
    for (name, program) in builds {
        let printed = cmd![program, argument].within_seconds(120).read()?;
        let wanted = first.get_or_insert_with(|| printed.clone());
        ensure!(printed == *wanted, "`{argument}` prints something else in the build `{name}`");
    }
    Ok(())
}
