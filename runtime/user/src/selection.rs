//! Switches recording on for the visits that `SCOREP_SELECTIVE_CONFIG_FILE` chooses.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use scorep_core::{CallerStack, Memo, Thread, recording};
use scorep_filter::Visits;

/// Shared by the regions of one name.
pub struct Selection {
    chosen: &'static Visits,
    visits: AtomicU64,
    /// The thread whose visit has switched recording on, by its number plus one.
    owner: AtomicUsize,
    /// That visit and the recursive ones inside it.
    open: AtomicUsize,
}

fn number_of(thread: Thread) -> usize {
    thread.range_owner().number() as usize + 1
}

impl Selection {
    /// Call it within [`scorep_core::contain`].
    pub fn of(name: &str) -> Option<&'static Self> {
        static ALL: LazyLock<Memo<&Selection>> = LazyLock::new(Memo::default);
        let chosen = scorep_core::selective()?.find(name)?;
        let new = Self { chosen, visits: 0.into(), owner: 0.into(), open: 0.into() };
        Some(ALL.get(name, || Box::leak(Box::new(new))))
    }

    #[cold]
    pub fn before_entry(&self, thread: Thread, stack: CallerStack) {
        let visit = self.visits.fetch_add(1, Relaxed);
        if self.owner.load(Relaxed) == number_of(thread) {
            self.open.fetch_add(1, Relaxed);
        } else if self.chosen.contains(visit) && recording::switch(true, stack) {
            self.open.store(1, Relaxed);
            self.owner.store(number_of(thread), Relaxed);
        }
    }

    #[cold]
    pub fn after_end(&self, thread: Thread, stack: CallerStack) {
        if self.owner.load(Relaxed) == number_of(thread) && self.open.fetch_sub(1, Relaxed) == 1 {
            self.owner.store(0, Relaxed);
            recording::switch(false, stack);
        }
    }
}
