//! `jettison install`: lays out everything that the binary carries, as a package would.

use std::io::{self, ErrorKind};
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result};
use clap_complete::Shell;

use super::manual;
use crate::toolchain::Language;
use crate::{output, plugin};

const EXAMPLES: &str = "\
Example:
  jettison install ~/.local && cmake -DCMAKE_C_COMPILER=jettisoncc .";

/// Relative to its own place, so that the prefix can be moved or packaged.
const PKG_CONFIG: &str = concat!(
    "prefix=${pcfiledir}/../..\n\n",
    "Name: Jettison\n",
    "Description: Removes memory traffic from LLVM 22 IR\n",
    concat!("Version: ", env!("CARGO_PKG_VERSION"), "\n"),
    "Cflags: -I${prefix}/include\n",
    "Libs: -L${prefix}/lib -Wl,-rpath,${prefix}/lib -ljettison\n",
);

/// Install jettisoncc and jettisonc++, the C library, man pages and completions
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The folder that gets bin, include, lib and share
    prefix: PathBuf,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let binary = fs::read(env::current_exe()?).context("cannot read this program")?;
        self.put("bin/jettison", |path| output::replace(path, &binary, 0o755))?;
        for language in Language::ALL {
            self.put(&format!("bin/jettison{}", language.command()), link_to_jettison)?;
        }
        let mut files = vec![
            ("lib/libjettison.so".to_owned(), plugin::LIBRARY.to_vec()),
            ("lib/pkgconfig/jettison.pc".into(), PKG_CONFIG.into()),
            ("include/jettison.h".into(), plugin::call("header", &[])?),
        ];
        for (shell, file) in [
            (Shell::Bash, "share/bash-completion/completions/jettison"),
            (Shell::Fish, "share/fish/vendor_completions.d/jettison.fish"),
            (Shell::Zsh, "share/zsh/site-functions/_jettison"),
        ] {
            files.push((file.into(), manual::completion_script(shell)));
        }
        let pages = manual::man_pages()?.into_iter();
        files.extend(pages.map(|(name, roff)| (format!("share/man/man1/{name}.1"), roff)));
        files.iter().try_for_each(|(name, bytes)| {
            self.put(name, |path| output::replace(path, bytes, 0o644))
        })
    }

    fn put(&self, name: &str, create: impl FnOnce(&Path) -> io::Result<()>) -> Result<()> {
        let path = self.prefix.join(name);
        let created = path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| create(&path));
        created.with_context(|| format!("{}: cannot write", path.display()))?;
        output::print(format!("{}\n", path.display()))
    }
}

fn link_to_jettison(path: &Path) -> io::Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() != ErrorKind::NotFound => Err(error),
        _ => symlink("jettison", path),
    }
}
