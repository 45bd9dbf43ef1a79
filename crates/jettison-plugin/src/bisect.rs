//! A run's part in `jettison bisect`: it takes its fuel from the ledger, and logs what it did.

use std::ffi::c_char;
use std::path::Path;
use std::{env, slice};

use jettison_options::ledger::{self, Entry};
use jettison_options::{Options, Stage};
use llvm_sys::core::{LLVMGetGlobalParent, LLVMGetSourceFileName, LLVMGetValueName2};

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
    // SAFETY: The caller's promise.
    let optimize = |options: &Options| unsafe { run::optimize(unit, options, stage) };
    let Some(folder) = options.bisect.as_deref().map(Path::new) else {
        return Ok(optimize(options)?.any_changed());
    };
    let directory = env::current_dir().map_err(Error::Bisect)?;
    // SAFETY: The caller's promise.
    let run = format!("{} ({place}, from {directory:?})", unsafe { name(unit) });
    let allowed = ledger::read(&folder.join(ledger::ALLOWED)).map_err(Error::Bisect)?;
    let share = |allowed: Vec<Entry>| {
        allowed.iter().find(|entry| entry.run == run).map_or(0, |entry| entry.rewrites)
    };
    let report = optimize(&Options { fuel: allowed.map(share), remarks: true, ..options.clone() })?;
    let last = String::new();
    let spent = Entry { run, rewrites: report.statistics.total_fired(), last };
    ledger::append(&folder.join(ledger::SPENT), &[spent]).map_err(Error::Bisect)?;
    Ok(report.any_changed())
}

unsafe fn name(unit: Unit) -> String {
    // SAFETY: The unit is valid, and LLVM returns each name with its length.
    unsafe {
        let quoted = |get: &dyn Fn(*mut usize) -> *const c_char| {
            let mut length = 0;
            let bytes = get(&mut length).cast();
            let bytes = if length == 0 { &[] } else { slice::from_raw_parts(bytes, length) };
            format!("{:?}", String::from_utf8_lossy(bytes))
        };
        match unit {
            Unit::Module(module) => quoted(&|length| LLVMGetSourceFileName(module, length)),
            Unit::Function(function) => {
                let file = name(Unit::Module(LLVMGetGlobalParent(function)));
                format!("{} in {file}", quoted(&|length| LLVMGetValueName2(function, length)))
            }
        }
    }
}
