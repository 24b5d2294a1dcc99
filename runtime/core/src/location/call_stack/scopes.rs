//! Teams, tasks and constructs on the call stack.
//!
//! A task's frames lie on top of those that it suspends, as on the machine's stack. In the tree
//! they hang under `TASKS`, or recursive tasks would make a call path each. The suspended frames
//! must not count that time again, so the stack's clock is set back when a task is left.

use scorep_model::RegionId;

use super::{CallStack, FrameKind};
use crate::Record;
use crate::construct::Class;
use crate::regions::TASKS;
use crate::task::Task;
use crate::team::Start;
use crate::trace::Role;

/// The frame of a team or of an explicit task.
#[derive(Clone, Copy)]
pub(super) struct Scope {
    position: usize,
    /// For a team, this thread's implicit task.
    task: Task,
    /// The one that ends a team.
    barrier: Option<RegionId>,
}

impl CallStack {
    /// A worker must have grafted the tree under the master's path.
    pub fn enter_team(&mut self, start: &Start, number: u32, time: u64) {
        let (kind, role) = match number {
            0 => (FrameKind::LedTeam, Role::Master),
            _ => (FrameKind::JoinedTeam, Role::Worker),
        };
        let (task, barrier) = (Task::implicit_of(number), Some(start.regions.barrier));
        self.scopes.push(Scope { position: self.frames.len(), task, barrier });
        self.enter_region(start.regions.parallel, kind, None, time);
        if let Some((tracer, roster)) = self.tracer.as_mut().zip(start.roster.as_ref()) {
            tracer.begin_team(time, start.regions.parallel, roster.clone(), role);
        }
    }

    pub fn leave_team(&mut self, kind: FrameKind, time: u64) {
        if let Some(position) = self.frames.iter().rposition(|frame| frame.kind == kind) {
            if kind == FrameKind::JoinedTeam {
                self.cut_ranges_from(position);
            }
            self.close_from(position, time);
        }
    }

    pub fn enter_team_barrier(&mut self, time: u64) {
        if let Some(barrier) = self.scopes.last().and_then(|scope| scope.barrier) {
            self.enter_construct(barrier, Class::Barrier, time);
        }
    }

    pub fn enter_construct(&mut self, region: RegionId, class: Class, time: u64) {
        if matches!(class, Class::Worksharing | Class::Barrier) {
            let kinds = self.frames.iter().rev().map(|frame| frame.kind);
            let mut constructs = kinds.take_while(|kind| matches!(kind, FrameKind::Construct(_)));
            if constructs.any(|kind| kind == FrameKind::Construct(Class::Worksharing)) {
                self.leave_construct(Class::Worksharing, time);
            }
        }
        self.enter_region(region, FrameKind::Construct(class), None, time);
    }

    pub fn leave_construct(&mut self, class: Class, time: u64) {
        if class == Class::Barrier {
            self.resume_task(Task::IMPLICIT, time);
        }
        let first = self.scopes.last().map_or(0, |scope| scope.position);
        let kind = FrameKind::Construct(class);
        if let Some(offset) = self.frames[first..].iter().rposition(|frame| frame.kind == kind) {
            self.close_from(first + offset, time);
        }
    }

    pub fn create_task(&mut self, task: Task, time: u64) {
        if let Some(tracer) = &mut self.tracer {
            tracer.record_task(time, task, |team, creator, generation| Record::ThreadTaskCreate {
                team,
                creator,
                generation,
            });
        }
    }

    pub fn begin_task(&mut self, task: Task, time: u64) {
        self.scopes.push(Scope { position: self.frames.len(), task, barrier: None });
        self.trace_switch(time);
        self.tree.begin_graft(&[TASKS.id()]);
        self.enter_region(task.region(), FrameKind::Task, None, time);
    }

    /// Makes `task` the current one. The tasks that this leaves, and `task` if it is not on this
    /// stack, are untied and run in pieces.
    pub fn resume_task(&mut self, task: Task, time: u64) {
        let mut of_team = self.scopes.iter().rev().take_while(|scope| !scope.task.is_implicit());
        let above = if task.is_implicit() {
            Some(of_team.count())
        } else {
            of_team.position(|scope| scope.task == task)
        };
        match above {
            Some(above) => (0..above).for_each(|_| self.interrupt_task(time)),
            None => self.begin_task(task, time),
        }
    }

    pub fn complete_task(&mut self, task: Task, time: u64) {
        self.resume_task(task, time);
        if let Some(&Scope { position, .. }) = self.scopes.last() {
            self.cut_ranges_from(position);
            self.close_from(position, time);
        }
    }

    #[cold]
    fn interrupt_task(&mut self, time: u64) {
        let Some(Scope { position, .. }) = self.scopes.pop() else { return };
        self.cut_ranges_from(position);
        self.close_from(position + 1, time);
        if let Some(frame) = self.take_innermost() {
            self.leave_unfinished(&frame, time);
            self.tree.end_graft();
            self.lent = time - frame.start;
            self.trace_switch(time);
        }
    }

    /// Follows the end of a team's or a task's frame, which had that `start`.
    #[inline(never)]
    pub(super) fn close_scope(&mut self, start: u64, time: u64) {
        let Some(scope) = self.scopes.pop().filter(|it| !it.task.is_implicit()) else { return };
        self.lent = time - start;
        if let Some(tracer) = &mut self.tracer {
            tracer.record_task(time, scope.task, |team, creator, generation| {
                Record::ThreadTaskComplete { team, creator, generation }
            });
        }
        self.trace_switch(time);
    }

    fn trace_switch(&mut self, time: u64) {
        if let Some(tracer) = &mut self.tracer {
            let task = self.scopes.last().map_or(Task::IMPLICIT, |scope| scope.task);
            tracer.record_task(time, task, |team, creator, generation| Record::ThreadTaskSwitch {
                team,
                creator,
                generation,
            });
        }
    }
}
