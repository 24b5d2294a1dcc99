//! Encodes one location's events.

use std::sync::Arc;

use memmap2::MmapMut;
use otf2::{
    Attribute, CommRef, EventWriter, NO_EXIT_STATUS, RegionRef, StringRef, Timestamp, Value,
};
use scorep_merge::EVENT_CHUNK;
use scorep_model::{
    Definition, EventTail, Paradigm, Program, RegionId, ThreadKind, TracedLocation,
};

use super::contexts::{self, Contexts};
use super::definitions::attribute;
use super::event_file::EventFile;
use super::polls::{Interval, Polls};
use super::{Readings, Roster, define};
use crate::{Record, Task, clock, session, unwinding};

const OPENMP: otf2::Paradigm = otf2::Paradigm::OPENMP;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Master,
    Worker,
}

#[derive(Clone)]
struct TeamStart {
    time: u64,
    region: RegionId,
    roster: Arc<Roster>,
    role: Role,
}

/// A place in the events that [`Tracer::return_to`] can go back to.
pub struct Bookmark {
    position: otf2::Bookmark,
    ties: u64,
    path: Option<contexts::Path>,
}

pub struct Tracer {
    /// A mapping of its own, since only the pages that events fill then cost memory.
    writer: EventWriter<EventFile, MmapMut>,
    index: u32,
    kind: ThreadKind,
    /// Of the thread that occupies the location.
    thread_id: Option<Attribute>,
    /// The last record of that thread, if its beginning had one.
    thread_end: Option<Record<'static>>,
    /// The teams that the thread is in, outermost first.
    teams: Vec<(CommRef, Role)>,
    /// The team of this thread alone, for tasks outside parallel regions.
    own_team: Option<CommRef>,
    /// A master forks before its team exists, so the records wait for [`Self::resume`].
    forked: Option<TeamStart>,
    polls: Polls,
    /// Any other event must first write them.
    holds_polls: bool,
    readings: Readings,
    /// Polls or readings go before an enter or a leave, or a calling context stands for it.
    has_preamble: bool,
    /// The attribute that counts folded polls.
    polls_attribute: Option<Attribute>,
    /// Counts the records that others may refer to, such as a message's end.
    ties: u64,
    /// Without it, regions are entered and left by plain records.
    contexts: Option<Box<Contexts>>,
}

impl Tracer {
    pub fn new(index: u32, kind: ThreadKind) -> Option<Self> {
        let buffer = MmapMut::map_anon(EVENT_CHUNK.bytes()).inspect_err(|_| {
            super::note_lost_events();
            crate::remark("memory ran short, so some threads are not recorded", None);
        });
        let writer = EventWriter::with_buffer(EventFile::new(index), buffer.ok()?);
        let converts = session::settings()?.tracing_convert_calling_context_events;
        let has_contexts = unwinding::is_on() && !converts && kind.context().is_none();
        Some(Self {
            writer,
            index,
            kind,
            thread_id: None,
            thread_end: None,
            teams: Vec::new(),
            own_team: None,
            forked: None,
            polls: Polls::default(),
            holds_polls: false,
            readings: Readings::default(),
            has_preamble: has_contexts,
            polls_attribute: None,
            ties: 0,
            contexts: has_contexts.then(Box::default),
        })
    }

    pub fn begin_program(&mut self, program: &Program) {
        let text = |word: &str| StringRef(define(Definition::Text(word.into())).0);
        let words: Vec<_> = program.words().map(text).collect();
        let process =
            attribute("ProcessId", "The system's id of the process", std::process::id().into());
        // Only hundreds of thousands of arguments are too many for a record.
        for arguments in [&words[1..], &[]] {
            let record = Record::ProgramBegin { name: words[0], arguments };
            if self.writer.write_with(session::start_time(), record, &[process]).is_ok() {
                break;
            }
        }
    }

    /// The calling thread takes the location.
    pub fn attach(&mut self) {
        let id = crate::thread_id();
        self.thread_id = Some(attribute("ThreadId", "The system's id of the thread", id as u64));
    }

    pub fn begin_thread(&mut self, time: u64, contingent: CommRef, sequence: u64) {
        let thread_id = self.thread_id;
        self.record_with(time, Record::ThreadBegin { contingent, sequence }, thread_id.as_slice());
        self.thread_end = Some(Record::ThreadEnd { contingent, sequence });
    }

    pub fn end_thread(&mut self, time: u64) {
        self.thread_end.take().into_iter().for_each(|end| self.record(time, end));
    }

    #[inline(always)]
    pub fn enter(&mut self, time: u64, region: RegionId) {
        if self.has_preamble {
            return self.enter_with(time, region, &[]);
        }
        self.writer.enter(time, RegionRef(region.0));
    }

