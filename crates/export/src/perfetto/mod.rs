//! Perfetto's track events. The lanes come one after the other, since its reader sorts by time.

mod proto;

use std::io::{self, Write};

use otf2::{Base, MetricMemberRef, MetricValue, RegionRef};
use prost::Message as _;
use proto::{Annotation, Data, Entry, Event, Interned, Kind, Packet, Track};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::timeline::{Message, Sorted, Sorter, Step, Steps};
use crate::{Error, Gaps, Trace};

pub fn write(trace: &Trace, out: &mut dyn Write) -> Result<Gaps, Error> {
    let (mut ends, mut gaps) = message_ends(trace)?;
    let mut writer = Writer {
        trace,
        out,
        bytes: Vec::new(),
        regions: FxHashSet::default(),
        categories: FxHashSet::default(),
        counters: FxHashMap::default(),
    };
    writer.describe_tracks()?;
    for lane in 0..trace.lanes.len() {
        let mut steps = Steps::new(trace, lane)?;
        while let Some((time, step)) = steps.read()? {
            // A message often has the very stamp of its call's start or end, and belongs inside.
            writer.transfers(
                &mut ends,
                lane,
                time.saturating_add((step == Step::Transfer).into()),
            )?;
            match step {
                Step::Enter(region) => writer.enter(lane, time, region)?,
                Step::Leave => {
                    writer.event(time, event(Kind::SliceEnd, writer.lane_track(lane)))?
                }
                Step::Reading(member, value) => writer.reading(lane, time, member, value)?,
                Step::Transfer | Step::Bound => {}
            }
        }
        writer.transfers(&mut ends, lane, u64::MAX)?;
        gaps.cut_lanes += usize::from(steps.is_cut);
    }
    Ok(gaps)
}

/// Each message twice, by lane and time. A flow's number is doubled, and odd at the receiver.
fn message_ends(trace: &Trace) -> Result<(Sorted, Gaps), Error> {
    let (mut messages, gaps) = trace.messages()?;
    let (mut ends, mut flow) = (Sorter::default(), 0);
    while let Some(message) = messages.next_until(u64::MAX)? {
        let Message { sent, received, tag, bytes, .. } = message;
        let (sender, receiver) = (message.sender as u64, message.receiver as u64);
        flow += 2;
        ends.push([sender, sent, flow, receiver, tag.into(), bytes])?;
        ends.push([receiver, received, flow + 1, sender, tag.into(), bytes])?;
    }
    Ok((ends.finish()?, gaps))
}

fn event(kind: Kind, track_uuid: u64) -> Event {
    Event { kind: kind.into(), track_uuid, ..Event::default() }
}

/// Tracks are numbered from 1: the processes, then the lanes, then the counters.
struct Writer<'a> {
    trace: &'a Trace,
    out: &'a mut dyn Write,
    /// The latest packet.
    bytes: Vec<u8>,
    /// Those whose names have been written.
    regions: FxHashSet<RegionRef>,
    categories: FxHashSet<u64>,
    counters: FxHashMap<(usize, MetricMemberRef), u64>,
}

