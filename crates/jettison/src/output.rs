//! Writes results whole or not at all.

use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};

use anyhow::{Context, Result};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGXFSZ};
use signal_hook::{flag, low_level};

/// Writes `bytes` to `path`, or to standard output if that is `-`. A file that is there already
/// keeps its permissions, and keeps its contents unless all of `bytes` are written.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    if path == "-" {
        return print(bytes);
    }
    write_file(path, bytes).with_context(|| format!("{}: cannot write", path.display()))
}

/// Writes to standard output. Unlike `print!`, it does not panic when that is full or closed.
pub fn print(bytes: impl AsRef<[u8]>) -> Result<()> {
    let mut stdout = io::stdout().lock();
    let written = stdout.write_all(bytes.as_ref()).and_then(|()| stdout.flush());
    written.context("cannot write to standard output")
}

fn write_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    match OpenOptions::new().write(true).open(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => replace(path, bytes, 0o666),
        Err(error) => Err(error),
        Ok(mut file) => {
            let metadata = file.metadata()?;
            if !metadata.is_file() {
                return file.write_all(bytes); // A device or a pipe.
            }
            let target = path.canonicalize()?;
            replace(&target, bytes, metadata.permissions().mode())?;
            fs::set_permissions(target, metadata.permissions()) // Whatever the umask took away.
        }
    }
}

/// Puts a new file at `path` in one step, with `mode` less the umask.
pub fn replace(path: &Path, bytes: &[u8], mode: u32) -> io::Result<()> {
    let _interrupts = HeldInterrupts::new();
    let folder = path.parent().unwrap_or(path);
    let create =
        |draft: &Path| OpenOptions::new().write(true).create_new(true).mode(mode).open(draft);
    let mut draft = tempfile::Builder::new().prefix(".jettison-").make_in(folder, create)?;
    draft.as_file_mut().write_all(bytes)?;
    draft.persist(path).map(drop).map_err(|failure| failure.error)
}

/// While one lives, a signal that would end the process waits, so that no draft is left behind.
struct HeldInterrupts;

struct Interrupts {
    deliver: Arc<AtomicBool>,
    pending: Arc<AtomicUsize>,
}

static INTERRUPTS: LazyLock<Interrupts> = LazyLock::new(|| {
    let interrupts = Interrupts { deliver: Arc::default(), pending: Arc::default() };
    for signal in [SIGHUP, SIGINT, SIGTERM] {
        flag::register_conditional_default(signal, interrupts.deliver.clone())
            .and_then(|_| flag::register_usize(signal, interrupts.pending.clone(), signal as usize))
            .expect("these signals can be handled");
    }
    // Once handled, a limit on file size fails the write instead of ending the process.
    flag::register(SIGXFSZ, Arc::default()).expect("this signal can be handled");
    interrupts
});

impl HeldInterrupts {
    fn new() -> Self {
        INTERRUPTS.deliver.store(false, Ordering::SeqCst);
        Self
    }
}

impl Drop for HeldInterrupts {
    fn drop(&mut self) {
        INTERRUPTS.deliver.store(true, Ordering::SeqCst);
        if let signal @ 1.. = INTERRUPTS.pending.load(Ordering::SeqCst) {
            let _ = low_level::emulate_default_handler(signal as i32);
        }
    }
}
