//! The C API. `include/jettison.h` is generated from this file.

#![allow(non_snake_case, reason = "named like LLVM's C API")]

use std::ffi::{c_char, c_void};
use std::ptr;

use jettison_options::Stage;
use llvm_sys::core::{LLVMIsAFunction, LLVMIsDeclaration};
use llvm_sys::error::LLVMErrorRef;
use llvm_sys::prelude::{LLVMModuleRef, LLVMPassManagerRef, LLVMValueRef};
use llvm_sys::target_machine::LLVMTargetMachineRef;

use crate::run::{self, Error, Unit};
use crate::{bisect, shim};

/// Jettison's version, such as "0.1.0". Do not free it.
#[unsafe(no_mangle)]
pub extern "C" fn JettisonVersion() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// Optimizes every function of `module`. Sets `*changed`, unless that is null.
///
/// # Safety
/// The module passes LLVM's verifier, and no other thread is using its context.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn JettisonOptimizeModule(
    module: LLVMModuleRef,
    options: *const c_char,
    changed: *mut bool,
) -> LLVMErrorRef {
    // SAFETY: The caller's promise.
    run::for_llvm(|| unsafe {
        optimize(Unit::Module(present(module, "module")?), options, changed)
    })
}

/// Optimizes `function` and changes no other. Sets `*changed`, unless that is null.
///
/// # Safety
/// The function passes LLVM's verifier, and no other thread is using its context.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn JettisonOptimizeFunction(
    function: LLVMValueRef,
    options: *const c_char,
    changed: *mut bool,
) -> LLVMErrorRef {
    // SAFETY: The caller's promise.
    run::for_llvm(|| unsafe {
        if LLVMIsAFunction(function).is_null() || LLVMIsDeclaration(function) != 0 {
            return Err(Error::Input("the value is not a function with a body".into()));
        }
        optimize(Unit::Function(function), options, changed)
    })
}

/// Like `LLVMRunPasses`, with Jettison loaded: `passes` may name `jettison`, and a pipeline such as
/// `default<O2>` runs it where clang would. `machine` may be null.
///
/// # Safety
/// As for `JettisonOptimizeModule`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn JettisonRunPasses(
    module: LLVMModuleRef,
    passes: *const c_char,
    machine: LLVMTargetMachineRef,
    options: *const c_char,
) -> LLVMErrorRef {
    // SAFETY: The caller's promise.
    unsafe {
        with_checked(options, |options| {
            let (module, passes) =
                (present(module, "module")?, present(passes.cast_mut(), "pipeline")?);
            Ok(shim::jettison_shim_run_pipeline(module, passes, machine, options))
        })
    }
}

/// Does to a C++ host's `llvm::PassBuilder` what loading the plugin would.
///
/// # Safety
/// `builder` points to an `llvm::PassBuilder`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn JettisonRegisterPasses(
    builder: *mut c_void,
    options: *const c_char,
) -> LLVMErrorRef {
    // SAFETY: The caller's promise.
    unsafe {
        with_checked(options, |options| {
            shim::jettison_shim_register(present(builder, "pass builder")?, options);
            Ok(ptr::null_mut())
        })
    }
}

/// Adds Jettison to a legacy pass manager.
///
/// # Safety
/// `passes` comes from `LLVMCreatePassManager`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn JettisonAddLegacyPass(
    passes: LLVMPassManagerRef,
    options: *const c_char,
) -> LLVMErrorRef {
    // SAFETY: The caller's promise.
    unsafe {
        with_checked(options, |options| {
            shim::jettison_shim_add_legacy(present(passes, "pass manager")?, options);
            Ok(ptr::null_mut())
        })
    }
}

fn present<T>(pointer: *mut T, what: &str) -> Result<*mut T, Error> {
    if pointer.is_null() { Err(Error::Input(format!("the {what} is null"))) } else { Ok(pointer) }
}

unsafe fn optimize(unit: Unit, options: *const c_char, changed: *mut bool) -> Result<(), Error> {
    // SAFETY: The promises of the callers' callers.
    unsafe {
        let result = bisect::optimize(
            unit,
            &run::options(options)?,
            Stage::Standalone,
            "through the C API",
        )?;
        if let Some(changed) = changed.as_mut() {
            *changed = result;
        }
    }
    Ok(())
}

/// Checks options now that a pass will use later, when a mistake could only end the host.
unsafe fn with_checked(
    options: *const c_char,
    then: impl FnOnce(*const c_char) -> Result<LLVMErrorRef, Error>,
) -> LLVMErrorRef {
    let mut theirs = ptr::null_mut();
    let ours = run::for_llvm(|| {
        // SAFETY: `options` is a C string or null.
        let parsed = unsafe { run::options(options) }?;
        jettison_passes::check_options(&parsed).map_err(jettison_llvm::Error::from)?;
        theirs = then(if options.is_null() { c"".as_ptr() } else { options })?;
        Ok(())
    });
    if ours.is_null() { theirs } else { ours }
}
