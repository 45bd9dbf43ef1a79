//! Builds the pass plugin with a nested cargo, so that the binary can carry it.
//!
//! `cargo install` installs binaries only, and a binary that linked the plugin would load LLVM each
//! time it starts.

use std::error::Error;
use std::hash::{DefaultHasher, Hasher};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use serde_json::Value;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let (library, llvm_tools) = if env::var_os("CLIPPY_ARGS").is_some() {
        // Clippy links nothing, so it needs no plugin.
        println!("cargo::rerun-if-env-changed=CLIPPY_ARGS");
        fs::write(out.join("empty"), "")?;
        (out.join("empty"), String::new())
    } else {
        build_plugin(&out)?
    };
    let mut hasher = DefaultHasher::new();
    hasher.write(&fs::read(&library)?);
    println!("cargo::rustc-env=JETTISON_PLUGIN={}", library.display());
    println!("cargo::rustc-env=JETTISON_PLUGIN_HASH={:016x}", hasher.finish());
    println!("cargo::rustc-env=JETTISON_LLVM_BINDIR={llvm_tools}");
    Ok(())
}

/// Returns the plugin's path, and the folder of the tools of the LLVM that it was built against.
fn build_plugin(out: &Path) -> Result<(PathBuf, String)> {
    // OUT_DIR is PROFILE/build/PACKAGE-HASH/out, and the hash changes with any dependency. One
    // folder for the whole profile keeps the nested build incremental.
    let target_dir = out.ancestors().nth(3).ok_or("OUT_DIR is too shallow")?.join("plugin");
    let profile = if env::var("PROFILE")? == "release" { "release" } else { "dev" };
    // The passes lean on small accessors in other crates. An incremental build wants to be quick instead.
    println!("cargo::rerun-if-env-changed=CARGO_INCREMENTAL");
    let whole_program = env::var_os("CARGO_INCREMENTAL").is_none_or(|it| it != "1");
    let output = Command::new(env::var("CARGO")?)
        .args(["build", "--package=jettison-plugin", "--lib", "--profile", profile])
        .args(["--message-format=json-render-diagnostics", "--target", &env::var("TARGET")?])
        .args(
            whole_program
                .then_some([
                    "--config=profile.release.lto=true",
                    "--config=profile.release.codegen-units=1",
                ])
                .into_iter()
                .flatten(),
        )
        .arg("--manifest-path")
        .arg(manifest(out)?)
        .arg("--target-dir")
        .arg(&target_dir)
        .env("CARGO_BUILD_BUILD_DIR", &target_dir) // Sharing the outer one would deadlock on its lock.
        .stderr(Stdio::inherit())
        .output()?;
    if !output.status.success() {
        return Err("the plugin did not build".into());
    }

    let messages = serde_json::Deserializer::from_slice(&output.stdout).into_iter();
    let messages: Vec<Value> = messages.collect::<serde_json::Result<_>>()?;
    let all =
        |field| messages.iter().filter_map(move |message| message[field].as_array()).flatten();
    let library = all("filenames")
        .filter_map(Value::as_str)
        .find(|file| file.ends_with("/libjettison_plugin.so"))
        .ok_or("cargo reported no plugin")?;
    let llvm_tools = all("env")
        .find(|pair| pair[0] == "JETTISON_LLVM_BINDIR")
        .and_then(|pair| pair[1].as_str())
        .ok_or("the plugin did not say where LLVM is")?;

    let library = PathBuf::from(library);
    watch_sources(&library.with_extension("d"))?;
    for manifest in messages.iter().filter_map(|message| message["manifest_path"].as_str()) {
        println!("cargo::rerun-if-changed={manifest}");
    }
    println!("cargo::rerun-if-env-changed=LLVM_SYS_221_PREFIX");
    Ok((library, llvm_tools.to_owned()))
}

/// A manifest from which cargo finds the plugin: the workspace's in a checkout, and otherwise one
/// that takes the plugin from wherever this package came from.
fn manifest(out: &Path) -> Result<PathBuf> {
    let package = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?);
    // Packaging writes out whatever a manifest inherits.
    if fs::read_to_string(package.join("Cargo.toml"))?.contains("version.workspace") {
        println!("cargo::rerun-if-changed=../../Cargo.toml");
        println!("cargo::rerun-if-changed=../../Cargo.lock");
        return Ok(package.join("../../Cargo.toml"));
    }
    let version = env::var("CARGO_PKG_VERSION")?;
    let text = format!(
        r#"package = {{ name = "carrier", edition = "2024" }}
lib = {{ path = "lib.rs" }}
dependencies = {{ jettison-plugin = "={version}" }}
workspace = {{}}
"#
    );
    fs::write(out.join("Cargo.toml"), text)?;
    fs::write(out.join("lib.rs"), "")?;
    fs::write(out.join("Cargo.lock"), fs::read(package.join("Cargo.lock"))?)?;
    Ok(out.join("Cargo.toml"))
}

/// Reruns this script when a file named in the Makefile rule `dependencies` changes.
fn watch_sources(dependencies: &Path) -> Result<()> {
    let rule = fs::read_to_string(dependencies)?.replace("\\ ", "\0");
    for source in rule.split_whitespace().skip(1) {
        println!("cargo::rerun-if-changed={}", source.replace('\0', " "));
    }
    Ok(())
}