    #[inline(always)]
    pub fn leave(&mut self, time: u64, region: RegionId) {
        if self.has_preamble {
            return self.leave_slowly(time, region);
        }
        self.writer.leave(time, RegionRef(region.0));
    }

    #[inline(always)]
    pub fn visit(&mut self, start: u64, end: u64, region: RegionId) {
        if self.has_preamble {
            return self.visit_in_two_steps(start, end, region);
        }
        self.writer.visit(start, end, RegionRef(region.0));
    }

    #[inline(never)]
    fn visit_in_two_steps(&mut self, start: u64, end: u64, region: RegionId) {
        self.enter(start, region);
        self.leave(end, region);
    }

    #[inline(never)]
    fn enter_with(&mut self, time: u64, region: RegionId, attributes: &[Attribute]) {
        self.release_polls();
        let plain = Some(Record::Enter { region: RegionRef(region.0) });
        let record = self.contexts.as_mut().map_or(plain, |contexts| contexts.enter(region));
        record.into_iter().for_each(|record| self.record_counted(time, record, attributes));
    }

    #[inline(never)]
    fn leave_slowly(&mut self, time: u64, region: RegionId) {
        self.release_polls();
        let plain = Some(Record::Leave { region: RegionRef(region.0) });
        let record = self.contexts.as_deref_mut().map_or(plain, Contexts::leave);
        record.into_iter().for_each(|record| self.record_counted(time, record, &[]));
    }

    fn record_counted(&mut self, time: u64, record: Record, attributes: &[Attribute]) {
        self.readings.write(time, |record| self.writer.write_with(time, record, &[]).is_ok());
        self.record_with(time, record, attributes);
    }

    pub fn sample(&mut self, time: u64) {
        self.release_polls();
        let record = self.contexts.as_mut().and_then(|it| it.sample(unwinding::generator()?));
        record.into_iter().for_each(|record| self.record(time, record));
    }

    /// From now on each enter and leave follows the values of these counters.
    pub fn count(&mut self, readings: Readings) {
        self.release_polls();
        self.has_preamble = !readings.is_empty() || self.contexts.is_some();
        self.readings = readings;
    }

    pub fn readings(&mut self) -> &mut Readings {
        &mut self.readings
    }

    pub fn enter_poll(&mut self, time: u64, region: RegionId) {
        // Folded polls would have no readings of their own.
        if !self.readings.is_empty() {
            return self.enter(time, region);
        }
        if self.polls.is_open() {
            self.write_polls();
        }
        self.polls.begin(time, region);
        (self.holds_polls, self.has_preamble) = (true, true);
    }

    pub fn leave_failed_poll(&mut self, time: u64, region: RegionId) {
        if self.polls.is_open() { self.polls.fail(time) } else { self.leave(time, region) }
    }

    #[inline(always)]
    fn release_polls(&mut self) {
        if self.holds_polls {
            self.write_polls();
        }
    }

    #[inline(never)]
    fn write_polls(&mut self) {
        (self.holds_polls, self.has_preamble) = (false, self.contexts.is_some());
        let mut polls = std::mem::take(&mut self.polls);
        for Interval { region, count, start, end } in polls.take_failed() {
            let counter = (count > 1).then(|| {
                let define = || attribute("Polls", "How many failed polls the visit stands for", 0);
                Attribute {
                    value: Value::U64(count),
                    ..*self.polls_attribute.get_or_insert_with(define)
                }
            });
            self.enter_with(start, region, counter.as_slice());
            self.leave(end, region);
        }
        polls.take_open().into_iter().for_each(|(time, region)| self.enter(time, region));
        self.polls = polls;
    }

    pub fn record(&mut self, time: u64, record: Record) {
        self.record_with(time, record, &[]);
    }

    pub fn record_with(&mut self, time: u64, record: Record, attributes: &[Attribute]) {
        self.release_polls();
        self.ties += u64::from(!matches!(
            record,
            Record::Enter { .. }
                | Record::Leave { .. }
                | Record::CallingContextEnter { .. }
                | Record::CallingContextLeave { .. }
                | Record::CallingContextSample { .. }
                | Record::BufferFlush { .. }
                | Record::MeasurementOnOff { .. }
                | Record::Metric { .. }
                | Record::ParameterInt { .. }
                | Record::ParameterUnsignedInt { .. }
                | Record::ParameterString { .. }
        ));
        if self.writer.write_with(time, record, attributes).is_err() {
            super::note_lost_events();
        }
    }

    pub fn begin_team(&mut self, time: u64, region: RegionId, roster: Arc<Roster>, role: Role) {
        let start = TeamStart { time, region, roster, role };
        match role {
            Role::Master => self.forked = Some(start),
            Role::Worker => self.record_start(start),
        }
    }

    /// Must precede the first event after a fork.
    pub fn resume(&mut self) {
        if let Some(start) = self.forked.take() {
            self.record_start(start);
        }
    }

