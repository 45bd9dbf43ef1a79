//! Builds what `explain` and `graph` are given, and gathers the records that the plugin leaves.

mod cargo;
mod database;

use std::ffi::{OsStr, OsString};
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Mutex;
use std::{env, fs, thread};

use anyhow::{Context, Result, bail, ensure};
use jettison_options::{ENVIRONMENT_VARIABLE, Options};
use jettison_report::record::{FOLDER_VARIABLE, Record, Request};

use crate::cli::OptionFlags;
use crate::commands::cc;
use crate::toolchain::Language;
use crate::{UsageError, terminal};

/// What to build.
#[derive(clap::Args)]
pub struct Inputs {
    /// C, C++ or LLVM IR; a compile_commands.json or a Cargo.toml, or a folder that holds one
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    options: OptionFlags,
    /// Flags for clang, after -O2; or for `cargo build --release`
    #[arg(last = true, value_name = "FLAGS")]
    flags: Vec<OsString>,
}

/// One command that runs the optimizer.
struct Job {
    /// What messages call it.
    name: String,
    command: Command,
    /// It shows its own progress and errors.
    is_loud: bool,
}

/// What all the jobs of one command share.
struct Build<'a> {
    options: Options,
    flags: &'a [OsString],
    /// Where compilers write what nobody wants.
    scratch: &'a Path,
}

impl Inputs {
    pub fn records(&self, request: &Request) -> Result<Vec<Record>> {
        let scratch = tempfile::tempdir().context("cannot make a temporary folder")?;
        let folder = scratch.path().join("records");
        fs::create_dir(&folder)
            .and_then(|()| request.save(&folder))
            .context("cannot write a temporary file")?;
        let build =
            Build { options: self.options.resolve()?, flags: &self.flags, scratch: scratch.path() };
        let mut jobs = build.jobs(&self.files)?;
        for job in &mut jobs {
            job.command.env(FOLDER_VARIABLE, &folder);
        }
        run_all(jobs)?;
        let records = Record::load_all(&folder).context("cannot read what the plugin recorded")?;
        ensure!(
            records.iter().any(|record| record.is_final),
            "Jettison did not run: it needs optimization (add `-- -O2` for clang), and in a cargo \
             project something to link (add `-- --tests` or `-- --examples`)"
        );
        Ok(records)
    }
}

impl Build<'_> {
    fn jobs(&self, files: &[PathBuf]) -> Result<Vec<Job>> {
        let (mut jobs, mut sources) = (Vec::new(), Vec::new());
        for file in files {
            let file = project_file(file)?;
            let extension = file.extension().map(OsStr::to_ascii_lowercase);
            match (extension.as_deref().and_then(OsStr::to_str), language(&file)) {
                (Some("json"), _) => jobs.extend(database::jobs(self, &file)?),
                (Some("toml"), _) => jobs.push(cargo::job(self, &file)?),
                (Some("ll" | "bc"), _) => jobs.push(self.ir(&file)?),
                (_, Some(language)) => sources.push((language, file)),
                _ => bail!(UsageError(format!(
                    "{}: not C, C++, IR (.ll or .bc), a compile_commands.json or a Cargo.toml",
                    file.display()
                ))),
            }
        }
        if cc::wants_lto(self.flags) && !sources.is_empty() {
            // The final code is the link's. A relocatable one needs no `main` and keeps every function.
            let files = sources.iter().map(|source| source.1.as_os_str());
            let arguments = files.chain(["-r", "-nostdlib"].map(OsStr::new));
            jobs.push(self.clang("the link".into(), Language::C, arguments, &[])?);
            return Ok(jobs);
        }
        for (language, file) in sources {
            jobs.push(self.compile(&file, language, [file.as_os_str()])?);
        }
        Ok(jobs)
    }

    fn ir(&self, file: &Path) -> Result<Job> {
        let mut command = Command::new(env::current_exe().context("cannot find this program")?);
        command.args(["opt", "-o", "/dev/null", "--"]).arg(file);
        command.env(ENVIRONMENT_VARIABLE, self.options.to_string());
        Ok(Job { name: file.display().to_string(), command, is_loud: false })
    }

    /// Takes one file through the whole optimizer, but generates no machine code.
    fn compile(
        &self,
        file: &Path,
        language: Language,
        arguments: impl IntoIterator<Item = impl Into<OsString>>,
    ) -> Result<Job> {
        self.clang(
            file.display().to_string(),
            language,
            arguments,
            &["-fno-lto", "-c", "-emit-llvm"],
        )
    }

    fn clang(
        &self,
        name: String,
        language: Language,
        arguments: impl IntoIterator<Item = impl Into<OsString>>,
        last: &[&str],
    ) -> Result<Job> {
        let mut all: Vec<OsString> =
            vec!["-O2".into(), format!("--jettison={}", self.options).into()];
        all.extend(arguments.into_iter().map(Into::into).chain(self.flags.iter().cloned()));
        all.extend(["-g", "-w"].iter().chain(last).map(OsString::from));
        let output = tempfile::NamedTempFile::new_in(self.scratch)?.keep()?.1;
        all.extend(["-o".into(), output.into()]);
        Ok(Job { name, command: cc::command(language, &all)?, is_loud: false })
    }
}

