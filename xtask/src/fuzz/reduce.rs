//! Keeping a failure, and shrinking it with llvm-reduce.

use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use clap::ValueEnum;
use xtask::{cmd, project};

use super::trial::{Failure, Route, Tools, Trial, Verdict};
use crate::compilers::{Jettison, Side};

/// Succeeds if a module still fails in the same way. llvm-reduce asks this about each candidate.
#[derive(clap::Args)]
pub struct Oracle {
    #[arg(long)]
    jettison: PathBuf,
    /// Look for a wrong result, and not for a crash
    #[arg(long)]
    miscompiled: bool,
    #[command(flatten)]
    trial: Trial,
}

impl Oracle {
    pub fn run(self) -> Result<()> {
        let tools = Tools::existing(Jettison::at(self.jettison)?)?;
        let (trial, scratch) = (self.trial, tempfile::tempdir()?);
        let work = scratch.path();
        if !self.miscompiled {
            let Err(error) = trial.follow(Side::Jettison(&tools.jettison), &tools, work) else {
                bail!("Jettison does not fail");
            };
            println!("{error:#}");
            return trial.follow(Side::Llvm, &tools, work).map(drop);
        }
        let expected = tools.interpret(&trial.module).env("GIVE_UP_EARLY", "1").read()?;
        match trial.judge(&expected, &tools, work)? {
            Verdict::Failed(Failure { miscompiled: true, description }) => {
                println!("{description}")
            }
            _ => bail!("Jettison does not change the result"),
        }
        // llvm-reduce readily makes a program undefined, which LLVM's own -O2 then tends to show.
        let optimized = Trial { route: Route::O2, ..trial };
        ensure!(optimized.is_right_without_jettison(&expected, &tools, work), "it is undefined");
        Ok(())
    }
}

/// Writes a folder with the failing module, its source, and a script that repeats the failure.
pub fn save(
    name: &str,
    trial: &Trial,
    failure: &Failure,
    tools: &Tools,
    work: &Path,
) -> Result<PathBuf> {
    let folder = project::output_folder(&format!("fuzz/{name}"))?;
    cmd!["opt-22", "-S", trial.module, "-o", folder.join("input.ll")].run()?;
    if work.join("generated.c").exists() {
        std::fs::copy(work.join("generated.c"), folder.join("source.c"))?;
    }
    std::fs::write(folder.join("failure.txt"), &failure.description)?;

    let route = trial.route.to_possible_value().expect("no variant is hidden");
    let oracle = cmd![std::env::current_exe()?, "fuzz-oracle", "--jettison", tools.jettison.binary]
        .with(&["--route", route.get_name(), "--options", &trial.options])
        .with(&failure.miscompiled.then_some("--miscompiled"));
    let script = folder.join("still-fails");
    std::fs::write(&script, format!("#!/bin/sh\nexec {oracle} \"$1\"\n"))?;
    std::fs::set_permissions(&script, std::fs::Permissions::from_mode(0o755))?;
    Ok(folder)
}

/// llvm-reduce saves as it goes, so stopping it early keeps what it has reached.
pub fn reduce(folder: &Path, seconds: u32) -> Result<()> {
    let (script, input, reduced) =
        (folder.join("still-fails"), folder.join("input.ll"), folder.join("reduced.ll"));
    std::fs::copy(&input, &reduced)?;
    cmd!["timeout", seconds.to_string(), "llvm-reduce-22", "--test", script, input, "-o", reduced]
        .attempt()?;
    let lines = |file| std::fs::read_to_string(file).map(|text| text.lines().count());
    println!("{}: {} lines, from {}", reduced.display(), lines(&reduced)?, lines(&input)?);
    Ok(())
}
