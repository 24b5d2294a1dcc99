//! Threads that one thread creates and another may wait for.

use otf2::CommRef;
use scorep_model::{Definition, Paradigm, ThreadKind};

use crate::containment::SignalsBlocked;
use crate::{Event, Record, Thread, contain, location, trace};

/// Counts the process's plain threads from 1, in the order of their creation.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Offspring(u64);

impl Offspring {
    /// For a thread that `parent` is about to create, in a region that it has yet to enter.
    pub fn expected_by(parent: Thread) -> Self {
        // A full log would give the record of `created_by` a time after the thread's beginning.
        if parent.log().is_half_full() {
            parent.work_off(None);
        }
        Self(location::next_thread_number())
    }

    /// The record takes the time at which `parent` entered its region.
    pub fn created_by(self, parent: Thread) {
        if let Some(contingent) = contingent_with(parent) {
            parent.note(Event::Record(Record::ThreadCreate { contingent, sequence: self.0 }));
        }
    }

    /// Called on the new thread, before the program's code. Its end needs no call.
    pub fn begin(self) {
        let thread = Thread::current_or_adopt(|| Some(ThreadKind::Pthread(self.0 as u32)));
        if let Some((thread, contingent)) = thread.zip(thread.and_then(contingent_with)) {
            let _signals = SignalsBlocked::new();
            contain(|| thread.log().location.lock().begin_thread(contingent, self.0));
        }
    }

    pub fn joined_by(self, waiter: Thread) {
        if let Some(contingent) = contingent_with(waiter) {
            waiter.record(Event::Record(Record::ThreadWait { contingent, sequence: self.0 }));
        }
    }
}

/// The one communicator of all threads with such records, if they are traced. It gains `member`
/// before that has one, under the lock of the definitions, so whoever takes the trace finds it.
fn contingent_with(member: Thread) -> Option<CommRef> {
    let index = member.log().location.index;
    let add = |team: &mut Definition| {
        if let Definition::Team { locations, .. } = team
            && let Err(position) = locations.binary_search(&index)
        {
            locations.insert(position, index);
        }
    };
    let define = || {
        let id = trace::define(Definition::Team { paradigm: Paradigm::Pthread, locations: vec![] });
        trace::redefine(id, add);
        CommRef(id.0)
    };
    trace::is_on().then(|| contain(define))?
}
