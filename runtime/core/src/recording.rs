//! Switches recording off and on for the whole process.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use crate::containment::is_inside;
use crate::{CallerStack, Thread, contain, location, lock, remark};

static IS_ON: AtomicBool = AtomicBool::new(true);

pub fn is_on() -> bool {
    IS_ON.load(SeqCst)
}

/// Only before there is a location.
pub(crate) fn start_off() {
    IS_ON.store(false, SeqCst);
}

/// Tells whether this call changed the state.
pub fn switch(on: bool, stack: CallerStack) -> bool {
    /// Taken before any location.
    static SWITCHING: Mutex<()> = Mutex::new(());
    let Some(thread) = Thread::current().filter(|_| !is_inside() && is_on() != on) else {
        return false;
    };
    thread.work_off(None);
    let own = thread.log().location;
    let switch = || {
        let _switching = lock(&SWITCHING);
        if own.lock().is_in_team() {
            remark(
                "recording cannot be switched inside a parallel region, and stays as it is",
                None,
            );
            return false;
        }
        // A location that the list lacks is made later, and so sees the new state.
        if IS_ON.swap(on, SeqCst) == on {
            return false;
        }
        // The caller is the first to stop and the last to go on, so it does not count the others'.
        let others = location::all().into_iter().filter(|it| !std::ptr::eq(*it, own));
        if !on {
            own.lock().switch_recording(on, Some(stack));
        }
        others.for_each(|location| location.lock().switch_recording(on, None));
        if on {
            own.lock().switch_recording(on, Some(stack));
        }
        true
    };
    contain(switch).unwrap_or(false)
}
