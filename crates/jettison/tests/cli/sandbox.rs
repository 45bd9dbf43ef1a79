//! A folder to run shell commands in, with `jettison` on the `PATH` and a copy of `inputs/`.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};

use tempfile::TempDir;
use xtask::cmd;
use xtask::process::{Cmd, Finished, prepend};

/// What the program of `main.c` and `sum.c` prints.
pub const SUM: &str = "42\n";

pub struct Sandbox(TempDir);

impl Sandbox {
    pub fn new() -> Self {
        let sandbox = Self(TempDir::new().unwrap());
        // Servers that give up root must still reach the programs.
        fs::set_permissions(sandbox.path(""), Permissions::from_mode(0o755)).unwrap();
        fs::create_dir(sandbox.path("bin")).unwrap();
        for name in ["jettison", "jettisoncc", "jettisonc++"] {
            symlink(env!("CARGO_BIN_EXE_jettison"), sandbox.path("bin").join(name)).unwrap();
        }
        let inputs = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cli/inputs/.");
        cmd!["cp", "-R", inputs, sandbox.path("")].run().unwrap();
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn shell(&self, script: &str) -> Cmd {
        let unset =
            ["CARGO_TARGET_DIR", "CARGO_INCREMENTAL", "RUSTFLAGS", "CARGO_ENCODED_RUSTFLAGS"]
                .map(|name| ["-u", name]);
        cmd!["env", unset, "bash", "-euo", "pipefail", "-c", script]
            .inside(self.0.path())
            .env("PATH", prepend("PATH", &[self.path("bin")]).unwrap())
            .env("CHECKOUT", xtask::project::root())
            .env("XDG_CACHE_HOME", self.path("cache"))
            .env("CCACHE_DIR", self.path("ccache"))
            .env("JETTISON_OPTIONS", "verify")
    }

    /// Runs a script that must succeed.
    #[track_caller]
    pub fn run(&self, script: &str) -> Finished {
        self.shell(script).run().unwrap()
    }

    /// What a script that must succeed prints.
    #[track_caller]
    pub fn output(&self, script: &str) -> String {
        self.run(script).stdout
    }

    /// Runs a script that must exit with `status` and a short message that holds each of `phrases`.
    #[track_caller]
    pub fn fails(&self, script: &str, status: i32, phrases: &[&str]) {
        let Finished { status: actual, stderr, .. } = self.shell(script).attempt().unwrap();
        assert_eq!(actual.code(), Some(status), "{script}\n{stderr}");
        assert!(phrases.iter().all(|phrase| stderr.contains(phrase)), "{script}\n{stderr}");
        assert!(stderr.len() < 1000 && !stderr.contains("panicked"), "{script}\n{stderr}");
    }

    /// How often the optimizer runs during `script`, on a source file whose name holds `file`.
    #[track_caller]
    pub fn runs_on(&self, file: &str, script: &str) -> usize {
        let printed =
            self.output(&format!("export JETTISON_OPTIONS='verify;stats'; {{ {script}; }} 2>&1"));
        printed
            .lines()
            .filter(|line| line.contains("jettison: statistics for") && line.contains(file))
            .count()
    }
}
