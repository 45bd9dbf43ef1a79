//! `jettison doctor`: what was found, and how to get what is missing.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use jettison_options::Options;

use super::cargo::Rustc;
use super::cc;
use crate::toolchain::{self, Language};
use crate::{output, plugin};

/// Check the tools that Jettison needs, and say how to get those that are missing
#[derive(clap::Args)]
pub struct Arguments {}

struct Check {
    name: &'static str,
    /// What cannot be done without it, or `None` if Jettison is of little use without it.
    only_for: Option<&'static str>,
    run: fn() -> Result<String>,
}

const CHECKS: &[Check] = &[
    Check { name: "options", only_for: None, run: options },
    Check {
        name: "plugin",
        only_for: None,
        run: || Ok(plugin::path(&Options::default())?.display().to_string()),
    },
    Check {
        name: "LLVM",
        only_for: None,
        run: || Ok(String::from_utf8(plugin::call("llvm-version", &[])?)?),
    },
    Check {
        name: "clang",
        only_for: None,
        run: || compiles(Language::C, Language::C.clang()?, "-c"),
    },
    Check {
        name: "clang++",
        only_for: None,
        run: || compiles(Language::Cxx, Language::Cxx.clang()?, "-c"),
    },
    Check {
        name: "lld",
        only_for: Some("-flto and `jettison cargo`"),
        run: || compiles(Language::C, toolchain::lld()?, "-flto=thin"),
    },
    Check { name: "rustc", only_for: Some("`jettison cargo`"), run: rustc },
    Check { name: "dot", only_for: Some("drawings of the graph"), run: graphviz },
];

impl Arguments {
    pub fn run(self) -> Result<()> {
        let mut broken = Vec::new();
        for Check { name, only_for, run } in CHECKS {
            let (verdict, detail) = match (run(), only_for) {
                (Ok(found), _) => ("ok", found),
                (Err(error), Some(feature)) => {
                    ("absent", format!("needed for {feature}: {error:#}"))
                }
                (Err(error), None) => {
                    broken.push(*name);
                    ("BROKEN", format!("{error:#}"))
                }
            };
            output::print(format!("{verdict:7}{name:9}{detail}\n"))?;
        }
        ensure!(broken.is_empty(), "not ready: {}", broken.join(", "));
        Ok(())
    }
}

fn options() -> Result<String> {
    let options = Options::from_environment()?.to_string();
    Ok(if options.is_empty() { "the defaults".into() } else { options })
}

/// Builds a small program with the plugin loaded, which shows that `tool` accepts it.
fn compiles(language: Language, tool: PathBuf, flag: &str) -> Result<String> {
    let folder = tempfile::tempdir()?;
    let source = folder.path().join("main.c");
    fs::write(&source, "int main(void) { return 0; }\n")?;
    let arguments = ["-O2".into(), "-w".into(), flag.into(), source.into()];
    let built = cc::command(language, &arguments)?.current_dir(&folder).output()?;
    ensure!(built.status.success(), "{}", String::from_utf8_lossy(&built.stderr).trim());
    let version = Command::new(&tool).arg("--version").output()?.stdout;
    let version = String::from_utf8_lossy(&version);
    Ok(format!("{}: {}", tool.display(), version.lines().next().unwrap_or_default()))
}

fn rustc() -> Result<String> {
    let rustc = Rustc::ask(&cargo_config2::Config::load()?, None)?;
    rustc.check()?;
    Ok(format!("{}, with LLVM {}", rustc.release, rustc.llvm))
}

fn graphviz() -> Result<String> {
    let dot = toolchain::on_path("dot").context("install it with `apt install graphviz`")?;
    Ok(dot.display().to_string())
}
