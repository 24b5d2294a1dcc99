//! Applies one thread's events to its call stack and tree.

mod calls;
mod counters;
mod pause;
mod preview;
mod ranges;
mod stacks;
mod teams;

use std::collections::VecDeque;
use std::ops::Range;

use scorep_model::{Location, ThreadKind, Values};

use self::counters::Counting;
use self::pause::Pause;
use self::teams::Teams;
use super::call_stack::{CallStack, FrameKind};
use super::call_tree::CallTree;
use super::fibers::Fibers;
use super::signal_stack::SignalStack;
use crate::functions::{Function, Probe};
use crate::log::{Kind, Reader, Records, Slot};
use crate::regions::THREADS;
use crate::team::RUNNING;
use crate::trace::{self, Tracer};
use crate::{Class, Event, Task, clock, recording, regions, session, snapshot, unwinding};

/// More than this many sites per batch wait for the next one.
const MAX_STRAY_RETURNS: usize = 64;

pub struct Recorder {
    kind: ThreadKind,
    /// `None` while no thread occupies the location.
    reader: Option<Reader>,
    stack: CallStack,
    /// While recording is off, this has the consumers.
    pause: Option<Box<Pause>>,
    /// Events of ranges that returns may yet overtake, oldest first.
    held: VecDeque<Slot>,
    signal_stack: SignalStack,
    fibers: Fibers,
    /// The latest event's time. A handler's events may overtake the append that it interrupted.
    time: u64,
    /// When the values were last handed over.
    last_taken: Option<u64>,
    /// Return probes that matched no frame, and may be fit to switch off.
    stray_returns: Vec<usize>,
    teams: Teams,
    /// What the joined team said of its end, at the last look.
    team_end: u64,
    /// `None` unless the thread has counters.
    counting: Option<Box<Counting>>,
    /// `None` unless the run unwinds and a thread occupies the location.
    stacks: Option<Box<stacks::Stacks>>,
}

impl Recorder {
    pub fn new(index: u32, kind: ThreadKind) -> Self {
        let (depth, paths) = session::settings().map_or((u64::MAX, u64::MAX), |settings| {
            (settings.profiling_max_callpath_depth, settings.profiling_max_callpaths)
        });
        let mut tree = CallTree::new(depth as usize, paths as usize);
        let mut tracer = trace::is_on().then(|| Tracer::new(index, kind.clone())).flatten();
        match (&kind, tracer.as_mut().zip(snapshot::program())) {
            (ThreadKind::Main, Some((tracer, program))) => tracer.begin_program(program),
            (ThreadKind::Main | ThreadKind::Stream(_) | ThreadKind::Metrics, _) => {}
            _ => tree.begin_graft(&[THREADS.id()]),
        }
        let is_paused =
            !recording::is_on() && !matches!(kind, ThreadKind::Stream(_) | ThreadKind::Metrics);
        let mut recorder = Self {
            kind,
            reader: None,
            pause: None,
            stack: CallStack::new(tree, tracer),
            held: VecDeque::new(),
            signal_stack: SignalStack::default(),
            fibers: Fibers::default(),
            time: session::start_time(),
            last_taken: None,
            stray_returns: Vec::new(),
            teams: Teams::default(),
            team_end: RUNNING,
            counting: None,
            stacks: None,
        };
        if is_paused {
            // Only the main thread is as old as the measurement.
            if recorder.kind != ThreadKind::Main {
                recorder.time = clock::now();
            }
            recorder.begin_pause();
        }
        recorder
    }

    pub fn kind(&self) -> &ThreadKind {
        &self.kind
    }

    pub fn attach(&mut self, reader: Reader) {
        self.reader = Some(reader);
        self.recorded().tracer.iter_mut().for_each(Tracer::attach);
        self.begin_counting();
    }

    /// The calling thread is one that the trace has seen created.
    pub fn begin_thread(&mut self, contingent: otf2::CommRef, sequence: u64) {
        self.catch_up();
        self.advance_to_now();
        let time = self.time;
        self.stack.tracer.iter_mut().for_each(|it| it.begin_thread(time, contingent, sequence));
    }

