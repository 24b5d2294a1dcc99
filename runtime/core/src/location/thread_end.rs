//! Learns that a thread ends, after the program's own destructors of thread keys have run.
//!
//! glibc calls the destructors in the order of their keys, and again while any sets a value.

use std::ffi::c_void;
use std::sync::OnceLock;

use libc::pthread_key_t;

/// The last that glibc has room for in a thread. A value for a later one would take `malloc`.
const OUR_KEY: pthread_key_t = 31;
const ROUNDS: usize = 4;

struct Keys {
    /// Its value is the number of the round that comes next.
    ours: pthread_key_t,
    /// The lower ones that were still free, and so are no sanitizer's.
    left_free: Vec<pthread_key_t>,
}

static KEYS: OnceLock<Keys> = OnceLock::new();

pub fn initialise() {
    let mut keys = Vec::new();
    while keys.last().is_none_or(|&key| key < OUR_KEY) {
        let mut key = 0;
        // SAFETY: the pointer is to a local, and the library is never unloaded.
        match unsafe { libc::pthread_key_create(&mut key, Some(on_round)) } {
            0 => keys.push(key),
            _ => break,
        }
    }
    let Some(ours) = keys.pop() else { return };
    for &key in &keys {
        // SAFETY: it was made above, and has no value on any thread.
        unsafe { libc::pthread_key_delete(key) };
    }
    KEYS.get_or_init(|| Keys { ours, left_free: keys });
}

/// Has [`super::end_thread`] called when this thread ends.
pub fn await_it() {
    await_round(1);
}

fn await_round(round: usize) {
    if let Some(keys) = KEYS.get() {
        // SAFETY: the key exists, and its value is only ever used as a number.
        unsafe { libc::pthread_setspecific(keys.ours, round as *const c_void) };
    }
}

extern "C" fn on_round(round: *mut c_void) {
    // SAFETY: glibc gives null for a key that does not exist.
    let has_value = |&key: &pthread_key_t| !unsafe { libc::pthread_getspecific(key) }.is_null();
    let program_goes_on = || KEYS.get().is_some_and(|keys| keys.left_free.iter().any(has_value));
    // A sanitizer forgets the thread in the last round, so we stay for that only if we must.
    match round as usize + 1 {
        next if next < ROUNDS || next == ROUNDS && program_goes_on() => await_round(next),
        _ => super::end_thread(),
    }
}
