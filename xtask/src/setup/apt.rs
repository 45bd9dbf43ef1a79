//! Installing from the system's own archive, on Debian and Ubuntu.

use std::io::IsTerminal;

use anyhow::Result;
use xtask::cmd;
use xtask::process::{Cmd, find_program};

pub struct Apt {
    get: Cmd,
}

impl Apt {
    /// apt with fresh lists, if the system has it and we can be root.
    pub fn open() -> Option<Self> {
        find_program("apt-get")?;
        let mut get = cmd!["env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "--quiet"];
        if cmd!["id", "-u"].read().ok()?.trim() != "0" {
            let never_ask = (!std::io::stdin().is_terminal()).then_some("-n");
            cmd!["sudo", never_ask, "true"].show_as_progress().ok()?;
            get = get.under(cmd!["sudo"]);
        }
        // One broken source fails the update, but the lists of the others are still good.
        if let Err(error) = get.clone().with("update").show_as_progress() {
            eprintln!("warning: {error}");
        }
        Some(Self { get })
    }

    /// Whether this release can install the package. Many have no LLVM 22.
    pub fn has(&self, package: &str) -> bool {
        let answer =
            cmd!["apt-cache", "policy", package].env("LC_ALL", "C").read().unwrap_or_default();
        answer.starts_with(&format!("{package}:")) && !answer.contains("Candidate: (none)")
    }

    pub fn install(self, packages: &[&str]) -> Result<()> {
        self.get
            .with(&["install", "--yes", "--no-install-recommends"])
            .with(packages)
            .show_as_progress()
    }
}
