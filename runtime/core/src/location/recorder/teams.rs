//! The recorder's side of fork and join.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Recorder;
use crate::location::call_stack::FrameKind;
use crate::location::call_tree::NodeId;
use crate::log::Slot;
use crate::team::{ForkPoint, Ledger, RUNNING, Start, Team, TeamRegions};
use crate::trace::{self, Tracer};

#[derive(Default)]
pub(super) struct Teams {
    /// This thread's number in each team that it is in, outermost first.
    pub thread_numbers: Vec<u32>,
    fork_points: FxHashMap<NodeId, Vec<&'static ForkPoint>>,
    /// Where this thread notes its next team as a master.
    own: Option<(Arc<Ledger>, usize)>,
    /// The ledger of each open team that it leads.
    led: Vec<Arc<Ledger>>,
    /// The ledger of the team that it joined last, and that team's entry until it has left.
    joined_ledger: Option<Arc<Ledger>>,
    joined: Option<usize>,
}

impl Teams {
    pub fn end_of_joined(&self) -> u64 {
        let joined = self.joined_ledger.as_ref().zip(self.joined);
        joined.map_or(RUNNING, |(ledger, index)| ledger.0[index].end())
    }
}

impl Recorder {
    /// Where the calling thread stands, whose stack pointer is `stack`.
    pub fn fork_point(&mut self, stack: usize) -> &'static ForkPoint {
        self.catch_up();
        self.advance_to_now();
        let depth = self.depth_of(stack);
        self.stack.unwind(depth, self.time);
        let Teams { fork_points, thread_numbers, .. } = &mut self.teams;
        let tree = &self.pause.as_ref().map_or(&self.stack, |pause| &pause.recorded).tree;
        let known = fork_points.entry(tree.current()).or_default();
        let same = known.iter().find(|point| point.thread_numbers.iter().eq(&*thread_numbers));
        same.copied().unwrap_or_else(|| {
            let (path, thread_numbers) = (tree.current_path(), thread_numbers.clone());
            let point: &ForkPoint = Box::leak(Box::new(ForkPoint { path, thread_numbers }));
            known.push(point);
            point
        })
    }

    /// Enters a parallel region as its master, and notes for the workers where it stands.
    pub fn fork(
        &mut self,
        regions: TeamRegions,
        outer: Option<Team>,
        stack: usize,
    ) -> Option<Team> {
        let fork_point = self.fork_point(stack);
        let roster = trace::is_on().then(Arc::default);
        let own = self.teams.own.take().filter(|(ledger, next)| *next < ledger.0.len());
        let (ledger, index) = own.unwrap_or_else(|| (Ledger::new(), 0));
        let start = Start { fork_point, regions, roster, outer };
        self.stack.enter_team(ledger.0[index].start.get_or_init(|| start), 0, self.time);
        let team = Team::new(&ledger, index);
        self.teams.thread_numbers.push(0);
        self.teams.led.push(ledger.clone());
        self.teams.own = Some((ledger, index + 1));
        team
    }

    /// Waits for the workers of a team that the trace does not show yet.
    pub fn await_members(&mut self) {
        self.stack.tracer.iter_mut().for_each(Tracer::resume);
    }

    pub(super) fn end_led_team(&mut self) {
        self.stack.leave_team(FrameKind::LedTeam, self.time);
        self.teams.thread_numbers.pop();
        self.teams.led.pop();
    }

    /// # Safety
    /// `slot` is a `JoinTeam` that nobody has passed here before.
    pub(super) unsafe fn join_team(&mut self, slot: Slot) {
        self.leave_joined_team();
        let teams = &mut self.teams;
        // SAFETY: the caller's contract.
        if let Some((index, number)) = unsafe { Team::unpack(slot, &mut teams.joined_ledger) }
            && let Some(ledger) = &teams.joined_ledger
            && let Some(start) = ledger.0[index].start.get()
        {
            self.stack.tree.begin_graft(&start.fork_point.path);
            self.stack.enter_team(start, number, self.time);
            teams.thread_numbers.extend(&start.fork_point.thread_numbers);
            teams.thread_numbers.push(number);
            teams.joined = Some(index);
            self.team_end = teams.end_of_joined();
        }
    }

    #[cold]
    pub(super) fn leave_joined_team(&mut self) {
        if self.teams.joined.take().is_some() {
            let end = std::mem::replace(&mut self.team_end, RUNNING);
            if end != RUNNING {
                self.time = self.time.max(end);
            }
            self.stack.leave_team(FrameKind::JoinedTeam, self.time);
            self.teams.thread_numbers.clear();
            self.end_pause_if_over();
        }
    }
}
