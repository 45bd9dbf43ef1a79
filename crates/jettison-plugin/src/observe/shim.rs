//! The functions of `shim/remarks.cpp`.

use std::marker::PhantomData;
use std::slice;

use llvm_sys::prelude::{LLVMMetadataRef, LLVMModuleRef, LLVMValueRef};

/// A string that one side lends to the other.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Text<'a> {
    bytes: *const u8,
    length: usize,
    borrow: PhantomData<&'a str>,
}

impl<'a> From<&'a str> for Text<'a> {
    fn from(text: &'a str) -> Self {
        Self { bytes: text.as_ptr(), length: text.len(), borrow: PhantomData }
    }
}

impl From<Text<'_>> for String {
    fn from(text: Text<'_>) -> Self {
        if text.length == 0 {
            return Self::new();
        }
        // SAFETY: A text is made from a `&str`, or from a `StringRef` that the module owns.
        Self::from_utf8_lossy(unsafe { slice::from_raw_parts(text.bytes, text.length) }).into()
    }
}

#[repr(C)]
pub struct Frame {
    pub directory: Text<'static>,
    pub file: Text<'static>,
    pub function: Text<'static>,
    pub line: u32,
    pub column: u32,
}

unsafe extern "C" {
    pub fn jettison_shim_frame(location: LLVMMetadataRef) -> Frame;
    pub fn jettison_shim_loop_start(id: LLVMMetadataRef) -> LLVMMetadataRef;
    pub fn jettison_shim_parameter_name(argument: LLVMValueRef) -> Text<'static>;
    pub fn jettison_shim_language(function: LLVMValueRef) -> Text<'static>;
    pub fn jettison_shim_wants_remarks(module: LLVMModuleRef) -> bool;
    pub fn jettison_shim_remark(
        instruction: LLVMValueRef,
        location: LLVMMetadataRef,
        missed: bool,
        name: Text<'_>,
        message: Text<'_>,
        related: LLVMMetadataRef,
        hotness: u64,
    );
}
