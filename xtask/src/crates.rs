//! Other people's code, which cargo fetches for us so that none is kept in the repository.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use xtask::{cmd, project};

/// The unpacked sources of `package`, written `name@version`.
pub fn fetch(package: &str) -> Result<PathBuf> {
    let home = std::env::var_os("CARGO_HOME").map(PathBuf::from);
    let home = home.or(std::env::home_dir().map(|home| home.join(".cargo"))).context("no home")?;
    let folder = package.replace('@', "-");
    let find = || {
        let patterns = [format!("registry/src/*/{folder}"), format!("registry/src/*/{folder}+*")];
        patterns.iter().find_map(|pattern| project::files(&home, pattern).ok()?.pop())
    };
    if find().is_none() {
        eprintln!("Fetching {package}");
        cmd!["cargo", "info", package].inside(&std::env::temp_dir()).run()?;
    }
    find().with_context(|| format!("cargo did not unpack {package}"))
}

/// Copies the sources of `package` to `folder`, where cargo can build it as a project of its own.
pub fn check_out(package: &str, folder: &Path) -> Result<()> {
    if !folder.exists() {
        cmd!["cp", "-R", fetch(package)?, folder].run()?;
        let manifest = folder.join("Cargo.toml");
        std::fs::write(&manifest, std::fs::read_to_string(&manifest)? + "\n[workspace]\n")?;
    }
    Ok(())
}
