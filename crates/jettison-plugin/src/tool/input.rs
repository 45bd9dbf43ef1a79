//! Reads a file of IR into a verified module, or says briefly what is wrong with it.

use std::ffi::CString;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::Once;

use llvm_sys::core::LLVMContextCreate;
use llvm_sys::prelude::LLVMModuleRef;
use llvm_sys::support::LLVMParseCommandLineOptions;

use super::{Sink, guard};
use crate::run::Error;
use crate::shim;

const LLVM_VERSION: u32 = 22;
const BITCODE_MAGIC: [&[u8]; 2] = [b"BC\xC0\xDE", b"\xDE\xC0\x17\x0B"];

/// A verified module in a context of its own. Both last as long as the process.
pub struct Input {
    /// What messages call the file.
    pub name: String,
    pub module: LLVMModuleRef,
}

impl Input {
    /// Reads text or bitcode from `path`, or from standard input if that is `-`.
    pub fn load(path: &Path) -> Result<Self, Error> {
        let name = if path == "-" { "<stdin>".into() } else { path.display().to_string() };
        let bytes =
            read(path).map_err(|error| Error::Input(format!("{name}: cannot read: {error}")))?;
        let source = Source::new(&name, &bytes);
        if !source.is_bitcode && source.contents().iter().take(1024).any(|&byte| byte == 0) {
            let utf16 = [b"\xFF\xFE", b"\xFE\xFF"].iter().any(|mark| bytes.starts_with(*mark));
            let cause = if utf16 {
                "it is UTF-16 text; save it as UTF-8"
            } else {
                "it is neither text nor bitcode"
            };
            return Err(Error::Input(format!("{name}: not LLVM IR: {cause}")));
        }

        let cause = if source.is_bitcode {
            "the bitcode is damaged"
        } else {
            "it may be nested too deeply"
        };
        guard::on_crash(format!("{name}: LLVM cannot read this file; {cause}"));
        let module =
            guard::capped(bytes.len(), || source.parse().and_then(|module| source.verify(module)));
        Ok(Self { module: module.map_err(Error::Input)?, name })
    }
}

/// The file's bytes, and then the zero that LLVM's lexer stops at.
fn read(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if path == "-" {
        io::stdin().read_to_end(&mut bytes)?;
    } else {
        File::open(path)?.read_to_end(&mut bytes)?;
    }
    bytes.reserve_exact(1);
    bytes.push(0);
    Ok(bytes)
}

struct Source<'a> {
    name: &'a str,
    /// Ends with a zero, which is not part of the file.
    terminated: &'a [u8],
    is_bitcode: bool,
}

impl<'a> Source<'a> {
    fn new(name: &'a str, bytes: &'a [u8]) -> Self {
        let terminated = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        Self {
            name,
            terminated,
            is_bitcode: BITCODE_MAGIC.iter().any(|magic| bytes.starts_with(magic)),
        }
    }

    fn contents(&self) -> &'a [u8] {
        &self.terminated[..self.terminated.len() - 1]
    }

    fn parse(&self) -> Result<LLVMModuleRef, String> {
        // Without this, LLVM aborts on an invalid module that has debug info, inside the parser.
        static LEAVE_DEBUG_INFO: Once = Once::new();
        LEAVE_DEBUG_INFO.call_once(|| {
            let words = [c"jettison".as_ptr(), c"-disable-auto-upgrade-debug-info".as_ptr()];
            // SAFETY: Both words are C strings.
            unsafe { LLVMParseCommandLineOptions(2, words.as_ptr(), c"".as_ptr()) }
        });

        let (name, contents) = (self.name, self.contents());
        let identifier = CString::new(name).unwrap_or_default();
        let (mut message, mut line, mut column) = (Vec::new(), 0, 0);
        // SAFETY: A zero follows `contents`, and the module keeps no pointer into it.
        let module = unsafe {
            let (context, message) = (LLVMContextCreate(), Sink::of(&mut message));
            let (bytes, length) = (self.terminated.as_ptr(), contents.len());
            shim::jettison_shim_parse(
                context,
                identifier.as_ptr(),
                bytes,
                length,
                message,
                &mut line,
                &mut column,
            )
        };
        if !module.is_null() {
            return Ok(module);
        }
        let message = excerpt(&message);
        let error = match usize::try_from(line - 1) {
            Ok(index) => {
                let text =
                    excerpt(contents.split(|&byte| byte == b'\n').nth(index).unwrap_or_default());
                format!("{name}:{line}:{column}: not valid LLVM IR: {message}\n  {text}")
            }
            Err(_) if self.is_bitcode => {
                format!("{name}: the bitcode is cut short, damaged or too new: {message}")
            }
            Err(_) => format!("{name}: not valid LLVM IR: {message}"),
        };
        Err(match self.newer_producer() {
            Some(version) => format!(
                "{error}\nIt comes from LLVM {version}; Jettison reads IR up to LLVM {LLVM_VERSION}."
            ),
            None => error,
        })
    }

    fn verify(&self, module: LLVMModuleRef) -> Result<LLVMModuleRef, String> {
        let (mut message, mut function) = (Vec::new(), Vec::new());
        // SAFETY: The module was just parsed.
        if unsafe {
            shim::jettison_shim_verify(module, Sink::of(&mut message), Sink::of(&mut function))
        } {
            return Ok(module);
        }
        let (name, message) = (self.name, excerpt(&message));
        if function.is_empty() {
            return Err(format!("{name}: invalid IR: {message}"));
        }
        let function = String::from_utf8_lossy(&function);
        let (text, call) = (String::from_utf8_lossy(self.contents()), format!("{function}("));
        let line = text.lines().position(|line| line.starts_with("define") && line.contains(&call));
        let line = line.map(|index| format!(":{}", index + 1)).unwrap_or_default();
        Err(format!("{name}{line}: invalid IR in {function}: {message}"))
    }

    /// The version of the clang that says it wrote this text, if it is newer than our LLVM.
    fn newer_producer(&self) -> Option<u32> {
        let text = String::from_utf8_lossy(self.contents());
        let major = text.split_once("clang version ")?.1.split('.').next()?.parse().ok()?;
        (major > LLVM_VERSION).then_some(major)
    }
}

/// The start of LLVM's message or of the user's text, safe to print on a terminal.
fn excerpt(bytes: &[u8]) -> String {
    let shorten = |line: &str| {
        let mut short: String = line.trim().chars().filter(|c| !c.is_control()).take(200).collect();
        short.extend((line.trim().chars().count() > 200).then_some('…'));
        short
    };
    String::from_utf8_lossy(bytes).lines().take(3).map(shorten).collect::<Vec<_>>().join("\n  ")
}
