//! What concerns the measurement as a whole.

use std::ffi::{CString, c_char};
use std::os::unix::ffi::OsStringExt;
use std::sync::Mutex;

use scorep_core::{CallerStack, lock, recording};

use crate::prepare;

#[unsafe(no_mangle)]
extern "C" fn scorep_user_switch_recording(on: bool, stack: CallerStack) {
    if prepare(|| ()).is_some() {
        recording::switch(on, stack);
    }
}

#[unsafe(no_mangle)]
extern "C" fn scorep_user_is_recording() -> bool {
    prepare(recording::is_on).unwrap_or(false)
}

/// Never null, and valid for good. After the end of the measurement it is the last answer.
#[unsafe(no_mangle)]
extern "C" fn scorep_user_experiment_directory() -> *const c_char {
    static LAST: Mutex<&'static std::ffi::CStr> = Mutex::new(c"");
    prepare(|| {
        let path = scorep_core::experiment_directory()?.into_os_string().into_vec();
        let (path, mut last) = (CString::new(path).ok()?, lock(&LAST));
        if **last != *path {
            *last = Box::leak(path.into_boxed_c_str());
        }
        Some(())
    });
    lock(&LAST).as_ptr()
}

#[unsafe(no_mangle)]
extern "C" fn scorep_user_finish(is_early: bool) {
    if is_early {
        scorep_core::excuse_open_ranges();
    }
    scorep_user_experiment_directory();
    scorep_core::finish_process();
}
