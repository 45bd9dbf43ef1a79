//! Finds the LLVM tools that can load the plugin.

use std::env;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

/// The major version of LLVM that the plugin works with.
pub const LLVM_VERSION: u32 = 22;

/// Which of clang's two drivers to run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    C,
    Cxx,
}

impl Language {
    pub const ALL: [Language; 2] = [Language::C, Language::Cxx];

    /// The subcommand that compiles it.
    pub fn command(self) -> &'static str {
        match self {
            Language::C => "cc",
            Language::Cxx => "c++",
        }
    }

    pub fn of_command(command: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|language| language.command() == command)
    }

    pub fn clang(self) -> Result<PathBuf> {
        match self {
            Language::C => llvm_tool("clang", "clang"),
            Language::Cxx => llvm_tool("clang++", "clang"),
        }
    }
}

pub fn lld() -> Result<PathBuf> {
    llvm_tool("ld.lld", "lld")
}

/// Finds `NAME-22` on the `PATH`, or else `NAME` in the LLVM that the plugin was built against.
/// `JETTISON_LLVM_BIN` names a folder to look in instead.
pub fn llvm_tool(name: &str, package: &str) -> Result<PathBuf> {
    let versioned = format!("{name}-{LLVM_VERSION}");
    let (found, places) = match env::var_os("JETTISON_LLVM_BIN").map(PathBuf::from) {
        Some(folder) => {
            let found =
                executable(folder.join(&versioned)).or_else(|| executable(folder.join(name)));
            (found, format!("in {} (JETTISON_LLVM_BIN)", folder.display()))
        }
        None => {
            let folder = Path::new(env!("JETTISON_LLVM_BINDIR"));
            let found = on_path(&versioned).or_else(|| executable(folder.join(name)));
            (found, format!("on the PATH or in {}", folder.display()))
        }
    };
    found.with_context(|| format!("{versioned} is not {places}; {}", how_to_get(package)))
}

/// Advice on installing one of LLVM's packages.
pub fn how_to_get(package: &str) -> String {
    format!("install it with `apt install {package}-{LLVM_VERSION}` (see https://apt.llvm.org)")
}

pub fn on_path(name: &str) -> Option<PathBuf> {
    env::split_paths(&env::var_os("PATH")?).find_map(|folder| executable(folder.join(name)))
}

fn executable(path: PathBuf) -> Option<PathBuf> {
    let metadata = path.metadata().ok()?;
    (metadata.is_file() && metadata.permissions().mode() & 0o111 != 0).then_some(path)
}