    /// Ends the calling thread's use of this location.
    pub fn detach(&mut self) -> ThreadKind {
        self.catch_up();
        self.advance_to_now();
        self.leave_joined_team();
        self.stack.close_all(self.time);
        self.show_pause();
        let time = self.time;
        self.recorded().forget_rewind_points();
        self.recorded().tracer.iter_mut().for_each(|tracer| tracer.end_thread(time));
        self.stack.sites.release_memory();
        self.teams.thread_numbers.clear();
        self.signal_stack = SignalStack::default();
        self.fibers = Fibers::default();
        (self.reader, self.counting, self.stacks) = (None, None, None);
        self.kind.clone()
    }

    /// Applies what the calling thread has logged.
    pub fn catch_up(&mut self) {
        self.apply_published(true);
    }

    pub fn catch_up_from_outside(&mut self) {
        self.apply_published(false);
    }

    fn apply_published(&mut self, on_own_thread: bool) {
        let end_of_stacks = self.end_of_stacks();
        let Some(mut records) = self.reader.as_mut().map(Reader::take_published) else { return };
        self.await_members();
        self.signal_stack.begin_batch(on_own_thread);
        self.team_end = self.teams.end_of_joined();
        if let Some(end) = end_of_stacks {
            self.apply_among_stacks(&mut records, end);
        } else if !self.held.is_empty() {
            records = self.apply_first(records);
        }
        loop {
            let mut rest = records.clone();
            let Some(slot) = rest.next_slot() else { break };
            // Nearly all records are of these kinds; the others stay out of the loop's way.
            match slot.kind() {
                Kind::Entry => match self.apply_plain_calls(records, Probe::Patchable) {
                    Some(after_calls) => rest = after_calls,
                    None => self.apply_entry(slot, Probe::Patchable),
                },
                Kind::Return => self.apply_return(slot),
                Kind::PortableEntry => {
                    let after_calls = self.apply_plain_calls(records.clone(), Probe::Portable);
                    rest = after_calls.unwrap_or_else(|| self.apply_first(records));
                }
                _ => rest = self.apply_first(records),
            }
            records = rest;
        }
        self.show_stall(on_own_thread);
    }

    /// The loop above knows nothing of held events, so this goes on while there are any.
    #[inline(never)]
    fn apply_first(&mut self, mut records: Records) -> Records {
        if let Some(rest) = self
            .apply_whole_call(records.clone())
            .or_else(|| self.apply_plain_ranges(records.clone()))
        {
            return rest;
        }
        while let Some((slot, payload)) = self.next_event(&mut records) {
            self.apply(slot, payload);
            if self.held.is_empty() {
                break;
            }
        }
        records
    }

    /// Any loop over all of `records` must use this: a reading's values are no slots.
    #[inline(always)]
    fn next_event(&mut self, records: &mut Records) -> Option<(Slot, Option<Event>)> {
        let slot = records.next_slot()?;
        // SAFETY: the slot is of the kind that each call asks for.
        Some(unsafe {
            match slot.kind() {
                Kind::Payload => (slot, Some(records.payload_of_last())),
                Kind::Counters => (self.take_reading(slot, records), None),
                _ => (slot, None),
            }
        })
    }

    fn show_stall(&mut self, on_own_thread: bool) {
        let until = self.stack.tracer.as_mut().and_then(|tracer| tracer.show_stall(on_own_thread));
        self.time = self.time.max(until.unwrap_or(0));
    }

    /// Applies an event of the calling thread that did not go through its log.
    pub fn apply_own(&mut self, slot: Slot, payload: Option<Event>) {
        self.apply(slot, payload);
        self.show_stall(true);
        self.reader.iter().for_each(Reader::heed_all_returns);
    }

