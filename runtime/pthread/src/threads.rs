//! Takes a thread's number from its creator to the thread itself, and to whoever joins it.
//!
//! A `pthread_t` is reused as soon as its thread is joined, or has ended detached. So:
//!
//! - Parent and child both try to list it, under the list's lock, and only the first does. The child
//!   has then not reached the program's code, so the id is still its own and the variable that holds
//!   it still exists. Whichever of the two hands the id to a joiner has tried by then.
//! - A joiner looks the id up before the real call, and afterwards removes only what it found.

use std::ffi::{c_int, c_void};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use rustc_hash::{FxBuildHasher, FxHashMap};
use scorep_core::{Offspring, Thread, contain, lock, trace};

use crate::Call;

type Joinable = FxHashMap<usize, Offspring>;

/// Only the trace ties a join to its thread.
fn with_joinable<R>(work: impl FnOnce(&mut Joinable) -> R) -> Option<R> {
    static JOINABLE: Mutex<Joinable> = Mutex::new(Joinable::with_hasher(FxBuildHasher));
    let locked = || work(&mut lock(&JOINABLE));
    trace::is_on().then(|| contain(locked))?
}

pub fn find(id: usize) -> Option<Offspring> {
    with_joinable(|joinable| joinable.get(&id).copied())?
}

/// Without `only`, whichever thread has the id.
pub fn forget(id: usize, only: Option<Offspring>) {
    with_joinable(|joinable| {
        if only.is_none() || joinable.get(&id) == only.as_ref() {
            joinable.remove(&id);
        }
    });
}

/// The program's arguments for a new thread.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Start {
    routine: usize,
    argument: usize,
}

/// Parent and child each hold a reference.
pub struct Birth {
    start: Start,
    offspring: Offspring,
    /// Changes only under the list's lock.
    needs_listing: AtomicBool,
}

unsafe extern "C" {
    fn pthread_attr_getdetachstate(attributes: *const c_void, state: &mut c_int) -> c_int;
}

impl Birth {
    /// Puts our start routine in place of the program's.
    ///
    /// # Safety
    /// `call` is a valid one of `pthread_create`.
    pub unsafe fn prepare(parent: Thread, call: &mut Call) -> Option<Arc<Self>> {
        let [id, attributes, routine, argument] = call.arguments;
        let mut state = libc::PTHREAD_CREATE_JOINABLE;
        if attributes != 0 {
            // SAFETY: the caller's contract.
            unsafe { pthread_attr_getdetachstate(attributes as _, &mut state) };
        }
        let needs_listing = AtomicBool::new(state == libc::PTHREAD_CREATE_JOINABLE);
        let (start, offspring) = (Start { routine, argument }, Offspring::expected_by(parent));
        let birth = contain(|| Arc::new(Self { start, offspring, needs_listing }))?;
        let for_child = Arc::into_raw(birth.clone()) as usize;
        call.arguments = [id, attributes, call.start_thread, for_child];
        Some(birth)
    }

    /// # Safety
    /// `id` is the first argument of the call, which has returned.
    pub unsafe fn conclude(self: Arc<Self>, parent: Thread, id: usize, has_succeeded: bool) {
        if has_succeeded {
            // SAFETY: the call has filled the variable, and the module's header says why it exists.
            self.list(|| unsafe { (id as *const usize).read() });
            self.offspring.created_by(parent);
        } else {
            // SAFETY: this is the reference for the child that never came.
            unsafe { Arc::decrement_strong_count(Arc::as_ptr(&self)) };
        }
    }

    fn list(&self, id: impl FnOnce() -> usize) {
        with_joinable(|joinable| {
            if self.needs_listing.swap(false, Relaxed) {
                joinable.insert(id(), self.offspring);
            }
        });
    }
}

/// # Safety
/// The new thread calls this once, with the argument that [`Birth::prepare`] made for it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scorep_pthread_begin(birth: *const Birth) -> Start {
    // SAFETY: the caller's contract.
    let birth = unsafe { Arc::from_raw(birth) };
    // SAFETY: no preconditions.
    birth.list(|| unsafe { libc::pthread_self() } as usize);
    birth.offspring.begin();
    birth.start
}
