//! Explicit tasks.

use std::ffi::c_int;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use scorep_core::{Class, Task, Thread};

use super::Unused;
use crate::directives::{self, CREATE_TASK, TASKWAIT_DEPEND};
use crate::{call_before, if_measured};

/// `ompt_task_flag_t`.
const EXPLICIT: c_int = 4;
const TASKWAIT: c_int = 0x10;
const UNTIED: c_int = 0x1000_0000;

/// `ompt_task_status_t`.
const COMPLETE: c_int = 1;
const YIELD: c_int = 2;
const CANCEL: c_int = 3;
const DETACH: c_int = 4;
const SWITCH: c_int = 7;
const TASKWAIT_COMPLETE: c_int = 8;

/// Our word in a task, which is 0 in an implicit one.
#[repr(transparent)]
pub struct TaskData(AtomicU64);

impl TaskData {
    const BEGUN: u64 = 1 << 63;

    pub fn task(data: Option<&Self>) -> Task {
        data.map_or(Task::IMPLICIT, |data| Task(data.0.load(Relaxed) & !Self::BEGUN))
    }

    fn is_waiting(&self) -> bool {
        (1..Self::BEGUN).contains(&self.0.load(Relaxed))
    }
}

/// The runtime tells of a creation as a moment, so its region has no length.
pub extern "C" fn on_task_create(
    _parent: Unused,
    _frame: Unused,
    data: Option<&TaskData>,
    flags: c_int,
    _has_dependences: c_int,
    return_address: usize,
) {
    if flags & (EXPLICIT | TASKWAIT) == 0 {
        return;
    }
    let Some((thread, data)) = Thread::current().zip(data) else { return };
    let address = call_before(return_address);
    if flags & TASKWAIT != 0 {
        return thread.enter_construct(&TASKWAIT_DEPEND, address);
    }
    thread.enter_construct(&CREATE_TASK, address);
    let region = directives::task(flags & UNTIED != 0).at(address);
    if let Some(task) = region.and_then(|region| thread.create_task(region)) {
        data.0.store(task.0, Relaxed);
    }
    thread.leave_construct_at_once(Class::Other);
}

/// libomp reports an untied task's completion on whichever thread lets go of it last, and the other
/// may learn nothing. So every event says which task the thread is in.
pub extern "C" fn on_task_schedule(
    prior: Option<&TaskData>,
    status: c_int,
    next: Option<&TaskData>,
) {
    let (prior_task, next_task) = (TaskData::task(prior), TaskData::task(next));
    // A thread of any kind may fulfil an event, and must not be adopted for that.
    match status {
        SWITCH | YIELD => if_measured(|thread| match next.filter(|it| it.is_waiting()) {
            Some(next) => {
                next.0.store(next_task.0 | TaskData::BEGUN, Relaxed);
                thread.begin_task_in(prior_task, next_task);
            }
            None => {
                thread.resume_task(prior_task);
                thread.resume_task(next_task);
            }
        }),
        // A cancelled task may never have begun.
        COMPLETE | CANCEL | DETACH
            if prior_task != Task::IMPLICIT && !prior.is_some_and(TaskData::is_waiting) =>
        {
            if_measured(|thread| thread.complete_task(prior_task));
        }
        TASKWAIT_COMPLETE => if_measured(|thread| thread.leave_construct(Class::Wait)),
        _ => {}
    }
}
