//! Loads the plugin, and with it LLVM, into this process and runs one of its tools.

use std::error::Error;
use std::ffi::{CString, OsStr, c_char, c_int, c_void};
use std::mem::ManuallyDrop;
use std::os::unix::ffi::OsStrExt;
use std::slice;

use anyhow::{Result, anyhow};
use jettison_options::Options;
use libloading::Library;

use crate::{UsageError, toolchain};

type Append = unsafe extern "C" fn(*mut c_void, *const u8, usize);

/// `jettison_tool`, in the plugin's `tool` module.
type Tool =
    unsafe extern "C" fn(*const *const c_char, usize, Append, *mut c_void, *mut c_void) -> c_int;

/// Runs the plugin's tool `name` and returns its output.
///
/// If LLVM crashes on a damaged input, the plugin says so and ends the process with status 1. So
/// create no output file until this returns.
pub fn call(name: &str, arguments: &[&OsStr]) -> Result<Vec<u8>> {
    let path = super::path(&Options::default())?;
    // SAFETY: This is our own plugin, from a folder that no other user can write to.
    let library = unsafe { Library::new(&path) }.map_err(|error| {
        let cause = error.source().unwrap_or(&error).to_string();
        match cause.contains("libLLVM") {
            true => anyhow!("cannot load LLVM ({cause}); {}", toolchain::how_to_get("llvm")),
            false => anyhow!("cannot load the plugin: {cause}"),
        }
    })?;
    // LLVM registers handlers that would outlive it, so it is never unloaded.
    let library = ManuallyDrop::new(library);

    let words = [OsStr::new(name)].into_iter().chain(arguments.iter().copied());
    let words = words.map(|word| CString::new(word.as_bytes())).collect::<Result<Vec<_>, _>>()?;
    let pointers: Vec<_> = words.iter().map(|word| word.as_ptr()).collect();
    let (mut output, mut error) = (Vec::<u8>::new(), Vec::<u8>::new());
    // SAFETY: The plugin was built with this binary, so the symbol has this type. Everything passed
    // outlives the call, and both sinks are the vectors that `append` expects.
    let status = unsafe {
        let tool = library.get::<Tool>("jettison_tool")?;
        tool(
            pointers.as_ptr(),
            pointers.len(),
            append,
            (&raw mut output).cast(),
            (&raw mut error).cast(),
        )
    };
    let message = String::from_utf8_lossy(&error).into_owned();
    match status {
        0 => Ok(output),
        2 => Err(UsageError(message).into()),
        _ => Err(anyhow!(message)),
    }
}

unsafe extern "C" fn append(sink: *mut c_void, bytes: *const u8, length: usize) {
    // SAFETY: `sink` is one of the vectors of `call`, and the plugin passes a live slice.
    unsafe { (*sink.cast::<Vec<u8>>()).extend_from_slice(slice::from_raw_parts(bytes, length)) }
}
