//! The calling thread's way into its log: the fast append and the slow path behind it.

use std::ptr::NonNull;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use scorep_model::{RegionId, ThreadKind};

use crate::containment::{CancellationOff, SignalsBlocked, contain_on_stack, is_inside};
use crate::location::{self, signal_stack};
use crate::log::{self, Kind, Log, Muted, Slot, layout::DISABLED};
use crate::{Event, arch, clock, contain, functions, session};

/// Events of signal handlers that found the log full while their thread was inside the runtime.
static DROPPED_EVENTS: AtomicU64 = AtomicU64::new(0);

pub fn take_dropped_events() -> u64 {
    DROPPED_EVENTS.swap(0, Relaxed)
}

/// The calling thread, while it is measured. No method panics or changes `errno`.
#[derive(Clone, Copy)]
pub struct Thread(NonNull<Log>);

impl Thread {
    /// Adopts the thread at its first event. Gives `None` when measurement is off.
    #[inline(always)]
    pub fn current() -> Option<Self> {
        Self::current_or_adopt(|| None)
    }

    /// Like [`Self::current`], but `None` for a thread that has had no event.
    #[inline(always)]
    pub fn if_adopted() -> Option<Self> {
        NonNull::new(log::current() as *mut Log).filter(|_| log::current() != DISABLED).map(Self)
    }

    #[inline(always)]
    pub(crate) fn current_or_adopt(kind: impl FnOnce() -> Option<ThreadKind>) -> Option<Self> {
        match log::current() {
            DISABLED => None,
            0 => Self::adopt(kind),
            log => NonNull::new(log as *mut Log).map(Self),
        }
    }

    #[cold]
    fn adopt(kind: impl FnOnce() -> Option<ThreadKind>) -> Option<Self> {
        if is_inside() || !session::is_running() {
            return None;
        }
        let _signals = SignalsBlocked::new();
        // A handler may have adopted the thread just before the line above.
        if log::current() == 0 {
            log::set_current(DISABLED);
            let adopted = contain(|| location::adopt(kind())).flatten();
            log::set_current(adopted.map_or(DISABLED, |log| log.as_ptr() as usize));
        }
        Some(log::current())
            .filter(|&log| log != DISABLED)
            .and_then(|log| NonNull::new(log as _))
            .map(Self)
    }

    /// Enters a region that the calling function also leaves. An exception or a `longjmp` out of
    /// that function closes it.
    #[inline(always)]
    pub fn enter_call(self, region: RegionId) {
        self.note_callers();
        self.append(Slot::new(Kind::EnterCall, region.index(), arch::stack_pointer()));
    }

    /// Enters a region from a callback, which returns before another one leaves the region.
    #[inline(always)]
    pub fn enter_region(self, region: RegionId) {
        self.note_callers();
        self.append(Slot::new(Kind::EnterRegion, region.index(), 0));
    }

    /// Like [`Self::enter_region`]. Gives the time of the entry, or one just after it.
    #[inline(always)]
    pub fn enter_region_and_tell_time(self, region: RegionId) -> u64 {
        self.note_callers();
        let time = clock::now();
        if self.log().try_append_at(|| time, Slot::new(Kind::EnterRegion, region.index(), 0), None)
        {
            return time;
        }
        self.enter_region(region);
        clock::now()
    }

    #[inline(always)]
    pub fn leave(self, region: RegionId) {
        self.append(Slot::new(Kind::Leave, region.index(), 0));
    }

    #[inline(always)]
    pub fn record(self, event: Event) {
        self.append_payload(Slot::new(Kind::Payload, 0, 0), event);
    }

    #[inline(always)]
    pub(crate) fn append_payload(self, slot: Slot, event: Event) {
        if !self.log().try_append(slot, Some(event)) {
            self.record_slowly(slot, Some(event));
        }
    }

    /// Like [`Self::record`], but spares the clock: the event takes the time of the one before it.
    #[inline(always)]
    pub fn note(self, event: Event) {
        let slot = Slot::new(Kind::Payload, 0, 0);
        if !self.log().try_append_at(|| 0, slot, Some(event)) {
            self.record_slowly(slot, Some(event));
        }
    }

    /// Like [`Self::enter_call`], for a call that may end with [`Self::leave_failed_poll`].
    #[inline(always)]
    pub fn enter_poll(self, region: RegionId) {
        self.note_callers();
        self.append(Slot::new(Kind::EnterPoll, region.index(), arch::stack_pointer()));
    }

    /// The trace folds such visits into one, if no other event lies between them.
    #[inline(always)]
    pub fn leave_failed_poll(self, region: RegionId) {
        self.append(Slot::new(Kind::LeaveFailedPoll, region.index(), 0));
    }

    /// Records an event of a function probe that is written in Rust.
    #[inline(always)]
    pub fn append_probe(self, kind: PortableProbe, subject: usize, stack: usize) {
        let kind = match kind {
            PortableProbe::Entry => Kind::PortableEntry,
            PortableProbe::Return => Kind::PortableReturn,
            PortableProbe::Catch => Kind::Return,
            PortableProbe::Jump => Kind::Jump,
            PortableProbe::NewFiber => Kind::NewFiber,
            PortableProbe::SwitchContext => Kind::SwitchContext,
        };
        self.append(Slot::new(kind, subject, stack));
    }

