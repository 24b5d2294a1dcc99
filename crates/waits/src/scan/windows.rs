//! One-sided communication: epochs, and the stretches in which a target is outside MPI.

use std::collections::BTreeMap;

use otf2::{CollectiveOp, CommRef, Event, GroupRef, LockType, RmaWinRef};
use rustc_hash::FxHashMap;

use super::Scanner;
use crate::Metric;
use crate::records::*;
use crate::regions::Kind;

/// In place of a rank.
const ALL_TARGETS: u32 = u32::MAX;

#[derive(Clone, Copy)]
enum Action {
    Access { rank: u32, matching: u64 },
    Finish { matching: u64 },
    Lock { rank: u32, is_exclusive: bool },
    Unlock { rank: u32 },
    Group { kind: Kind, group: GroupRef },
}

pub(super) struct Use {
    window: RmaWinRef,
    comm: CommRef,
    action: Action,
    call: Call,
}

#[derive(Default)]
struct Window {
    /// The accesses of the open epoch, by the target's rank.
    accessed: BTreeMap<u32, Epoch>,
    /// The calls that opened the epochs.
    locks: FxHashMap<u32, (Call, bool)>,
    start: Option<Call>,
    post: Option<Call>,
    /// The targets of unfinished accesses under a lock.
    unfinished: FxHashMap<u64, u32>,
}

#[derive(Default)]
pub(super) struct State {
    windows: FxHashMap<RmaWinRef, Window>,
    outside_since: Option<u64>,
}

impl Scanner<'_, '_> {
    pub(super) fn window_event(&mut self, event: Event) -> bool {
        let (window, action, (put, got)) = match event {
            Event::RmaCollectiveBegin {} => {
                self.messages.begin = Some(self.now);
                return true;
            }
            Event::RmaCollectiveEnd { operation, window, .. } => {
                self.window_collective(operation, window);
                return true;
            }
            Event::RmaPut { window, remote: rank, bytes, matching } => {
                (window, Action::Access { rank, matching }, (bytes, 0))
            }
            Event::RmaGet { window, remote: rank, bytes, matching } => {
                (window, Action::Access { rank, matching }, (0, bytes))
            }
            Event::RmaAtomic { window, remote: rank, sent, received, matching, .. } => {
                (window, Action::Access { rank, matching }, (sent, received))
            }
            Event::RmaOpCompleteBlocking { window, matching }
            | Event::RmaOpCompleteNonBlocking { window, matching }
            | Event::RmaOpCompleteRemote { window, matching } => {
                (window, Action::Finish { matching }, (0, 0))
            }
            Event::RmaRequestLock { window, remote: rank, kind, .. }
            | Event::RmaAcquireLock { window, remote: rank, kind, .. } => {
                (window, Action::Lock { rank, is_exclusive: kind == LockType::EXCLUSIVE }, (0, 0))
            }
            Event::RmaReleaseLock { window, remote: rank, .. } => {
                (window, Action::Unlock { rank }, (0, 0))
            }
            Event::RmaGroupSync { window, group, .. } => {
                (window, Action::Group { kind: self.tree.top().kind, group }, (0, 0))
            }
            _ => return false,
        };
        if let Some(comm) = self.comm_of(window) {
            self.count(Metric::BytesPut, put);
            self.count(Metric::BytesGot, got);
            let call = self.mpi_call();
            self.messages.pending.window_uses.push(Use { window, comm, action, call });
            self.complete_unless_in_call();
        }
        true
    }

    /// Copies to and from a GPU use windows too.
    fn comm_of(&self, window: RmaWinRef) -> Option<CommRef> {
        Some(self.catalogue.definitions.get(window)?.comm).filter(|&it| self.catalogue.is_mpi(it))
    }

    fn window_collective(&mut self, operation: CollectiveOp, window: RmaWinRef) {
        let pattern = match operation {
            CollectiveOp::CREATE_HANDLE | CollectiveOp::CREATE_HANDLE_AND_ALLOCATE => {
                Pattern::Create
            }
            CollectiveOp::BARRIER => Pattern::Fence,
            _ => Pattern::Free,
        };
        let role = self.comm_of(window).map_or(Role::default(), |comm| self.role(comm));
        let accessed = self.windows.windows.remove(&window).unwrap_or_default().accessed;
        let accesses =
            accessed.into_iter().map(|(rank, epoch)| (rank, epoch.last_access)).collect();
        self.collective(
            Series::Window,
            Role { pattern, subject: window.0.into(), ..role },
            accesses,
        );
    }

