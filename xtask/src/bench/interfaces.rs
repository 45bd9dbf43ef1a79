//! The CPU time of each way to run Jettison, beside the nearest thing that LLVM or cargo offers.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use xtask::process::Cmd;
use xtask::{cmd, ir, project};

use super::measure::{self, Summary};
use crate::compilers::{Jettison, Side};
use crate::{crates, programs, select};

struct Size {
    name: &'static str,
    /// A program and one of its C or C++ files; without them, an empty file.
    file: Option<(&'static str, &'static str)>,
    /// A Rust program; without one, an empty `main`.
    rust: Option<&'static str>,
    rounds: usize,
}

const SIZES: [Size; 3] = [
    Size { name: "tiny", file: None, rust: None, rounds: 20 },
    Size {
        name: "ordinary",
        file: Some(("meshoptimizer", "simplifier.cpp")),
        rust: Some("roxmltree"),
        rounds: 3,
    },
    Size {
        name: "huge",
        file: Some(("sqlite", "sqlite3.c")),
        rust: Some("regex-syntax"),
        rounds: 1,
    },
];

const LLVM_OPT: &str = "opt with licm,gvn,dse";
const API_HOST: &str = "api-host";

/// An interface's name, its command, the peer's name and the peer's command.
type Pair = (&'static str, Cmd, &'static str, Cmd);

pub fn run(only: &[String], jettison: &Jettison, work: &Path) -> Result<Summary> {
    let mut summary = Summary::default();
    let mut failures = 0;
    build_api_host(jettison, work)?;
    for size in select::by_name(&SIZES, only, |size| size.name)? {
        for (debug_info, suffix) in [(false, ""), (true, "-g")] {
            let title = format!("{}{suffix}", size.name);
            let mut pairs = file_interfaces(size, debug_info, jettison, work)?;
            pairs.push(cargo_interface(size, debug_info, jettison, &work.join(&title))?);
            let mut row = Summary::default();
            for (name, ours, peer, theirs) in pairs {
                let seconds = match measure::least_seconds(&[ours, theirs], size.rounds) {
                    Ok(seconds) => seconds,
                    Err(error) => {
                        println!("{title:11}{name:8} FAILED: {error:#}");
                        failures += 1;
                        continue;
                    }
                };
                let (ours, theirs, ratio) = (seconds[0], seconds[1], seconds[0] / seconds[1]);
                println!("{title:11}{name:8}{ours:8.3} s {ratio:6.2}x  {peer} ({theirs:.3} s)");
                row.set(name, ratio);
            }
            summary.nest(&title, row);
        }
    }
    ensure!(failures == 0, "{failures} measurements failed");
    Ok(summary)
}

fn file_interfaces(
    size: &Size,
    debug_info: bool,
    jettison: &Jettison,
    work: &Path,
) -> Result<Vec<Pair>> {
    let (source, mut flags) = source_file(size, work)?;
    flags.extend(["-w", "-O2"].into_iter().chain(debug_info.then_some("-g")).map(String::from));
    let (module, output) = (work.join("input.bc"), work.join("output"));
    cmd!["clang-22", flags, "-c", ir::FRONT_END_ONLY, source, "-o", module].run()?;
    cmd!["opt-22", "-passes", ir::CLEAN, module, "-o", module].run()?;

    let optimize = |opt: Cmd| opt.with(&module).with("-o").with(&output);
    let compile =
        |side: Side| side.clang(&source).with(&flags).with(&["-c", "-o"]).with(&[&output, &source]);
    let (binary, ours, llvm) = (&jettison.binary, Side::Jettison(jettison), Side::Llvm);
    Ok(vec![
        ("opt", optimize(cmd![binary, "opt"]), LLVM_OPT, optimize(llvm.opt(""))),
        ("plugin", optimize(ours.opt("")), LLVM_OPT, optimize(llvm.opt(""))),
        ("c-api", optimize(cmd![work.join(API_HOST)]), LLVM_OPT, optimize(llvm.opt(""))),
        ("cc", compile(ours), "clang", compile(llvm)),
        (
            "explain",
            cmd![binary, "explain", source, "--", flags],
            "clang -g",
            compile(llvm).with("-g"),
        ),
        (
            "graph",
            cmd![binary, "graph", module, "--format=text"],
            "opt -S",
            cmd!["opt-22", "-S", module],
        ),
    ])
}

fn build_api_host(jettison: &Jettison, work: &Path) -> Result<()> {
    let prefix = work.join("installed");
    cmd![jettison.binary, "install", prefix].run()?;
    let llvm = cmd!["llvm-config-22", "--prefix"].read()?;
    let mut compile = cmd!["clang-22", "-O2", project::root().join("xtask/runtime/api-host.c")];
    for prefix in [&prefix, Path::new(llvm.trim_end())] {
        for (flag, folder) in [("-I", "include"), ("-L", "lib"), ("-rpath", "lib")] {
            compile = compile.with(flag).with(&prefix.join(folder));
        }
    }
    compile.with(&["-ljettison", "-lLLVM-22", "-o"]).with(&work.join(API_HOST)).run().map(drop)
}

fn source_file(size: &Size, work: &Path) -> Result<(PathBuf, Vec<String>)> {
    let Some((program, name)) = size.file else {
        std::fs::write(work.join("empty.c"), "")?;
        return Ok((work.join("empty.c"), Vec::new()));
    };
    let program = programs::fetch(&[program.to_owned()])?.remove(0);
    let source = program.sources.into_iter().find(|file| file.ends_with(name));
    Ok((source.with_context(|| format!("{} has no {name}", program.name))?, program.flags))
}

fn cargo_interface(
    size: &Size,
    debug_info: bool,
    jettison: &Jettison,
    folder: &Path,
) -> Result<Pair> {
    let mut manifest = String::from("[workspace]\n[package]\nname = 'timed'\nedition = '2021'\n");
    let mut main = String::from("fn main() {}");
    if let Some(name) = size.rust {
        let program = programs::fetch(&[name.to_owned()])?.remove(0);
        let sources = crates::fetch(program.package.context("a Rust program has a crate")?)?;
        manifest += &format!("[dependencies]\n{name} = {{ path = {sources:?} }}\n");
        main = std::fs::read_to_string(program.driver)?;
    }
    std::fs::create_dir_all(folder.join("src"))?;
    std::fs::write(
        folder.join("Cargo.toml"),
        manifest + &format!("[profile.release]\ndebug = {debug_info}\n"),
    )?;
    std::fs::write(folder.join("src/main.rs"), main)?;
    let build = |cargo: Cmd| {
        let from_scratch = cmd!["sh", "-c", r#"rm -rf target && exec "$@""#, "sh"];
        let build = cargo.with(&["build", "--release"]).env("CARGO_TARGET_DIR", "target");
        build.inside(folder).under(from_scratch)
    };
    Ok(("cargo", build(cmd![jettison.binary, "cargo"]), "cargo", build(cmd!["cargo"])))
}
