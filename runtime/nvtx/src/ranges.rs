//! NVTX's events. A function that ends in `_in` is the form that takes a domain.

use std::cell::RefCell;
use std::ffi::c_int;
use std::mem::ManuallyDrop;
use std::sync::{LazyLock, Mutex, MutexGuard};

use rustc_hash::FxHashMap;
use scorep_core::{CallerStack, RangeOwner, Thread, contain, lock, remark};
use scorep_model::RegionId;
use smallvec::SmallVec;

use crate::names::{Domain, Message};

/// `NVTX_NO_PUSH_POP_TRACKING`, which a program gets without a tool.
const NOT_TRACKED: c_int = -2;
const NOTHING_PUSHED: c_int = -1;

/// The end of a range or function moves all the ranges inside it, so their number is bounded.
const MAX_PUSHED: usize = 256;
/// Lower, since each order in which they overlap is another call path.
const MAX_STARTED: usize = 8;

struct Pushed {
    domain: Domain,
    level: c_int,
    /// `None` if it is not recorded.
    region: Option<RegionId>,
}

type Stack = SmallVec<[Pushed; 16]>;

thread_local! {
    /// Never dropped, since the destructors of static objects still pop.
    static PUSHED: ManuallyDrop<RefCell<Stack>> = ManuallyDrop::default();
}

/// The started ranges that are recorded.
#[derive(Default)]
struct Started {
    last_id: u64,
    open: FxHashMap<u64, (RangeOwner, RegionId)>,
    /// By [`RangeOwner::number`].
    counts: FxHashMap<u32, usize>,
}

fn started() -> MutexGuard<'static, Started> {
    static STARTED: LazyLock<Mutex<Started>> = LazyLock::new(Mutex::default);
    lock(&STARTED)
}

/// Runs `work` if the calling thread is measured.
fn prepare<R>(work: impl FnOnce(Thread) -> Option<R>) -> Option<(Thread, R)> {
    let thread = Thread::current()?;
    Some((thread, contain(|| work(thread))??))
}

fn begin(thread: Thread, region: Option<RegionId>, stays_open: bool, stack: CallerStack) {
    let Some(region) = region else { return };
    thread.begin_range(region, stack);
    if !stays_open {
        thread.end_range(region, stack);
    }
}

fn remark_excess(limit: usize, how: &str, message: impl Message) {
    let text = format!(
        "NVTX ranges that were {how} while {limit} were open on the thread have visits but no time"
    );
    remark(&text, message.text().as_deref());
}

pub extern "C" fn mark<M: Message>(message: M, stack: CallerStack) {
    mark_in(Domain::DEFAULT, message, stack);
}

pub extern "C" fn mark_in<M: Message>(domain: Domain, message: M, stack: CallerStack) {
    if let Some((thread, region)) = prepare(|_| Some(domain.region(message))) {
        begin(thread, region, false, stack);
    }
}

pub extern "C" fn push<M: Message>(message: M, stack: CallerStack) -> c_int {
    push_in(Domain::DEFAULT, message, stack)
}

pub extern "C" fn push_in<M: Message>(domain: Domain, message: M, stack: CallerStack) -> c_int {
    let note = |pushed: &mut Stack| {
        let outer = pushed.iter().rfind(|outer| outer.domain == domain);
        let level = outer.map_or(0, |outer| outer.level.saturating_add(1));
        let (region, fits) = (domain.region(message), pushed.len() < MAX_PUSHED);
        if region.is_some() && !fits {
            remark_excess(MAX_PUSHED, "pushed", message);
        }
        pushed.push(Pushed { domain, level, region: region.filter(|_| fits) });
        Some((level, region, fits))
    };
    let Some((thread, (level, region, fits))) =
        prepare(|_| PUSHED.with(|pushed| note(&mut *pushed.try_borrow_mut().ok()?)))
    else {
        return NOT_TRACKED;
    };
    begin(thread, region, fits, stack);
    level
}

pub extern "C" fn pop(stack: CallerStack) -> c_int {
    pop_in(Domain::DEFAULT, stack)
}

pub extern "C" fn pop_in(domain: Domain, stack: CallerStack) -> c_int {
    let take = |pushed: &mut Stack| {
        let popped = pushed.iter().rposition(|it| it.domain == domain).map(|at| pushed.remove(at));
        if pushed.is_empty() {
            pushed.shrink_to_fit();
        }
        popped
    };
    match prepare(|_| PUSHED.with(|pushed| Some(take(&mut *pushed.try_borrow_mut().ok()?)))) {
        None => NOT_TRACKED,
        Some((_, None)) => {
            remark("an NVTX pop had no push on its thread and in its domain, and is ignored", None);
            NOTHING_PUSHED
        }
        Some((thread, Some(Pushed { level, region, .. }))) => {
            region.into_iter().for_each(|region| thread.end_range(region, stack));
            level
        }
    }
}

pub extern "C" fn start<M: Message>(message: M, stack: CallerStack) -> u64 {
    start_in(Domain::DEFAULT, message, stack)
}

pub extern "C" fn start_in<M: Message>(domain: Domain, message: M, stack: CallerStack) -> u64 {
    let note = |thread: Thread| {
        let (region, owner) = (domain.region(message), thread.range_owner());
        let Started { last_id, open, counts } = &mut *started();
        *last_id += 1;
        let count = counts.entry(owner.number()).or_default();
        let fits = *count < MAX_STARTED;
        match region {
            Some(region) if fits => {
                *count += 1;
                open.insert(*last_id, (owner, region));
            }
            Some(_) => remark_excess(MAX_STARTED, "started", message),
            None => {}
        }
        Some((*last_id, region, fits))
    };
    let Some((thread, (id, region, fits))) = prepare(note) else { return 0 };
    begin(thread, region, fits, stack);
    id
}

pub extern "C" fn end(id: u64, stack: CallerStack) {
    let take = |_| {
        let mut started = started();
        let (owner, region) = started.open.remove(&id)?;
        started.counts.entry(owner.number()).and_modify(|count| *count -= 1);
        Some((owner, region))
    };
    if let Some((thread, (owner, region))) = prepare(take) {
        thread.end_range_of(owner, region, stack);
    }
}

pub extern "C" fn end_in(_: Domain, id: u64, stack: CallerStack) {
    end(id, stack);
}
