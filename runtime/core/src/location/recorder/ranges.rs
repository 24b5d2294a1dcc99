//! Holds the begin or end of a range back until the helper function that made it has returned.
//!
//! Constructors, destructors and wrappers return at once. Dating that return back to the range's
//! event makes the two nest, and leaves the range's time exact.

use std::sync::LazyLock;

use scorep_model::RegionId;

use super::Recorder;
use crate::functions::Probe;
use crate::location::call_stack::FrameKind;
use crate::location::call_tree::Split;
use crate::log::{Kind, Records, Slot};
use crate::range::DYNAMIC;
use crate::session;

/// A function that goes on for longer than this is no mere helper, and keeps its time.
static GRACE_TICKS: LazyLock<u64> = LazyLock::new(|| (100e-6 * session::ticks_per_second()) as u64);

impl Recorder {
    /// Applies the begins and ends that need no holding back, if `records` start with one, and
    /// gives the records after them.
    #[inline(always)]
    pub(super) fn apply_plain_ranges(&mut self, mut records: Records) -> Option<Records> {
        let mut rest = None;
        // So many of the next begins are known to stay where they are.
        let mut settled = 0;
        while self.held.is_empty() {
            let mut after = records.clone();
            let Some(slot) = after.next_slot().filter(|slot| slot.time <= self.team_end) else {
                break;
            };
            let time = self.time.max(slot.time);
            match slot.kind() {
                Kind::BeginRange => {
                    if let Some(after_end) = self.apply_whole_range(slot, after.clone()) {
                        (after, settled) = (after_end, 0);
                    } else {
                        if settled == 0 {
                            settled = self.count_settled_begins(records.clone());
                        }
                        let depth = self.depth_of(slot.stack);
                        if settled == 0 || !self.stack.is_undisturbed(depth) {
                            break;
                        }
                        (self.time, settled) = (time, settled - 1);
                        self.begin_range(slot);
                    }
                }
                Kind::EndRange => {
                    let depth = self.depth_of(slot.stack);
                    if !self.stack.end_innermost_range(slot.region(), depth, time) {
                        break;
                    }
                    self.time = time;
                }
                _ => break,
            }
            records = after;
            rest = Some(records.clone());
        }
        rest
    }

    /// The number of begins that `records` start with, if no return can overtake them; else 0.
    #[inline(always)]
    fn count_settled_begins(&mut self, mut records: Records) -> usize {
        let mut count = 0;
        while let Some(slot) = records.next_slot() {
            match slot.kind() {
                Kind::BeginRange => count += 1,
                Kind::EndRange | Kind::EnterCall | Kind::Payload => return count,
                Kind::Entry if self.is_recorded(slot, Probe::Patchable) => return count,
                _ => break,
            }
        }
        0
    }

    #[inline(always)]
    fn begin_range(&mut self, slot: Slot) {
        self.stack.enter_region(slot.region(), FrameKind::Range, None, self.time);
        if slot.subject() & DYNAMIC != 0 {
            self.stack.split(Split::Instance, self.time);
        }
    }

    /// Applies a range that holds no other event, and needs no frame.
    #[inline(always)]
    fn apply_whole_range(&mut self, begin: Slot, mut records: Records) -> Option<Records> {
        let next = records.next_slot()?;
        let start = self.time.max(begin.time);
        let end = start.max(next.time);
        // A dynamic range differs in the subject.
        let is_whole = next.kind() == Kind::EndRange && next.subject() == begin.subject();
        if !is_whole || next.stack != begin.stack || end > self.team_end {
            return None;
        }
        let depth = self.depth_of(begin.stack);
        self.stack.visit_range(begin.region(), depth, start, end).then(|| {
            self.time = end;
            records
        })
    }

    /// Takes a [`Kind::BeginRange`] or a [`Kind::EndRange`].
    pub(super) fn hold(&mut self, mut slot: Slot, event_time: u64) {
        // An exception may have skipped frames on its way to a destructor.
        let depth = self.depth_of(slot.stack);
        self.stack.unwind(depth - 1, self.time);
        let is_begin = |slot: &Slot| slot.kind() == Kind::BeginRange;
        if !is_begin(&slot) && self.held.iter().any(is_begin) {
            self.release_held();
        }
        slot.time = event_time;
        self.held.push_back(slot);
    }

    /// Releases the held events that must precede `slot`, and gives the time that `slot` then has.
    pub(super) fn make_way_for(&mut self, slot: Slot) -> u64 {
        self.release_while(|_, held| slot.time.saturating_sub(held.time) > *GRACE_TICKS);
        let may_overtake = match slot.kind() {
            Kind::Return | Kind::PortableReturn | Kind::Jump => {
                self.end_ranges_left_by(slot);
                true
            }
            Kind::BeginRange | Kind::EndRange => true,
            Kind::Entry => !self.is_recorded(slot, Probe::Patchable),
            Kind::PortableEntry => !self.is_recorded(slot, Probe::Portable),
            _ => false,
        };
        if !may_overtake {
            self.release_held();
        }
        self.held.front().map_or(slot.time, |held| held.time)
    }

    /// An end that only frames skipped by an exception held up must not move out with `exit`.
    fn end_ranges_left_by(&mut self, exit: Slot) {
        let depth = self.depth_of(exit.stack);
        if let Some(&held) = self.held.front().filter(|held| held.kind() == Kind::EndRange)
            && let Some(range_depth) = self.stack.depth_of_range(held.region())
            && range_depth <= depth
        {
            self.advance_with_counters(held.time);
            self.stack.unwind(range_depth - 1, self.time);
            self.release_ready();
        }
    }

    fn is_recorded(&mut self, entry: Slot, probe: Probe) -> bool {
        self.stack.sites.find(entry.subject(), probe).1.is_recorded()
    }

    /// Releases the ends that nothing is in the way of.
    #[inline]
    pub(super) fn release_ready(&mut self) {
        self.release_while(|recorder, held| {
            held.kind() == Kind::EndRange && recorder.stack.is_directly_in_range(held.region())
        });
    }

    pub(super) fn release_held(&mut self) {
        self.release_while(|_, _| true);
    }

    fn release_while(&mut self, is_due: impl Fn(&Self, Slot) -> bool) {
        while let Some(&slot) = self.held.front().filter(|&&slot| is_due(self, slot)) {
            self.held.pop_front();
            self.advance_with_counters(slot.time);
            if slot.kind() == Kind::BeginRange {
                self.begin_range(slot);
            } else {
                self.stack.end_range(slot.region(), self.time);
            }
        }
    }

    pub fn end_range_from_outside(&mut self, region: RegionId) {
        self.catch_up_from_outside();
        self.advance_to_now();
        self.stack.end_range(region, self.time);
    }

    pub fn remark_open_ranges(&self) {
        self.stack.remark_open_ranges();
    }
}
