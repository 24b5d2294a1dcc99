//! The per-thread event log, whose layout the hooks' assembly shares.
//!
//! Only the owning thread appends. It sets `busy`, fills slots at `cursor`, and publishes them by
//! advancing `cursor` with a release store. Any thread that holds the location's lock may read
//! the published slots; only the owner, under that lock, takes `cursor` back to the start. A
//! signal handler that finds `busy` set leaves the log alone and takes the slow path.

mod counted;

use std::cell::{Cell, UnsafeCell};
use std::mem::{MaybeUninit, offset_of};
use std::ptr::NonNull;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release, SeqCst};
use std::sync::atomic::{AtomicPtr, AtomicUsize, compiler_fence};

use scorep_model::RegionId;

use crate::counters::Meters;
use crate::location::{Location, signal_stack};
use crate::team::Membership;
use crate::{Event, arch, clock};

/// 96 kB: enough to spread a batch's system calls thin, and still in the second-level cache.
const CAPACITY: usize = 4096;
/// Batches run on a stack of their own, because the first sight of a function may read DWARF.
pub(crate) const PRIVATE_STACK: usize = 512 * 1024;
const GUARD: usize = 64 * 1024;
/// For the handler of a stack overflow. The program's own handlers may come to run on it too.
const SIGNAL_STACK: usize = 512 * 1024;
const BELOW_LOG: usize = GUARD + SIGNAL_STACK + PRIVATE_STACK;
const MAPPING: usize = BELOW_LOG + size_of::<Log>();

/// Where the hooks find the fields of a [`Log`].
pub mod layout {
    use super::{Log, offset_of};

    pub const CURSOR: usize = offset_of!(Log, cursor);
    pub const LIMIT: usize = offset_of!(Log, limit);
    pub const BUSY: usize = offset_of!(Log, busy);
    pub const IGNORE_RETURNS_BELOW: usize = offset_of!(Log, ignore_returns_below);
    /// A thread's log pointer when it records nothing. Null means that it has no log yet.
    pub const DISABLED: usize = 1;
    pub const KIND_SHIFT: u32 = 56;
}

/// What a [`Slot`] records; its `subject` is in brackets.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[repr(u8)]
pub enum Kind {
    /// A patchable entry probe (its return address).
    Entry = 0,
    /// A patchable return probe (its return address).
    Return = 1,
    /// `__cyg_profile_func_enter` (the function).
    PortableEntry,
    /// `__cyg_profile_func_exit` (the function).
    PortableReturn,
    /// A `longjmp` to the frame at `stack`.
    Jump,
    /// A `makecontext` (the size of its stack, which starts at `stack`).
    NewFiber,
    /// A `swapcontext` or `setcontext` (the stack pointer that it loads).
    SwitchContext,
    /// An adapter's region that ends with the calling frame (the region).
    EnterCall,
    /// An adapter's region that ends at the latest with the innermost open frame (the region).
    EnterRegion,
    /// Like `EnterCall`, for a call that may end with `LeaveFailedPoll`.
    EnterPoll,
    /// The end of an adapter's region (the region).
    Leave,
    /// Like `Leave`, for a poll that found nothing.
    LeaveFailedPoll,
    /// A range opens (the region and [`crate::range::DYNAMIC`]; `stack` is the program's).
    BeginRange,
    /// A range closes (the region; the same `stack`).
    EndRange,
    /// A worker takes up its share of a team (its number; `stack` is the team).
    JoinTeam,
    /// The master is back from its innermost team.
    EndTeam,
    /// A member arrives at the barrier that ends its innermost team.
    EnterTeamBarrier,
    /// A directive's region (the region; `stack` is its class).
    EnterConstruct,
    /// The end of the innermost construct whose class is `stack`.
    LeaveConstruct,
    /// In this and the next three, `stack` is the task.
    CreateTask,
    BeginTask,
    ResumeTask,
    CompleteTask,
    /// A reading of the counters (their number; `stack` has a bit for each set with values). The
    /// values fill the slots that follow, and then comes the event that they belong to.
    Counters,
    /// An [`Event`], stored in the slots that follow. For a mark, `stack` is the program's.
    Payload,
}

