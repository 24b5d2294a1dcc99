//! The time while recording is off.
//!
//! Events still move a call stack, so that it is right when recording goes on, but that stack has
//! no consumers. The recorded one waits here, and catches up with it afterwards.

use scorep_model::ThreadKind;

use super::Recorder;
use crate::CallerStack;
use crate::location::call_stack::{CallStack, Gap};

pub(super) struct Pause {
    pub recorded: CallStack,
    gap: Gap,
    /// Recording is on again, but a team or task that began meanwhile must end first.
    is_over: bool,
}

impl Pause {
    pub fn branch(&mut self) -> Self {
        Self { recorded: self.recorded.branch(), ..*self }
    }
}

impl Recorder {
    pub fn is_in_team(&mut self) -> bool {
        self.advance_to_now();
        !self.teams.thread_numbers.is_empty()
    }

    /// The thread that asked for it gives its `stack`.
    pub fn switch_recording(&mut self, on: bool, stack: Option<CallerStack>) {
        // The work of a stream comes late, and goes by the state at its launch.
        if matches!(self.kind, ThreadKind::Stream(_) | ThreadKind::Metrics) {
            return;
        }
        self.catch_up_to_now(stack.is_some());
        if let Some(stack) = stack {
            self.note_caller(stack.address());
        }
        if !on && self.pause.is_none() {
            self.begin_pause();
        }
        if let Some(pause) = &mut self.pause {
            pause.is_over = on;
            pause.gap.is_asked_for |= stack.is_some();
        }
        self.end_pause_if_over();
    }

    pub(super) fn begin_pause(&mut self) {
        let unrecorded = self.stack.without_consumers();
        let recorded = std::mem::replace(&mut self.stack, unrecorded);
        let gap = Gap::new(self.time, self.kind == ThreadKind::Main);
        self.pause = Some(Box::new(Pause { recorded, gap, is_over: false }));
    }

    #[inline]
    pub(super) fn end_pause_if_over(&mut self) {
        if self.pause.is_some() {
            self.try_end_pause();
        }
    }

    #[cold]
    fn try_end_pause(&mut self) {
        let can_end = |it: &mut Box<Pause>| it.is_over && it.recorded.can_follow(&self.stack);
        if let Some(mut pause) = self.pause.take_if(can_end) {
            std::mem::swap(&mut self.stack, &mut pause.recorded);
            self.stack.follow(pause.recorded, pause.gap, self.time);
        }
    }

    /// The stack that has the consumers.
    pub(super) fn recorded(&mut self) -> &mut CallStack {
        self.pause.as_mut().map_or(&mut self.stack, |pause| &mut pause.recorded)
    }

    /// Gives the consumers the pause so far.
    pub(super) fn show_pause(&mut self) {
        if let Some(pause) = &mut self.pause {
            pause.recorded.show_gap(&self.stack, &mut pause.gap, self.time);
        }
    }
}
