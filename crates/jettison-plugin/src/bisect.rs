//! A run's part in `jettison bisect`: it takes its fuel from the ledger, and logs what it does.

use std::env;
use std::path::Path;

use jettison_graph::Module;
use jettison_llvm::{Handles, Location};
use jettison_options::ledger::{self, Entry};
use jettison_options::{Options, Stage};
use jettison_passes::{Outcome, Remark};

use crate::run::{self, Error, Unit};

/// [`run::optimize`], under the ledger if the option `bisect` names one. `place` tells this run from
/// others on the same unit. Returns whether anything changed.
///
/// # Safety
/// As for [`run::optimize`].
pub unsafe fn optimize(
    unit: Unit,
    options: &Options,
    stage: Stage,
    place: &str,
) -> Result<bool, Error> {
    let mut options = options.clone();
    // SAFETY: The caller's promise.
    unsafe {
        if let Some(folder) = &options.bisect {
            options.fuel = rehearse(unit, &options, stage, place, Path::new(folder))?;
        }
        Ok(run::optimize(unit, &options, stage)?.any_changed())
    }
}

/// Runs the passes without writing back, logs what they did, and returns the fuel that they had. So
/// the log is complete even if the real run goes on to crash the compiler.
unsafe fn rehearse(
    unit: Unit,
    options: &Options,
    stage: Stage,
    place: &str,
    folder: &Path,
) -> Result<Option<u64>, Error> {
    // SAFETY: The caller's promise.
    let (mut module, handles) = unsafe {
        match unit {
            Unit::Module(module) => jettison_llvm::read(module),
            Unit::Function(function) => jettison_llvm::read_function(function),
        }
    };
    let part = match unit {
        Unit::Module(_) => String::new(),
        Unit::Function(_) => format!("{} in ", function_name(&module, 0)),
    };
    let (file, directory) =
        (&module.context.source_file, env::current_dir().map_err(Error::Bisect)?);
    let run = format!("{part}{file:?} ({place}, from {directory:?})");

    let allowed = ledger::read(&folder.join(ledger::ALLOWED)).map_err(Error::Bisect)?;
    let fuel = allowed.map(|allowed| {
        allowed.iter().find(|entry| entry.run == run).map_or(0, |entry| entry.rewrites)
    });
    let options = Options { fuel, remarks: true, verify: false, ..options.clone() };
    let report = jettison_passes::optimize(&mut module, &options, stage)
        .map_err(jettison_llvm::Error::from)?;

    let last = report.remarks.iter().rev().find_map(|remark| describe(remark, &module, &handles));
    let spent =
        Entry { run, rewrites: report.statistics.total_fired(), last: last.unwrap_or_default() };
    ledger::append(&folder.join(ledger::SPENT), &[spent]).map_err(Error::Bisect)?;
    Ok(fuel)
}

/// Where a rewrite happened and what it was, or `None` for a refusal.
fn describe(remark: &Remark, module: &Module, handles: &Handles) -> Option<String> {
    let Outcome::Done { rewrite, .. } = remark.outcome else { return None };
    let origin = module.graphs[remark.function].origin(remark.node);
    let place = match origin.and_then(|origin| handles.location(origin)) {
        Some(Location { file, line, .. }) => format!("{}:{line}", file.escape_debug()),
        None => module.context.source_file.escape_debug().to_string(),
    };
    let function = function_name(module, remark.function);
    Some(format!("{place}: in {function}: {} ({})", rewrite.description(), rewrite.name()))
}

fn function_name(module: &Module, index: usize) -> String {
    module.context.symbols[module.graphs[index].symbol].name.escape_debug().to_string()
}
