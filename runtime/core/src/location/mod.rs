//! Locations: what is recorded for each thread, and the list of them all.
//!
//! Locks are taken in this order: one location, the function table, then any of the leaves (the
//! list here, the regions, the heap). No thread ever holds two locations.
//!
//! A location is never freed, and has at most one thread: it is taken from the vacant ones under
//! the list's lock, and returns there only after its log is applied and unmapped under its own.
//! Whoever takes the results locks each location in turn, and so finds a live log or none. It waits
//! for no thread, only for a batch, which neither a signal nor a cancellation can cut short.

mod call_stack;
mod call_tree;
mod fibers;
mod recorder;
mod shortcuts;
pub mod signal_stack;
mod site_cache;
mod thread_end;

use std::collections::VecDeque;
use std::ptr::NonNull;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard};

use scorep_model::ThreadKind;

use self::recorder::Recorder;
use crate::containment::{CancellationOff, SignalsBlocked};
use crate::log::{self, Log, Reader, layout::DISABLED};
use crate::{contain, counters, lock, session, unwinding};

/// Ended threads keep a location each up to this many; later threads continue on those.
const MAX_ENDED_PTHREADS: usize = 256;

pub struct Location {
    /// Counts the process's locations from 0.
    pub index: u32,
    /// The generation of the task that was last created here.
    pub last_task: std::sync::atomic::AtomicU32,
    recorder: Mutex<Recorder>,
}

impl Location {
    pub fn lock(&self) -> MutexGuard<'_, Recorder> {
        lock(&self.recorder)
    }
}

struct Registry {
    all: Vec<&'static Location>,
    /// The locations of plain threads that have ended, oldest first.
    ended: VecDeque<&'static Location>,
    /// The other locations without a thread. Each waits for one of its kind.
    vacant: Vec<(ThreadKind, &'static Location)>,
    has_reused: bool,
}

static REGISTRY: Mutex<Registry> = Mutex::new(Registry {
    all: Vec::new(),
    ended: VecDeque::new(),
    vacant: Vec::new(),
    has_reused: false,
});

impl Registry {
    fn create(&mut self, kind: ThreadKind) -> &'static Location {
        let index = self.all.len() as u32;
        let recorder = Mutex::new(Recorder::new(index, kind));
        let location = Box::leak(Box::new(Location { index, last_task: 0.into(), recorder }));
        self.all.push(location);
        location
    }

    fn occupy(&mut self, kind: ThreadKind) -> &'static Location {
        let reused = if !matches!(kind, ThreadKind::Pthread(_)) {
            let position = self.vacant.iter().position(|(vacant, _)| *vacant == kind);
            position.map(|position| self.vacant.remove(position).1)
        } else if self.ended.len() >= MAX_ENDED_PTHREADS {
            self.has_reused = true;
            self.ended.pop_front()
        } else {
            None
        };
        reused.unwrap_or_else(|| self.create(kind))
    }

    fn vacate(&mut self, kind: ThreadKind, location: &'static Location) {
        match kind {
            ThreadKind::Pthread(_) => self.ended.push_back(location),
            kind => self.vacant.push((kind, location)),
        }
    }
}

/// Counts plain threads from 1.
pub fn next_thread_number() -> u64 {
    static LAST: AtomicU64 = AtomicU64::new(0);
    LAST.fetch_add(1, Relaxed) + 1
}

/// Makes the main thread's location, which exists even if that thread never has an event.
pub fn initialise() {
    thread_end::initialise();
    let mut registry = lock(&REGISTRY);
    let main = registry.create(ThreadKind::Main);
    registry.vacate(ThreadKind::Main, main);
}

pub fn create(kind: ThreadKind) -> &'static Location {
    lock(&REGISTRY).create(kind)
}

pub fn all() -> Vec<&'static Location> {
    lock(&REGISTRY).all.clone()
}

/// Whether a plain thread has continued on an ended one's location.
pub fn any_is_reused() -> bool {
    lock(&REGISTRY).has_reused
}

/// Gives the calling thread a location and a log. Without a `kind` it is the next plain thread.
pub fn adopt(kind: Option<ThreadKind>) -> Option<NonNull<Log>> {
    let is_main = crate::thread_id() as u32 == std::process::id();
    let kind = is_main.then_some(ThreadKind::Main).or(kind);
    let kind = kind.unwrap_or_else(|| ThreadKind::Pthread(next_thread_number() as u32));
    let location = lock(&REGISTRY).occupy(kind);
    let reader = Reader::map(location, counters::open(location.index, is_main))?;
    let log = NonNull::from(reader.log());
    location.lock().attach(reader);
    unwinding::thread_begins();
    if let Some(post) = unwinding::Post::new() {
        location.lock().attach_post(post);
    }
    thread_end::await_it();
    Some(log)
}

fn end_thread() {
    let _signals = SignalsBlocked::new();
    let _cancellation = CancellationOff::new();
    let log = log::current();
    log::set_current(DISABLED);
    if log > DISABLED && session::is_running() {
        // SAFETY: the log stays mapped until `detach`.
        let location = unsafe { (*(log as *const Log)).location };
        contain(|| {
            let kind = location.lock().detach();
            lock(&REGISTRY).vacate(kind, location);
            unwinding::thread_ends();
        });
    }
}
