//! Turns a crash inside LLVM into a message and exit status 1, and caps what reading a file may cost.
//!
//! LLVM's bitcode reader trusts its input: a flipped byte can make it fault, loop, or ask for all
//! the memory there is. The command creates no file until a tool returns, so exiting loses nothing.
//! A child process would do as well, but would hide the work from debuggers and profilers.

use std::ffi::{CString, c_char, c_int};
use std::sync::atomic::{AtomicPtr, Ordering};
use std::{mem, ptr};

use libc::{SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGTRAP, SIGXCPU};
use llvm_sys::error_handling::{LLVMInstallFatalErrorHandler, LLVMResetFatalErrorHandler};

static MESSAGE: AtomicPtr<c_char> = AtomicPtr::new(ptr::null_mut());

/// From now on, a crash prints `message` and exits.
pub fn on_crash(message: String) {
    let line = CString::new(format!("jettison: error: {message}")).unwrap_or_default();
    MESSAGE.store(line.into_raw(), Ordering::SeqCst); // Never freed: a handler may be reading it.
    // SAFETY: The handlers call only functions that are safe in a signal handler. They run on the
    // spare stack that Rust gives the main thread, so they survive an overflow too.
    unsafe {
        let mut action: libc::sigaction = mem::zeroed();
        action.sa_sigaction = signalled as *const () as usize;
        action.sa_flags = libc::SA_ONSTACK;
        for signal in [SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGTRAP, SIGXCPU] {
            libc::sigaction(signal, &action, ptr::null_mut());
        }
        LLVMResetFatalErrorHandler();
        LLVMInstallFatalErrorHandler(Some(exit));
    }
}

extern "C" fn signalled(_: c_int) {
    exit(ptr::null());
}

extern "C" fn exit(reason: *const c_char) {
    // SAFETY: `on_crash` stored the message before it installed this, and `reason` is LLVM's C string.
    unsafe {
        let print =
            |text: *const c_char| libc::write(libc::STDERR_FILENO, text.cast(), libc::strlen(text));
        print(MESSAGE.load(Ordering::SeqCst));
        if !reason.is_null() {
            print(c": ".as_ptr());
            print(reason);
        }
        print(c"\n".as_ptr());
        libc::_exit(1);
    }
}

/// Runs `read` on a file of `size` bytes, and counts it as a crash if that takes many times the
/// memory or CPU time that a sound file of this size could need.
pub fn capped<T>(size: usize, read: impl FnOnce() -> T) -> T {
    let size = size as u64;
    let (bytes, seconds) = ((1 << 30) + 200 * size, 10 + size / 200_000);
    // SAFETY: These calls read and write only the structures given. The handler is as above.
    unsafe {
        let mut before: libc::rlimit = mem::zeroed();
        libc::getrlimit(libc::RLIMIT_DATA, &mut before);
        libc::setrlimit(
            libc::RLIMIT_DATA,
            &libc::rlimit { rlim_cur: bytes.min(before.rlim_cur), ..before },
        );

        let mut timer = mem::zeroed();
        let mut event: libc::sigevent = mem::zeroed();
        (event.sigev_notify, event.sigev_signo) = (libc::SIGEV_SIGNAL, SIGXCPU);
        let mut deadline: libc::itimerspec = mem::zeroed();
        deadline.it_value.tv_sec = seconds as libc::time_t;
        libc::timer_create(libc::CLOCK_PROCESS_CPUTIME_ID, &mut event, &mut timer);
        libc::timer_settime(timer, 0, &deadline, ptr::null_mut());

        let result = read();
        libc::timer_delete(timer);
        libc::setrlimit(libc::RLIMIT_DATA, &before);
        result
    }
}
