//! `jettison explain`: why each load or store stays in its loop, and what to change.

use std::env;
use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};
use jettison_report::record::Request;
use jettison_report::{Explanation, Filter, render};

use crate::output;
use crate::records::Inputs;

/// How many findings the text shows unless all are asked for.
const TOP: usize = 20;

const EXAMPLES: &str = "\
Examples:
  jettison explain main.c -- -O3 -Iinclude
  jettison explain build/compile_commands.json --format html -o report.html
  jettison explain Cargo.toml --function parse
  jettison explain main.c -- -fprofile-use=main.profdata";

/// Say why loads and stores stay in loops, and what to change
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(flatten)]
    inputs: Inputs,
    /// How to present the findings
    #[arg(long, default_value = "text")]
    format: Format,
    /// Where to write; - is standard output
    #[arg(short, long, value_name = "OUT", default_value = "-")]
    output: PathBuf,
    /// Only what is in this function, or was inlined from it; may be repeated
    #[arg(long, value_name = "NAME")]
    function: Vec<String>,
    /// Only what is in a file whose path holds this text; may be repeated
    #[arg(long, value_name = "TEXT")]
    file: Vec<String>,
    /// Include functions of system headers, the standard library and downloaded crates
    #[arg(long)]
    libraries: bool,
    /// Print every finding as text, not just the 20 costliest
    #[arg(long)]
    all: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Html,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let records = self.inputs.records(&Request::Explain)?;
        let base = env::current_dir().context("cannot find the current folder")?;
        let filter =
            Filter { functions: self.function, files: self.file, libraries: self.libraries, base };
        let explanation = Explanation::new(&records, &filter);
        let bytes = match self.format {
            Format::Json => explanation.to_json().into_bytes(),
            Format::Html => render::page(&explanation).into_bytes(),
            Format::Text => {
                let colours = match self.output.as_os_str() == "-" {
                    true => anstream::AutoStream::choice(&std::io::stdout()),
                    false => anstream::ColorChoice::Never,
                };
                let mut stream = anstream::AutoStream::new(Vec::new(), colours);
                let limit = if self.all { usize::MAX } else { TOP };
                stream.write_all(render::text(&explanation, limit).as_bytes())?;
                stream.into_inner()
            }
        };
        output::write(&self.output, &bytes)
    }
}
