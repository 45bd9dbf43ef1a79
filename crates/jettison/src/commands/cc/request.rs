//! The little that Jettison needs to know about a clang command line.

use std::ffi::OsStr;
use std::fs;
use std::path::Path;

use crate::toolchain::LLVM_VERSION;

/// Response files may name others, even themselves; clang reports such a loop.
const RESPONSE_FILE_DEPTH: u32 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Linker {
    /// None was chosen.
    Default,
    Lld,
    Other,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Request {
    pub lto: bool,
    /// The compile is for distributed ThinLTO, in whose back ends clang runs no plugin.
    pub distributed: bool,
    pub linker: Linker,
    /// No flag stops clang before the link.
    pub may_link: bool,
    /// `--ld-path` outranks `-fuse-ld`, wherever that stands.
    has_linker_path: bool,
}

impl Request {
    pub fn new(arguments: &[&OsStr]) -> Self {
        let mut request = Self {
            lto: false,
            distributed: false,
            linker: Linker::Default,
            may_link: true,
            has_linker_path: false,
        };
        for argument in arguments {
            request.read(&argument.to_string_lossy(), 0);
        }
        request
    }

    fn read(&mut self, argument: &str, depth: u32) {
        if let Some(file) = argument.strip_prefix('@').map(Path::new) {
            // Reading a pipe would take its contents away from clang.
            if file.is_file() && depth < RESPONSE_FILE_DEPTH {
                let bytes = fs::read(file).unwrap_or_default();
                let text = String::from_utf8_lossy(&bytes).replace(['\r', '\u{feff}'], "");
                shlex::Shlex::new(&text).for_each(|argument| self.read(&argument, depth + 1));
            }
            return;
        }
        match argument.split_once('=').unwrap_or((argument, "")) {
            ("-flto", _) => self.lto = true,
            ("-fthin-link-bitcode", _) => self.distributed = true,
            ("-fno-lto", _) => self.lto = false,
            ("-c" | "-S" | "-E" | "-M" | "-MM" | "-fsyntax-only", _) => self.may_link = false,
            ("-fuse-ld", name) if !self.has_linker_path => self.linker = Linker::named(name),
            ("--ld-path", path) => {
                (self.linker, self.has_linker_path) = (Linker::named(path), true)
            }
            _ => {}
        }
    }
}

impl Linker {
    fn named(path: &str) -> Self {
        let name = path.rsplit('/').next().unwrap_or(path).trim_start_matches("ld.");
        if name == "lld" || name == format!("lld-{LLVM_VERSION}") {
            Linker::Lld
        } else {
            Linker::Other
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn request(line: &str) -> Request {
        Request::new(&line.split(' ').map(OsStr::new).collect::<Vec<_>>())
    }

    #[test]
    fn the_last_lto_flag_wins() {
        assert!(request("-fno-lto -flto=thin").lto);
        assert!(!request("-flto -fno-lto -flto-jobs=2").lto);
    }

    #[test]
    fn only_our_own_lld_counts() {
        assert_eq!(request("-fuse-ld=gold -fuse-ld=lld").linker, Linker::Lld);
        assert_eq!(request("-fuse-ld=lld-14").linker, Linker::Other);
        assert_eq!(request("--ld-path=/usr/bin/mold -fuse-ld=lld").linker, Linker::Other);
        assert_eq!(request("--ld-path=/usr/bin/ld.lld-22").linker, Linker::Lld);
    }

    #[test]
    fn response_files_are_read_even_when_they_loop() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("flags");
        fs::write(&file, format!("\u{feff}\"-flto\"\r\n-c\r\n@{}", file.display())).unwrap();
        let request = request(&format!("@{}", file.display()));
        assert!(request.lto && !request.may_link);
    }
}
