//! The pass plugin: what runs at each point of a host's pipeline.

use std::ffi::{CStr, c_char, c_void};
use std::ptr;

use jettison_options::{Options, Stage};
use llvm_sys::error::LLVMErrorRef;
use llvm_sys::prelude::{LLVMModuleRef, LLVMValueRef};

use crate::run::{self, Unit};
use crate::{api, bisect, shim};

/// LLVM's `PassPluginLibraryInfo`.
#[repr(C)]
struct PluginInfo {
    api_version: u32,
    name: *const c_char,
    version: *const c_char,
    register_callbacks: unsafe extern "C" fn(*mut c_void),
    before_code_generation: *const c_void,
}

/// What a host looks for in a plugin. It is defined here because a cdylib hides C++ symbols.
#[unsafe(no_mangle)]
extern "C" fn llvmGetPassPluginInfo() -> PluginInfo {
    unsafe extern "C" fn register_callbacks(builder: *mut c_void) {
        // SAFETY: LLVM passes a `PassBuilder`.
        unsafe { shim::jettison_shim_register(builder, c"".as_ptr()) }
    }
    PluginInfo {
        api_version: 2,
        name: c"jettison".as_ptr(),
        version: api::JettisonVersion(),
        register_callbacks,
        before_code_generation: ptr::null(),
    }
}

/// Called by the passes of `shim/pipeline.cpp`. `function` is null in a module pass.
#[unsafe(no_mangle)]
unsafe extern "C" fn jettison_run_pass(
    module: LLVMModuleRef,
    function: LLVMValueRef,
    point: *const c_char,
    phase: *const c_char,
    options: *const c_char,
    changed: &mut bool,
) -> LLVMErrorRef {
    // SAFETY: The shim passes C strings, and the IR that the pass manager gave it.
    run::for_llvm(|| unsafe {
        let [point, phase] = [point, phase].map(|name| CStr::from_ptr(name).to_string_lossy());
        let options = run::options(options)?;
        let Some(stage) = stage(&point, &phase, &options) else { return Ok(()) };
        let unit = if function.is_null() { Unit::Module(module) } else { Unit::Function(function) };
        *changed = true; // If the run fails midway, no analysis can be trusted.
        *changed = bisect::optimize(unit, &options, stage, &format!("{point} in the {phase}"))?;
        Ok(())
    })
}

/// The work to do at a point of the pipeline of one phase of a build, if any.
fn stage(point: &str, phase: &str, options: &Options) -> Option<Stage> {
    let leave_to_link = options.link_follows && matches!(phase, "thin-compile" | "full-compile");
    match point {
        // A full link has yet to inline here. Its loops get their turn at "early", function by function.
        "start" => Some(Stage::BeforeLink),
        // A compile for full LTO vectorizes, and so cannot wait.
        "early" if leave_to_link && phase == "thin-compile" => Some(Stage::BeforeLink),
        "early" => Some(Stage::BeforeVectorizer),
        // After a compile for ThinLTO, the vectorizer is still to come.
        "last" if leave_to_link || phase == "thin-compile" => None,
        "last" => Some(Stage::AfterVectorizer),
        _ => Some(Stage::Standalone),
    }
}
