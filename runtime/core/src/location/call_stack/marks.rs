//! Parameters and readings, which belong to the innermost open region.

use super::{CallStack, FrameKind};
use crate::location::call_tree::Split;
use crate::marks::Mark;
use crate::metrics::READINGS;
use crate::{Event, Record};

impl CallStack {
    pub fn apply_mark(&mut self, mark: Mark, time: u64) {
        match mark {
            Mark::Parameter(name, argument) => {
                self.tracer.iter_mut().for_each(|it| it.record(time, argument.record(name)));
                self.split(Split::Parameter(name, argument), time);
            }
            Mark::Reading(gauge, bits) => {
                self.tree.add_amount(gauge.in_profile, bits);
                if let Event::Amount { metric, bits } = READINGS.amount(1) {
                    self.tree.add_amount(metric, bits);
                }
                let (metric, values) = (gauge.in_trace, &[gauge.value(bits)]);
                self.tracer
                    .iter_mut()
                    .for_each(|it| it.record(time, Record::Metric { metric, values }));
            }
            Mark::RewindPoint(region) => self.set_rewind_point(region, time),
            Mark::RewindCheck { point, discard } => self.check_rewind_point(point, discard, time),
        }
    }

    /// Moves the innermost visit to a call path of its own. The time so far stays behind only if
    /// it holds calls, which cannot move.
    pub fn split(&mut self, split: Split, time: u64) {
        // A task's start also tells how long the frames below it were suspended.
        let Some(frame) = self.frames.last_mut().filter(|it| it.kind != FrameKind::Task) else {
            return;
        };
        let Some(variant) = self.tree.variant(split) else { return };
        let now = time - self.lent;
        let start = if self.tree.has_called() { now } else { frame.start };
        self.tree.interrupt(start.saturating_sub(frame.start));
        self.tree.enter(variant);
        frame.start = start;
    }
}
