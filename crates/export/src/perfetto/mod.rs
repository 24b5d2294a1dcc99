//! Perfetto's track events. The lanes come one after the other, since its reader sorts by time.

mod proto;

use std::io::{self, Write};

use otf2::{Base, MetricMemberRef, MetricValue, RegionRef};
use proto::{Encoder, annotation, event, interned, packet, track};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::timeline::{Message, Sorted, Sorter, Step, Steps};
use crate::{Error, Gaps, Trace};

pub fn write(trace: &Trace, out: &mut dyn Write) -> Result<Gaps, Error> {
    let (mut ends, mut gaps) = message_ends(trace)?;
    let mut writer = Writer {
        trace,
        out,
        encoder: Encoder::default(),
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
                    writer.event(writer.lane_track(lane), time, event::SLICE_END, |_| {})?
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

/// Tracks are numbered from 1: the processes, then the lanes, then the counters.
struct Writer<'a> {
    trace: &'a Trace,
    out: &'a mut dyn Write,
    encoder: Encoder,
    /// Those whose names have been written.
    regions: FxHashSet<RegionRef>,
    categories: FxHashSet<u64>,
    counters: FxHashMap<(usize, MetricMemberRef), u64>,
}

impl Writer<'_> {
    fn lane_track(&self, lane: usize) -> u64 {
        (self.trace.processes.len() + lane + 1) as u64
    }

    fn packet(&mut self, flags: u64, fill: impl FnOnce(&mut Encoder)) -> io::Result<()> {
        self.encoder.bytes.clear();
        self.encoder.message(proto::TRACE_PACKET, |it| {
            it.number(packet::SEQUENCE_ID, 1);
            it.number(packet::SEQUENCE_FLAGS, flags);
            fill(it);
        });
        self.out.write_all(&self.encoder.bytes)
    }

    fn track(&mut self, uuid: u64, fill: impl FnOnce(&mut Encoder)) -> io::Result<()> {
        self.packet(if uuid == 1 { packet::STATE_CLEARED } else { packet::NEEDS_STATE }, |it| {
            it.message(packet::TRACK_DESCRIPTOR, |it| {
                it.number(track::UUID, uuid);
                fill(it);
            });
        })
    }

    fn event(
        &mut self,
        track: u64,
        time: u64,
        kind: u64,
        fill: impl FnOnce(&mut Encoder),
    ) -> io::Result<()> {
        let time = self.trace.nanoseconds(time);
        self.packet(packet::NEEDS_STATE, |it| {
            it.number(packet::TIMESTAMP, time);
            it.message(packet::TRACK_EVENT, |it| {
                it.number(event::TYPE, kind);
                it.number(event::TRACK_UUID, track);
                fill(it);
            });
        })
    }

    /// A trace has no process ids, so the tracks' numbers stand in. Perfetto reserves 0.
    fn describe_tracks(&mut self) -> io::Result<()> {
        for (pid, process) in (1..).zip(&self.trace.processes) {
            self.track(pid, |it| {
                it.message(track::PROCESS, |it| {
                    it.number(track::PID, pid);
                    it.text(track::PROCESS_NAME, &process.name);
                    it.text(track::PROCESS_LABELS, &process.host);
                });
            })?;
        }
        for (index, lane) in self.trace.lanes.iter().enumerate() {
            let (pid, uuid) = (lane.process as u64 + 1, self.lane_track(index));
            self.track(uuid, |it| {
                it.message(track::THREAD, |it| {
                    it.number(track::PID, pid);
                    it.number(track::TID, if lane.index == 0 { pid } else { uuid });
                    it.text(track::THREAD_NAME, &lane.name);
                });
            })?;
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
            let is_new_category = self.categories.insert(category);
            self.intern(interned::NAMES, name, trace.region_name(region), None)?;
            if is_new_category {
                self.intern(
                    interned::CATEGORIES,
                    category,
                    &paradigm.to_string().to_lowercase(),
                    None,
                )?;
            }
            if let Some(source) = source {
                let file = trace.definitions.text(source.file);
                self.intern(interned::SOURCE_LOCATIONS, name, file, Some(source.begin_line))?;
            }
        }
        self.event(self.lane_track(lane), time, event::SLICE_BEGIN, |it| {
            it.number(event::NAME_IID, name);
            it.number(event::CATEGORY_IIDS, category);
            if source.is_some() {
                it.number(event::SOURCE_LOCATION_IID, name);
            }
        })
    }

    fn intern(&mut self, table: u32, iid: u64, text: &str, line: Option<u32>) -> io::Result<()> {
        self.packet(packet::NEEDS_STATE, |it| {
            it.message(packet::INTERNED_DATA, |it| {
                it.message(table, |it| {
                    it.number(interned::IID, iid);
                    it.text(interned::TEXT, text);
                    line.into_iter().for_each(|line| it.number(interned::LINE, line.into()));
                });
            });
        })
    }

    /// Writes the lane's message ends that lie before `limit`, as instants that a flow joins.
    fn transfers(&mut self, ends: &mut Sorted, lane: usize, limit: u64) -> Result<(), Error> {
        let is_due = |end: &[u64; 6]| (end[0], end[1]) < (lane as u64, limit);
        while let Some([_, time, flow, partner, tag, bytes]) = ends.next_if(is_due)? {
            let (name, direction, field) = match flow % 2 {
                0 => ("send", "to", event::FLOW_IDS),
                _ => ("receive", "from", event::TERMINATING_FLOW_IDS),
            };
            let partner = &self.trace.processes[self.trace.lanes[partner as usize].process].name;
            self.event(self.lane_track(lane), time, event::INSTANT, |it| {
                it.text(event::NAME, name);
                it.fixed(field, flow / 2);
                it.message(event::ANNOTATIONS, |it| {
                    it.text(annotation::NAME, direction);
                    it.text(annotation::STRING_VALUE, partner);
                });
                for (name, value) in [("tag", tag), ("bytes", bytes)] {
                    it.message(event::ANNOTATIONS, |it| {
                        it.text(annotation::NAME, name);
                        it.number(annotation::UINT_VALUE, value);
                    });
                }
            })?;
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
            self.track(uuid, |it| {
                it.number(track::PARENT_UUID, lanes[lane].process as u64 + 1);
                it.text(
                    track::NAME,
                    &format!("{} ({})", definitions.text(member.name), lanes[lane].name),
                );
                it.message(track::COUNTER, |it| {
                    it.text(track::UNIT_NAME, definitions.text(member.unit))
                });
            })?;
        }
        let value = match value {
            MetricValue::U64(value) => value as f64,
            MetricValue::I64(value) => value as f64,
            MetricValue::F64(value) => value,
        };
        let base: f64 = if member.base == Base::BINARY { 2.0 } else { 10.0 };
        let scaled = value * base.powf(member.exponent as f64);
        self.event(uuid, time, event::COUNTER, |it| {
            it.fixed(event::DOUBLE_COUNTER_VALUE, scaled.to_bits())
        })
    }
}
