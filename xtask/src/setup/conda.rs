//! Installing from conda-forge into the checkout, which takes no root.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::Result;
use xtask::process::{Cmd, find_program};
use xtask::{cmd, project};

use super::tools_folder;

pub fn prefix() -> PathBuf {
    tools_folder().join("conda")
}

/// Makes the folder anew, with `specs` and all that earlier runs asked for.
pub fn install(specs: &[&str]) -> Result<()> {
    let record = tools_folder().join("conda-specs");
    let earlier = std::fs::read_to_string(&record).unwrap_or_default();
    let specs =
        Vec::from_iter(earlier.lines().chain(specs.iter().copied()).collect::<BTreeSet<_>>());
    eprintln!("Installing from conda-forge into {}", prefix().display());
    std::fs::create_dir_all(tools_folder())?;
    let create = creator()?.with(&["--channel=conda-forge", "--prefix"]).with(&prefix());
    create.with(&specs).show_as_progress()?;
    Ok(std::fs::write(record, specs.join("\n"))?)
}

/// The user's conda client, or else conda's own Rust client, which takes only cargo to build.
fn creator() -> Result<Cmd> {
    if let Some(client) = ["micromamba", "mamba", "conda"].into_iter().find_map(find_program) {
        return Ok(cmd![client, "create", "--yes", "--quiet", "--override-channels"]);
    }
    let rattler = tools_folder().join("bin/rattler");
    if !rattler.exists() {
        eprintln!("There is no conda client. Building one, once; with micromamba this is skipped.");
        let install = ["install", "rattler-bin@0.5.14", "--locked", "--debug", "--root"];
        let features = ["--no-default-features", "--features=rustls"];
        project::cargo().with(&install).with(&tools_folder()).with(&features).show_as_progress()?;
    }
    Ok(cmd![rattler, "create"])
}
