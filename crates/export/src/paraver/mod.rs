//! Paraver's three files: records in the order of time (`.prv`), labels (`.pcf`) and rows (`.row`).

mod layout;
mod states;

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::io::Write;
use std::path::{Path, PathBuf};

use layout::Layout;
use otf2::RegionRef;
use states::{State, Stretches};

use crate::timeline::{Message, Step, Steps};
use crate::{Error, Gaps, Trace, check_destination, write_file};

/// The type that Extrae gives to user functions. A value enters a region, and 0 leaves the latest.
const REGION_EVENT: u32 = 60_000_019;

fn region_value(region: RegionRef) -> u64 {
    u64::from(region.0) + 1
}

/// The `.prv`, `.pcf` and `.row` file. Paraver finds the other two only beside a `.prv`.
pub fn files(path: &Path) -> [PathBuf; 3] {
    let has_extension = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("prv"));
    let stem = if has_extension { path.with_extension("") } else { path.into() };
    [".prv", ".pcf", ".row"].map(|extension| {
        let mut name = stem.clone().into_os_string();
        name.push(extension);
        name.into()
    })
}

pub fn write(trace: &Trace, path: &Path) -> Result<Gaps, Error> {
    check_destination(path)?;
    let ([records, labels, rows], layout) = (files(path), Layout::new(trace));
    write_file(&records, |out| {
        let gaps = write_records(trace, &layout, out)?;
        write_file(&labels, |out| Ok(layout.write_labels(out)?))?;
        write_file(&rows, |out| Ok(layout.write_rows(out)?))?;
        Ok(gaps)
    })
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Record {
    State { end: u64, state: State },
    Event { value: u64 },
}

fn write_records(trace: &Trace, layout: &Layout, out: &mut dyn Write) -> Result<Gaps, Error> {
    let (mut messages, mut gaps) = trace.messages()?;
    // The header needs the end, and the definitions of a partial run may be wrong about it.
    let mut end = 0;
    for lane in 0..trace.lanes.len() {
        let mut steps = Steps::new(trace, lane)?;
        while let Some((time, _)) = steps.read()? {
            end = end.max(time);
        }
        gaps.cut_lanes += usize::from(steps.is_cut);
    }
    layout.write_header(trace.nanoseconds(end), out)?;

    let (states, lanes) = (states::by_region(trace), 0..trace.lanes.len());
    let stretches = lanes.clone().map(|lane| Stretches::new(trace, lane, &states));
    let mut stretches = stretches.collect::<Result<Vec<_>, _>>()?;
    let mut steps =
        lanes.clone().map(|lane| Steps::new(trace, lane)).collect::<Result<Vec<_>, _>>()?;
    // The next state and the next event of each lane.
    let mut queue = BinaryHeap::new();
    for lane in lanes {
        queue.extend(next_state(&mut stretches[lane], lane)?);
        queue.extend(next_event(&mut steps[lane], lane)?);
    }
    loop {
        let next = queue.pop();
        while let Some(message) = messages.next_until(next.map_or(u64::MAX, |it| it.0.0))? {
            let Message { sender, receiver, bytes, tag, .. } = message;
            let [sent, received] = [message.sent, message.received].map(|it| trace.nanoseconds(it));
            let (sender, receiver) = (&layout.objects[sender], &layout.objects[receiver]);
            writeln!(
                out,
                "3:{sender}:{sent}:{sent}:{receiver}:{received}:{received}:{bytes}:{tag}"
            )?;
        }
        let Some(Reverse((time, lane, record))) = next else { return Ok(gaps) };
        let (object, time) = (&layout.objects[lane], trace.nanoseconds(time));
        match record {
            Record::State { end, state } => {
                writeln!(out, "1:{object}:{time}:{}:{}", trace.nanoseconds(end), state as u8)?;
                queue.extend(next_state(&mut stretches[lane], lane)?);
            }
            Record::Event { value } => {
                writeln!(out, "2:{object}:{time}:{REGION_EVENT}:{value}")?;
                queue.extend(next_event(&mut steps[lane], lane)?);
            }
        }
    }
}

/// Time, lane and content.
type Queued = Reverse<(u64, usize, Record)>;

fn next_state(stretches: &mut Stretches, lane: usize) -> Result<Option<Queued>, Error> {
    let stretch = stretches.read()?;
    Ok(stretch.map(|(start, end, state)| Reverse((start, lane, Record::State { end, state }))))
}

fn next_event(steps: &mut Steps, lane: usize) -> Result<Option<Queued>, Error> {
    while let Some((time, step)) = steps.read()? {
        let value = match step {
            Step::Enter(region) => region_value(region),
            Step::Leave => 0,
            _ => continue,
        };
        return Ok(Some(Reverse((time, lane, Record::Event { value }))));
    }
    Ok(None)
}
