//! `jettison completions` and `jettison man`, both made from the definition of the command line.

use anyhow::{Context, Result};
use clap::CommandFactory;
use clap_complete::Shell;

use crate::cli::Cli;
use crate::{UsageError, output};

/// Print a completion script for a shell
#[derive(clap::Args)]
#[command(after_help = "Example:\n  source <(jettison completions bash)")]
pub struct Completions {
    shell: Shell,
}

impl Completions {
    pub fn run(self) -> Result<()> {
        output::print(completion_script(self.shell))
    }
}

/// Print a man page
#[derive(clap::Args)]
#[command(after_help = "Example:\n  jettison man opt | man -l -")]
pub struct Man {
    /// The subcommand whose page to print
    command: Option<String>,
}

impl Man {
    pub fn run(self) -> Result<()> {
        let name = self.command.map_or("jettison".into(), |command| format!("jettison-{command}"));
        let page = man_pages()?.into_iter().find(|(page, _)| *page == name);
        output::print(page.with_context(|| UsageError(format!("there is no page {name}")))?.1)
    }
}

pub fn completion_script(shell: Shell) -> Vec<u8> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "jettison", &mut script);
    script
}

/// The name and the roff source of each page.
pub fn man_pages() -> Result<Vec<(String, Vec<u8>)>> {
    let mut root = Cli::command().disable_help_subcommand(true);
    root.build();
    let page = |command: &clap::Command| {
        let mut roff = Vec::new();
        clap_mangen::Man::new(command.clone()).render(&mut roff)?;
        Ok((command.get_display_name().unwrap_or(command.get_name()).to_owned(), roff))
    };
    [&root].into_iter().chain(root.get_subcommands()).map(page).collect()
}
