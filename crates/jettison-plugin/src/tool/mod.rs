//! What the `jettison` command needs LLVM for. These tools own the process: they may set LLVM's
//! global options, handle signals and exit.

mod guard;
mod input;
mod opt;

use std::ffi::{CStr, OsStr, c_char, c_int, c_void};
use std::marker::PhantomData;
use std::os::unix::ffi::OsStrExt;
use std::slice;

use llvm_sys::core::LLVMGetVersion;

use crate::run::{self, Error};

type Append = unsafe extern "C" fn(*mut c_void, *const u8, usize);

/// Runs the tool named by the first of `words` on the rest. Passes its output or its error to
/// `append`, and returns an exit status.
#[unsafe(no_mangle)]
unsafe extern "C" fn jettison_tool(
    words: *const *const c_char,
    count: usize,
    append: Append,
    output: *mut c_void,
    error: *mut c_void,
) -> c_int {
    // SAFETY: The command passes `count` C strings.
    let words: Vec<_> = unsafe {
        let words = slice::from_raw_parts(words, count).iter();
        words.map(|&word| OsStr::from_bytes(CStr::from_ptr(word).to_bytes())).collect()
    };
    let sink = |target| Sink { append, target, borrow: PhantomData };
    let Err(failure) = run::contain(|| dispatch(&words, sink(output))) else { return 0 };
    sink(error).write(failure.to_string());
    if failure.is_usage() { 2 } else { 1 }
}

fn dispatch(words: &[&OsStr], output: Sink<'_>) -> Result<(), Error> {
    match (words[0].to_str(), &words[1..]) {
        (Some("opt"), [input, options, format]) => opt::run(
            input.as_ref(),
            &options.to_string_lossy().parse()?,
            *format == "text",
            output,
        )?,
        (Some("header"), []) => output.write(include_str!("../../include/jettison.h")),
        (Some("llvm-version"), []) => output.write(llvm_version()),
        _ => unreachable!("the command and the plugin are built together"),
    }
    Ok(())
}

fn llvm_version() -> String {
    let (mut major, mut minor, mut patch) = (0, 0, 0);
    // SAFETY: It only writes the three numbers.
    unsafe { LLVMGetVersion(&mut major, &mut minor, &mut patch) };
    format!("{major}.{minor}.{patch}")
}

/// Somewhere to put bytes, which C++ can use too.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Sink<'a> {
    append: Append,
    target: *mut c_void,
    borrow: PhantomData<&'a mut ()>,
}

impl<'a> Sink<'a> {
    fn of(vector: &'a mut Vec<u8>) -> Self {
        unsafe extern "C" fn append(vector: *mut c_void, bytes: *const u8, length: usize) {
            // SAFETY: The sink borrows this vector, and is handed live slices.
            unsafe { (*vector.cast::<Vec<u8>>()).extend(slice::from_raw_parts(bytes, length)) }
        }
        Self { append, target: (&raw mut *vector).cast(), borrow: PhantomData }
    }

    fn write(self, bytes: impl AsRef<[u8]>) {
        let bytes = bytes.as_ref();
        // SAFETY: `target` is what `append` expects.
        unsafe { (self.append)(self.target, bytes.as_ptr(), bytes.len()) }
    }
}
