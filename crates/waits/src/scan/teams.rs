//! OpenMP's teams, barriers and tasks.
//!
//! On every member, a parallel region lasts from the master's fork to its join.

use otf2::{CommRef, Event};
use rustc_hash::FxHashMap;

use super::{Frame, Scanner};
use crate::Metric;
use crate::records::*;
use crate::regions::{self, Kind};

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
enum Task {
    #[default]
    Initial,
    /// Of the team that is nested so deep on this thread.
    Implicit(usize),
    Explicit {
        team: CommRef,
        creator: u32,
        generation: u32,
    },
}

/// This thread's part in a team.
struct Share {
    team: CommRef,
    /// The master's record of the fork, if there is one.
    fork: Option<Call>,
    is_master: bool,
    /// This thread's point at the fork.
    start: Place,
    barriers: u64,
    outer_task: Task,
    /// The height of the stack before the team.
    height: usize,
}

/// A team that this thread has forked and not yet joined.
struct OpenFork {
    span: Call,
    team: Option<CommRef>,
    /// The parallel region once it has been left, and when that was.
    left: Option<(Frame, u64)>,
}

#[derive(Default)]
pub(super) struct State {
    shares: Vec<Share>,
    forks: Vec<OpenFork>,
    /// Whether a team has begun and its region has not.
    opening: bool,
    task: Task,
    suspended: FxHashMap<Task, Vec<Frame>>,
    /// The trace has ended, so barriers that are open were never passed.
    pub is_cut_short: bool,
}

impl State {
    #[inline(always)]
    pub fn is_opening(&self) -> bool {
        self.opening
    }

    fn implicit_task(&self) -> Task {
        if self.shares.is_empty() { Task::Initial } else { Task::Implicit(self.shares.len()) }
    }
}

impl Scanner<'_, '_> {
    pub(super) fn team_event(&mut self, event: Event) -> bool {
        match event {
            Event::ThreadFork { .. } => {
                let span = self.instant();
                self.teams.forks.push(OpenFork { span, team: None, left: None });
            }
            Event::ThreadTeamBegin { team } => self.begin_share(team),
            Event::ThreadTeamEnd { .. } => self.end_share(),
            Event::ThreadJoin { .. } => self.join(),
            Event::ThreadTaskSwitch { generation: 0, .. } => {
                self.switch_to(self.teams.implicit_task())
            }
            Event::ThreadTaskSwitch { team, creator, generation } => {
                self.switch_to(Task::Explicit { team, creator, generation });
            }
            _ => return false,
        }
        true
    }

    fn begin_share(&mut self, team: CommRef) {
        let (height, outer_task) = (self.tree.stack.len(), self.teams.task);
        let own = self.teams.forks.last_mut().filter(|fork| fork.team.is_none()).map(|fork| {
            fork.team = Some(team);
            fork.span
        });
        let (fork, start) = match own {
            Some(span) => (own, span.place),
            None => {
                let fork = self.find_fork(team);
                self.tree.charge(self.now);
                let start = self.point();
                self.tree.push_floor(fork.map_or(PathId::ROOT, |fork| fork.path));
                self.tree.charged = fork.map_or(self.now, |fork| fork.enter);
                (fork, start)
            }
        };
        let is_master = own.is_some();
        self.teams.shares.push(Share {
            team,
            fork,
            is_master,
            start,
            barriers: 0,
            outer_task,
            height,
        });
        self.teams.task = self.teams.implicit_task();
        self.teams.opening = true;
    }

    /// The team's latest fork so far. The next cannot come before this thread is done.
    fn find_fork(&mut self, team: CommRef) -> Option<Call> {
        let (own, mut found) = ((self.index(), self.now), None);
        while let Some(fork) = self.ports.forks.next_if(|it| (it.worker, it.span.enter) <= own) {
            if fork.worker == own.0 && fork.team == team.0 {
                found = Some(fork.span);
                // Coarse clocks give several forks one time.
                if fork.span.leave >= own.1 {
                    break;
                }
            }
        }
        found
    }

    /// Whether this thread's next region opens its share of another's team.
    pub(super) fn is_joining_team(&self) -> bool {
        self.teams.opening && self.teams.shares.last().is_some_and(|share| !share.is_master)
    }

    /// A fork's record has no stack, so its callers come with the parallel region.
    pub(super) fn move_fork_to_top(&mut self) {
        if let (Some(share), Some(fork)) =
            (self.teams.shares.last_mut(), self.teams.forks.last_mut())
        {
            fork.span.path = self.tree.top().path;
            (share.fork, share.height) = (Some(fork.span), self.tree.stack.len());
        }
    }

