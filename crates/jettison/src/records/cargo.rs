//! A cargo project, built with debug info in a target folder of its own.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use super::{Build, Job};
use crate::commands::cargo;

#[derive(Deserialize)]
struct Metadata {
    target_directory: PathBuf,
    packages: Vec<Package>,
}

#[derive(Deserialize)]
struct Package {
    manifest_path: PathBuf,
    targets: Vec<Target>,
}

#[derive(Deserialize)]
struct Target {
    kind: Vec<String>,
}

pub fn job(build: &Build<'_>, manifest: &Path) -> Result<Job> {
    let command = |words: &[&str], rest: &[OsString]| {
        let words = words.iter().chain(&["--manifest-path"]).map(OsString::from);
        let arguments: Vec<_> =
            words.chain([manifest.into()]).chain(rest.iter().cloned()).collect();
        cargo::command(&arguments, &build.options, &["-Cdebuginfo=2"])
    };
    let metadata =
        output(manifest, command(&["metadata", "--no-deps", "--format-version=1"], &[])?)?;
    let metadata: Metadata =
        serde_json::from_slice(&metadata).context("cannot read cargo's metadata")?;

    let mut shared =
        vec!["--target-dir".into(), metadata.target_directory.join("jettison-explain").into()];
    let value = |flag| cargo::values(build.flags, flag).next();
    let is_chosen = value("--profile").is_some() || build.flags.iter().any(|it| it == "--release");
    // Jettison runs in the link, which cargo skips while its result is fresh.
    let mut clean =
        vec!["clean", "--workspace", "--profile", value("--profile").unwrap_or("release")];
    clean.extend(value("--target").into_iter().flat_map(|target| ["--target", target]));
    output(manifest, command(&clean, &shared)?)?;

    shared.extend(
        (!is_chosen).then(|| "--release".into()).into_iter().chain(build.flags.iter().cloned()),
    );
    let picks_targets = |flag: &OsString| {
        let flags =
            ["--bin", "--example", "--test", "--bench", "--all", "--workspace", "-p", "--package"];
        flags.iter().any(|it| flag.as_encoded_bytes().starts_with(it.as_bytes()))
            && flag != "--all-features"
    };
    let command = if is_library(&metadata, manifest) && !build.flags.iter().any(picks_targets) {
        // A library is never linked, unless it is made a dynamic one. Only an incremental build
        // emits its small functions: any other leaves them to the crates that call them.
        let mut command = command(&["rustc", "--lib", "--crate-type=dylib"], &shared)?;
        command.env("CARGO_INCREMENTAL", "1");
        command
    } else {
        command(&["build"], &shared)?
    };
    Ok(Job { name: manifest.display().to_string(), command, is_loud: true })
}

fn is_library(metadata: &Metadata, manifest: &Path) -> bool {
    let real = |path: &Path| path.canonicalize().ok();
    let package = metadata.packages.iter().find(|it| real(&it.manifest_path) == real(manifest));
    let has = |kind: &str| package.is_some_and(|it| it.targets.iter().any(|it| it.kind == [kind]));
    has("lib") && !has("bin")
}

fn output(manifest: &Path, mut cargo: Command) -> Result<Vec<u8>> {
    let output = cargo.output().context("cannot run cargo; get it from https://rustup.rs")?;
    let said = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{}: cargo failed\n{}", manifest.display(), said.trim_end());
    Ok(output.stdout)
}
