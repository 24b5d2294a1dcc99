//! Fork and join: how a worker's time gets under its master's call path.

use std::ffi::c_void;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use scorep_model::{Name, Paradigm, Place, Region, RegionId, Role, Source, ThreadKind};

use crate::containment::is_inside;
use crate::log::{Kind, Slot};
use crate::trace::{self, Roster};
use crate::{Thread, arch, clock, contain, functions};

/// A directive in the program, told apart by an address within its code.
#[derive(Clone, Copy)]
pub struct Construct {
    pub name: &'static str,
    pub role: Role,
    pub address: usize,
}

impl Construct {
    fn define(self) -> RegionId {
        let region =
            |name, place| Region { name, place, paradigm: Paradigm::OpenMp, role: self.role };
        functions::define_region_at(self.address, |code| match code {
            Some(code) => region(Name::Construct(self.name.into()), Place::Instruction(code)),
            None => region(Name::Given(self.name.into()), Place::Source(Source::file("OMP"))),
        })
    }
}

/// Where a master stands when it forks.
pub(crate) struct ForkPoint {
    /// The regions from below the root down to the master's caller.
    pub path: Vec<RegionId>,
    /// The master's number in each enclosing team.
    pub thread_numbers: Vec<u32>,
}

/// One execution of a parallel region.
#[derive(Clone)]
pub struct Team(Arc<Shared>);

struct Shared {
    fork_point: &'static ForkPoint,
    region: RegionId,
    /// When the master came back. No runtime tells a worker that promptly, so it looks here.
    end: AtomicU64,
    /// The team that the master led before this one.
    outer: Option<Team>,
    /// Only the trace needs it.
    roster: Option<Arc<Roster>>,
}

impl Team {
    pub(crate) const RUNNING: u64 = u64::MAX;

    /// Enters `construct` on the calling thread, which must later call [`Self::end_innermost`].
    pub fn fork(construct: Construct) -> Option<Self> {
        let thread = Thread::current().filter(|_| !is_inside())?;
        let log = thread.log();
        let stack = arch::stack_pointer();
        // Signals stay on below, to spare two system calls, so their handlers need room.
        if log.is_half_full() {
            thread.work_off(None);
        }
        contain(|| {
            let mut recorder = log.location.lock();
            let region = match recorder.construct_at(construct.address) {
                Some(region) => region,
                None => {
                    // Defining may take the loader's lock, which must never be awaited under ours.
                    drop(recorder);
                    let region = construct.define();
                    recorder = log.location.lock();
                    recorder.remember_construct(construct.address, region);
                    region
                }
            };
            let roster = trace::is_on().then(Arc::<Roster>::default);
            let fork_point = recorder.fork(region, roster.clone(), stack);
            let end = AtomicU64::new(Self::RUNNING);
            let team = Self(Arc::new(Shared {
                fork_point,
                region,
                end,
                outer: log.led_team.take(),
                roster,
            }));
            log.led_team.set(Some(team.clone()));
            team
        })
    }

    /// Every member calls this as it starts, the master as number 0. A worker is then in the
    /// region until the master ends the team.
    pub fn join(&self, number: u32, size: u32) {
        let thread = Thread::current_or_adopt(|| Some(ThreadKind::OpenMp(self.numbers_of(number))));
        if let Some(roster) = &self.0.roster {
            let location = thread.map(|thread| thread.log().location.index);
            contain(|| roster.arrive(number, size, location));
        }
        if let Some(thread) = thread.filter(|_| number != 0) {
            let reference = Arc::into_raw(self.0.clone()) as usize;
            thread.append(Slot::new(Kind::JoinTeam, number as usize, reference));
        }
    }

    /// Leaves the region of the team that the calling thread forked last, on all its members.
    pub fn end_innermost() {
        let Some(thread) = Thread::current() else { return };
        let Some(team) = thread.log().led_team.take() else { return };
        team.0.end.store(clock::now(), Relaxed);
        if let Some(roster) = &team.0.roster {
            contain(|| roster.close());
        }
        thread.append(Slot::new(Kind::EndTeam, 0, 0));
        thread.log().led_team.set(team.0.outer.clone());
    }

    /// A pointer for [`Self::join_by_token`].
    pub fn token(&self) -> *const c_void {
        Arc::as_ptr(&self.0).cast()
    }

    /// # Safety
    /// `token` is from a team that its master has not yet ended.
    pub unsafe fn join_by_token(token: *const c_void, number: u32, size: u32) {
        // SAFETY: the master's reference keeps the team alive, and this one is never dropped.
        std::mem::ManuallyDrop::new(Self(unsafe { Arc::from_raw(token.cast()) }))
            .join(number, size);
    }

    /// # Safety
    /// `slot` is a [`Kind::JoinTeam`] that nobody has passed here before.
    pub(crate) unsafe fn take_from(slot: Slot) -> Self {
        // SAFETY: `join` left this reference for the log's reader.
        Self(unsafe { Arc::from_raw(slot.stack as *const Shared) })
    }

    pub(crate) fn fork_point(&self) -> &'static ForkPoint {
        self.0.fork_point
    }

    pub(crate) fn region(&self) -> RegionId {
        self.0.region
    }

    pub(crate) fn roster(&self) -> Option<Arc<Roster>> {
        self.0.roster.clone()
    }

    pub(crate) fn end(&self) -> u64 {
        self.0.end.load(Relaxed)
    }

    pub(crate) fn numbers_of(&self, number: u32) -> Vec<u32> {
        self.0.fork_point.thread_numbers.iter().copied().chain([number]).collect()
    }
}
