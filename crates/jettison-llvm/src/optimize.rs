//! The whole trip: read, run the passes, write back.

use std::ffi::CStr;
use std::time::Instant;

use jettison_graph::Module;
use jettison_options::{Options, Stage};
use jettison_passes::{Report, Warning};
use llvm_sys::core::LLVMDisposeMessage;
use llvm_sys::prelude::*;

use crate::shim::jt_verify;
use crate::{Handles, read, read_function};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Passes(#[from] jettison_passes::Error),
    /// Under the option `verify`: a function could not be written back, or LLVM rejects the result.
    #[error(transparent)]
    WriteBack(#[from] Warning),
}

/// Optimizes every function of a module in place. With `inkwell`, pass `module.as_mut_ptr()`.
///
/// ```
/// use jettison_options::{Options, Stage};
/// use llvm_sys::core::*;
///
/// // int echo(int *p, int x) { *p = x; return *p; }
/// unsafe {
///     let context = LLVMContextCreate();
///     let module = LLVMModuleCreateWithNameInContext(c"example".as_ptr(), context);
///     let int = LLVMInt32TypeInContext(context);
///     let mut params = [LLVMPointerTypeInContext(context, 0), int];
///     let signature = LLVMFunctionType(int, params.as_mut_ptr(), 2, 0);
///     let echo = LLVMAddFunction(module, c"echo".as_ptr(), signature);
///     let (p, x) = (LLVMGetParam(echo, 0), LLVMGetParam(echo, 1));
///     let build = LLVMCreateBuilderInContext(context);
///     LLVMPositionBuilderAtEnd(build, LLVMAppendBasicBlockInContext(context, echo, c"".as_ptr()));
///     LLVMBuildStore(build, x, p);
///     let ret = LLVMBuildRet(build, LLVMBuildLoad2(build, int, p, c"".as_ptr()));
///     LLVMDisposeBuilder(build);
///
///     let report = jettison_llvm::optimize_module(module, &Options::default(), Stage::Standalone)?;
///     assert!(report.any_changed());
///     assert_eq!(LLVMGetOperand(ret, 0), x);
///     LLVMContextDispose(context);
/// }
/// # Ok::<(), jettison_llvm::Error>(())
/// ```
///
/// # Safety
///
/// `module` must pass LLVM's verifier, and no other thread may use its context during the call.
pub unsafe fn optimize_module(
    module: LLVMModuleRef,
    options: &Options,
    stage: Stage,
) -> Result<Report, Error> {
    optimize(|| unsafe { read(module) }, options, stage)
}

/// Optimizes one function in place, without looking at the bodies of others.
///
/// # Safety
///
/// As for [`optimize_module`], with the function's module.
pub unsafe fn optimize_function(
    function: LLVMValueRef,
    options: &Options,
    stage: Stage,
) -> Result<Report, Error> {
    optimize(|| unsafe { read_function(function) }, options, stage)
}

fn optimize(
    read: impl FnOnce() -> (Module, Handles),
    options: &Options,
    stage: Stage,
) -> Result<Report, Error> {
    let start = Instant::now();
    let (mut module, mut handles) = match jettison_passes::guarded(read) {
        Ok(read) => read,
        Err(message) => {
            let warning = Warning { function: "*".into(), pass: "read", message };
            let report = Report { warnings: vec![warning.clone()], ..Report::default() };
            return if options.verify { Err(warning.into()) } else { Ok(report) };
        }
    };
    let reading = start.elapsed();
    let mut report = jettison_passes::optimize(&mut module, options, stage)?;
    report.statistics.add_time("read", reading);
    handles.write_changes(module, options, &mut report)?;
    Ok(report)
}

impl Handles {
    /// Writes back the graphs that a run of the passes changed, and adds the time to its report.
    pub fn write_changes(
        &mut self,
        module: Module,
        options: &Options,
        report: &mut Report,
    ) -> Result<(), Error> {
        let start = Instant::now();
        let Module { context, graphs } = module;
        for (index, graph) in graphs.into_iter().enumerate() {
            if !report.changed[index] {
                continue;
            }
            let fault = match self.write_back(&context, index, &graph) {
                Ok(()) if options.verify => self.verify(index).err(),
                Ok(()) => None,
                Err(unwritable) => {
                    report.changed[index] = false;
                    Some(unwritable.to_string())
                }
            };
            if let Some(message) = fault {
                let function = context.symbols[graph.symbol].name.to_string();
                let warning = Warning { function, pass: "write-back", message };
                if options.verify {
                    return Err(warning.into());
                }
                report.warnings.push(warning);
            }
        }
        report.statistics.add_time("write", start.elapsed());
        Ok(())
    }

    /// Runs LLVM's verifier on the function of the graph with this index.
    pub fn verify(&self, graph: usize) -> Result<(), String> {
        let complaint = jt_verify(self.function(graph));
        if complaint.is_null() {
            return Ok(());
        }
        let message = unsafe { CStr::from_ptr(complaint) }.to_string_lossy().trim_end().to_owned();
        unsafe { LLVMDisposeMessage(complaint) };
        Err(message)
    }
}
