//! The instruments that the benchmarks share.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::Value;
use xtask::process::Cmd;
use xtask::{cmd, ir};

/// Named figures.
#[derive(Default)]
pub struct Summary(serde_json::Map<String, Value>);

impl Summary {
    pub fn set(&mut self, name: impl Into<String>, figure: f64) {
        let rounded = (figure * 1e3).round() / 1e3;
        let value = if rounded.fract() == 0.0 { (rounded as i64).into() } else { rounded.into() };
        self.0.insert(name.into(), value);
    }

    pub fn nest(&mut self, name: &str, inner: Summary) {
        self.0.insert(name.to_owned(), inner.into_json());
    }

    pub fn into_json(self) -> Value {
        Value::Object(self.0)
    }
}

impl std::fmt::Display for Summary {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.iter().try_for_each(|(name, value)| write!(f, " {name}={value}"))
    }
}

/// The least CPU time of each command. They take turns, so a change in load meets all alike.
pub fn least_seconds(commands: &[Cmd], rounds: usize) -> Result<Vec<f64>> {
    let mut least = vec![f64::INFINITY; commands.len()];
    for _ in 0..rounds {
        for (command, least) in commands.iter().zip(&mut least) {
            *least = least.min(command.run()?.cpu_seconds);
        }
    }
    Ok(least)
}

/// An `opt` command, made to do nothing but read `module` and run its passes.
pub fn passes_only(opt: Cmd, module: &Path) -> Cmd {
    opt.with(&["-disable-output", "-disable-verify"]).with(module)
}

/// The command that only reads `module`, whose cost is taken off that of [`passes_only`].
pub fn reading_only(module: &Path) -> Cmd {
    passes_only(cmd!["opt-22", "-passes=no-op-module"], module)
}

/// Peak resident memory. GNU time measures it, because the figure for a child of ours would start
/// from our own.
pub fn peak_bytes(command: Cmd) -> Result<f64> {
    let report = command.under(cmd!["time", "--format=%M"]).run()?.stderr;
    Ok(report.lines().last().unwrap_or_default().parse::<f64>()? * 1024.0)
}

/// What a program did under cachegrind.
pub struct Traced {
    pub printed: String,
    report: String,
}

impl Traced {
    /// Counting accesses as well as instructions is several times slower.
    pub fn run(command: Cmd, count_accesses: bool) -> Result<Self> {
        let simulate = if count_accesses { "--cache-sim=yes" } else { "--cache-sim=no" };
        let valgrind =
            cmd!["valgrind", "--tool=cachegrind", simulate, "--cachegrind-out-file=/dev/null"];
        let done = command.under(valgrind).run()?;
        Ok(Self { printed: done.stdout, report: done.stderr })
    }

    pub fn instructions(&self) -> Result<f64> {
        self.references("I")
    }

    pub fn accesses(&self) -> Result<f64> {
        self.references("D")
    }

    fn references(&self, kind: &str) -> Result<f64> {
        let words: Vec<_> = self.report.split_whitespace().collect();
        let found = words.windows(3).find(|words| words[..2] == [kind, "refs:"]);
        Ok(found.context("cachegrind printed no count")?[2].replace(',', "").parse()?)
    }
}

/// How many loads, stores and instructions a module holds.
#[derive(Clone, Copy, Default)]
pub struct Census {
    pub loads: f64,
    pub stores: f64,
    pub instructions: f64,
}

impl Census {
    pub fn of(module: &str) -> Self {
        ir::opcodes(module).fold(Self::default(), |census, opcode| Self {
            loads: census.loads + f64::from(opcode == "load"),
            stores: census.stores + f64::from(opcode == "store"),
            instructions: census.instructions + 1.0,
        })
    }
}

/// The flag that makes clang name each loop that it vectorizes.
pub const VECTORIZER_REMARKS: &str = "-Rpass=loop-vectorize";

/// Compares the loops that two builds' messages report as vectorized, and names each one lost.
pub fn compare_vectorized(llvm: &str, jettison: &str) -> (usize, usize) {
    let places = |messages: &str| -> BTreeSet<String> {
        let remarks = messages.lines().filter_map(|line| line.split_once(": remark: vectorized"));
        remarks.map(|(place, _)| place.to_owned()).collect()
    };
    let (theirs, ours) = (places(llvm), places(jettison));
    let lost = theirs.difference(&ours).inspect(|place| println!("no longer vectorized: {place}"));
    (lost.count(), ours.difference(&theirs).count())
}

pub fn geometric_mean(values: &[f64]) -> f64 {
    (values.iter().map(|value| value.ln()).sum::<f64>() / values.len() as f64).exp()
}

pub fn least(values: impl IntoIterator<Item = f64>) -> f64 {
    values.into_iter().fold(f64::NAN, f64::min)
}

pub fn greatest(values: impl IntoIterator<Item = f64>) -> f64 {
    values.into_iter().fold(f64::NAN, f64::max)
}
