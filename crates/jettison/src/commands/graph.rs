//! `jettison graph`: the RVSDG as text or as a drawing.

use std::collections::HashMap;
use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use jettison_report::names::printable;
use jettison_report::record::{Drawing, Record, Request};
use jettison_report::render::{self, Picture};

use crate::records::Inputs;
use crate::{UsageError, output, terminal};

/// Graphviz takes minutes over a larger graph, and nobody could read the result.
const MOST_NODES: usize = 1000;
const MOST_FUNCTIONS_ON_A_PAGE: usize = 100;

const EXAMPLES: &str = "\
Examples:
  jettison graph main.c --function sum
  jettison graph in.ll --function sum --format svg -o sum.svg
  jettison graph main.cpp --function Mesh::scale --format html -o scale.html -- -O3";

/// Draw the graph that Jettison optimizes
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(flatten)]
    inputs: Inputs,
    /// Only the functions with this name or symbol
    #[arg(long, value_name = "NAME")]
    function: Option<String>,
    /// The final graph; or with html, the graph before and after each pass
    #[arg(long, default_value = "text")]
    format: Format,
    /// Where to write; - is standard output
    #[arg(short, long, value_name = "OUT", default_value = "-")]
    output: PathBuf,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Text,
    Dot,
    Svg,
    Html,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let request = Request::Draw {
            function: self.function.clone(),
            each_step: self.format == Format::Html,
        };
        let functions = histories(self.inputs.records(&request)?);
        if let (Some(name), []) = (&self.function, &functions[..]) {
            bail!("no function is called `{name}`; it may have been inlined into all its callers");
        }
        let last: Vec<_> = functions.iter().filter_map(|steps| steps.last()).collect();
        let most = if self.format == Format::Svg { 1 } else { MOST_FUNCTIONS_ON_A_PAGE };
        if matches!(self.format, Format::Svg | Format::Html) && last.len() > most {
            let some: Vec<_> = last.iter().take(5).map(|it| printable(&it.function)).collect();
            bail!(UsageError(format!(
                "there are {} functions, and this format holds {most}; choose with --function, such as {}",
                last.len(),
                some.join(", ")
            )));
        }
        let text = match self.format {
            Format::Text => last.iter().map(|it| it.text.as_str()).collect::<Vec<_>>().join("\n"),
            Format::Dot => last.iter().map(|it| it.dot.as_str()).collect(),
            Format::Svg => {
                let only = last.first().context("there is no function to draw")?;
                svg(only)?.with_context(|| {
                    format!("the function has {} nodes, and a drawing holds {MOST_NODES}; use --format text or dot", only.nodes)
                })?
            }
            Format::Html => page(functions)?,
        };
        output::write(&self.output, text.as_bytes())
    }
}

/// The steps of each function, without those at which it did not change.
fn histories(records: Vec<Record>) -> Vec<Vec<Drawing>> {
    let (mut histories, mut indices) = (Vec::<Vec<Drawing>>::new(), HashMap::new());
    for record in records {
        for mut drawing in record.drawings {
            let key = (record.module.clone(), drawing.function.clone());
            let index = *indices.entry(key).or_insert(histories.len());
            histories.resize_with(histories.len().max(index + 1), Vec::new);
            if drawing.after == "read" {
                drawing.after = "LLVM's passes, then read again".into();
            }
            if histories[index].last().is_none_or(|last| last.text != drawing.text) {
                histories[index].push(drawing);
            }
        }
    }
    histories
}

fn page(functions: Vec<Vec<Drawing>>) -> Result<String> {
    let bar = terminal::progress(functions.iter().map(Vec::len).sum::<usize>() as u64);
    let picture = |drawing: Drawing| {
        bar.inc(1);
        Ok(Picture { svg: svg(&drawing)?, drawing })
    };
    let pictures: Result<Vec<Vec<_>>> =
        functions.into_iter().map(|steps| steps.into_iter().map(picture).collect()).collect();
    bar.finish_and_clear();
    Ok(render::graphs_page(&pictures?))
}

/// What Graphviz makes of a graph, unless that is too large.
fn svg(drawing: &Drawing) -> Result<Option<String>> {
    if drawing.nodes > MOST_NODES {
        return Ok(None);
    }
    let input = tempfile::NamedTempFile::new()
        .and_then(|file| fs::write(&file, &drawing.dot).map(|()| file));
    let input = input.context("cannot write a temporary file")?;
    let output = Command::new("dot").arg("-Tsvg").arg(input.path()).output();
    let output = output.context("cannot run `dot`; install it with `apt install graphviz`")?;
    let said = String::from_utf8_lossy(&output.stderr);
    ensure!(
        output.status.success(),
        "Graphviz could not draw `{}`: {}",
        printable(&drawing.function),
        said.trim()
    );
    Ok(Some(String::from_utf8_lossy(&output.stdout).into()))
}