    fn record_start(&mut self, TeamStart { time, region, roster, role }: TeamStart) {
        let settled = roster.settle();
        if role == Role::Master {
            self.record(time, Record::ThreadFork { model: OPENMP, threads: settled.size });
        }
        let (begin, thread_id) = (Record::ThreadTeamBegin { team: settled.team }, self.thread_id);
        self.record_with(time, begin, thread_id.as_slice());
        self.enter(time, region);
        self.teams.push((settled.team, role));
    }

    pub fn end_team(&mut self, time: u64, region: RegionId) {
        let Some((team, role)) = self.teams.pop() else { return };
        self.leave(time, region);
        self.record(time, Record::ThreadTeamEnd { team });
        if role == Role::Master {
            self.record(time, Record::ThreadJoin { model: OPENMP });
        }
    }

    /// `record` takes the team, the creator's number in it and the generation.
    pub fn record_task(
        &mut self,
        time: u64,
        task: Task,
        record: impl FnOnce(CommRef, u32, u32) -> Record<'static>,
    ) {
        let define_own = || {
            let locations = [self.index].into();
            CommRef(define(Definition::Team { paradigm: Paradigm::OpenMp, locations }).0)
        };
        let (team, creator) = match self.teams.last() {
            Some(&(team, _)) => (team, task.creator()),
            None => (*self.own_team.get_or_insert_with(define_own), 0),
        };
        self.record(time, record(team, creator, task.generation()));
    }

    /// Later chunks stay in memory until [`Self::forget_bookmarks`].
    pub fn bookmark(&mut self) -> Bookmark {
        self.release_polls();
        self.writer.sink_mut().is_tentative = true;
        let path = self.contexts.as_ref().map(|contexts| contexts.path.clone());
        Bookmark { position: self.writer.bookmark(), ties: self.ties, path }
    }

    /// Discards the events since `bookmark`, unless some had to be written.
    pub fn return_to(&mut self, bookmark: Bookmark) -> bool {
        self.release_polls();
        let is_done = self.writer.return_to(bookmark.position, EventFile::take_back);
        if is_done && self.ties != bookmark.ties {
            super::note_lost_events();
        }
        if is_done && let Some((contexts, path)) = self.contexts.as_mut().zip(bookmark.path) {
            contexts.path = path;
        }
        is_done
    }

    pub fn forget_bookmarks(&mut self) {
        self.writer.sink_mut().commit();
    }

    /// Shows the time that writing has just taken, if it held up the location's own thread.
    /// Returns when that ended.
    pub fn show_stall(&mut self, on_own_thread: bool) -> Option<u64> {
        let since = self.writer.sink_mut().stalled_since.take().filter(|_| on_own_thread)?;
        let until = clock::now();
        self.record(since, Record::BufferFlush { stop_time: Timestamp(until) });
        Some(until)
    }

    /// The last event, after all regions are left.
    pub fn end(&mut self, time: u64) {
        self.release_polls();
        self.end_thread(time);
        if self.kind == ThreadKind::Main {
            self.record(time, Record::ProgramEnd { status: NO_EXIT_STATUS });
        }
    }

    pub fn last_time(&self) -> u64 {
        self.writer.last_time()
    }

    pub fn has_events(&self) -> bool {
        self.writer.events() != 0
    }

    pub fn write_out(mut self) -> TracedLocation {
        self.forget_bookmarks();
        let mut events = self.writer.finish().events;
        if !self.writer.sink_mut().flush(None) {
            // An empty file keeps the other locations readable.
            let mut file = self.writer.into_sink();
            file.remove();
            let mut empty = EventWriter::new(file, EVENT_CHUNK);
            events = empty.finish().events;
            empty.sink_mut().flush(None);
        }
        TracedLocation { index: self.index, kind: self.kind, events }
    }

    /// Puts the full chunks on disk, and gives a copy whose further events stay in memory.
    pub fn branch(&mut self) -> Option<Self> {
        let file = self.writer.sink_mut().branch();
        Some(Self {
            writer: self.writer.branch(file, MmapMut::map_anon(EVENT_CHUNK.bytes()).ok()?),
            kind: self.kind.clone(),
            teams: self.teams.clone(),
            forked: self.forked.clone(),
            polls: self.polls.clone(),
            readings: self.readings.clone(),
            contexts: self.contexts.clone(),
            ..*self
        })
    }

    /// Like [`Self::write_out`], for a branch.
    pub fn into_tail(mut self) -> (TracedLocation, EventTail) {
        let events = self.writer.finish().events;
        (
            TracedLocation { index: self.index, kind: self.kind, events },
            self.writer.into_sink().into_tail(),
        )
    }

    pub fn discard(mut self) {
        self.writer.sink_mut().remove();
    }
}
