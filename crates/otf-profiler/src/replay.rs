//! Adds one location's events to the totals.

use otf2::{
    Definitions, Error, Event, EventReader, IoHandleRef, IoOperationMode, MetricMemberRef,
    MetricOccurrence, MetricRef, MetricValue, RecorderKind, RegionRef,
};
use rustc_hash::FxHashMap;

use crate::files;
use crate::totals::{Sum, Totals, Traffic};

/// The result of an operation that moves no data, or that failed.
const NO_BYTES: u64 = u64::MAX;

pub fn add(
    mut events: EventReader,
    definitions: &Definitions,
    with_counters: bool,
    totals: &mut Totals,
) -> Result<(), Error> {
    let mut replay = Replay { definitions, totals, location: Location::default() };
    while let Some(record) = events.read()? {
        replay.advance(record.time);
        match record.event {
            Event::Metric { metric, values } if with_counters => replay.read(metric, values),
            event => replay.apply(event),
        }
    }
    for (path, (visits, time)) in replay.location.paths {
        totals.paths[path].add(1, visits, time);
    }
    Ok(())
}

struct Replay<'a> {
    definitions: &'a Definitions,
    totals: &'a mut Totals,
    location: Location,
}

#[derive(Default)]
struct Location {
    now: u64,
    stack: Vec<usize>,
    /// Visits and exclusive time.
    paths: FxHashMap<usize, (u64, u64)>,
    readings: FxHashMap<MetricMemberRef, u64>,
    /// When each open operation began.
    operations: FxHashMap<(IoHandleRef, u64), u64>,
}

impl Replay<'_> {
    /// Charging time as it passes also covers the regions that a crash left open.
    fn advance(&mut self, time: u64) {
        let Location { now, stack, paths, .. } = &mut self.location;
        if time > *now {
            if let Some(&path) = stack.last() {
                paths.entry(path).or_default().1 += time - *now;
            }
            *now = time;
        }
    }

    fn apply(&mut self, event: Event) {
        match event {
            Event::Enter { region } => self.enter(region),
            Event::CallingContextEnter { context, .. } => {
                self.enter(self.definitions.get(context).map_or(RegionRef::UNDEFINED, |c| c.region))
            }
            Event::Leave { .. } | Event::CallingContextLeave { .. } => {
                self.location.stack.pop();
            }
            Event::MpiSend { bytes, .. }
            | Event::MpiIsend { bytes, .. }
            | Event::MpiRecv { bytes, .. }
            | Event::MpiIrecv { bytes, .. }
            | Event::MpiMrecv { bytes, .. }
            | Event::MpiImrecv { bytes, .. } => self.totals.messages += Traffic::of(bytes),
            Event::MpiCollectiveEnd { sent, received, .. }
            | Event::NonBlockingCollectiveComplete { sent, received, .. } => {
                for bytes in [sent, received].into_iter().filter(|&bytes| bytes > 0) {
                    self.totals.collectives += Traffic::of(bytes);
                }
            }
            Event::IoCreateHandle { handle, mode, .. } => self.mark(handle, files::letters(mode)),
            Event::IoOperationBegin { handle, mode, matching, .. } => {
                self.location.operations.insert((handle, matching), self.location.now);
                match mode {
                    IoOperationMode::READ => self.mark(handle, "R"),
                    IoOperationMode::WRITE => self.mark(handle, "W"),
                    _ => {}
                }
            }
            Event::IoOperationComplete { handle, bytes, matching } => {
                self.complete(handle, matching, bytes);
            }
            Event::IoOperationCancelled { handle, matching } => {
                self.location.operations.remove(&(handle, matching));
            }
            _ => {}
        }
    }

    fn enter(&mut self, region: RegionRef) {
        let path = self.totals.path(self.location.stack.last().copied(), region);
        self.location.paths.entry(path).or_default().0 += 1;
        self.location.stack.push(path);
    }

    /// A reading precedes its enter or leave, so its growth belongs to the region that is open.
    fn read(&mut self, metric: MetricRef, values: &[MetricValue]) {
        let Some(class) = self.definitions.get(metric).filter(|class| {
            class.occurrence == MetricOccurrence::SYNCHRONOUS_STRICT
                && class.recorder_kind != RecorderKind::ABSTRACT
        }) else {
            return;
        };
        for (&member, value) in class.members.iter().zip(values) {
            let &MetricValue::U64(value) = value else { continue };
            let before = self.location.readings.insert(member, value).unwrap_or(value);
            let total = self.totals.counters.entry(member).or_default();
            if !self.location.stack.is_empty() {
                *total += i128::from(value) - i128::from(before);
            }
        }
    }

    fn mark(&mut self, handle: IoHandleRef, letters: &str) {
        self.totals.modes.entry(handle).or_default().extend(letters.chars());
    }

    fn complete(&mut self, handle: IoHandleRef, matching: u64, bytes: u64) {
        let begin = self.location.operations.remove(&(handle, matching));
        let Some(handle) = self.definitions.get(handle) else { return };
        let io = self.totals.io.entry(handle.paradigm).or_default();
        let (bytes, time): (_, &mut Sum) = match bytes {
            NO_BYTES => (0, &mut io.other_time),
            bytes => (bytes, &mut io.transfer_time),
        };
        // Another thread may have begun it.
        *time += begin.map_or(0, |begin| self.location.now - begin);
        io.traffic += Traffic::of(bytes);
    }
}
