//! Tests of the shape of the output: shell commands on `RUN:` lines, as in LLVM's own tests.

use std::os::unix::fs::symlink;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use xtask::process::{find_program, prepend, quoted};
use xtask::{cmd, project};

use crate::{JETTISON, directives};

pub fn check(test: &Path) -> Result<()> {
    let text = std::fs::read_to_string(test)?;
    let script = directives(&text, "RUN").collect::<Vec<_>>().join("\n").replace("\\\n", " ");
    ensure!(!script.is_empty(), "the test has no RUN line");

    let work = tempfile::tempdir()?;
    let programs = work.path().join("bin");
    std::fs::create_dir(&programs)?;
    symlink(&*JETTISON, programs.join("jettison"))?;
    for name in ["FileCheck", "not", "split-file"] {
        let program = find_program(&format!("{name}-22"))
            .with_context(|| format!("{name}-22 is missing; `cargo xtask test` installs it"))?;
        symlink(program, programs.join(name))?;
    }
    let path = prepend("PATH", &[programs])?;
    for line in script.lines() {
        let line = substitute(line, test, &work.path().join("temporary"));
        let shell = cmd!["bash", "-e", "-o", "pipefail", "-c", line].inside(work.path());
        shell.env("PATH", &path).env(project::OPTIONS, "verify").within_seconds(60).run()?;
    }
    Ok(())
}

/// Replaces `%s` by the test and `%t` by a path that it may write; `%%` is a percent sign.
fn substitute(line: &str, test: &Path, temporary: &Path) -> String {
    let expand = |piece: &str| {
        let parts = piece.split("%s").map(|part| part.replace("%t", &quoted(temporary)));
        parts.collect::<Vec<_>>().join(&quoted(test))
    };
    line.split("%%").map(expand).collect::<Vec<_>>().join("%")
}
