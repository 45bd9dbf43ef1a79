//! The project's folders and its binary.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::cmd;
use crate::process::Cmd;

/// The variable that carries options to the optimizer.
pub const OPTIONS: &str = "JETTISON_OPTIONS";

/// The top of the checkout.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask lies inside the checkout")
}

/// A folder under `target` for what a task keeps between runs.
pub fn output_folder(name: &str) -> Result<PathBuf> {
    let folder = target_folder().join(name);
    std::fs::create_dir_all(&folder).with_context(|| folder.display().to_string())?;
    Ok(folder)
}

fn target_folder() -> PathBuf {
    root().join(std::env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into()))
}

pub fn cargo() -> Cmd {
    cmd!["cargo"].inside(root())
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Profile {
    Debug,
    Release,
}

/// The binary that the variable `JETTISON` names, or else the checkout's, brought up to date.
pub fn jettison(profile: Profile) -> Result<PathBuf> {
    if let Some(chosen) = std::env::var_os("JETTISON") {
        return root().join(&chosen).canonicalize().with_context(|| format!("JETTISON={chosen:?}"));
    }
    build("jettison", profile)
}

/// Builds the package's binary of the same name.
pub fn build(package: &str, profile: Profile) -> Result<PathBuf> {
    let (name, folder) = match profile {
        Profile::Debug => ("dev", "debug"),
        Profile::Release => ("release", "release"),
    };
    cargo().with(&["build", "--package", package, "--profile", name]).show_as_progress()?;
    Ok(target_folder().join(folder).join(package))
}

/// The files under `folder` that match a shell pattern, sorted.
pub fn files(folder: &Path, pattern: &str) -> Result<Vec<PathBuf>> {
    let pattern = format!("{}/{pattern}", glob::Pattern::escape(&folder.to_string_lossy()));
    Ok(glob::glob(&pattern)?.collect::<Result<_, _>>()?)
}

/// Whether the file's name ends in `.extension`.
pub fn has_extension(file: &Path, extension: &str) -> bool {
    file.extension().is_some_and(|found| found == extension)
}