/// The file itself, or the one that describes the project in a folder.
fn project_file(path: &Path) -> Result<PathBuf> {
    let metadata = path.metadata().with_context(|| format!("{}: cannot read", path.display()))?;
    if !metadata.is_dir() {
        return Ok(path.into());
    }
    let names = ["Cargo.toml", "compile_commands.json", "build/compile_commands.json"];
    let found = names.iter().map(|name| path.join(name)).find(|file| file.is_file());
    found.with_context(|| {
        format!("{}: holds no Cargo.toml or compile_commands.json", path.display())
    })
}

fn language(file: &Path) -> Option<Language> {
    match file.extension()?.to_str()? {
        "c" | "i" => Some(Language::C),
        "cc" | "cp" | "cpp" | "cxx" | "c++" | "C" | "CPP" | "ii" => Some(Language::Cxx),
        _ => None,
    }
}

/// Runs jobs on every core. After a failure no more are started.
fn run_all(jobs: Vec<Job>) -> Result<()> {
    let (loud, quiet): (Vec<_>, Vec<_>) = jobs.into_iter().partition(|job| job.is_loud);
    loud.into_iter().try_for_each(Job::run)?;
    let bar = terminal::progress(quiet.len() as u64);
    let queue = Mutex::new(quiet.into_iter());
    let queue = || queue.lock().expect("no holder panics");
    let work = || {
        std::iter::from_fn(|| queue().next()).try_for_each(|job| {
            bar.set_message(job.name.clone());
            job.run().map(|()| bar.inc(1)).inspect_err(|_| *queue() = Default::default())
        })
    };
    let result = thread::scope(|scope| {
        let cores = thread::available_parallelism().map_or(1, NonZero::get);
        let workers: Vec<_> = (0..cores).map(|_| scope.spawn(work)).collect();
        workers.into_iter().try_for_each(|worker| worker.join().expect("a worker does not panic"))
    });
    bar.finish_and_clear();
    result
}

impl Job {
    fn run(mut self) -> Result<()> {
        let errors = if self.is_loud { Stdio::inherit() } else { Stdio::piped() };
        let output = self.command.stderr(errors).output();
        let output = output
            .with_context(|| format!("{}: cannot run", self.command.get_program().display()))?;
        let said = String::from_utf8_lossy(&output.stderr);
        ensure!(
            output.status.success(),
            "{}",
            format!("{}: did not build\n{said}", self.name).trim_end()
        );
        if !said.is_empty() {
            terminal::note(format_args!("{}:\n{}", self.name, said.trim_end()));
        }
        Ok(())
    }
}