    /// Enters the first region of a share, if it is the parallel one.
    #[cold]
    pub(super) fn open_team(&mut self, region: u32) -> bool {
        self.teams.opening = false;
        let is_parallel = self.catalogue.kind(region) == Kind::Parallel;
        let forked = self.tree.charged;
        if is_parallel {
            self.tree.push(region, self.now);
            self.count(Metric::ThreadManagement, self.now - forked);
            self.count(Metric::Fork, self.now - forked);
        }
        if let Some(share) = self.teams.shares.last() {
            let call = Call {
                place: share.start,
                path: self.tree.top().path,
                enter: forked,
                leave: self.now,
            };
            let is_outermost = self.teams.shares.len() == 1;
            let scope = if is_outermost { Scope::OutermostTeam } else { Scope::Team };
            let mut meeting = Meeting::at(&call, scope, share.team.0, call.ticks());
            match share.fork {
                Some(fork) if !share.is_master => {
                    (meeting.cause, meeting.diverts) = (fork.place, true)
                }
                _ if is_outermost => meeting.idle_threads = self.location.workers,
                _ => {}
            }
            self.ports.posts.meet(&meeting);
        }
        is_parallel
    }

    pub(super) fn close_team(&mut self, frame: Frame) {
        let Some(share) = self.teams.shares.last() else { return };
        if self.tree.stack.len() != share.height + 1 + usize::from(!share.is_master) {
            return;
        }
        match (share.is_master, self.teams.forks.last_mut()) {
            (true, Some(fork)) => fork.left = Some((frame, self.now)),
            _ => {
                let until_join = share.fork.map_or(0, |fork| fork.leave.saturating_sub(self.now));
                self.tree.add_time(&frame, until_join);
                self.count(Metric::ThreadManagement, until_join);
            }
        }
    }

    fn end_share(&mut self) {
        self.switch_to(self.teams.implicit_task());
        let Some(&Share { height, is_master, outer_task, .. }) = self.teams.shares.last() else {
            return;
        };
        while self.tree.stack.len() > height {
            self.pop();
        }
        if !is_master {
            // A worker's time in the closing barrier delays nobody.
            self.tree.take_recent(&mut self.stretch.times);
        }
        self.teams.shares.pop();
        (self.teams.task, self.teams.opening) = (outer_task, false);
    }

    fn join(&mut self) {
        let Some(OpenFork { span, team, left }) = self.teams.forks.pop() else { return };
        if let Some((frame, since)) = left.filter(|&(_, since)| since == self.tree.charged) {
            self.tree.add_time(&frame, self.now - since);
            self.tree.charged = self.now;
            let location = self.index();
            self.ports.posts.tally.add(
                location,
                Metric::ThreadManagement,
                frame.path,
                self.now - since,
            );
        }
        let Some(team) = team else { return };
        let span = Call { leave: self.now, ..span };
        self.result.fork_checksum =
            self.result.fork_checksum.wrapping_add(span.path.child(team.0).bits());
        for &worker in self.catalogue.team(team).iter().filter(|&&it| it != span.place.location()) {
            self.ports.forks_made.send(&Fork { worker, team: team.0, span });
        }
    }

    /// A thread is ready once it has no more tasks to run in the barrier.
    pub(super) fn team_barrier(&mut self, frame: &Frame, pattern: Pattern) {
        let outermost = self.teams.shares.len() == 1;
        let Some(share) = self.teams.shares.last_mut() else { return };
        share.barriers += 1;
        let (Some(fork), sequence, team) = (share.fork, share.barriers, share.team) else { return };
        let size = self.catalogue.team(team).len() as u32;
        if self.teams.is_cut_short {
            return;
        }
        let call = Call { enter: self.tree.charged, ..self.call() };
        self.ports.posts.members.send(&Member {
            series: Series::Team,
            sequence,
            role: Role {
                pattern,
                subject: fork.place.bits,
                group: team.0,
                size,
                ..Role::default()
            },
            begin: call.enter,
            end: call.leave,
            blocks: true,
            start: call,
            call,
            idle: self.tree.time_in(frame),
            outermost,
            accesses: Vec::new(),
        });
    }

    /// Each task has a stack of its own, so its time counts in none of the regions that it suspends.
    fn switch_to(&mut self, task: Task) {
        let previous = self.teams.task;
        let resumed = self.teams.suspended.remove(&task);
        let is_explicit = |task| matches!(task, Task::Explicit { .. });
        if task == previous || (resumed.is_none() && !is_explicit(task)) {
            return;
        }
        self.tree.charge(self.now);
        let stack = std::mem::replace(&mut self.tree.stack, resumed.unwrap_or_default());
        if self.tree.stack.is_empty() {
            self.tree.push_below_root(regions::TASKS);
        }
        if stack.len() > 1 || !is_explicit(previous) {
            self.teams.suspended.insert(previous, stack);
        }
        self.teams.task = task;
    }

    pub(super) fn end_teams(&mut self) {
        while let Some(share) = self.teams.shares.last() {
            let is_master = share.is_master;
            self.end_share();
            if is_master {
                self.join();
            }
        }
        while !self.teams.forks.is_empty() {
            self.join();
        }
        self.switch_to(Task::Initial);
    }

    /// The workers are idle from the last team to the end.
    pub(super) fn end_serial_time(&mut self, end: &Call) {
        if self.location.workers > 0 && self.location.is_main {
            let idle_threads = self.location.workers;
            self.ports
                .posts
                .meet(&Meeting { idle_threads, ..Meeting::at(end, Scope::Nobody, 0, 0) });
        }
    }
}