impl Kind {
    /// Whether it opens a frame, which should not count what the runtime does meanwhile.
    pub(crate) fn is_entry(self) -> bool {
        matches!(
            self,
            Self::Entry
                | Self::PortableEntry
                | Self::EnterCall
                | Self::EnterRegion
                | Self::EnterPoll
                | Self::EnterConstruct
                | Self::EnterTeamBarrier
                | Self::BeginTask
                | Self::BeginRange
        )
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Slot {
    pub time: u64,
    /// The kind in the top byte, the subject below.
    tagged: usize,
    pub stack: usize,
}

const _: () = assert!(size_of::<Slot>() == 24 && align_of::<Event>() <= align_of::<Slot>());

/// Slots that an [`Event`] fills.
const PAYLOAD_SLOTS: usize = size_of::<Event>().div_ceil(size_of::<Slot>());

impl Slot {
    const SUBJECT_MASK: usize = (1 << layout::KIND_SHIFT) - 1;

    /// A slot that gets its time when it is appended.
    #[inline(always)]
    pub fn new(kind: Kind, subject: usize, stack: usize) -> Self {
        let tagged = (kind as usize) << layout::KIND_SHIFT | subject & Self::SUBJECT_MASK;
        Self { time: 0, tagged, stack }
    }

    #[inline(always)]
    pub(crate) fn kind(self) -> Kind {
        // SAFETY: `new` and the hooks put only a `Kind` there.
        unsafe { std::mem::transmute((self.tagged >> layout::KIND_SHIFT) as u8) }
    }

    #[inline(always)]
    pub(crate) fn subject(self) -> usize {
        self.tagged & Self::SUBJECT_MASK
    }

    pub(crate) fn region(self) -> RegionId {
        RegionId(self.subject() as u32)
    }
}

#[repr(C, align(64))]
pub(crate) struct Log {
    cursor: AtomicPtr<Slot>,
    /// A record of any size fits while `cursor` is below this. With `meters` it never is, which
    /// sends every event to [`counted`] and costs the others no test.
    limit: *mut Slot,
    /// The stack pointer of the append in progress, else 0.
    busy: AtomicUsize,
    /// Return probes under this address cannot match an open frame. Every entry clears it.
    ignore_returns_below: AtomicUsize,
    pub location: &'static Location,
    pub membership: Membership,
    /// Only the owner uses them.
    meters: Option<Box<Meters>>,
    /// Null unless the run unwinds.
    pub post: Cell<*const crate::unwinding::Post>,
    slots: UnsafeCell<[MaybeUninit<Slot>; CAPACITY + PAYLOAD_SLOTS]>,
}

/// The thread word that points at the thread's log.
const CURRENT: usize = 0;

#[inline(always)]
pub(crate) fn current() -> usize {
    arch::thread_word::<CURRENT>()
}

pub(crate) fn set_current(log: usize) {
    arch::set_thread_word::<CURRENT>(log);
}

/// Ignores this thread's events, such as those of instrumented code that the runtime calls.
pub(crate) struct Muted(usize);

impl Muted {
    pub fn new() -> Self {
        let log = current();
        set_current(layout::DISABLED);
        Self(log)
    }

    /// The location of the muted thread, if it has one.
    pub fn location(&self) -> Option<&'static Location> {
        // SAFETY: the word held this thread's log, which stays mapped until the thread ends.
        (self.0 > layout::DISABLED).then(|| unsafe { (*(self.0 as *const Log)).location })
    }
}

impl Drop for Muted {
    fn drop(&mut self) {
        set_current(self.0);
    }
}

impl Log {
    /// Appends unless the log is full or an interrupted append holds it.
    #[inline(always)]
    pub fn try_append(&self, slot: Slot, payload: Option<Event>) -> bool {
        self.try_append_at(clock::now, slot, payload)
    }

    #[inline(always)]
    pub fn try_append_at(
        &self,
        time: impl FnOnce() -> u64,
        mut slot: Slot,
        payload: Option<Event>,
    ) -> bool {
        if self.busy.load(Relaxed) != 0 {
            return false;
        }
        self.busy.store(arch::stack_pointer(), Relaxed);
        compiler_fence(SeqCst);
        let cursor = self.cursor.load(Relaxed);
        let mut fits = cursor < self.limit;
        if fits {
            slot.time = time();
            // SAFETY: a slot and a payload fit below `limit`, and nobody reads past `cursor`.
            let end = unsafe {
                cursor.write(slot);
                payload.map_or(cursor.add(1), |event| {
                    cursor.add(1).cast::<Event>().write(event);
                    cursor.add(1 + PAYLOAD_SLOTS)
                })
            };
            self.cursor.store(end, Release);
        } else if self.meters.is_some() {
            slot.time = time();
            fits = self.append_counted(slot, payload);
        }
        compiler_fence(SeqCst);
        self.busy.store(0, Relaxed);
        fits
    }

    /// The stack pointer of an append that a signal interrupted or a jump abandoned.
    pub fn unfinished_append(&self) -> Option<usize> {
        Some(self.busy.load(Relaxed)).filter(|&stack| stack != 0)
    }

