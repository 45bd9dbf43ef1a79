//! Real programs must print the same however they are built, and the same input must give the same
//! bytes.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Result, ensure};
use xtask::{cmd, ir, project};

use super::Results;
use crate::compilers::{Jettison, Side, with_users_options};
use crate::programs::{self, Fetched};
use crate::select;
use crate::statistics::{self, Statistics};

/// What a build must have in common with the plain one, besides what the program prints.
#[derive(PartialEq, Eq)]
enum Same {
    Output,
    Decisions,
    Bytes,
}

struct Mode {
    name: &'static str,
    /// The flags for C, for C++ and for Rust; none if the language lacks the mode.
    flags: [Option<&'static str>; 3],
    same: Same,
}

const fn for_clang(name: &'static str, flag: &'static str) -> Mode {
    Mode { name, flags: [Some(flag), Some(flag), None], same: Same::Output }
}

const MODES: [Mode; 7] = [
    Mode { name: "again", flags: [Some(""); 3], same: Same::Bytes },
    Mode { name: "debug", flags: [Some("-g"); 3], same: Same::Decisions },
    // Rust's plain build is a thin link already.
    for_clang("thin", "-flto=thin"),
    Mode {
        name: "full",
        flags: [Some("-flto=full"), Some("-flto=full"), Some("-Clto=fat")],
        same: Same::Output,
    },
    for_clang("address", "-fsanitize=address,undefined"),
    for_clang("thread", "-fsanitize=thread"),
    // It would need an instrumented C++ library.
    Mode { name: "memory", flags: [Some("-fsanitize=memory"), None, None], same: Same::Output },
];

pub fn run(
    only: &[String],
    modes: &[String],
    jettison: &Jettison,
    results: &mut Results,
) -> Result<()> {
    let modes = select::by_name(&MODES, modes, |mode| mode.name)?;
    let scratch = tempfile::tempdir()?;
    let (work, ours) = (scratch.path(), Side::Jettison(jettison));
    for program in programs::fetch(only)? {
        let mut record = |mode, result| results.record(&format!("{} {mode}", program.name), result);
        let reference = Build::run(&program, Side::Llvm, "", work)?;
        let plain = match Build::run(&program, ours, "", work).and_then(|it| it.agree(&reference)) {
            Ok(plain) => plain,
            Err(error) => {
                record("plain", Err(error));
                continue;
            }
        };
        record("plain", Ok(plain.note()));
        record("threads", same_at_any_thread_count(&program, jettison));
        let language = ["c", "cpp", "rs"].map(|it| project::has_extension(&program.driver, it));
        for mode in &modes {
            let flag =
                mode.flags.iter().zip(language).find_map(|(flag, is_it)| flag.filter(|_| is_it));
            if let Some(flag) = flag {
                record(mode.name, check(&program, ours, flag, &mode.same, &plain, work));
            }
        }
    }
    Ok(())
}

fn check(
    program: &Fetched,
    ours: Side,
    flag: &str,
    same: &Same,
    plain: &Build,
    work: &Path,
) -> Result<String> {
    let build = Build::run(program, ours, flag, work)?.agree(plain)?;
    if !build.reports.is_empty() {
        let known = Build::run(program, Side::Llvm, flag, work)?.reports;
        let new: Vec<_> = build.reports.difference(&known).collect();
        ensure!(new.is_empty(), "the sanitizer has new reports: {new:#?}");
    }
    let stripped;
    let (before, after) = match ours {
        // With `-g`, rustc emits other code too. So its module is held against itself, stripped.
        Side::Jettison(jettison) if *same == Same::Decisions && program.is_rust() => {
            stripped = without_and_with_debug_info(program, jettison, work)?;
            (&stripped.0, &stripped.1)
        }
        _ => (&plain.statistics, &build.statistics),
    };
    ensure!(*same == Same::Output || before == after, "the rewrites\n{before}became\n{after}");
    ensure!(*same != Same::Bytes || plain.bytes == build.bytes, "the two executables differ");
    Ok(build.note())
}

fn without_and_with_debug_info(
    program: &Fetched,
    jettison: &Jettison,
    work: &Path,
) -> Result<(Statistics, Statistics)> {
    let (without, with) = (work.join("stripped.bc"), work.join("debug.bc"));
    program.rust_library().with(&["-g", "--emit=llvm-bc", "-o"]).with(&with).run()?;
    cmd!["opt-22", "-strip-debug", with, "-o", without].run()?;
    let decisions = |module: &Path| -> Result<Statistics> {
        let optimize = cmd![jettison.binary, "opt", module, "-o", work.join("optimized.bc")];
        let options = with_users_options(statistics::OPTION);
        Ok(Statistics::read(&optimize.env(project::OPTIONS, options).run()?.stderr))
    };
    let both = (decisions(&without)?, decisions(&with)?);
    ensure!(both.1.total_fired() > 0, "nothing was rewritten");
    Ok(both)
}

fn same_at_any_thread_count(program: &Fetched, jettison: &Jettison) -> Result<String> {
    let module = program.bitcode(&programs::early_passes())?;
    let optimize = |threads| {
        let options = with_users_options(&format!("threads={threads}"));
        cmd![jettison.binary, "opt", "-S", module].env(project::OPTIONS, options).read()
    };
    let first = optimize(1)?;
    for threads in [1, 2, 7] {
        ensure!(optimize(threads)? == first, "`jettison opt` differs on {threads} threads");
    }
    Ok(format!("the same {} instructions on 1, 2 and 7 threads", ir::opcodes(&first).count()))
}

struct Build {
    bytes: Vec<u8>,
    statistics: Statistics,
    printed: String,
    /// The places that a sanitizer complained of.
    reports: BTreeSet<String>,
}

impl Build {
    fn run(program: &Fetched, side: Side, flag: &str, work: &Path) -> Result<Self> {
        let executable = work.join("program");
        let options = with_users_options(&format!("verify;{}", statistics::OPTION));
        let mut flags = Vec::from_iter(flag.split_whitespace());
        flags.extend(program.is_rust().then_some("-Wlinker-messages"));
        let built = program.build(side, &flags, &options, &executable)?;
        // The drivers do not free what they use until the end.
        let ran =
            cmd![executable].env("ASAN_OPTIONS", "detect_leaks=0").within_seconds(300).run()?;
        let reports = ran.stderr.lines().filter(|line| line.starts_with("SUMMARY: "));
        Ok(Self {
            bytes: std::fs::read(executable)?,
            statistics: Statistics::read(&built.stderr),
            reports: reports.map(str::to_owned).collect(),
            printed: ran.stdout,
        })
    }

    fn agree(self, other: &Build) -> Result<Self> {
        ensure!(!self.statistics.rewrites.is_empty(), "the plugin did not run");
        ensure!(
            self.printed == other.printed,
            "it prints\n{}instead of\n{}",
            self.printed,
            other.printed
        );
        Ok(self)
    }

    fn note(&self) -> String {
        format!("{} rewrites", self.statistics.total_fired())
    }
}