    #[inline(never)]
    fn apply(&mut self, mut slot: Slot, payload: Option<Event>) {
        if self.stacks.is_some() {
            self.apply_stacks_before(slot);
        }
        let event_time = slot.time;
        if !self.held.is_empty() {
            slot.time = self.make_way_for(slot);
        }
        self.advance_with_counters(slot.time);
        match slot.kind() {
            Kind::Entry => self.apply_entry(slot, Probe::Patchable),
            Kind::Return => self.apply_return(slot),
            Kind::PortableEntry => self.apply_entry(slot, Probe::Portable),
            Kind::PortableReturn => {
                let depth = self.depth_of(slot.stack);
                if !self.stack.return_portably(slot.subject(), depth, self.time) {
                    self.note_stray_return(slot.subject());
                }
            }
            Kind::Jump => {
                let depth = self.depth_of(slot.stack);
                self.stack.jump(depth, self.time);
            }
            Kind::NewFiber => {
                self.fibers.add(slot.stack..slot.stack.saturating_add(slot.subject()))
            }
            Kind::SwitchContext => {
                let target = slot.subject();
                self.fibers.switch(slot.stack, target, &mut self.stack, self.time);
                // Without fibers, the stack may be one that another thread has made.
                if self.fibers.exist() {
                    let depth = self.fibers.depth_of(target).unwrap_or(target);
                    self.stack.unwind(depth - 1, self.time);
                }
            }
            Kind::EnterCall => {
                let depth = self.depth_of(slot.stack);
                self.stack.enter_region(slot.region(), FrameKind::Region, Some(depth), self.time);
            }
            Kind::EnterRegion => {
                self.stack.enter_region(slot.region(), FrameKind::Region, None, self.time);
            }
            Kind::EnterPoll => {
                let depth = self.depth_of(slot.stack);
                self.stack.enter_region(slot.region(), FrameKind::Poll, Some(depth), self.time);
            }
            Kind::Leave => self.stack.leave_region(slot.region(), self.time),
            Kind::LeaveFailedPoll => self.stack.leave_failed_poll(slot.region(), self.time),
            Kind::BeginRange | Kind::EndRange => self.hold(slot, event_time),
            // SAFETY: every slot is applied once.
            Kind::JoinTeam => unsafe { self.join_team(slot) },
            Kind::EndTeam => self.end_led_team(),
            Kind::EnterTeamBarrier => self.stack.enter_team_barrier(self.time),
            Kind::EnterConstruct => {
                self.stack.enter_construct(slot.region(), Class::of(slot), self.time);
            }
            Kind::LeaveConstruct => self.stack.leave_construct(Class::of(slot), self.time),
            Kind::CreateTask => self.stack.create_task(Task::of(slot), self.time),
            Kind::BeginTask => self.stack.begin_task(Task::of(slot), self.time),
            Kind::ResumeTask => self.stack.resume_task(Task::of(slot), self.time),
            Kind::CompleteTask => self.stack.complete_task(Task::of(slot), self.time),
            Kind::Counters => {}
            Kind::Payload => payload.into_iter().for_each(|event| self.apply_payload(event, slot)),
        }
        self.release_ready();
        self.stack.end_overdue_ranges(self.time);
        self.end_pause_if_over();
    }

    #[inline(always)]
    fn apply_entry(&mut self, slot: Slot, probe: Probe) {
        self.advance_to(slot.time);
        let depth = self.depth_of(slot.stack);
        self.stack.enter_function(slot.subject(), probe, depth, self.time);
    }

    #[inline(always)]
    fn apply_return(&mut self, slot: Slot) {
        self.advance_to(slot.time);
        let depth = self.depth_of(slot.stack);
        if !self.stack.unwind(depth, self.time) {
            self.note_stray_return(slot.subject());
        }
    }

    fn apply_payload(&mut self, event: Event, slot: Slot) {
        self.stack.tree.add_bytes(event.bytes());
        match (event, &mut self.stack.tracer) {
            (Event::Amount { metric, bits }, _) => self.stack.tree.add_amount(metric, bits),
            (Event::Record(record), Some(tracer)) => tracer.record(self.time, record),
            (Event::Record(_), None) if self.pause.is_some() => trace::note_lost_events(),
            (Event::Mark(mark), _) => {
                // An adapter that marks its own region gives no stack.
                if slot.stack != 0 {
                    self.note_caller(slot.stack);
                }
                self.stack.apply_mark(mark, self.time);
            }
            (Event::Claim(claim), _) => self.stack.tree.settle(claim),
            (Event::Level { metric, value }, Some(tracer)) => {
                let values = &[otf2::MetricValue::U64(value)];
                tracer.record(self.time, crate::Record::Metric { metric, values });
            }
            _ => {}
        }
    }

