//! One test for each file under `cases` and `filecheck`. docs/testing.md describes both formats.

#![forbid(unsafe_code)]

mod case;
mod filecheck;

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::LazyLock;

use anyhow::Result;
use libtest_mimic::{Arguments, Trial};
use xtask::project::{self, Profile};

/// Built when the first test asks, so that listing or filtering out the tests builds nothing.
static JETTISON: LazyLock<PathBuf> =
    LazyLock::new(|| project::jettison(Profile::Debug).expect("jettison builds"));

/// The rest of each comment line that starts with `name:`.
fn directives<'a>(text: &'a str, name: &'a str) -> impl Iterator<Item = &'a str> {
    text.lines().filter_map(move |line| {
        let comment = line.strip_prefix("//").or(line.strip_prefix(';'))?;
        Some(comment.trim_start().strip_prefix(name)?.strip_prefix(':')?.trim())
    })
}

fn trials(folder: &str, check: fn(&Path) -> Result<()>) -> Result<Vec<Trial>> {
    let tests = project::root().join("tests");
    let is_test = |file: &PathBuf| {
        ["c", "cpp", "ll"].iter().any(|extension| project::has_extension(file, extension))
            && !project::has_extension(&file.with_extension(""), "driver")
    };
    let files = project::files(&tests.join(folder), "**/*")?.into_iter().filter(is_test);
    let trials = files.map(|file| {
        let name = file.strip_prefix(&tests)?.display().to_string();
        Ok(Trial::test(name, move || check(&file).map_err(|error| format!("{error:#}").into())))
    });
    trials.collect()
}

fn main() -> Result<ExitCode> {
    let mut all = trials("cases", case::check)?;
    all.extend(trials("filecheck", filecheck::check)?);
    Ok(libtest_mimic::run(&Arguments::from_args(), all).exit_code())
}
