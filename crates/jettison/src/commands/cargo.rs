//! `jettison cargo`: cargo, with rustc's last optimizations done in lld with the plugin loaded.
//!
//! Stable rustc cannot load a plugin, but `-Clinker-plugin-lto` makes it hand bitcode to the linker.

use std::env;
use std::ffi::{OsStr, OsString};
use std::io::{self, IsTerminal};
use std::os::unix::process::CommandExt;
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use cargo_config2::{Config, Flags};
use jettison_options::{ENVIRONMENT_VARIABLE, Options};

use super::cc;
use crate::toolchain::{self, LLVM_VERSION, Language};
use crate::{UsageError, plugin, terminal};

const EXAMPLES: &str = "\
Jettison runs in optimized profiles only, on your crate and its dependencies. Your own rustflags are
kept, from the environment or from .cargo/config.toml.

Examples:
  jettison cargo build --release
  jettison cargo test --release -- --nocapture
  jettison cargo bench";

/// Run cargo so that Jettison optimizes what it builds
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A cargo command such as build, test, run or bench, and its arguments
    #[arg(required = true, trailing_var_arg = true, allow_hyphen_values = true)]
    arguments: Vec<OsString>,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        if uses_dev_profile(&self.arguments) && io::stderr().is_terminal() {
            terminal::note(
                "Jettison runs only in optimized profiles; did you mean to add --release?",
            );
        }
        let error = command(&self.arguments, &Options::from_environment()?, &[])?.exec();
        Err(error).context("cannot run cargo; get it from https://rustup.rs")
    }
}

/// The command that runs cargo on `arguments` with the plugin loaded, and with `extra` rustc flags.
pub fn command(arguments: &[OsString], options: &Options, extra: &[&str]) -> Result<Command> {
    let toolchain = arguments.first().and_then(|first| first.to_str()?.strip_prefix('+'));
    if values(arguments, "--config").any(|value| value.contains("flags") || !value.contains('=')) {
        let advice = "put them in RUSTFLAGS or .cargo/config.toml";
        bail!(UsageError(format!("flags given through --config would be lost; {advice}")));
    }
    let config = Config::load()?;
    let rustc = Rustc::ask(&config, toolchain)?;
    rustc.check()?;

    let mut targets = config.build_target_for_config(values(arguments, "--target"))?.into_iter();
    let (Some(target), None) = (targets.next(), targets.next()) else {
        bail!(UsageError("build for one target at a time".into()));
    };
    let system =
        |triple: &str| (triple.split('-').next().map(String::from), triple.contains("-linux-"));
    let (triple, host) = (target.triple(), config.host_triple()?);
    ensure!(
        system(triple) == system(host),
        "cannot link for {triple}: only this machine's kind ({host}) is supported"
    );

    let mut ours =
        vec!["-Clinker-plugin-lto".into(), cc::joined("-Clinker=", &Language::C.clang()?)];
    let lld = ["-fuse-ld=lld".into(), cc::joined("--ld-path=", &toolchain::lld()?)];
    // The plugin's path differs with the options, so cargo rebuilds when they change.
    let link = lld.into_iter().chain(cc::linker_arguments(&plugin::path(options)?));
    ours.extend(link.map(|argument| cc::joined("-Clink-arg=", argument.as_ref())));
    ours.extend(extra.iter().map(OsString::from));
    let after = |theirs: Option<Flags>| {
        let theirs = theirs.unwrap_or_default().flags.into_iter().map(OsString::from);
        theirs.chain(ours.iter().cloned()).collect::<Vec<_>>().join(OsStr::new("\x1f"))
    };

    let mut cargo = Command::new(
        env::var_os("CARGO").filter(|_| toolchain.is_none()).unwrap_or("cargo".into()),
    );
    cargo.args(arguments).env(ENVIRONMENT_VARIABLE, options.to_string());
    cargo.env("CARGO_ENCODED_RUSTFLAGS", after(config.rustflags(&target)?));
    cargo.env("CARGO_ENCODED_RUSTDOCFLAGS", after(config.rustdocflags(&target)?)); // Doctests link too.
    Ok(cargo)
}

fn uses_dev_profile(arguments: &[OsString]) -> bool {
    let has =
        |words: &[&str]| arguments.iter().any(|argument| words.iter().any(|word| argument == word));
    has(&["build", "run", "test"])
        && !has(&["--release", "-r"])
        && values(arguments, "--profile").next().is_none()
}

/// The values of cargo's `flag`, written as `--flag=value` or `--flag value`.
pub fn values<'a>(arguments: &'a [OsString], flag: &'a str) -> impl Iterator<Item = &'a str> {
    let cargos = arguments.iter().take_while(|argument| *argument != "--").enumerate();
    cargos.filter_map(move |(index, argument)| match argument.to_str()?.strip_prefix(flag)? {
        "" => arguments.get(index + 1)?.to_str(),
        rest => rest.strip_prefix('='),
    })
}

/// The compiler that cargo will use.
pub struct Rustc {
    pub release: String,
    pub llvm: u32,
}

impl Rustc {
    pub fn ask(config: &Config, toolchain: Option<&str>) -> Result<Self> {
        let mut rustc = Command::from(config.rustc());
        rustc.arg("-vV").envs(toolchain.map(|name| ("RUSTUP_TOOLCHAIN", name)));
        let output = rustc.output().context("cannot run rustc; get it from https://rustup.rs")?;
        ensure!(
            output.status.success(),
            "rustc failed: {}",
            String::from_utf8_lossy(&output.stderr).trim()
        );
        let text = String::from_utf8_lossy(&output.stdout);
        let field = |name| text.lines().find_map(|line| line.strip_prefix(name));
        let llvm =
            field("LLVM version: ").and_then(|version| version.split('.').next()?.parse().ok());
        let release = field("release: ").unwrap_or("of unknown version").to_owned();
        Ok(Self {
            llvm: llvm.with_context(|| format!("rustc {release} does not use LLVM"))?,
            release,
        })
    }

    /// LLVM reads the bitcode of its older versions only.
    pub fn check(&self) -> Result<()> {
        ensure!(
            self.llvm <= LLVM_VERSION,
            "rustc {} uses LLVM {}, whose bitcode is too new for Jettison's LLVM {LLVM_VERSION}; \
             use an older Rust, as in `jettison cargo +{} build --release`",
            self.release,
            self.llvm,
            env!("CARGO_PKG_RUST_VERSION"),
        );
        Ok(())
    }
}
