//! A thread's call path at one moment, for work that is done elsewhere and later.

use scorep_model::RegionId;

use crate::containment::is_inside;
use crate::{Thread, arch, contain, recording};

#[derive(Clone, Copy)]
pub struct Caller {
    /// The regions below the root.
    pub(crate) path: &'static [RegionId],
    /// The index of the thread's location.
    pub(crate) location: u32,
    /// Whether recording was on.
    pub(crate) is_recorded: bool,
}

impl Thread {
    /// `None` in a signal handler that has interrupted the runtime.
    pub fn caller(self) -> Option<Caller> {
        if is_inside() {
            return None;
        }
        self.note_callers();
        let (log, stack) = (self.log(), arch::stack_pointer());
        // Signals stay on below, to spare two system calls, so their handlers need room.
        if log.is_half_full() {
            self.work_off(None);
        }
        contain(|| {
            let path = &log.location.lock().fork_point(stack).path;
            Caller { path, location: log.location.index, is_recorded: recording::is_on() }
        })
    }
}