impl Writer<'_> {
    fn lane_track(&self, lane: usize) -> u64 {
        (self.trace.processes.len() + lane + 1) as u64
    }

    fn packet(&mut self, timestamp: Option<u64>, data: Data) -> io::Result<()> {
        let is_first = self.bytes.is_empty();
        let sequence_flags = if is_first { proto::STATE_CLEARED } else { proto::NEEDS_STATE };
        let packet = Packet { timestamp, sequence_id: 1, sequence_flags, data: Some(data) };
        self.bytes.clear();
        proto::Trace { packet }.encode(&mut self.bytes)?;
        self.out.write_all(&self.bytes)
    }

    fn track(&mut self, track: Track) -> io::Result<()> {
        self.packet(None, Data::Track(track))
    }

    fn event(&mut self, time: u64, event: Event) -> io::Result<()> {
        self.packet(Some(self.trace.nanoseconds(time)), Data::Event(event))
    }

    /// A trace has no process ids, so the tracks' numbers stand in. Perfetto reserves 0.
    fn describe_tracks(&mut self) -> io::Result<()> {
        for (pid, it) in (1..).zip(&self.trace.processes) {
            let process = proto::Process { pid, name: it.name.clone(), label: it.host.clone() };
            self.track(Track { uuid: pid, process: Some(process), ..Track::default() })?;
        }
        for (index, lane) in self.trace.lanes.iter().enumerate() {
            let (pid, uuid) = (lane.process as u64 + 1, self.lane_track(index));
            let tid = if lane.index == 0 { pid } else { uuid };
            let thread = proto::Thread { pid, tid, name: lane.name.clone() };
            self.track(Track { uuid, thread: Some(thread), ..Track::default() })?;
        }
        Ok(())
    }

    fn enter(&mut self, lane: usize, time: u64, region: RegionRef) -> io::Result<()> {
        let trace = self.trace;
        let defined = trace.definitions.get(region);
        let paradigm = defined.map_or(otf2::Paradigm::UNKNOWN, |it| it.paradigm);
        let source = defined.filter(|it| it.begin_line > 0);
        let (name, category) = (u64::from(region.0) + 1, u64::from(paradigm.0) + 1);
        if self.regions.insert(region) {
            let entry = |iid, text: &str, line| Entry { iid, text: text.into(), line };
            let interned = Interned {
                category: (self.categories.insert(category))
                    .then(|| entry(category, &paradigm.to_string().to_lowercase(), None)),
                name: Some(entry(name, trace.region_name(region), None)),
                source_location: source
                    .map(|it| entry(name, trace.definitions.text(it.file), Some(it.begin_line))),
            };
            self.packet(None, Data::Interned(interned))?;
        }
        let begin = Event {
            name_iid: Some(name),
            category_iid: Some(category),
            source_location_iid: source.map(|_| name),
            ..event(Kind::SliceBegin, self.lane_track(lane))
        };
        self.event(time, begin)
    }

    /// Writes the lane's message ends that lie before `limit`, as instants that a flow joins.
    fn transfers(&mut self, ends: &mut Sorted, lane: usize, limit: u64) -> Result<(), Error> {
        let is_due = |end: &[u64; 6]| (end[0], end[1]) < (lane as u64, limit);
        while let Some([_, time, flow, partner, tag, bytes]) = ends.next_if(is_due)? {
            let is_send = flow % 2 == 0;
            let (name, direction) = if is_send { ("send", "to") } else { ("receive", "from") };
            let partner = &self.trace.processes[self.trace.lanes[partner as usize].process].name;
            let note = |name: &str, number, text| Annotation { name: name.into(), number, text };
            let instant = Event {
                name: Some(name.into()),
                flow_id: is_send.then_some(flow / 2),
                terminating_flow_id: (!is_send).then_some(flow / 2),
                annotations: vec![
                    note(direction, None, Some(partner.clone())),
                    note("tag", Some(tag), None),
                    note("bytes", Some(bytes), None),
                ],
                ..event(Kind::Instant, self.lane_track(lane))
            };
            self.event(time, instant)?;
        }
        Ok(())
    }

    fn reading(
        &mut self,
        lane: usize,
        time: u64,
        id: MetricMemberRef,
        value: MetricValue,
    ) -> io::Result<()> {
        let (definitions, lanes) = (&self.trace.definitions, &self.trace.lanes);
        let Some(member) = definitions.get(id) else { return Ok(()) };
        let fresh = self.lane_track(lanes.len() + self.counters.len());
        let uuid = *self.counters.entry((lane, id)).or_insert(fresh);
        if uuid == fresh {
            self.track(Track {
                uuid,
                parent_uuid: Some(lanes[lane].process as u64 + 1),
                name: Some(format!("{} ({})", definitions.text(member.name), lanes[lane].name)),
                counter: Some(proto::Counter { unit_name: definitions.text(member.unit).into() }),
                ..Track::default()
            })?;
        }
        let value = match value {
            MetricValue::U64(value) => value as f64,
            MetricValue::I64(value) => value as f64,
            MetricValue::F64(value) => value,
        };
        let base: f64 = if member.base == Base::BINARY { 2.0 } else { 10.0 };
        let scaled = value * base.powf(member.exponent as f64);
        self.event(time, Event { counter_value: Some(scaled), ..event(Kind::Counter, uuid) })
    }
}