    #[inline(always)]
    pub(crate) fn append(self, slot: Slot) {
        if !self.log().try_append(slot, None) {
            self.record_slowly(slot, None);
        }
    }

    /// Spares the clock. With a `time` of 0, the event takes that of the one before it.
    #[inline(always)]
    pub(crate) fn append_at(self, time: u64, slot: Slot) {
        if !self.log().try_append_at(|| time, slot, None) {
            self.record_slowly(slot, None);
        }
    }

    #[inline(always)]
    pub(crate) fn log(&self) -> &Log {
        // SAFETY: a log stays mapped until its thread ends, and `Thread` is not `Send`.
        unsafe { self.0.as_ref() }
    }

    #[cold]
    #[inline(never)]
    fn record_slowly(self, slot: Slot, payload: Option<Event>) {
        if !self.work_off(Some((slot, payload))) {
            DROPPED_EVENTS.fetch_add(1, Relaxed);
        }
    }

    /// Applies the log and then `record` to the call tree, unless the thread is inside the runtime.
    pub(crate) fn work_off(self, record: Option<(Slot, Option<Event>)>) -> bool {
        if is_inside() {
            return false;
        }
        let arrival = clock::now();
        let caller_stack = arch::stack_pointer();
        let _signals = SignalsBlocked::new();
        let _cancellation = CancellationOff::new();
        let muted = Muted::new();
        let log = self.log();
        let mut is_applied = false;
        // Asked here, since the kernel tells a signal stack by the stack pointer.
        let must_keep_cursor = log.unfinished_append().is_some_and(|append_stack| {
            caller_stack < append_stack || signal_stack::interrupted(append_stack, caller_stack)
        });
        self.on_private_stack(|| {
            let ending = record.map(|(slot, _)| slot).filter(|slot| !slot.kind().is_entry());
            let on_arrival = ending.and_then(|slot| log.reading_for(slot));
            let mut recorder = log.location.lock();
            recorder.catch_up();
            if let Some((mut slot, payload)) = record {
                // The batch's time goes to the caller, not to the function that happened to fill the log.
                let is_entry = slot.kind().is_entry();
                let reading = if is_entry { log.reading_for(slot) } else { on_arrival };
                slot.time = if is_entry { clock::now() } else { arrival };
                reading.into_iter().for_each(|reading| recorder.await_reading(slot.time, reading));
                recorder.apply_own(slot, payload);
            }
            if !must_keep_cursor {
                recorder.rewind_log();
            }
            let (too_hot, stray_returns) = (recorder.take_too_hot(), recorder.take_stray_returns());
            drop(recorder);
            functions::throttle(&too_hot);
            functions::settle_returns(&stray_returns, log.location);
            is_applied = true;
        });
        if !is_applied {
            // The rest of the batch is lost, so later calls would get wrong callers.
            self.on_private_stack(|| log.location.lock().salvage());
            std::mem::forget(muted);
        }
        true
    }

    fn on_private_stack(self, work: impl FnOnce()) {
        // SAFETY: only `work_off` uses the private stack, and it cannot nest: the thread is muted.
        unsafe { contain_on_stack(self.log().private_stack_top(), work) };
    }
}

/// For a thread that may have no log, and so no private stack. Call it within [`contain`].
pub(crate) fn on_spare_stack(work: impl FnOnce()) {
    if let Ok(mut stack) = memmap2::MmapMut::map_anon(log::PRIVATE_STACK) {
        // SAFETY: the mapping is this call's own.
        unsafe { contain_on_stack(stack.as_mut_ptr_range().end as usize, work) };
    }
}

/// The events of [`Thread::append_probe`].
#[derive(Clone, Copy)]
pub enum PortableProbe {
    Entry,
    Return,
    /// An exception has ended the frames at and below the stack pointer. The subject is a stub.
    Catch,
    /// A `longjmp`, whose target is the stack pointer.
    Jump,
    /// A `makecontext`, with the size and the start of its stack.
    NewFiber,
    /// A switch to the context whose stack pointer is the subject.
    SwitchContext,
}

/// Takes an event that a hook could not append. The hook has saved every register.
pub extern "C" fn record_probe_slowly(is_return: bool, site: usize, stack: usize) {
    if let Some(thread) = Thread::current() {
        let kind = if is_return { Kind::Return } else { Kind::Entry };
        let slot = Slot::new(kind, site, stack);
        if !thread.log().try_append_counted_probe(slot) {
            thread.record_slowly(slot, None);
        }
    }
}

/// The kernel's id of the calling thread. glibc has a function for it only from 2.30 on.
pub fn thread_id() -> libc::pid_t {
    // SAFETY: no preconditions.
    unsafe { libc::syscall(libc::SYS_gettid) as libc::pid_t }
}
