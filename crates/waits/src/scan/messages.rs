//! MPI's messages, requests and collective operations.

use std::collections::hash_map::Entry;

use otf2::{CollectiveOp, CommRef, Event, ROOT_IS_SELF};
use rustc_hash::FxHashMap;

use super::{Frame, Scanner, windows};
use crate::Metric;
use crate::records::*;
use crate::regions::Kind;

/// More open requests than this are probably completed by other threads, so they go to disk.
const MOST_REQUESTS: usize = 1 << 14;

/// Records that lack only the end of their call.
#[derive(Default)]
pub(super) struct Pending {
    transfers: Vec<Transfer>,
    halves: Vec<Half>,
    members: Vec<Member>,
    pub window_uses: Vec<windows::Use>,
}

#[derive(Default)]
pub(super) struct State {
    pub pending: Pending,
    requests: FxHashMap<u64, Half>,
    /// The requests of neighbourhood collectives, whose completion looks like any other's.
    neighbourly: rustc_hash::FxHashSet<u64>,
    peers: FxHashMap<(CommRef, u32), Option<u32>>,
    roles: FxHashMap<CommRef, Role>,
    sequences: FxHashMap<(Series, u64), u64>,
    /// When the open collective operation began.
    pub begin: Option<u64>,
}

fn pattern(operation: CollectiveOp) -> Option<Pattern> {
    use CollectiveOp as Op;
    Some(match operation {
        Op::BARRIER => Pattern::Barrier,
        Op::BCAST | Op::SCATTER | Op::SCATTERV => Pattern::Broadcast,
        Op::REDUCE | Op::GATHER | Op::GATHERV => Pattern::Reduce,
        Op::SCAN | Op::EXSCAN => Pattern::Scan,
        Op::ALLTOALLV | Op::ALLTOALLW => Pattern::Sparse,
        Op::ALLGATHER
        | Op::ALLGATHERV
        | Op::ALLTOALL
        | Op::ALLREDUCE
        | Op::REDUCE_SCATTER
        | Op::REDUCE_SCATTER_BLOCK => Pattern::AllToAll,
        _ => return None,
    })
}

impl Scanner<'_, '_> {
    pub(super) fn message_event(&mut self, event: &Event) -> bool {
        let kind = self.tree.top().kind;
        match *event {
            Event::MpiSend { receiver, comm, tag, bytes } => {
                let channel = self.count_send(comm, receiver, tag, bytes);
                self.transfer(channel, true, kind == Kind::BlockingSend, bytes);
            }
            Event::MpiRecv { sender, comm, tag, bytes } => {
                self.count_receive(bytes);
                let channel = self.channel_from(comm, sender, tag);
                self.transfer(channel, false, kind != Kind::Test, bytes);
            }
            // A matching probe takes the message out of the queue, and is the call that waits.
            Event::MpiProbe { sender, comm, tag, message } if message != u64::MAX => {
                let channel = self.channel_from(comm, sender, tag);
                self.transfer(channel, false, kind != Kind::Test, 0);
            }
            Event::MpiMrecv { bytes, .. } | Event::MpiImrecv { bytes, .. } => {
                self.count_receive(bytes)
            }
            Event::MpiIsend { receiver, comm, tag, bytes, request } => {
                let channel = self.count_send(comm, receiver, tag, bytes);
                self.half(request, Step::Send, Half { channel, bytes, ..Half::default() });
            }
            Event::MpiIrecvRequest { request } => {
                self.half(request, Step::Receive, Half::default())
            }
            Event::MpiIsendComplete { request } => self.half(request, Step::Done, Half::default()),
            Event::MpiIrecv { sender, comm, tag, bytes, request } => {
                self.count_receive(bytes);
                let channel = self.channel_from(comm, sender, tag);
                self.half(request, Step::Done, Half { channel, bytes, ..Half::default() });
            }
            Event::MpiRequestCancelled { request } => {
                self.half(request, Step::Cancelled, Half::default())
            }
            Event::NonBlockingCollectiveRequest { request } => {
                if kind == Kind::Neighbours {
                    self.messages.neighbourly.insert(request);
                }
                self.half(request, Step::Collective, Half::default());
            }
            Event::NonBlockingCollectiveComplete {
                operation,
                comm,
                root,
                sent,
                received,
                request,
            } => {
                let mut role = self.count_collective(operation, comm, root, (sent, received));
                if self.messages.neighbourly.remove(&request) {
                    role.pattern = Pattern::Unknown;
                }
                self.half(request, Step::Done, Half { role, ..Half::default() });
            }
            Event::MpiCollectiveBegin {} => self.messages.begin = Some(self.now),
            Event::MpiCollectiveEnd { operation, comm, root, sent, received } => {
                let mut role = self.count_collective(operation, comm, root, (sent, received));
                if kind == Kind::Neighbours {
                    role.pattern = Pattern::Unknown;
                }
                self.collective(Series::Blocking, role, Vec::new());
            }
            _ => return false,
        }
        true
    }

