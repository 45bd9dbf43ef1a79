//! The commands that build and optimize, with Jettison and without.

use std::path::{Path, PathBuf};

use anyhow::Result;
use xtask::cmd;
use xtask::process::Cmd;
use xtask::project::{self, Profile};

/// The passes of LLVM that Jettison stands in for.
pub const LLVM_PASSES: &str = "require<globals-aa>,function(loop-mssa(licm),gvn,dse)";

/// The optimized binary and its plugin.
pub struct Jettison {
    pub binary: PathBuf,
    pub plugin: PathBuf,
}

impl Jettison {
    pub fn build() -> Result<Self> {
        Self::at(project::jettison(Profile::Release)?)
    }

    pub fn at(binary: PathBuf) -> Result<Self> {
        let plugin = cmd![binary, "plugin"].read()?.trim_end().into();
        Ok(Self { binary, plugin })
    }
}

/// One side of a comparison.
#[derive(Clone, Copy)]
pub enum Side<'a> {
    Llvm,
    Jettison(&'a Jettison),
}

impl<'a> Side<'a> {
    pub fn both(jettison: &'a Jettison) -> [Self; 2] {
        [Side::Llvm, Side::Jettison(jettison)]
    }

    pub fn name(self) -> &'static str {
        match self {
            Side::Llvm => "llvm",
            Side::Jettison(_) => "jettison",
        }
    }

    /// LLVM's `opt` with this side's passes. Only Jettison takes `options`.
    pub fn opt(self, options: &str) -> Cmd {
        match self {
            Side::Llvm => cmd!["opt-22", "-passes", LLVM_PASSES],
            Side::Jettison(Jettison { plugin, .. }) => {
                let opt = cmd!["opt-22", "-load-pass-plugin", plugin, "-passes=jettison"];
                opt.env(project::OPTIONS, with_users_options(options))
            }
        }
    }

    /// The C or C++ compiler for `source`.
    pub fn clang(self, source: &Path) -> Cmd {
        self.clang_for(project::has_extension(source, "cpp"))
    }

    pub fn clang_for(self, is_cxx: bool) -> Cmd {
        match (self, is_cxx) {
            (Side::Llvm, false) => cmd!["clang-22"],
            (Side::Llvm, true) => cmd!["clang++-22"],
            (Side::Jettison(jettison), false) => cmd![jettison.binary, "cc"],
            (Side::Jettison(jettison), true) => cmd![jettison.binary, "c++"],
        }
    }

    /// The flags with which rustc leaves optimizing to lld, which alone can load a plugin.
    pub fn rust_flags(self) -> Vec<String> {
        let flags = ["-Clinker-plugin-lto", "-Clinker=clang-22", "-Clink-arg=-fuse-ld=lld"];
        let mut flags = Vec::from(flags.map(String::from));
        if let Side::Jettison(Jettison { plugin, .. }) = self {
            flags.push(format!("-Clink-arg=-Wl,--load-pass-plugin={}", plugin.display()));
        }
        flags
    }
}

/// `options`, followed by those in the user's environment.
pub fn with_users_options(options: &str) -> String {
    std::env::var(project::OPTIONS).map_or(options.to_owned(), |users| format!("{options};{users}"))
}
