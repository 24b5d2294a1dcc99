//! Stacks that the program gave to `makecontext`, and which of them the thread is on.
//!
//! An event's address tells, since libc also switches unannounced, when a fiber ends. But memory
//! that was once a fiber's may be the thread's own stack again, so from there only an announced
//! switch leads to a fiber.

use std::collections::BTreeMap;
use std::ops::Range;

use super::call_stack::{CallStack, Suspended};

/// A fiber's depths start here, far below those of the thread's own stack.
const LOWEST_DEPTH: usize = 16;

/// The start of a fiber's stack; `None` is the thread's own.
type StackId = Option<usize>;

struct Fiber {
    end: usize,
    frames: Suspended,
}

#[derive(Default)]
pub struct Fibers {
    by_start: BTreeMap<usize, Fiber>,
    current: StackId,
    /// Where the last announced switch led, until that fiber ends.
    target: StackId,
    /// The stack that it left. A signal handler may yet run there, before the switch is done.
    source: Option<StackId>,
}

impl Fibers {
    #[inline(always)]
    pub fn exist(&self) -> bool {
        !self.by_start.is_empty()
    }

    fn find(&self, address: usize) -> StackId {
        let (&start, fiber) = self.by_start.range(..=address).next_back()?;
        (address < fiber.end).then_some(start)
    }

    pub fn add(&mut self, stack: Range<usize>) {
        while let Some((&start, fiber)) = self.by_start.range(..stack.end).next_back()
            && fiber.end > stack.start
        {
            // A local array of the running fiber counts as part of that one.
            if self.current == Some(start) {
                return;
            }
            self.by_start.remove(&start);
        }
        self.by_start.insert(stack.start, Fiber { end: stack.end, frames: Suspended::default() });
    }

    /// Goes to the stack of an event at `address`, and gives its depth if that is a fiber's.
    #[inline(never)]
    pub fn follow(&mut self, address: usize, calls: &mut CallStack, time: u64) -> Option<usize> {
        let mut stack = self.find(address);
        if self.source != Some(stack) {
            self.source = None;
            if self.current.is_none() && stack != self.target {
                stack.take().map(|stale| self.by_start.remove(&stale));
            }
        }
        self.move_to(stack, calls, time);
        stack.map(|start| address - start + LOWEST_DEPTH)
    }

    pub fn switch(&mut self, from: usize, to: usize, calls: &mut CallStack, time: u64) {
        self.follow(from, calls, time);
        (self.source, self.target) = (Some(self.current), self.find(to));
        self.move_to(self.target, calls, time);
    }

    /// The depth of `address` on the current stack, if that is a fiber's.
    pub fn depth_of(&self, address: usize) -> Option<usize> {
        self.current.map(|start| address - start + LOWEST_DEPTH)
    }

    fn move_to(&mut self, stack: StackId, calls: &mut CallStack, time: u64) {
        let left = std::mem::replace(&mut self.current, stack);
        if left == stack {
            return;
        }
        if let Some((start, fiber)) = left.and_then(|it| Some(it).zip(self.by_start.get_mut(&it))) {
            calls.suspend(fiber.end - start + LOWEST_DEPTH, &mut fiber.frames, time);
            if fiber.frames.is_empty() && self.source.is_none() && self.target == left {
                self.target = None;
            }
        }
        if let Some(fiber) = stack.and_then(|start| self.by_start.get_mut(&start)) {
            calls.take_up(&mut fiber.frames, time);
        }
    }
}
