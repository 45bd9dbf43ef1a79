//! The commands of a `compile_commands.json`, changed so that they write nothing into the build.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use super::{Build, Job, language};
use crate::toolchain::Language;

/// Flags that name a file to write, with that name as the next word.
const WITH_OUTPUT: &[&str] = &["-o", "-MF", "-MT", "-MQ", "-MJ", "--serialize-diagnostics"];
/// Flags that write files, or that hide the sources' real paths.
const DROPPED: &[&str] = &[
    "-M",
    "-Wp,-M",
    "-save-temps",
    "-fdebug-prefix-map",
    "-ffile-prefix-map",
    "-fdebug-compilation-dir",
    "-ffile-compilation-dir",
];

#[derive(Deserialize)]
struct Entry {
    directory: PathBuf,
    file: PathBuf,
    arguments: Option<Vec<String>>,
    command: Option<String>,
}

pub fn jobs(build: &Build<'_>, path: &Path) -> Result<Vec<Job>> {
    let read = || -> Result<Vec<Entry>> {
        Ok(serde_json::from_str(fs::read_to_string(path)?.trim_start_matches('\u{feff}'))?)
    };
    let entries =
        read().with_context(|| format!("{}: not a compilation database", path.display()))?;
    let mut jobs = Vec::new();
    for entry in entries {
        let Some(language) = language(&entry.file) else { continue };
        let words = entry.arguments.or_else(|| shlex::split(&entry.command?));
        let words = words.with_context(|| {
            format!("{}: no valid command for {}", path.display(), entry.file.display())
        })?;
        // What comes before the first flag or the file is the compiler, and launchers such as ccache.
        let is_program = |word: &&String| {
            !word.starts_with(['-', '@']) && super::language(word.as_ref()).is_none()
        };
        let (program, flags) = words.split_at(words.iter().take_while(is_program).count());
        let is_cxx = program.last().is_some_and(|name| name.contains("++"));
        let mut job = build.compile(
            &entry.file,
            if is_cxx { Language::Cxx } else { language },
            harmless(flags),
        )?;
        let directory = path.with_file_name("").join(entry.directory);
        ensure!(
            directory.is_dir(),
            "{}: the folder {} is gone",
            path.display(),
            directory.display()
        );
        job.command.current_dir(directory);
        jobs.push(job);
    }
    ensure!(!jobs.is_empty(), "{}: lists no C or C++ file", path.display());
    Ok(jobs)
}

fn harmless(flags: &[String]) -> Vec<&String> {
    let (mut kept, mut flags) = (Vec::new(), flags.iter());
    while let Some(flag) = flags.next() {
        if WITH_OUTPUT.contains(&flag.as_str()) {
            flags.next();
        } else if !DROPPED.iter().any(|prefix| flag.starts_with(prefix)) {
            kept.push(flag);
        }
    }
    kept
}
