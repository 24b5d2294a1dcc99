//! The short ways for plainly nested functions, and for a library call that holds no other event,
//! as most of MPI's do in a profile.

use super::Recorder;
use crate::Event;
use crate::functions::Probe;
use crate::location::call_stack::Progress;
use crate::log::{Kind, Records};

impl Recorder {
    /// Applies the plain calls that `records` start with, and gives the records after them.
    #[inline(always)]
    pub(super) fn apply_plain_calls(&mut self, records: Records, probe: Probe) -> Option<Records> {
        let are_depths_moved = self.fibers.exist() || self.signal_stack.is_shifted();
        if are_depths_moved || self.counting.is_some() || self.stacks.is_some() {
            return None;
        }
        let mut progress =
            Progress { records: records.clone(), time: self.time, limit: self.team_end };
        self.stack.apply_plain_calls(probe, &mut progress);
        self.time = progress.time;
        Some(progress.records).filter(|rest| *rest != records)
    }

    /// Applies a whole library call if `records` start with one, and gives the records after it.
    #[inline(always)]
    pub(super) fn apply_whole_call(&mut self, mut records: Records) -> Option<Records> {
        let enter = records.next_slot().filter(|slot| slot.kind() == Kind::EnterCall)?;
        let (mut leave, mut bytes) = (records.next_slot()?, (0, 0));
        if leave.kind() == Kind::Payload {
            // SAFETY: the slot is of the kind that has a payload.
            let Event::Transfer { sent, received } = (unsafe { records.payload_of_last() }) else {
                return None;
            };
            (leave, bytes) = (records.next_slot()?, (sent, received));
        }
        let start = self.time.max(enter.time);
        let end = start.max(leave.time);
        let is_whole = leave.kind() == Kind::Leave && leave.region() == enter.region();
        if !is_whole || end > self.team_end || !self.held.is_empty() {
            return None;
        }
        let depth = self.depth_of(enter.stack);
        self.stack.visit_call(enter.region(), depth, end - start, bytes).then(|| {
            self.time = end;
            records
        })
    }
}