    pub(super) fn complete_window_use(&mut self, Use { window: id, comm, action, call }: Use) {
        let call = Call { leave: self.now, ..call };
        let window = self.windows.windows.entry(id).or_default();
        match action {
            Action::Access { rank, matching } => {
                note(window.accessed.entry(rank).or_default(), &call, true);
                if window.locks.contains_key(&rank) || window.locks.contains_key(&ALL_TARGETS) {
                    window.unfinished.insert(matching, rank);
                    self.need_progress(comm, rank, &call, Metric::AccessProgress);
                }
            }
            Action::Finish { matching } => {
                let Some(rank) = window.unfinished.remove(&matching) else { return };
                window
                    .accessed
                    .get_mut(&rank)
                    .into_iter()
                    .for_each(|epoch| note(epoch, &call, false));
                self.need_progress(comm, rank, &call, Metric::SyncProgress);
            }
            Action::Lock { rank, is_exclusive } => {
                window.locks.entry(rank).or_insert((call, is_exclusive));
                self.need_progress(comm, rank, &call, Metric::SyncProgress);
            }
            Action::Unlock { rank } => {
                let Some((open, is_exclusive)) = window.locks.remove(&rank) else { return };
                let accessed = match rank {
                    ALL_TARGETS => std::mem::take(&mut window.accessed),
                    _ => [(rank, window.accessed.remove(&rank).unwrap_or_default())].into(),
                };
                window.unfinished.retain(|_, target| !accessed.contains_key(target));
                for (rank, epoch) in accessed {
                    let Some(target) = self.peer(comm, rank) else { continue };
                    let (window, origin) = (id.0, Epoch::ANY_ORIGIN);
                    self.ports.posts.epochs.send(&Epoch {
                        window,
                        target,
                        origin,
                        is_exclusive,
                        open,
                        close: call,
                        ..epoch
                    });
                    self.need_progress(comm, rank, &call, Metric::SyncProgress);
                }
            }
            Action::Group { kind: Kind::Start, .. } => window.start = Some(call),
            Action::Group { kind: Kind::Post, .. } => window.post = Some(call),
            Action::Group { kind: Kind::Complete, group } => {
                let Some(open) = window.start.take() else { return };
                let accessed = std::mem::take(&mut window.accessed).into_iter();
                let mut accessed: FxHashMap<_, _> = accessed
                    .filter_map(|(rank, epoch)| Some((self.peer(comm, rank)?, epoch)))
                    .collect();
                for target in self.catalogue.processes_of(group) {
                    let epoch = accessed.remove(&target).unwrap_or_default();
                    let origin = self.location.process;
                    self.ports.posts.epochs.send(&Epoch {
                        window: id.0,
                        target,
                        origin,
                        open,
                        close: call,
                        ..epoch
                    });
                }
            }
            Action::Group { kind, group } => {
                let Some(open) = window.post.take() else { return };
                let close = if kind == Kind::WindowWait {
                    call
                } else {
                    Call { enter: call.leave, ..call }
                };
                let (window, target) = (id.0, self.location.process);
                for origin in self.catalogue.processes_of(group) {
                    let epoch = Epoch {
                        window,
                        target,
                        origin,
                        is_exposure: true,
                        open,
                        close,
                        ..Epoch::default()
                    };
                    self.ports.posts.epochs.send(&epoch);
                }
            }
        }
    }

    /// Under a lock, a call may be held up until its target enters MPI.
    fn need_progress(&mut self, comm: CommRef, rank: u32, call: &Call, metric: Metric) {
        if let Some(process) = self.peer(comm, rank).filter(|&it| it != self.location.process) {
            self.ports.posts.overlaps.send(&Overlap {
                process,
                on_device: false,
                is_waiter: true,
                metric,
                call: *call,
            });
        }
    }

    pub(super) fn enter_library(&mut self) {
        if let Some(enter) = self.windows.outside_since.take().filter(|_| self.location.is_main) {
            let call = Call {
                place: self.stretch.place,
                path: self.tree.caller(),
                enter,
                leave: self.now,
            };
            self.ports.posts.overlaps.send(&Overlap {
                process: self.location.process,
                call,
                ..Overlap::default()
            });
        }
    }

    pub(super) fn leave_library(&mut self) {
        self.windows.outside_since = Some(self.now);
    }
}

fn note(epoch: &mut Epoch, call: &Call, is_access: bool) {
    if call.ticks() > epoch.longest.ticks() {
        (epoch.longest, epoch.longest_is_access) = (*call, is_access);
    }
    if is_access {
        epoch.last_access = call.leave;
    }
}
