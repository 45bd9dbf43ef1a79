//! Running programs, with limits, and with their output and CPU time.

use std::ffi::OsString;
use std::fmt;
use std::fs::File;
use std::io::{Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::OnceLock;

use anyhow::{Context, Result, ensure};
use wait4::Wait4;

/// Variables that every child gets, so that it finds tools installed outside the system's folders.
pub static ENVIRONMENT: OnceLock<Vec<(&str, OsString)>> = OnceLock::new();

/// Builds a [`Cmd`] from strings, paths, and lists or options of them.
#[macro_export]
macro_rules! cmd {
    ($($words:expr),+ $(,)?) => { $crate::process::Cmd::default()$(.with(&$words))+ };
}

/// Any number of words of a command line.
pub trait Words {
    fn append_to(&self, words: &mut Vec<OsString>);
}

macro_rules! single_words {
    ($($type:ty),*) => {$(
        impl Words for $type {
            fn append_to(&self, words: &mut Vec<OsString>) {
                words.push(self.into());
            }
        }
    )*};
}
single_words!(str, String, Path, PathBuf, OsString);

macro_rules! word_lists {
    ($($type:ty $(where $length:ident)?),*) => {$(
        impl<T: Words $(, const $length: usize)?> Words for $type {
            fn append_to(&self, words: &mut Vec<OsString>) {
                self.iter().for_each(|item| item.append_to(words));
            }
        }
    )*};
}
word_lists!([T], Vec<T>, Option<T>, [T; N] where N);

impl<T: Words + ?Sized> Words for &T {
    fn append_to(&self, words: &mut Vec<OsString>) {
        T::append_to(self, words);
    }
}

/// A command line, with its variables and folder.
#[derive(Clone, Default)]
#[must_use]
pub struct Cmd {
    words: Vec<OsString>,
    variables: Vec<(&'static str, OsString)>,
    folder: Option<PathBuf>,
}

/// What a program did.
pub struct Finished {
    pub status: ExitStatus,
    pub stdout: String,
    pub stderr: String,
    /// User and system time, children included.
    pub cpu_seconds: f64,
}

impl Cmd {
    pub fn with(mut self, words: &(impl Words + ?Sized)) -> Self {
        words.append_to(&mut self.words);
        self
    }

    pub fn env(mut self, name: &'static str, value: impl Into<OsString>) -> Self {
        self.variables.push((name, value.into()));
        self
    }

    pub fn inside(mut self, folder: &Path) -> Self {
        self.folder = Some(folder.to_owned());
        self
    }

    /// The same command, started by `wrapper`.
    pub fn under(mut self, wrapper: Cmd) -> Self {
        self.words.splice(..0, wrapper.words);
        self
    }

    /// Kills the program after this much CPU time, which a busy machine does not use up. A program
    /// that blocks is killed after ten times as long.
    pub fn within_seconds(self, seconds: u32) -> Self {
        let wall = (seconds * 10).to_string();
        let cpu = format!("--cpu={seconds}:{}", seconds + 1);
        self.under(cmd!["timeout", "--foreground", wall, "prlimit", "--core=0", cpu])
    }

    pub fn within_gigabytes(self, gigabytes: u64) -> Self {
        self.under(cmd!["prlimit", format!("--as={}", gigabytes << 30)])
    }

    /// Runs to the end and keeps the output, whatever the exit status.
    pub fn attempt(&self) -> Result<Finished> {
        let (stdout, stderr) = (tempfile::tempfile()?, tempfile::tempfile()?);
        let mut command = self.command();
        command.stdin(Stdio::null()).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?);
        let ended = command.spawn().with_context(|| format!("cannot start `{self}`"))?.wait4()?;
        Ok(Finished {
            status: ended.status,
            stdout: text_of(stdout)?,
            stderr: text_of(stderr)?,
            cpu_seconds: (ended.rusage.utime + ended.rusage.stime).as_secs_f64(),
        })
    }

    /// Like [`Cmd::attempt`], but a failure of the program is an error.
    pub fn run(&self) -> Result<Finished> {
        let done = self.attempt()?;
        ensure!(
            done.status.success(),
            "`{self}` ended with {}\n{:.4000}",
            done.status,
            done.stderr
        );
        Ok(done)
    }

    /// What a successful run prints.
    pub fn read(&self) -> Result<String> {
        Ok(self.run()?.stdout)
    }

    pub fn succeeds(&self) -> bool {
        self.run().is_ok()
    }

    /// Runs in the user's view. All output goes to standard error unless `keep_stdout` is set.
    fn run_visibly(&self, keep_stdout: bool) -> Result<()> {
        eprintln!("$ {self}");
        let mut command = self.command();
        if !keep_stdout {
            command.stdout(std::io::stderr());
        }
        let status = command.status().with_context(|| format!("cannot start `{self}`"))?;
        ensure!(status.success(), "`{self}` ended with {status}");
        Ok(())
    }

    /// Prints the command and runs it on the user's terminal.
    pub fn show(&self) -> Result<()> {
        self.run_visibly(true)
    }

    /// Like [`Cmd::show`] for a preparatory step, whose output is no part of the result.
    pub fn show_as_progress(&self) -> Result<()> {
        self.run_visibly(false)
    }

    fn command(&self) -> Command {
        let mut command = Command::new(&self.words[0]);
        command.args(&self.words[1..]).envs(self.environment().cloned());
        if let Some(folder) = &self.folder {
            command.current_dir(folder);
        }
        command
    }

    fn environment(&self) -> impl Iterator<Item = &(&'static str, OsString)> {
        ENVIRONMENT.get().into_iter().flatten().chain(&self.variables)
    }
}

/// The command as a shell would take it.
impl fmt::Display for Cmd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let variables = self.variables.iter().filter(|(name, _)| *name != "PATH");
        let variables = variables.map(|(name, value)| format!("{name}={}", quoted(value)));
        f.write_str(&variables.chain(self.words.iter().map(quoted)).collect::<Vec<_>>().join(" "))
    }
}

/// One word for a shell.
pub fn quoted(word: impl Into<OsString>) -> String {
    let word = word.into().to_string_lossy().into_owned();
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_=+/.,:@".contains(c);
    if !word.is_empty() && word.chars().all(is_plain) {
        return word;
    }
    format!("'{}'", word.replace('\'', r"'\''"))
}

/// Where the user's `PATH` has this program.
pub fn find_program(name: &str) -> Option<PathBuf> {
    let path = std::env::var_os("PATH")?;
    std::env::split_paths(&path).map(|folder| folder.join(name)).find(|file| file.is_file())
}

/// The value of the list variable `name`, with `folders` in front.
pub fn prepend(name: &str, folders: &[PathBuf]) -> Result<OsString> {
    let old = std::env::var_os(name);
    let old = old.iter().flat_map(std::env::split_paths);
    Ok(std::env::join_paths(folders.iter().cloned().chain(old))?)
}

fn text_of(mut file: File) -> Result<String> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

#[cfg(test)]
mod tests {
    use super::quoted;

    #[test]
    fn a_quoted_word_reaches_the_program_unchanged() {
        for word in ["plain", "", "a b", "it's", "$HOME;*", "é\"\\"] {
            let printed = cmd!["sh", "-c", format!("printf %s {}", quoted(word))].read().unwrap();
            assert_eq!(printed, word);
        }
    }

    #[test]
    fn a_failure_names_the_command_and_its_message() {
        let error = cmd!["sh", "-c", "echo why >&2; exit 3"].read().unwrap_err().to_string();
        assert_eq!(error, "`sh -c 'echo why >&2; exit 3'` ended with exit status: 3\nwhy\n");
    }
}
