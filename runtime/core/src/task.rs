//! Tasks: work that one thread creates, and any thread of its team may run.
//!
//! All that is known of a task fits the word that travels with it. So threads share nothing here,
//! and a finished or discarded task leaves nothing behind.

use std::sync::atomic::Ordering::Relaxed;

use scorep_model::RegionId;

use crate::log::{Kind, Slot};
use crate::{Thread, clock, contain, remark, trace};

const GENERATION_BITS: u32 = 28;
const CREATOR_BITS: u32 = 14;
const REGION_BITS: u32 = 21;

/// From the low bits up: the creator's count of tasks, its number in the team, and the region.
/// The top bit is clear.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Task(pub u64);

impl Task {
    /// What a thread does when it is in no explicit task.
    pub const IMPLICIT: Self = Self(0);

    fn new(region: RegionId, creator: u32, generation: u32) -> Self {
        let owner = u64::from(region.0) << CREATOR_BITS | u64::from(creator % (1 << CREATOR_BITS));
        Self(owner << GENERATION_BITS | u64::from(generation))
    }

    pub(crate) fn implicit_of(thread_number: u32) -> Self {
        Self::new(RegionId::PROGRAM, thread_number, 0)
    }

    pub(crate) fn of(slot: Slot) -> Self {
        Self(slot.stack as u64)
    }

    pub(crate) fn region(self) -> RegionId {
        RegionId((self.0 >> (GENERATION_BITS + CREATOR_BITS)) as u32)
    }

    pub(crate) fn creator(self) -> u32 {
        (self.0 >> GENERATION_BITS) as u32 % (1 << CREATOR_BITS)
    }

    pub(crate) fn generation(self) -> u32 {
        self.0 as u32 % (1 << GENERATION_BITS)
    }

    pub(crate) fn is_implicit(self) -> bool {
        self.generation() == 0
    }

    fn slot(self, kind: Kind) -> Slot {
        Slot::new(kind, 0, self.0 as usize)
    }
}

impl Thread {
    /// Creates a task at the time of the event before.
    #[inline]
    pub fn create_task(self, region: RegionId) -> Option<Task> {
        if region.0 >> REGION_BITS != 0 {
            contain(|| remark("tasks past the two millionth region are not recorded", None));
            return None;
        }
        let log = self.log();
        // Only the location's own thread counts, so this needs no atomic addition.
        let generation = log.location.last_task.load(Relaxed) % ((1 << GENERATION_BITS) - 1) + 1;
        log.location.last_task.store(generation, Relaxed);
        let task = Task::new(region, log.membership.number.get(), generation);
        if trace::is_on() {
            self.append_at(0, task.slot(Kind::CreateTask));
        }
        Some(task)
    }

    /// Suspends the current task, and starts `task`.
    #[inline]
    pub fn begin_task(self, task: Task) {
        self.append(task.slot(Kind::BeginTask));
    }

    /// Like [`Self::begin_task`], for a runtime that may not have reported the return to `prior`.
    #[inline]
    pub fn begin_task_in(self, prior: Task, task: Task) {
        let time = clock::now();
        self.append_at(time, prior.slot(Kind::ResumeTask));
        self.append_at(time, task.slot(Kind::BeginTask));
    }

    /// Goes on with a task that has begun, here or on another thread.
    #[inline]
    pub fn resume_task(self, task: Task) {
        self.append(task.slot(Kind::ResumeTask));
    }

    /// Goes back to the task that `task` suspended.
    #[inline]
    pub fn complete_task(self, task: Task) {
        self.append(task.slot(Kind::CompleteTask));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_largest_fields_stay_apart() {
        let limit = |bits: u32| (1 << bits) - 1;
        let (region, creator) = (RegionId(limit(REGION_BITS)), limit(CREATOR_BITS) - 1);
        let task = Task::new(region, creator, limit(GENERATION_BITS));
        assert_eq!((task.region(), task.creator()), (region, creator));
        assert_eq!((task.generation(), task.0 >> 63), (limit(GENERATION_BITS), 0));
        assert!(Task::implicit_of(creator).is_implicit() && !task.is_implicit());
    }
}
