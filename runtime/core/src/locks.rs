//! The program's locks in the trace: a number for each, and the order of its acquisitions.
//!
//! An adapter calls [`Thread::lock_acquired`] and [`Thread::lock_releasing`] while its thread holds
//! the program's lock. That lock so orders both the numbers and the time stamps. The mutexes here
//! only guard the maps; they are leaves, held across no call of the program's.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::{Duration, Instant};

pub use otf2::Paradigm as LockModel;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::containment::is_inside;
use crate::{Event, Record, Thread, contain, lock, trace};

struct State {
    number: u32,
    /// Of the latest acquisition, from 1.
    order: u32,
    /// The location of the latest holder.
    holder: u32,
    /// How often it holds the lock.
    depth: u32,
}

type Locks = FxHashMap<usize, State>;

/// On a cache line of its own, so that threads with unrelated locks rarely meet.
#[repr(align(64))]
struct Shard(Mutex<Locks>);

static SHARDS: [Shard; 61] = [const { Shard(Mutex::new(Locks::with_hasher(FxBuildHasher))) }; _];
static NEXT_NUMBER: AtomicU32 = AtomicU32::new(0);

/// Only the trace needs locks, so a profile pays one load.
#[inline]
fn with_shard_of<R>(key: usize, work: impl FnOnce(&mut Locks) -> Option<R>) -> Option<R> {
    if !trace::is_on() || is_inside() {
        return None;
    }
    contain(|| work(&mut lock(&SHARDS[key % SHARDS.len()].0)))?
}

/// A lock is known by a `key` such as its address. Of a recursive one, only the outermost
/// acquisition and release are recorded.
impl Thread {
    /// Call it once the thread has the lock.
    #[inline]
    pub fn lock_acquired(self, model: LockModel, key: usize) {
        let holder = self.log().location.index;
        let record = with_shard_of(key, |locks| {
            let state = locks.entry(key).or_insert_with(|| State {
                number: NEXT_NUMBER.fetch_add(1, Relaxed),
                order: 0,
                holder,
                depth: 0,
            });
            // Another holder has died, or released it where we could not see.
            state.depth = if state.holder == holder { state.depth + 1 } else { 1 };
            state.holder = holder;
            (state.depth == 1).then(|| {
                state.order = state.order.wrapping_add(1);
                Record::ThreadAcquireLock { model, lock: state.number, order: state.order }
            })
        });
        record.into_iter().for_each(|record| self.record(Event::Record(record)));
    }

    /// Precedes [`Self::lock_acquired`] where a runtime tells of a release only afterwards. It waits
    /// until the last holder has recorded that, which needs nothing that this thread holds.
    pub fn await_release_record(self, key: usize) {
        /// Only guards against a holder that has died.
        const PATIENCE: Duration = Duration::from_secs(2);
        let holder = self.log().location.index;
        let is_held =
            |locks: &mut Locks| locks.get(&key).map(|it| it.holder != holder && it.depth != 0);
        let mut since = None;
        while with_shard_of(key, is_held) == Some(true)
            && since.get_or_insert_with(Instant::now).elapsed() < PATIENCE
        {
            std::thread::yield_now();
        }
    }

    /// Call it before the thread lets go. Tells whether the trace had seen it take the lock.
    #[inline]
    pub fn lock_releasing(self, model: LockModel, key: usize) -> bool {
        let holder = self.log().location.index;
        let released = with_shard_of(key, |locks| {
            let state = locks.get_mut(&key).filter(|it| it.holder == holder && it.depth != 0)?;
            state.depth -= 1;
            let record =
                Record::ThreadReleaseLock { model, lock: state.number, order: state.order };
            Some((state.depth == 0).then_some(record))
        });
        released.flatten().into_iter().for_each(|record| self.record(Event::Record(record)));
        released.is_some()
    }

    /// The lock is made or destroyed, so `key` will stand for another one.
    #[inline]
    pub fn forget_lock(self, key: usize) {
        with_shard_of(key, |locks| locks.remove(&key));
    }
}
