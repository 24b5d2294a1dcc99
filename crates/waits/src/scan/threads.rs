//! Locks, and the lives of created threads.

use otf2::{CommRef, Event, Paradigm};

use super::Scanner;
use crate::Metric;
use crate::records::*;
use crate::regions::Kind;

impl Scanner<'_, '_> {
    pub(super) fn thread_event(&mut self, event: Event) -> bool {
        match event {
            Event::ThreadAcquireLock { model, lock, order } => self.lock(model, lock, order, false),
            Event::ThreadReleaseLock { model, lock, order } => self.lock(model, lock, order, true),
            Event::ThreadCreate { contingent, sequence } => {
                self.life(contingent, sequence, Moment::Create)
            }
            Event::ThreadBegin { contingent, sequence } => {
                self.life(contingent, sequence, Moment::Begin)
            }
            Event::ThreadEnd { contingent, sequence } => {
                self.life(contingent, sequence, Moment::End)
            }
            Event::ThreadWait { contingent, sequence } => {
                self.life(contingent, sequence, Moment::Join)
            }
            _ => return false,
        }
        true
    }

    fn lock(&mut self, model: Paradigm, lock: u32, order: u32, is_release: bool) {
        let kind = self.tree.top().kind;
        let metric = match (model, kind) {
            (Paradigm::OPENMP, Kind::Critical) => Metric::CriticalContention,
            (Paradigm::OPENMP, _) => Metric::LockContention,
            (_, Kind::Condition) => Metric::ConditionContention,
            _ => Metric::MutexContention,
        };
        let mut call = self.call();
        if is_release && kind != Kind::Critical {
            // The function that unlocks is the one that held the lock.
            call.path = self.tree.caller();
        }
        let (process, lock) = (self.location.process, pair(model.0.into(), lock));
        self.ports.posts.locks.send(&LockUse { process, lock, order, is_release, metric, call });
    }

    fn life(&mut self, contingent: CommRef, sequence: u64, moment: Moment) {
        let call = if matches!(moment, Moment::Begin | Moment::End) {
            self.instant()
        } else {
            self.call()
        };
        // A detached thread ends without a number.
        if sequence != u64::MAX {
            self.ports.posts.lives.send(&Life { contingent: contingent.0, sequence, moment, call });
        }
    }
}
