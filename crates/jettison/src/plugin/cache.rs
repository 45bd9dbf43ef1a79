//! Unpacks the plugin into a folder that no other user can change.
//!
//! The plugin's path is different for each build of Jettison and each set of options. Build caches
//! hash command lines, so they never mix the results of two.

use std::env;
use std::fs::DirBuilder;
use std::hash::{DefaultHasher, Hasher};
use std::io::ErrorKind;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, symlink};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use jettison_options::Options;
use rustix::process::geteuid;

use super::{BUILD, LIBRARY};
use crate::output;

const FILE_NAME: &str = "libjettison.so";

/// The path by which a compiler that runs with `options` should load the plugin.
pub fn path(options: &Options) -> Result<PathBuf> {
    let library = unpack()?;
    if *options == Options::default() {
        return Ok(library);
    }
    let alias = library.with_file_name(format!("libjettison-{}.so", key(options)));
    match symlink(FILE_NAME, &alias) {
        Err(error) if error.kind() != ErrorKind::AlreadyExists && !alias.exists() => {
            Err(error).with_context(|| format!("{}: cannot write", alias.display()))
        }
        _ => Ok(alias),
    }
}

/// A file that holds `contents`, beside the plugin at `plugin` and as distinctly named.
pub fn keyed_file(plugin: &Path, extension: &str, contents: &str) -> Result<PathBuf> {
    let file = plugin.with_extension(extension);
    if !file.exists() {
        output::replace(&file, contents.as_bytes(), 0o644)
            .with_context(|| format!("{}: cannot write", file.display()))?;
    }
    Ok(file)
}

fn key(options: &Options) -> String {
    let mut hasher = DefaultHasher::new();
    hasher.write(options.to_string().as_bytes());
    format!("{:016x}", hasher.finish())
}

/// Unpacks into the first cache that is safe and writable.
fn unpack() -> Result<PathBuf> {
    let absolute = |name| env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute());
    let user_cache = absolute("XDG_CACHE_HOME").or_else(|| Some(absolute("HOME")?.join(".cache")));
    let temporary = env::temp_dir().join(format!("jettison-{}", geteuid().as_raw()));
    let mut refusals = String::new();
    for cache in user_cache.map(|folder| folder.join("jettison")).into_iter().chain([temporary]) {
        match unpack_in(&cache.join(BUILD)) {
            Ok(library) => return Ok(library),
            Err(error) => refusals += &format!("\n  {}: {error:#}", cache.display()),
        }
    }
    bail!(
        "there is no safe place for the plugin; set XDG_CACHE_HOME to a folder of yours{refusals}"
    )
}

fn unpack_in(folder: &Path) -> Result<PathBuf> {
    DirBuilder::new().recursive(true).mode(0o755).create(folder)?;
    // Hosts get the resolved path, so a link on the way cannot be repointed after the check.
    let folder = folder.canonicalize()?;
    // In a user namespace, the system's folders belong to an unmapped user and not to root.
    let trusted = [geteuid().as_raw(), 0, Path::new("/").metadata()?.uid()];
    let is_private =
        |file: &std::fs::Metadata| trusted.contains(&file.uid()) && file.mode() & 0o022 == 0;
    for ancestor in folder.ancestors() {
        let metadata = ancestor.metadata()?;
        // In a sticky folder such as /tmp, others can add names but cannot replace ours.
        let is_sticky = trusted.contains(&metadata.uid()) && metadata.mode() & 0o1000 != 0;
        let is_safe = is_private(&metadata) || (is_sticky && ancestor != folder);
        ensure!(is_safe, "another user can write to {}", ancestor.display());
    }
    let library = folder.join(FILE_NAME);
    let is_whole = |file| is_private(&file) && file.len() == LIBRARY.len() as u64;
    if !library.symlink_metadata().is_ok_and(is_whole) {
        output::replace(&library, LIBRARY, 0o755)?;
    }
    Ok(library)
}
