//! The `jettison` command. It carries the pass plugin, and loads LLVM only through it, on demand.

#![deny(unsafe_code)]

mod cli;
mod commands;
mod output;
mod plugin;
mod records;
mod terminal;
mod toolchain;

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;
use std::{env, io};

use clap::Parser;

use crate::toolchain::Language;

/// A mistake in how the command was called, as opposed to in what it was given to read.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct UsageError(String);

fn main() -> ExitCode {
    let arguments: Vec<OsString> = env::args_os().collect();
    let result = match compiler_call(&arguments) {
        Some((language, arguments)) => commands::cc::run(language, arguments),
        None => cli::Cli::parse_from(arguments).run(),
    };
    let Err(error) = result else { return ExitCode::SUCCESS };
    if error.downcast_ref::<io::Error>().is_none_or(|io| io.kind() != io::ErrorKind::BrokenPipe) {
        terminal::error(format_args!("{error:#}"));
    }
    let is_usage = error.is::<UsageError>() || error.is::<jettison_options::Error>();
    ExitCode::from(if is_usage { 2 } else { 1 })
}

/// Recognizes `jettison cc ...` and `jettisoncc ...`, whose arguments are clang's to parse. The
/// single word has no hyphen because CMake would take `jettison-` for the prefix of a cross toolchain.
fn compiler_call(arguments: &[OsString]) -> Option<(Language, &[OsString])> {
    let (program, rest) = arguments.split_first()?;
    let program = Path::new(program).file_name()?.to_str()?;
    if let Some(language) = program.strip_prefix("jettison").and_then(Language::of_command) {
        return Some((language, rest));
    }
    let (command, rest) = rest.split_first()?;
    Some((Language::of_command(command.to_str()?)?, rest))
}
