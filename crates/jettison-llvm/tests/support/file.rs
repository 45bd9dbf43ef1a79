//! An LLVM module, loaded into a context of its own.

use std::ffi::{CStr, c_char};
use std::path::Path;
use std::ptr::null_mut;

use llvm_sys::core::*;
use llvm_sys::ir_reader::LLVMParseIRInContext2;
use llvm_sys::prelude::*;

pub struct File {
    context: LLVMContextRef,
    pub module: LLVMModuleRef,
}

fn take(message: *mut c_char) -> String {
    let text = unsafe { CStr::from_ptr(message) }.to_string_lossy().into_owned();
    unsafe { LLVMDisposeMessage(message) };
    text
}

impl File {
    pub fn open(path: &Path) -> Self {
        let bytes =
            std::fs::read(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
        Self::parse(&bytes)
    }

    pub fn parse(bytes: &[u8]) -> Self {
        let name = c"input";
        let (mut module, mut message) = (null_mut(), null_mut());
        unsafe {
            let context = LLVMContextCreate();
            let buffer = LLVMCreateMemoryBufferWithMemoryRangeCopy(
                bytes.as_ptr().cast(),
                bytes.len(),
                name.as_ptr(),
            );
            assert!(
                LLVMParseIRInContext2(context, buffer, &mut module, &mut message) == 0,
                "{}",
                take(message)
            );
            LLVMDisposeMemoryBuffer(buffer);
            Self { context, module }
        }
    }

    pub fn text(&self) -> String {
        take(unsafe { LLVMPrintModuleToString(self.module) })
    }
}

impl Drop for File {
    fn drop(&mut self) {
        unsafe { LLVMContextDispose(self.context) }
    }
}
