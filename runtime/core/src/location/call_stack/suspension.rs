//! The frames of a fiber that is not running.
//!
//! A fiber may never run again, so the first piece of a call counts its visit, and each later one
//! an interruption.

use super::{CallStack, Frame, FrameKind};
use crate::Event;
use crate::metrics::INTERRUPTIONS;

/// Innermost first.
#[derive(Default)]
pub struct Suspended(Vec<Frame>);

impl Suspended {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl CallStack {
    /// Takes the frames at `depth` and deeper off the stack.
    pub fn suspend(&mut self, depth: usize, suspended: &mut Suspended, time: u64) {
        // Throttling would not see that they are open.
        self.pin_all();
        while let Some(&frame) = self.frames.last().filter(|frame| frame.depth <= depth) {
            // Tools would take the pieces of an MPI call or of a team for several.
            if matches!(frame.kind, FrameKind::Function(_) | FrameKind::Range) {
                suspended.0.push(frame);
            }
            self.take_innermost();
            self.close(&frame, time);
        }
    }

    pub fn take_up(&mut self, suspended: &mut Suspended, time: u64) {
        while let Some(Frame { region, kind, depth, .. }) = suspended.0.pop() {
            self.push(region, kind, depth, time);
            self.tree.current_values().visits -= 1;
            if let Event::Amount { metric, bits } = INTERRUPTIONS.amount(1) {
                self.tree.add_amount(metric, bits);
            }
        }
    }
}
