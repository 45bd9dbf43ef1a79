//! One run of the optimizer, as every entry point makes it.

use std::ffi::{CStr, CString, c_char};
use std::io::{self, Write};
use std::ptr;

use jettison_options::{Options, Stage, Stats};
use jettison_passes::Report;
use llvm_sys::error::{LLVMCreateStringError, LLVMErrorRef};
use llvm_sys::prelude::{LLVMModuleRef, LLVMValueRef};

use crate::observe::Audience;

/// Why an entry point failed.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Options(#[from] jettison_options::Error),
    #[error(transparent)]
    Optimizer(#[from] jettison_llvm::Error),
    #[error("cannot use the files of `jettison bisect`: {0}")]
    Bisect(io::Error),
    #[error("cannot use the folder that JETTISON_RECORDS names: {0}")]
    Records(io::Error),
    /// A file that cannot be used, and why.
    #[error("{0}")]
    Input(String),
    #[error("internal error; please report it: {0}")]
    Panic(String),
}

impl Error {
    pub fn is_usage(&self) -> bool {
        use {jettison_llvm::Error::Passes, jettison_passes::Error::UnknownPass};
        matches!(self, Error::Options(_) | Error::Optimizer(Passes(UnknownPass(_))))
    }
}

/// What to optimize.
#[derive(Clone, Copy)]
pub enum Unit {
    Module(LLVMModuleRef),
    Function(LLVMValueRef),
}

/// Optimizes `unit`, and prints what the options ask for.
///
/// # Safety
/// `unit` is valid IR, whose context no other thread is using.
pub unsafe fn optimize(unit: Unit, options: &Options, stage: Stage) -> Result<Report, Error> {
    // SAFETY: The caller's promise.
    let report = unsafe {
        match (Audience::of(unit)?, unit) {
            (Some(audience), _) => audience.optimize(unit, options, stage)?,
            (None, Unit::Module(module)) => jettison_llvm::optimize_module(module, options, stage)?,
            (None, Unit::Function(it)) => jettison_llvm::optimize_function(it, options, stage)?,
        }
    };
    let mut text = report.log.clone();
    // Not LLVM's diagnostics: under -Werror those would fail a build whose code is still right.
    for warning in &report.warnings {
        text += &format!("jettison: warning: {warning}; it is left as it was\n");
    }
    match options.stats {
        Stats::Off => {}
        Stats::Text => text += &report.statistics.to_string(),
        Stats::Json => text += &(report.statistics.to_json() + "\n"),
    }
    // One write keeps parallel compilers' reports apart. A closed stream is no reason to fail.
    let _ = io::stderr().write_all(text.as_bytes());
    Ok(report)
}

/// `JETTISON_OPTIONS`, changed by `text`.
///
/// # Safety
/// `text` is a C string, or null.
pub unsafe fn options(text: *const c_char) -> Result<Options, Error> {
    // SAFETY: The caller's promise.
    let text = if text.is_null() { c"" } else { unsafe { CStr::from_ptr(text) } };
    Ok(Options::from_environment()?.with(&text.to_string_lossy())?)
}

/// Runs `work`, and keeps a panic from unwinding into the host.
pub fn contain<T>(work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    jettison_passes::guarded(work).map_err(Error::Panic)?
}

/// [`contain`], for a caller that expects LLVM's kind of error.
pub fn for_llvm(work: impl FnOnce() -> Result<(), Error>) -> LLVMErrorRef {
    let Err(error) = contain(work) else { return ptr::null_mut() };
    let message = CString::new(error.to_string().replace('\0', "\\0")).unwrap_or_default();
    // SAFETY: LLVM copies the string.
    unsafe { LLVMCreateStringError(message.as_ptr()) }
}
