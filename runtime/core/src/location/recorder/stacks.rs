//! Applies a thread's unwound stacks between its events, in the order of time.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use scorep_model::{RegionId, ThreadKind};

use super::Recorder;
use crate::functions::Resolver;
use crate::log::{Kind, Records, Slot};
use crate::remark;
use crate::unwinding::ring::Header;
use crate::unwinding::{Post, StackFrame};

pub(super) struct Stacks {
    post: Arc<Post>,
    resolver: Resolver,
    frames: Vec<StackFrame>,
    path: Vec<RegionId>,
}

impl Recorder {
    /// Follows [`Self::attach`].
    pub fn attach_post(&mut self, post: Post) {
        let post = Arc::new(post);
        self.reader.iter().for_each(|reader| reader.log().post.set(Arc::as_ptr(&post)));
        let (resolver, frames, path) = Default::default();
        self.stacks = Some(Box::new(Stacks { post, resolver, frames, path }));
    }

    /// Leaves a thread alone that has no stack waiting.
    pub fn catch_up_with_stacks(&mut self, on_own_thread: bool) {
        if self.stacks.as_ref().is_some_and(|stacks| !stacks.post.ring.is_empty()) {
            self.apply_published(on_own_thread);
        }
    }

    /// Must be asked before the log is: any event that precedes these stacks is then in the batch.
    pub(super) fn end_of_stacks(&self) -> Option<usize> {
        self.stacks.as_ref().map(|stacks| stacks.post.ring.end())
    }

    /// Takes all of `records`, by none of the short ways.
    #[inline(never)]
    pub(super) fn apply_among_stacks(&mut self, records: &mut Records, end: usize) {
        while let Some((slot, payload)) = self.next_event(records) {
            self.apply(slot, payload);
        }
        self.apply_stacks(end, u64::MAX);
    }

    pub(super) fn apply_stacks_before(&mut self, slot: Slot) {
        self.end_of_stacks().into_iter().for_each(|end| self.apply_stacks(end, slot.time));
        // These come without a stack, and concern a region that an event has opened.
        let is_mark = slot.kind() == Kind::Payload && slot.stack != 0;
        if is_mark || matches!(slot.kind(), Kind::EndRange | Kind::EnterTeamBarrier) {
            self.release_held();
            self.advance_to(slot.time);
            self.stack.close_sampled(self.time);
        }
    }

    fn apply_stacks(&mut self, end: usize, until: u64) {
        let Some(mut stacks) = self.stacks.take() else { return };
        while let Some(header) = stacks.post.ring.take(end, until, &mut stacks.frames) {
            self.apply_stack(header, &mut stacks);
        }
        if stacks.post.has_lost.load(Relaxed) && stacks.post.has_lost.swap(false, Relaxed) {
            let text = "samples came faster than they could be named, and some were left out\n  \
                        help: give SCOREP_SAMPLING_EVENTS a longer period";
            remark(text, None);
        }
        self.stacks = Some(stacks);
    }

    fn apply_stack(&mut self, header: Header, stacks: &mut Stacks) {
        self.release_held();
        self.advance_to(header.time);
        // A worker between teams has no place in the tree.
        if matches!(self.kind, ThreadKind::OpenMp(_)) && self.teams.thread_numbers.is_empty() {
            return;
        }
        if !self.stack.is_in_library() {
            stacks.resolver.resolve(header, &stacks.frames, &mut stacks.path);
            self.stack.show_path(&stacks.path, self.time);
        }
        header.weight.into_iter().for_each(|weight| self.stack.add_hit(weight, self.time));
    }
}