    /// The program has called an adapter with that stack pointer.
    fn note_caller(&mut self, stack: usize) {
        let depth = self.depth_of(stack);
        self.stack.unwind(depth - 1, self.time);
        self.stack.pin_all();
    }

    fn advance_to_now(&mut self) {
        self.release_held();
        self.advance_with_counters(clock::now());
        self.count_now(true);
    }

    #[inline(always)]
    fn advance_to(&mut self, time: u64) {
        if time > self.team_end {
            self.leave_joined_team();
        }
        self.time = self.time.max(time);
    }

    #[inline(always)]
    fn depth_of(&mut self, stack: usize) -> usize {
        if self.fibers.exist()
            && let Some(depth) = self.fibers.follow(stack, &mut self.stack, self.time)
        {
            return depth;
        }
        self.signal_stack.depth_of(stack, self.stack.innermost_depth())
    }

    #[inline(never)]
    fn note_stray_return(&mut self, site: usize) {
        if self.stray_returns.len() < MAX_STRAY_RETURNS && !self.stray_returns.contains(&site) {
            self.stray_returns.push(site);
        }
    }

    pub fn take_stray_returns(&mut self) -> Vec<usize> {
        std::mem::take(&mut self.stray_returns)
    }

    pub fn take_too_hot(&mut self) -> Vec<&'static Function> {
        std::mem::take(&mut self.stack.too_hot)
    }

    pub fn rewind_log(&mut self) {
        let needless = if self.fibers.exist() { 0 } else { self.stack.depth_of_needless_returns() };
        self.reader.iter_mut().for_each(|reader| reader.rewind(needless));
    }

    pub fn has_frame_of(&self, function: &Function) -> bool {
        self.stack.has_frame_of(function)
    }

    /// Applies the log while its addresses still mean something, then forgets these.
    pub fn forget_code(&mut self, addresses: &Range<usize>) {
        self.apply_published(false);
        self.stack.sites.forget(addresses);
        self.stray_returns.retain(|site| !addresses.contains(site));
    }

    /// Hands over what was measured since the last call, from any thread.
    pub fn take_location(&mut self, on_own_thread: bool) -> Location {
        self.catch_up_to_now(on_own_thread);
        self.take_values()
    }

    pub fn catch_up_to_now(&mut self, on_own_thread: bool) {
        self.apply_published(on_own_thread);
        self.advance_to_now();
    }

    fn take_values(&mut self) -> Location {
        self.show_pause();
        let time = self.time;
        let mut call_paths = self.recorded().take_call_paths(time);
        let last_taken = self.last_taken.replace(self.time);
        if self.kind == ThreadKind::Main {
            // The program's region is open all along, so it needs no frame.
            let ticks = self.time - last_taken.unwrap_or(session::start_time());
            let root = &mut call_paths[0].values;
            *root = Values {
                visits: last_taken.is_none().into(),
                ticks,
                min_ticks: ticks,
                max_ticks: ticks,
                ..*root
            };
        }
        if unwinding::is_on() {
            let rate = session::ticks_per_second() / 1e9;
            unwinding::estimate::share_time(&mut call_paths, regions::is_sampled, rate);
        }
        Location { kind: self.kind.clone(), call_paths }
    }

    /// Hands over the trace, which ends where [`Self::take_location`] has just stopped.
    pub fn end_trace(&mut self) -> Option<Tracer> {
        let time = self.time;
        self.recorded().end_trace(time).filter(Tracer::has_events)
    }

    pub fn discard_trace(&mut self) {
        self.recorded().tracer.take().into_iter().for_each(Tracer::discard);
    }

    /// Keeps the profile as it stands after a panic. The trace may end in half a record.
    pub fn salvage(&mut self) {
        trace::note_lost_events();
        self.discard_trace();
        self.held.clear();
        self.stack.close_all(self.time);
    }

    /// For a location that is no thread, and so has no log.
    pub fn consumers(&mut self) -> (&mut CallTree, Option<&mut Tracer>) {
        (&mut self.stack.tree, self.stack.tracer.as_mut())
    }

    pub fn deepest_collapsed(&self) -> Option<usize> {
        self.pause.as_ref().map_or(&self.stack, |pause| &pause.recorded).tree.deepest_collapsed()
    }
}
