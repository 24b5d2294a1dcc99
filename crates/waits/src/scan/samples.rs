//! The records of a run that unwinds: samples, and measured regions with their callers.
//!
//! Between two such records the stack ends in a measured region, and the time in that *gap* is
//! shared out to sampled functions. A sample gets the time before it, and the last one also the
//! rest. A gap may be far shorter than the sampling period. So one without a sample counts as the
//! latest gap between the same two records that had one, which is right on average.

use otf2::{Base, CallingContextRef, Event, InterruptGeneratorMode, InterruptGeneratorRef};
use rustc_hash::FxHashMap;

use super::Scanner;
use crate::regions::Kind;

/// A sample speaks for at most so many periods. A thread without one for longer was asleep, and as
/// in the profile that time stays with the measured region.
const REACH: f64 = 10.0;
/// In seconds. A timer may fire only once per tick of the kernel.
const LEAST_PERIOD: f64 = 4e-3;

/// What starts or ends a gap.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
enum Bound {
    Enter(CallingContextRef),
    Leave(CallingContextRef),
    #[default]
    Other,
}

#[derive(Clone, Copy)]
struct Sample {
    context: CallingContextRef,
    /// In ticks.
    reach: u64,
}

#[derive(Default)]
pub(super) struct State {
    start: Bound,
    /// The latest in the open gap.
    latest: Option<Sample>,
    /// Time up to here has been shared out.
    until: u64,
    by_gap: FxHashMap<(Bound, Bound), Sample>,
    callers: Vec<u32>,
}

impl Scanner<'_, '_> {
    /// Returns whether nothing else is to be done with the event.
    pub(super) fn context_event(&mut self, event: &Event) -> bool {
        let definitions = &self.catalogue.definitions;
        match *event {
            Event::CallingContextSample { context, unwind_distance, generator } => {
                let sample = Sample { context, reach: self.reach(generator) };
                self.credit(sample, new_frames(unwind_distance));
                self.samples.latest = Some(sample);
            }
            Event::CallingContextEnter { context, unwind_distance } => {
                let Some(entered) = definitions.get(context) else { return true };
                self.end_gap(Bound::Enter(context));
                self.enter_callers(entered.parent, new_frames(unwind_distance).saturating_sub(1));
                self.enter(entered.region.0);
            }
            Event::CallingContextLeave { context } => {
                let Some(left) = definitions.get(context) else { return true };
                self.end_gap(Bound::Leave(context));
                self.leave(left.region.0);
                while self.tree.top().kind == Kind::Sampled {
                    self.pop();
                }
            }
            Event::ThreadFork { .. }
            | Event::ThreadTaskSwitch { .. }
            | Event::ThreadEnd { .. }
            | Event::ProgramEnd { .. } => {
                self.end_gap(Bound::Other);
                return false;
            }
            _ => return false,
        }
        true
    }

    /// A generator that counts events most likely counts cycles, of about a nanosecond each.
    fn reach(&self, generator: InterruptGeneratorRef) -> u64 {
        let period = self.catalogue.definitions.get(generator).map_or(0.0, |it| {
            let base: f64 = if it.base == Base::BINARY { 2.0 } else { 10.0 };
            let unit = if it.mode == InterruptGeneratorMode::TIME { 1.0 } else { 1e-9 };
            it.period as f64 * base.powf(it.exponent as f64) * unit
        });
        (REACH * period.max(LEAST_PERIOD) / self.catalogue.seconds(1)).round() as u64
    }

    fn end_gap(&mut self, end: Bound) {
        let State { start, latest, by_gap, .. } = &mut self.samples;
        let gap = (std::mem::replace(start, end), end);
        by_gap.extend(latest.take().map(|sample| (gap, sample)));
        if let Some(&sample) = by_gap.get(&gap) {
            self.credit(sample, 0);
        }
        self.samples.until = self.now;
    }

    /// Gives `sample` the time since the last one, as far as it reaches.
    fn credit(&mut self, sample: Sample, new_frames: usize) {
        let since = std::mem::replace(&mut self.samples.until, self.now).max(self.tree.charged);
        let top = self.tree.top();
        let is_idle = top.is_floor() && self.location.is_worker;
        if is_idle || top.kind.may_wait() || self.teams.is_opening() {
            return;
        }
        let height = self.tree.stack.len();
        self.push_sampled(sample.context, new_frames);
        if self.tree.stack.len() > height {
            let (frame, ticks) =
                (*self.tree.top(), self.now.saturating_sub(since).min(sample.reach));
            self.tree.add_time(&frame, ticks);
            // The measured region gets that much less when it is charged.
            self.tree.charged += ticks;
            self.tree.stack.truncate(height);
        }
    }

    fn enter_callers(&mut self, context: CallingContextRef, new_frames: usize) {
        if !self.teams.is_opening() {
            self.tree.charge(self.now);
            self.push_sampled(context, new_frames);
        } else if !self.is_joining_team() {
            self.push_sampled(context, new_frames);
            self.move_fork_to_top();
        }
    }

    /// Enters the functions of `context` that lie below its innermost measured region.
    fn push_sampled(&mut self, context: CallingContextRef, new_frames: usize) {
        let (catalogue, callers) = (self.catalogue, &mut self.samples.callers);
        let upwards = catalogue.definitions.unwind(context).map(|region| region.0);
        callers.extend(upwards.take_while(|&region| catalogue.kind(region) == Kind::Sampled));
        for (depth, region) in callers.drain(..).enumerate().rev() {
            self.tree.push_sampled(region, depth < new_frames);
        }
    }
}

/// The distance also counts the innermost frame that stayed.
fn new_frames(unwind_distance: u32) -> usize {
    if unwind_distance == u32::MAX { 0 } else { unwind_distance.saturating_sub(1) as usize }
}