    pub(super) fn peer(&mut self, comm: CommRef, rank: u32) -> Option<u32> {
        let find = || self.catalogue.peer(comm, self.location.process, rank);
        *self.messages.peers.entry((comm, rank)).or_insert_with(find)
    }

    pub(super) fn role(&mut self, comm: CommRef) -> Role {
        let find = || self.catalogue.role(comm, self.location.process);
        *self.messages.roles.entry(comm).or_insert_with(find)
    }

    /// A peer that the trace does not define matches nothing.
    fn channel_from(&mut self, comm: CommRef, sender: u32, tag: u32) -> Channel {
        let sender = self.peer(comm, sender).unwrap_or(u32::MAX);
        Channel { receiver: self.location.process, sender, comm: comm.0, tag }
    }

    fn count_send(&mut self, comm: CommRef, receiver: u32, tag: u32, bytes: u64) -> Channel {
        self.count(if bytes == 0 { Metric::EmptySends } else { Metric::Sends }, 1);
        self.count(Metric::BytesSent, bytes);
        let Channel { receiver: sender, sender: receiver, .. } =
            self.channel_from(comm, receiver, tag);
        Channel { receiver, sender, comm: comm.0, tag }
    }

    fn count_receive(&mut self, bytes: u64) {
        self.count(if bytes == 0 { Metric::EmptyReceives } else { Metric::Receives }, 1);
        self.count(Metric::BytesReceived, bytes);
    }

    fn count_collective(
        &mut self,
        operation: CollectiveOp,
        comm: CommRef,
        root: u32,
        (sent, received): (u64, u64),
    ) -> Role {
        // Making and freeing communicators is recorded as a collective too, but not by every member.
        let Some(pattern) = pattern(operation) else { return Role::default() };
        let (sends, receives) = (sent > 0, received > 0);
        let counted = match (sends, receives) {
            (false, false) => Metric::EmptyCollectives,
            (true, false) => Metric::CollectiveSends,
            (false, true) => Metric::CollectiveReceives,
            (true, true) => Metric::Exchanges,
        };
        self.count(counted, 1);
        self.count(Metric::CollectiveBytesOut, sent);
        self.count(Metric::CollectiveBytesIn, received);
        let is_root = root == ROOT_IS_SELF || self.peer(comm, root) == Some(self.location.process);
        Role { pattern, is_root, sends, receives, ..self.role(comm) }
    }

    /// Without a region around it, an operation has no duration, and so cannot wait.
    pub(super) fn mpi_call(&mut self) -> Call {
        if self.tree.top().kind.is_mpi() { self.call() } else { self.instant() }
    }

    /// Outside an MPI region, no call's end will come.
    pub(super) fn complete_unless_in_call(&mut self) {
        if !self.tree.top().kind.is_mpi() {
            self.complete();
        }
    }

