//! Hands an ignored `SIGPIPE` on to the program that a command becomes. Rust ignores the signal
//! before `main` and gives it its default action before an `exec`, so what the caller chose is lost
//! both ways. This is no part of the measurement; it lies here because it needs `unsafe`.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

static WAS_IGNORED: AtomicBool = AtomicBool::new(false);

#[used]
#[unsafe(link_section = ".init_array")]
static BEFORE_MAIN: extern "C" fn() = note_action;

extern "C" fn note_action() {
    // SAFETY: zeros are a valid action, and the call only fills it.
    let action = unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(libc::SIGPIPE, std::ptr::null(), &mut action);
        action
    };
    WAS_IGNORED.store(action.sa_sigaction == libc::SIG_IGN, Relaxed);
}

/// Like [`CommandExt::exec`], with `SIGPIPE` as this process got it.
pub fn exec(command: &mut Command) -> io::Error {
    if WAS_IGNORED.load(Relaxed) {
        // SAFETY: the closure makes one system call.
        unsafe {
            command.pre_exec(|| {
                libc::signal(libc::SIGPIPE, libc::SIG_IGN);
                Ok(())
            })
        };
    }
    command.exec()
}