    pub fn is_half_full(&self) -> bool {
        self.cursor.load(Relaxed) > self.start().wrapping_add(CAPACITY / 2)
    }

    pub fn private_stack_top(&self) -> usize {
        self as *const Self as usize
    }

    fn start(&self) -> *mut Slot {
        self.slots.get().cast()
    }
}

/// Owns a log and reads it. It lives under the location's lock.
pub(crate) struct Reader {
    log: NonNull<Log>,
    next: *mut Slot,
}

// SAFETY: a reader touches only the atomics and the published slots; see the module's header.
unsafe impl Send for Reader {}

impl Reader {
    /// Call it on the thread that will own the log, which must also drop it.
    pub fn map(location: &'static Location, meters: Option<Box<Meters>>) -> Option<Self> {
        let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE | libc::MAP_STACK;
        let access = libc::PROT_READ | libc::PROT_WRITE;
        // SAFETY: the mapping is fresh and has room for a log after the stack. Zeros are valid
        // for the fields that are not written here.
        unsafe {
            let base = libc::mmap(std::ptr::null_mut(), MAPPING, access, flags, -1, 0);
            if base == libc::MAP_FAILED {
                crate::remark("memory ran short, so some threads are not recorded", None);
                return None;
            }
            libc::mprotect(base, GUARD, libc::PROT_NONE);
            let log = base.byte_add(BELOW_LOG).cast::<Log>();
            let start = (&raw mut (*log).slots).cast::<Slot>();
            (&raw mut (*log).cursor).write(AtomicPtr::new(start));
            (&raw mut (*log).limit).write(start.add(if meters.is_some() { 0 } else { CAPACITY }));
            (&raw mut (*log).meters).write(meters);
            (&raw mut (*log).location).write(location);
            signal_stack::lend(base.byte_add(GUARD), SIGNAL_STACK);
            Some(Self { log: NonNull::new(log)?, next: start })
        }
    }

    pub fn log(&self) -> &Log {
        // SAFETY: the mapping lives as long as `self`.
        unsafe { self.log.as_ref() }
    }

    /// The records published since the last call. They stay valid until [`Self::rewind`].
    pub fn take_published(&mut self) -> Records {
        let end = self.log().cursor.load(Acquire);
        Records { next: std::mem::replace(&mut self.next, end), end }
    }

    /// Empties the log. Only its owner may, with signals blocked and no append to resume.
    pub fn rewind(&mut self, ignore_returns_below: usize) {
        self.next = self.log().start();
        let log = self.log();
        log.cursor.store(self.next, Relaxed);
        log.busy.store(0, Relaxed);
        log.ignore_returns_below.store(ignore_returns_below, Relaxed);
    }

    /// Undoes the second half of [`Self::rewind`], for an entry that bypassed the hook.
    pub fn heed_all_returns(&self) {
        self.log().ignore_returns_below.store(0, Relaxed);
    }
}

impl Drop for Reader {
    fn drop(&mut self) {
        // SAFETY: the log's thread has stopped using it, and nobody else looks at this field.
        unsafe { (*self.log.as_ptr()).meters = None };
        let base = self.log.as_ptr().wrapping_byte_sub(BELOW_LOG);
        if signal_stack::take_back(base as usize + GUARD) {
            // SAFETY: this is the mapping from `map`, and its thread has stopped using it.
            unsafe { libc::munmap(base.cast(), MAPPING) };
        }
    }
}

#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Records {
    next: *mut Slot,
    end: *mut Slot,
}

impl Records {
    /// The slots must outlive the result, and hold no payload.
    #[cfg(test)]
    pub fn of(slots: &mut [Slot]) -> Self {
        let std::ops::Range { start, end } = slots.as_mut_ptr_range();
        Self { next: start, end }
    }

    #[inline(always)]
    pub fn first(&self) -> Option<Slot> {
        self.clone().next_slot()
    }

    #[inline(always)]
    pub fn next_slot(&mut self) -> Option<Slot> {
        // SAFETY: the slots before `end` are published, and `next` is at the start of a record.
        (self.next < self.end).then(|| unsafe {
            self.next = self.next.add(1);
            self.next.sub(1).read()
        })
    }

    /// Loops over all records use the recorder's `next_event`, which also knows readings.
    ///
    /// # Safety
    /// The slot just taken was a [`Kind::Payload`].
    pub unsafe fn payload_of_last(&mut self) -> Event {
        // SAFETY: `try_append` published the event with that slot.
        unsafe {
            let event = self.next.cast::<Event>().read();
            self.next = self.next.add(PAYLOAD_SLOTS);
            event
        }
    }
}
