//! The files through which the plugin, inside any number of compilers, reports to the command.
//!
//! The command puts a [`Request`] in a folder and names that in [`FOLDER_VARIABLE`]. Each run of the
//! optimizer then leaves a [`Record`] there.

use std::path::Path;
use std::sync::atomic::{AtomicU32, Ordering};
use std::{fs, io, process};

use serde::{Deserialize, Serialize};

use crate::Site;

pub const FOLDER_VARIABLE: &str = "JETTISON_RECORDS";
const REQUEST: &str = "request";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Request {
    Explain,
    /// Draw the functions with this name, or all, at each step or only at the end.
    Draw {
        function: Option<String>,
        each_step: bool,
    },
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Record {
    /// Tells the modules of a build apart.
    pub module: String,
    /// Whether the run saw the final code. Only then has it findings.
    pub is_final: bool,
    pub findings: Vec<Finding>,
    pub removals: Vec<Removal>,
    /// The symbol of each function that is left alone, and why.
    pub skipped: Vec<(String, String)>,
    pub drawings: Vec<Drawing>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Access {
    Load,
    Store,
}

/// The language that a fix must be written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Language {
    C,
    Cxx,
    Rust,
    /// Any other, or IR without debug info.
    Ir,
}

/// One instruction.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Instruction {
    pub site: Site,
    /// Its IR, if it has no site.
    pub text: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Reason {
    /// The blocker may write the same memory.
    MayBeWritten,
    /// The blocker may read memory that the loop stores to.
    MayBeRead,
    /// The blocker may keep it from running, and its address may then be bad.
    MayFault,
    /// The blocker may unwind or never return.
    MayNotReturn,
    /// The blocker is a load that gives its address.
    AddressIsLoaded,
    VolatileOrAtomic,
    MixedTypes,
    NoPlace,
    Forbidden,
    NoGain,
    AppearedLate,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Role {
    Load,
    Store,
    /// A call to this symbol, or through a pointer.
    Call(Option<String>),
    Copy,
    Assembly,
    /// An atomic operation or a fence.
    Synchronization,
    /// The start or end of a variable's life.
    Lifetime,
    Branch,
    Loop,
    Other,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Blocker {
    pub role: Role,
    pub at: Instruction,
}

/// A change to the source that frees an access.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Fix {
    Restrict { parameter: String },
    LocalCopy,
    LocalAccumulator,
    Pure { callee: String },
    Lto { callee: String },
}

/// Which of the versions of a source's loop an access is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Version {
    Only,
    /// The copy that runs when a run-time check passes.
    Fast,
    /// What runs when the check fails, or after a vector loop.
    Fallback,
    /// The path around a rare call, or the copy that runs until a load has been made once.
    Detour,
    /// One of several that cannot be told apart, as in IR that was optimized before.
    Unknown,
}

/// One access that stays in a loop.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Finding {
    /// The symbol of the function that holds it in the end.
    pub function: String,
    pub language: Language,
    pub access: Access,
    pub at: Instruction,
    /// The access lost its line to an optimization, so `at` is that of code nearby.
    pub is_approximate: bool,
    pub in_loop: Site,
    pub version: Version,
    /// The loop stores to this very address.
    pub is_updated: bool,
    pub reason: Reason,
    pub blocker: Option<Blocker>,
    /// What is to blame inside a call that blocks it.
    pub culprit: Option<Blocker>,
    /// At least so many other places in the source are in its way too.
    pub other_blockers: usize,
    pub fixes: Vec<Fix>,
    pub executions: f64,
    /// Whether `executions` is for a profiled run, and not for one call.
    pub is_profiled: bool,
}

/// A load or store that a rewrite removed or moved.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Removal {
    pub function: String,
    pub site: Site,
    pub rewrite: String,
    pub description: String,
}

/// One function's graph at one step.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Drawing {
    pub function: String,
    /// The pass that just ran, `read` before the first of a run, or `end` after the last of all.
    pub after: String,
    pub nodes: usize,
    pub text: String,
    pub dot: String,
}

impl Request {
    pub fn save(&self, folder: &Path) -> io::Result<()> {
        fs::write(folder.join(REQUEST), serde_json::to_vec(self)?)
    }

    pub fn load(folder: &Path) -> io::Result<Self> {
        Ok(serde_json::from_slice(&fs::read(folder.join(REQUEST))?)?)
    }
}

impl Record {
    pub fn save(&self, folder: &Path) -> io::Result<()> {
        static SAVED: AtomicU32 = AtomicU32::new(0);
        let name = format!("{}-{:010}.json", process::id(), SAVED.fetch_add(1, Ordering::Relaxed));
        fs::write(folder.join(name), serde_json::to_vec(self)?)
    }

    /// The records of a folder, by module. Those of one module are in the order of their runs.
    pub fn load_all(folder: &Path) -> io::Result<Vec<Self>> {
        let mut records = Vec::new();
        for entry in fs::read_dir(folder)? {
            let path = entry?.path();
            if !path.ends_with(REQUEST) {
                records.push((serde_json::from_slice::<Self>(&fs::read(&path)?)?, path));
            }
        }
        records.sort_by_cached_key(|(it, path)| (it.module.clone(), it.is_final, path.clone()));
        Ok(records.into_iter().map(|it| it.0).collect())
    }
}
