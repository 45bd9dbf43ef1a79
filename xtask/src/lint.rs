//! Each language's formatter and linter.

use std::path::PathBuf;

use anyhow::Result;
use xtask::{cmd, project};

pub fn run() -> Result<()> {
    project::cargo().with(&["fmt", "--all", "--check"]).show()?;
    project::cargo()
        .with(&["clippy", "--workspace", "--all-targets", "--", "-Dwarnings"])
        .show()?;
    cmd!["shellcheck", project::root().join(".ci/run"), sources("sh")?].show()?;

    let (c, cxx, headers) = (sources("c")?, sources("cpp")?, sources("h")?);
    cmd!["clang-format-22", "--dry-run", "--Werror", c, cxx, headers].show()?;
    let llvm_headers = cmd!["llvm-config-22", "--includedir"].read()?;
    let mut includes = vec!["-isystem".into(), PathBuf::from(llvm_headers.trim_end())];
    for folder in project::files(project::root(), "crates/*/include")? {
        includes.extend(["-I".into(), folder]);
    }
    for (files, standard) in [(c, "-std=gnu17"), (cxx, "-std=c++17")] {
        if !files.is_empty() {
            cmd!["clang-tidy-22", "--quiet", files, "--", standard, includes].show()?;
        }
    }
    Ok(())
}

/// Our sources with this extension. The inputs of tests and benchmarks are written to provoke the
/// optimizer, not to please a linter.
fn sources(extension: &str) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for top in ["crates", "examples", "xtask"] {
        let top = project::root().join(top);
        let is_input =
            |file: &PathBuf| file.iter().skip(top.iter().count()).any(|part| part == "tests");
        let files = project::files(&top, &format!("**/*.{extension}"))?;
        found.extend(files.into_iter().filter(|file| !is_input(file)));
    }
    Ok(found)
}
