//! One lane's events, reduced to regions that nest and all end.

use std::collections::VecDeque;

use otf2::{
    CallingContextRef, Definitions, Event, EventReader, MetricMemberRef, MetricValue, RegionRef,
};

use super::Trace;
use crate::Error;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Step {
    Enter(RegionRef),
    /// Of the innermost open region.
    Leave,
    Reading(MetricMemberRef, MetricValue),
    /// A message leaves or arrives.
    Transfer,
    /// The program begins or ends.
    Bound,
}

pub struct Steps<'a> {
    trace: &'a Trace,
    /// Absent after the last event.
    events: Option<EventReader>,
    stack: Stack,
    now: u64,
    /// Whether the file ended early.
    pub is_cut: bool,
}

impl<'a> Steps<'a> {
    pub fn new(trace: &'a Trace, lane: usize) -> Result<Self, Error> {
        let lane = &trace.lanes[lane];
        let events = match trace.archive.events(lane.id) {
            Ok(events) => Some(events),
            Err(error) if error.is_loss() => None,
            Err(error) => return Err(error.into()),
        };
        let is_cut = events.is_none() && lane.events > 0;
        Ok(Self { trace, events, stack: Stack::default(), now: 0, is_cut })
    }

    /// The next step, and its time in ticks since the start of the trace. Times never fall.
    pub fn read(&mut self) -> Result<Option<(u64, Step)>, Error> {
        loop {
            if let Some(step) = self.stack.steps.pop_front() {
                return Ok(Some((self.now, step)));
            }
            let Some(events) = &mut self.events else { return Ok(None) };
            match events.read() {
                Ok(Some(record)) => {
                    self.now = self.now.max(record.time.saturating_sub(self.trace.start));
                    self.stack.apply(record.event, &self.trace.definitions);
                    continue;
                }
                Ok(None) => {}
                Err(error) if error.is_loss() => self.is_cut = true,
                Err(error) => return Err(error.into()),
            }
            self.events = None;
            self.stack.close_to(0);
        }
    }
}

#[derive(Default)]
struct Stack {
    open: Vec<RegionRef>,
    /// What the latest event has caused.
    steps: VecDeque<Step>,
}

impl Stack {
    fn apply(&mut self, event: Event, definitions: &Definitions) {
        match event {
            Event::Enter { region } => self.enter(region),
            Event::Leave { region } => {
                if let Some(depth) = self.open.iter().rposition(|&open| open == region) {
                    self.close_to(depth);
                }
            }
            Event::CallingContextEnter { context, unwind_distance } => {
                self.move_to(definitions, context, new_frames(unwind_distance).max(1));
            }
            Event::CallingContextSample { context, unwind_distance, .. } => {
                self.move_to(definitions, context, new_frames(unwind_distance));
            }
            Event::CallingContextLeave { context } => {
                self.move_to(definitions, context, 0);
                self.close_to(self.open.len().saturating_sub(1));
            }
            Event::Metric { metric, values } => {
                let members = definitions.metric_class(metric).map_or(&[][..], |it| &it.members);
                let readings = members.iter().zip(values);
                self.steps.extend(readings.map(|(&member, &value)| Step::Reading(member, value)));
            }
            Event::MpiSend { .. }
            | Event::MpiIsend { .. }
            | Event::MpiRecv { .. }
            | Event::MpiIrecv { .. }
            | Event::MpiMrecv { .. }
            | Event::MpiImrecv { .. } => self.steps.push_back(Step::Transfer),
            Event::ProgramBegin { .. } | Event::ProgramEnd { .. } => {
                self.steps.push_back(Step::Bound)
            }
            _ => {}
        }
    }

    fn enter(&mut self, region: RegionRef) {
        self.open.push(region);
        self.steps.push_back(Step::Enter(region));
    }

    fn close_to(&mut self, depth: usize) {
        self.steps.extend(self.open.drain(depth..).map(|_| Step::Leave));
    }

    /// Makes the stack that of `context`, whose innermost `new_frames` are new visits.
    fn move_to(
        &mut self,
        definitions: &Definitions,
        context: CallingContextRef,
        new_frames: usize,
    ) {
        let mut path: Vec<_> = definitions.unwind(context).collect();
        path.reverse();
        let shared =
            self.open.iter().zip(&path).take_while(|(open, wanted)| open == wanted).count();
        let kept = shared.min(path.len().saturating_sub(new_frames));
        self.close_to(kept);
        path[kept..].iter().for_each(|&region| self.enter(region));
    }
}

/// The distance also counts the innermost frame that stayed.
fn new_frames(unwind_distance: u32) -> usize {
    if unwind_distance == u32::MAX { 0 } else { unwind_distance.saturating_sub(1) as usize }
}
