//! Ranges on the call stack.
//!
//! A range need not nest with anything, but a call tree and a trace must. So a frame that is in
//! the way of another's end is interrupted, and continues at once under what is left. Its last
//! piece counts the visit; each of the others counts an interruption.

use scorep_model::RegionId;

use super::{CallStack, Frame, FrameKind};
use crate::Event;
use crate::metrics::INTERRUPTIONS;
use crate::range::Flaw;

impl CallStack {
    /// Whether the range is open, with nothing but ranges inside it.
    pub fn is_directly_in_range(&self, region: RegionId) -> bool {
        let mut ranges = self.frames.iter().rev().take_while(|it| it.kind == FrameKind::Range);
        ranges.any(|frame| frame.region == region)
    }

    /// Whether a call from `depth` finds no dead frame, and no range waits for its end.
    #[inline(always)]
    pub fn is_undisturbed(&self, depth: usize) -> bool {
        self.innermost >= depth && self.overdue.is_empty()
    }

    /// Ends the range if nothing is in its way, or gives `false` and does nothing.
    #[inline(always)]
    pub fn end_innermost_range(&mut self, region: RegionId, depth: usize, time: u64) -> bool {
        let is_wanted = |frame: &Frame| frame.kind == FrameKind::Range && frame.region == region;
        let is_ready = self.frames.last().is_some_and(is_wanted) && self.is_undisturbed(depth);
        if is_ready && let Some(frame) = self.take_innermost() {
            self.close(&frame, time);
        }
        is_ready
    }

    /// Begins and ends a range with no event between, or gives `false` and does nothing.
    #[inline(always)]
    pub fn visit_range(&mut self, region: RegionId, depth: usize, start: u64, end: u64) -> bool {
        if !self.is_undisturbed(depth) {
            return false;
        }
        self.pin_all();
        self.tree.visit(region, end - start);
        if let Some(tracer) = &mut self.tracer {
            tracer.visit(start, end, region);
        }
        true
    }

    fn position_of_range(&self, region: RegionId) -> Option<usize> {
        self.frames.iter().rposition(|it| it.kind == FrameKind::Range && it.region == region)
    }

    pub fn depth_of_range(&self, region: RegionId) -> Option<usize> {
        self.position_of_range(region).map(|position| self.frames[position].depth)
    }

    pub fn end_range(&mut self, region: RegionId, time: u64) {
        if !self.try_end_range(region, time) {
            Flaw::EndsLate.remark(region);
            self.overdue.push(region);
        }
    }

    fn try_end_range(&mut self, region: RegionId, time: u64) -> bool {
        let Some(position) = self.position_of_range(region) else {
            if !self.has_cut_ranges {
                Flaw::NotOpen.remark(region);
            }
            return true;
        };
        // Tools would take the pieces of an MPI call or of a team for several.
        let is_divisible = |frame: &Frame| {
            matches!(frame.kind, FrameKind::Function(_) | FrameKind::Range | FrameKind::Sampled)
        };
        if !self.frames[position..].iter().all(is_divisible) {
            return false;
        }
        while let Some(frame) = self.take_innermost() {
            if self.frames.len() == position {
                self.close(&frame, time);
                break;
            }
            if frame.kind == FrameKind::Range {
                Flaw::Overlaps.remark(region);
                Flaw::Overlaps.remark(frame.region);
            }
            self.interrupt(frame, time);
        }
        self.resume(time);
        true
    }

    /// Ends the ranges whose end had to wait, if they need wait no longer.
    #[inline]
    pub fn end_overdue_ranges(&mut self, time: u64) {
        if !self.overdue.is_empty() {
            let mut overdue = std::mem::take(&mut self.overdue);
            overdue.retain(|&region| !self.try_end_range(region, time));
            self.overdue = overdue;
        }
    }

    /// `frame` is already off the stack. [`Self::resume`] must follow.
    #[cold]
    pub(super) fn interrupt(&mut self, frame: Frame, time: u64) {
        self.interrupted.push((frame, self.tree.label().unwrap_or(frame.region)));
        self.leave_unfinished(&frame, time);
    }

    /// Ends a piece of a visit that is counted elsewhere.
    pub(super) fn leave_unfinished(&mut self, frame: &Frame, time: u64) {
        if let Event::Amount { metric, bits } = INTERRUPTIONS.amount(1) {
            self.tree.add_amount(metric, bits);
        }
        self.tree.interrupt(self.ticks_of(frame, time));
        self.tracer.iter_mut().for_each(|tracer| tracer.leave(time, frame.region));
    }

    #[inline]
    pub(super) fn resume(&mut self, time: u64) {
        while let Some((Frame { region, kind, depth, .. }, label)) = self.interrupted.pop() {
            let depth = if kind == FrameKind::Range { self.innermost } else { depth };
            self.push_as(label, region, kind, depth, time);
            self.pin_all();
        }
    }

    /// Keeps the ranges from `position` on from outliving the frames around them.
    pub(super) fn cut_ranges_from(&mut self, position: usize) {
        for frame in self.frames[position..].iter_mut().filter(|it| it.kind == FrameKind::Range) {
            frame.kind = FrameKind::Region;
            self.has_cut_ranges = true;
            Flaw::NeverEnds.remark(frame.region);
        }
    }

    pub fn remark_open_ranges(&self) {
        let ranges = self.frames.iter().filter(|frame| frame.kind == FrameKind::Range);
        ranges.for_each(|frame| Flaw::NeverEnds.remark(frame.region));
    }
}
