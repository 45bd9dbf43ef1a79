//! The files through which `jettison bisect` shares out fuel among the compilers of a build.
//!
//! The option `bisect` names a folder. Each run of the optimizer takes its fuel from [`ALLOWED`]
//! there (all it wants if that file is absent, none if the run is not listed), and appends what it
//! did to [`SPENT`]. A run ends before any run that reads its output starts, so the order of that
//! file is one in which holding back a later run cannot change an earlier one.

use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::path::Path;

/// The file of what each run may spend.
pub const ALLOWED: &str = "allowed";
/// The file of what each run spent.
pub const SPENT: &str = "spent";

/// One line of either file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// Names a run the same way in every build. Holds no tab or line break.
    pub run: String,
    /// A number of rewrites.
    pub rewrites: u64,
    /// The last of them, in words. Holds no line break.
    pub last: String,
}

/// The entries of a file, or `None` if there is no such file.
pub fn read(path: &Path) -> io::Result<Option<Vec<Entry>>> {
    let text = match fs::read_to_string(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        text => text?,
    };
    let entry = |line: &str| {
        let (rewrites, rest) = line.split_once('\t')?;
        let (run, last) = rest.split_once('\t')?;
        Some(Entry { run: run.into(), rewrites: rewrites.parse().ok()?, last: last.into() })
    };
    let entries: Option<_> = text.lines().map(entry).collect();
    entries.map(Some).ok_or_else(|| io::ErrorKind::InvalidData.into())
}

/// Adds entries in a single write, so that those of parallel compilers do not interleave.
pub fn append(path: &Path, entries: &[Entry]) -> io::Result<()> {
    let line = |Entry { run, rewrites, last }: &Entry| format!("{rewrites}\t{run}\t{last}\n");
    let text: String = entries.iter().map(line).collect();
    OpenOptions::new().create(true).append(true).open(path)?.write_all(text.as_bytes())
}
