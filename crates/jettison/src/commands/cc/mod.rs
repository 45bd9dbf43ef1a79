//! `jettison cc` and `jettison c++`: clang, with the plugin loaded.

mod request;

use std::env;
use std::ffi::{OsStr, OsString};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result};
use jettison_options::{ENVIRONMENT_VARIABLE, Options};

use self::request::{Linker, Request};
use crate::plugin;
use crate::toolchain::{self, Language};

pub const HELP: &str = "\
Jettison runs at -O1 and above. With -flto it also runs in the link, unless a linker other than lld
is chosen. One flag is not clang's: --jettison=OPTIONS sets options on top of JETTISON_OPTIONS.

Examples:
  jettison cc -O2 main.c -o main
  jettison c++ -O3 -flto=thin --jettison=stats a.cpp b.cpp";

/// ccache cannot see `JETTISON_OPTIONS`, but it hashes the names of included files, and it always
/// runs the preprocessor if one of them mentions the time.
const CCACHE_STAMP: &str = "/* This file's name tells ccache how Jettison is set up. __TIME__ */\n";

/// Becomes clang, so that its output, exit status and signals are the caller's own.
pub fn run(language: Language, arguments: &[OsString]) -> Result<()> {
    let mut clang = command(language, arguments)?;
    let error = clang.exec();
    Err(error).with_context(|| format!("{}: cannot run", clang.get_program().display()))
}

/// The command that runs clang on `arguments` with the plugin loaded.
pub fn command(language: Language, arguments: &[OsString]) -> Result<Command> {
    let clang = language.clang()?;
    let mut command = Command::new(&clang);
    // Clang's inner tools are chosen by the first argument, and get their flags from the driver.
    if arguments.first().is_some_and(|first| first.as_encoded_bytes().starts_with(b"-cc1")) {
        command.args(arguments);
        return Ok(command);
    }
    let flag =
        |argument: &'_ OsStr| Some(argument.to_str()?.strip_prefix("--jettison=")?.to_owned());
    let theirs: Vec<_> = arguments
        .iter()
        .map(OsString::as_os_str)
        .filter(|argument| flag(argument).is_none())
        .collect();
    let request = Request::new(&theirs);
    let wants_lld =
        request.linker == Linker::Lld || (request.linker == Linker::Default && request.lto);
    let lld = wants_lld.then(toolchain::lld).and_then(Result::ok);

    let link_follows = request.lto && !request.distributed && lld.is_some();
    let mut options = Options { link_follows, ..Options::default() }.with_environment()?;
    for text in arguments.iter().filter_map(|argument| flag(argument)) {
        options = options.with(&text)?;
    }
    let plugin = plugin::path(&options)?;

    let mut ours = vec![joined("-fpass-plugin=", &plugin)];
    if request.may_link && lld.is_some_and(|lld| links_with(&lld, &clang, &theirs)) {
        ours.push("-fuse-ld=lld".into());
        ours.extend(linker_arguments(&plugin));
    }
    // ccache sets this for the compiler that it runs.
    if env::var_os("CCACHE_DISABLE").is_some() {
        let stamp = plugin::keyed_file(&plugin, "h", CCACHE_STAMP)?;
        ours.extend(["-Xclang".into(), "-include".into(), "-Xclang".into(), stamp.into()]);
    }
    command.arg("--start-no-unused-arguments").args(ours).arg("--end-no-unused-arguments");
    command.args(theirs).env(ENVIRONMENT_VARIABLE, options.to_string());
    Ok(command)
}

/// Whether clang's `arguments` ask for link-time optimization.
pub fn wants_lto(arguments: &[OsString]) -> bool {
    Request::new(&arguments.iter().map(OsString::as_os_str).collect::<Vec<_>>()).lto
}

/// What makes clang have lld run the plugin. The key of the ThinLTO cache leaves out plugins but
/// covers `-mllvm` flags, so the otherwise idle `-load` keeps each set-up's objects apart.
pub fn linker_arguments(plugin: &Path) -> impl Iterator<Item = OsString> + use<> {
    let flags = [joined("--load-pass-plugin=", plugin), joined("--mllvm=-load=", plugin)];
    flags.into_iter().flat_map(|flag| ["-Xlinker".into(), flag])
}

pub fn joined(flag: &str, path: &Path) -> OsString {
    [flag.as_ref(), path.as_os_str()].join(OsStr::new(""))
}

/// Asks clang whether the command ends by running `lld`. Linker flags count as inputs, so adding
/// them to any other command (`-v` alone, precompiling a header) would change what it does.
fn links_with(lld: &Path, clang: &Path, arguments: &[&OsStr]) -> bool {
    let last_job = || {
        let mut probe = Command::new(clang);
        probe.args(["-###", "-fuse-ld=lld"]).args(arguments).stdin(Stdio::null());
        let jobs = String::from_utf8_lossy(&probe.output().ok()?.stderr).into_owned();
        let job = jobs.lines().rfind(|line| line.starts_with(" \""))?;
        shlex::Shlex::new(job).next().map(PathBuf::from)
    };
    // The linkers for other object formats are the same file under other names.
    let is_elf = |linker: &Path| {
        linker.file_name().is_some_and(|name| name.to_string_lossy().starts_with("ld.lld"))
    };
    last_job().is_some_and(|job| is_elf(&job) && job.canonicalize().ok() == lld.canonicalize().ok())
}
