//! The functions of the C++ files in `shim/`.

use std::ffi::{c_char, c_int, c_void};

use llvm_sys::error::LLVMErrorRef;
use llvm_sys::prelude::{LLVMContextRef, LLVMModuleRef, LLVMPassManagerRef};
use llvm_sys::target_machine::LLVMTargetMachineRef;

use crate::tool::Sink;

unsafe extern "C" {
    pub fn jettison_shim_register(builder: *mut c_void, options: *const c_char);
    pub fn jettison_shim_add_legacy(passes: LLVMPassManagerRef, options: *const c_char);
    pub fn jettison_shim_run_pipeline(
        module: LLVMModuleRef,
        pipeline: *const c_char,
        machine: LLVMTargetMachineRef,
        options: *const c_char,
    ) -> LLVMErrorRef;

    pub fn jettison_shim_parse(
        context: LLVMContextRef,
        name: *const c_char,
        bytes: *const u8,
        length: usize,
        message: Sink<'_>,
        line: &mut c_int,
        column: &mut c_int,
    ) -> LLVMModuleRef;
    pub fn jettison_shim_verify(
        module: LLVMModuleRef,
        message: Sink<'_>,
        function: Sink<'_>,
    ) -> bool;
    pub fn jettison_shim_write(module: LLVMModuleRef, text: bool, sink: Sink<'_>);
}
