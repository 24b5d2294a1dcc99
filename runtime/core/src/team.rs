//! Fork and join: how a worker's time gets under its master's call path.
//!
//! A master notes each team's start and end in a [`Ledger`]. A worker only logs which entry it
//! joined, and its batch reads that later. So starting a team moves no cache line of ours.
//!
//! - An entry's start is written once, before the runtime hands the team to any worker.
//! - Its end is one word, which says "running" until then. A batch reads it after it has fixed
//!   which events it will apply. An event that follows the end is logged only after the master has
//!   woken that worker again, so the runtime's own synchronisation shows the end to that batch.
//! - A ledger lives while its master has an open team in it, which covers every `join`. A worker
//!   takes a reference of its own with its first team from the ledger, and keeps it until its first
//!   team from another.

use std::cell::Cell;
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use scorep_model::{RegionId, ThreadKind};

use crate::containment::is_inside;
use crate::log::{Kind, Slot};
use crate::trace::{self, Roster};
use crate::{Thread, arch, clock, contain};

/// The end of a team that has none yet.
pub(crate) const RUNNING: u64 = u64::MAX;

const ENTRIES: usize = 64;
/// In the subject of a [`Kind::JoinTeam`], above the thread's number.
const BRINGS_LEDGER: usize = 1 << 32;

/// Where a master stands when it forks.
pub(crate) struct ForkPoint {
    /// The regions from below the root down to the master's caller.
    pub path: Vec<RegionId>,
    /// The master's number in each enclosing team.
    pub thread_numbers: Vec<u32>,
}

#[derive(Clone, Copy)]
pub struct TeamRegions {
    pub parallel: RegionId,
    /// The one that ends the parallel region.
    pub barrier: RegionId,
}

pub(crate) struct Start {
    pub fork_point: &'static ForkPoint,
    pub regions: TeamRegions,
    /// Only the trace needs it.
    pub roster: Option<Arc<Roster>>,
    /// The team that the master led before this one.
    pub outer: Option<Team>,
}

pub(crate) struct Entry {
    pub start: OnceLock<Start>,
    /// When the master came back. No runtime tells a worker that promptly, so it looks here.
    end: AtomicU64,
}

impl Entry {
    pub fn end(&self) -> u64 {
        self.end.load(Relaxed)
    }
}

/// Successive teams of one master.
#[repr(align(64))]
pub(crate) struct Ledger(pub [Entry; ENTRIES]);

const _: () = assert!(align_of::<Ledger>() >= ENTRIES);

impl Ledger {
    pub fn new() -> Arc<Self> {
        Arc::new(Self(
            [const { Entry { start: OnceLock::new(), end: AtomicU64::new(RUNNING) } }; _],
        ))
    }
}

/// A thread's place in its teams. Only that thread uses it, and zeros are a valid value.
pub(crate) struct Membership {
    /// The thread's number in its innermost team.
    pub number: Cell<u32>,
    /// The innermost team that it is the master of.
    led: Cell<Option<Team>>,
    /// The ledger that it last sent to its recorder.
    ledger: Cell<*const Ledger>,
}

/// One execution of a parallel region: the address of its ledger plus the index of its entry.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Team(NonZeroUsize);

impl Team {
    pub(crate) fn new(ledger: &Arc<Ledger>, index: usize) -> Option<Self> {
        NonZeroUsize::new(Arc::as_ptr(ledger) as usize + index).map(Self)
    }

    fn ledger(self) -> *const Ledger {
        (self.0.get() - self.index()) as *const Ledger
    }

    fn index(self) -> usize {
        self.0.get() % ENTRIES
    }

    /// # Safety
    /// The master has not yet ended the team.
    unsafe fn entry<'a>(self) -> &'a Entry {
        // SAFETY: the master's recorder holds the ledger of each open team.
        unsafe { &(*self.ledger()).0[self.index()] }
    }

    /// Enters a parallel region on the calling thread, which must later call
    /// [`Self::end_innermost`].
    pub fn fork(regions: TeamRegions) -> Option<Self> {
        let thread = Thread::current().filter(|_| !is_inside())?;
        thread.note_callers();
        let log = thread.log();
        let stack = arch::stack_pointer();
        // Signals stay on below, to spare two system calls, so their handlers need room.
        if log.is_half_full() {
            thread.work_off(None);
        }
        let outer = log.membership.led.get();
        let team = contain(|| log.location.lock().fork(regions, outer, stack))??;
        log.membership.led.set(Some(team));
        Some(team)
    }