    fn transfer(&mut self, channel: Channel, is_send: bool, blocks: bool, bytes: u64) {
        let (call, done) = (self.mpi_call(), self.now);
        let posted = if is_send { done } else { call.enter };
        self.messages.pending.transfers.push(Transfer {
            channel,
            is_send,
            blocks,
            posted,
            done,
            bytes,
            start: call,
            end: call,
        });
        self.complete_unless_in_call();
    }

    #[inline(always)]
    fn half(&mut self, request: u64, step: Step, details: Half) {
        let blocks = self.tree.top().kind == Kind::Wait;
        let (process, time, call) = (self.location.process, self.now, self.mpi_call());
        self.messages.pending.halves.push(Half {
            process,
            request,
            step,
            time,
            call,
            blocks,
            ..details
        });
        self.complete_unless_in_call();
    }

    pub(super) fn collective(&mut self, series: Series, role: Role, accesses: Vec<(u32, u64)>) {
        let begin = self.messages.begin.take();
        if role.size > 1 {
            let call = self.mpi_call();
            let (begin, end) = (begin.unwrap_or(0).max(call.enter), self.now);
            let member = Member {
                series,
                role,
                begin,
                end,
                blocks: true,
                start: call,
                call,
                accesses,
                ..Member::default()
            };
            self.messages.pending.members.push(member);
            self.complete_unless_in_call();
        }
    }

    pub(super) fn end_mpi_call(&mut self, frame: &Frame) {
        let is_unfinished = self.messages.begin.take().is_some();
        match frame.kind {
            Kind::Init => self.world_collective(Pattern::Init),
            Kind::Finalize => self.world_collective(Pattern::Finalize),
            _ if is_unfinished => self.count(Metric::UnmatchedCollectives, 1),
            _ => {}
        }
        self.complete();
        self.leave_library();
    }

    fn world_collective(&mut self, pattern: Pattern) {
        let (size, rank) = (self.catalogue.world_size, self.location.process);
        let role = Role { pattern, subject: pattern as u64, size, rank, ..Role::default() };
        self.collective(Series::World, role, Vec::new());
    }

    fn complete(&mut self) {
        let (posts, process, now) = (&mut self.ports.posts, self.location.process, self.now);
        let State { pending, requests, sequences, .. } = &mut self.messages;
        for transfer in &mut pending.transfers {
            (transfer.start.leave, transfer.end.leave) = (now, now);
            posts.transfers.send(transfer);
        }
        pending.transfers.clear();
        for half in &mut pending.halves {
            half.call.leave = now;
            match (requests.entry(half.request), half.step < Step::Done) {
                (Entry::Vacant(slot), true) => _ = slot.insert(*half),
                (Entry::Occupied(mut older), true) => posts.halves.send(&older.insert(*half)),
                (Entry::Vacant(_), false) => posts.halves.send(half),
                (Entry::Occupied(start), false) => {
                    posts.request(start.get(), Some(half));
                    start.remove();
                }
            }
        }
        pending.halves.clear();
        for mut member in pending.members.drain(..) {
            (member.start.leave, member.call.leave) = (now, now);
            if self.catalogue.processes[process as usize].threads > 1 {
                posts.unnumbered.send(&Unnumbered { process, member });
            } else {
                let count = sequences.entry((member.series, member.role.subject)).or_default();
                member.sequence = std::mem::replace(count, *count + 1);
                posts.members.send(&member);
            }
        }
        if requests.len() > MOST_REQUESTS {
            self.hand_over_requests();
        }
        if !self.messages.pending.window_uses.is_empty() {
            for usage in std::mem::take(&mut self.messages.pending.window_uses) {
                self.complete_window_use(usage);
            }
        }
    }

    /// Leaves the open requests to the stage that sees all threads of the process.
    pub(super) fn hand_over_requests(&mut self) {
        self.messages.requests.drain().for_each(|(_, start)| self.ports.posts.halves.send(&start));
    }
}
