//! `jettison plugin`: the path of the pass plugin.

use std::os::unix::ffi::OsStrExt;

use anyhow::Result;
use jettison_options::Options;

use crate::{output, plugin};

const EXAMPLES: &str = r#"Examples:
  clang-22 -O2 -fpass-plugin="$(jettison plugin)" -c main.c
  opt-22 -load-pass-plugin="$(jettison plugin)" -passes='jettison<stats>' -S in.ll"#;

/// Print the path of the pass plugin, for clang, opt or lld to load
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let path = plugin::path(&Options::from_environment()?)?;
        output::print([path.as_os_str().as_bytes(), b"\n"].concat())
    }
}