    /// Every member calls this as it starts, the master as number 0. A worker is then in the
    /// region until the master ends the team.
    ///
    /// # Safety
    /// The master has not yet ended the team.
    #[inline]
    pub unsafe fn join(self, number: u32, size: u32) -> Option<Thread> {
        // SAFETY: the caller's contract.
        let start = || unsafe { self.entry() }.start.get();
        let thread = Thread::current_or_adopt(|| {
            let outer = start()?.fork_point.thread_numbers.iter().copied();
            Some(ThreadKind::OpenMp(outer.chain([number]).collect()))
        });
        // SAFETY: the caller's contract.
        let slot = thread.and_then(|thread| unsafe { self.admit(thread, number) });
        // A snapshot expects the event of every member that has arrived. But a full log must come
        // second, since its batch waits for all arrivals.
        let unlogged = thread.zip(slot).filter(|(it, slot)| !it.log().try_append(*slot, None));
        if trace::is_on()
            && let Some(roster) = start().and_then(|start| start.roster.as_ref())
        {
            let location = thread.map(|thread| thread.log().location.index);
            contain(|| roster.arrive(number, size, location));
        }
        unlogged.into_iter().for_each(|(thread, slot)| thread.append(slot));
        thread
    }

    /// Gives the event that a worker must log.
    ///
    /// # Safety
    /// The master has not yet ended the team.
    #[inline]
    unsafe fn admit(self, thread: Thread, number: u32) -> Option<Slot> {
        let membership = &thread.log().membership;
        membership.number.set(number);
        let mut subject = NonZeroUsize::new(number as usize)?.get();
        if membership.ledger.replace(self.ledger()) != self.ledger() {
            // SAFETY: the ledger is alive, by the caller's contract, and lies in an `Arc`.
            unsafe { Arc::increment_strong_count(self.ledger()) };
            subject |= BRINGS_LEDGER;
        }
        Some(Slot::new(Kind::JoinTeam, subject, self.0.get()))
    }

    /// The open team that the calling thread forked last.
    pub fn innermost_led() -> Option<Self> {
        Thread::current()?.log().membership.led.get()
    }

    /// Leaves the region of the team that the calling thread forked last, on all its members.
    pub fn end_innermost() {
        let Some(thread) = Thread::current() else { return };
        let membership = &thread.log().membership;
        // SAFETY: `led` holds only open teams.
        let Some(entry) = membership.led.take().map(|team| unsafe { team.entry() }) else { return };
        let time = clock::now();
        entry.end.store(time, Relaxed);
        if let Some(start) = entry.start.get() {
            membership.led.set(start.outer);
            membership.number.set(start.fork_point.thread_numbers.last().copied().unwrap_or(0));
            if let Some(roster) = &start.roster {
                contain(|| roster.close());
            }
        }
        thread.append_at(time, Slot::new(Kind::EndTeam, 0, 0));
    }

    /// Gives the entry and the thread number of a [`Kind::JoinTeam`], with its ledger in `held`.
    ///
    /// # Safety
    /// Nobody has passed `slot` here before.
    pub(crate) unsafe fn unpack(
        slot: Slot,
        held: &mut Option<Arc<Ledger>>,
    ) -> Option<(usize, u32)> {
        let team = Self(NonZeroUsize::new(slot.stack)?);
        if slot.subject() & BRINGS_LEDGER != 0 {
            // SAFETY: `join` left this reference for the log's reader.
            *held = Some(unsafe { Arc::from_raw(team.ledger()) });
        }
        let is_held = Arc::as_ptr(held.as_ref()?) == team.ledger();
        is_held.then_some((team.index(), slot.subject() as u32))
    }
}

impl Thread {
    /// Enters the barrier that ends the thread's innermost team.
    #[inline]
    pub fn enter_team_barrier(self) {
        self.append(Slot::new(Kind::EnterTeamBarrier, 0, 0));
    }
}
