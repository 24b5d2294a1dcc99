//! The short way for a library call that holds no other event, as most of MPI's do in a profile.

use super::Recorder;
use crate::Event;
use crate::log::{Kind, Records};

impl Recorder {
    /// Applies such a call if `records` start with one, and gives the records after it.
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
