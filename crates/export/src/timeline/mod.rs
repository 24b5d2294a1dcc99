//! A trace as timeline viewers want it: lanes of properly nested regions, and matched messages.

mod messages;
mod sort;
mod steps;

use std::collections::BTreeMap;
use std::path::Path;

use otf2::{Archive, Definitions, LocationGroupRef, LocationRef, LocationType, RegionRef};

pub(crate) use messages::Message;
pub(crate) use sort::{Sorted, Sorter};
pub(crate) use steps::{Step, Steps};

use crate::Error;

pub struct Trace {
    archive: Archive,
    pub(crate) definitions: Definitions,
    /// Each has a lane at least.
    pub(crate) processes: Vec<Process>,
    /// Process by process, the main thread first.
    pub(crate) lanes: Vec<Lane>,
    ticks_per_second: u64,
    start: u64,
}

pub(crate) struct Process {
    pub name: String,
    pub host: String,
}

/// A thread, a GPU stream, or a source of metrics.
pub(crate) struct Lane {
    id: LocationRef,
    events: u64,
    pub name: String,
    pub process: usize,
    /// Within the process.
    pub index: usize,
}

/// What an export could not show.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Gaps {
    /// Locations whose file of events is missing or cut off.
    pub cut_lanes: usize,
    /// Sends and receives without a partner.
    pub unmatched: u64,
    /// Messages that are stamped as received before they were sent.
    pub backward: u64,
    /// The trace says that it lacks MPI records.
    pub lacks_messages: bool,
}

impl Gaps {
    /// A sentence for each gap.
    pub fn warnings(&self) -> Vec<String> {
        let counts = [
            (self.cut_lanes as u64, "threads whose events are missing or cut off"),
            (self.unmatched, "sends and receives without a partner, and so without an arrow"),
            (self.backward, "messages received before they were sent, by the hosts' clocks"),
        ];
        let counted = counts.iter().filter(|(count, _)| *count > 0);
        let lacking = "the trace lacks some MPI records, so messages may be paired wrongly";
        counted
            .map(|(count, what)| format!("{what}: {count}"))
            .chain(self.lacks_messages.then(|| lacking.into()))
            .collect()
    }
}

impl Trace {
    pub fn open(anchor: &Path) -> Result<Self, Error> {
        let archive = Archive::open(anchor)?;
        let definitions = archive.definitions()?;
        let unfit = |cause| Error::Unfit { anchor: anchor.into(), cause };
        let clock = definitions.clock().filter(|clock| clock.ticks_per_second > 0);
        let clock = clock.ok_or_else(|| unfit("it does not define its clock"))?;
        let (ticks_per_second, start) = (clock.ticks_per_second, clock.start);

        let mut by_process = BTreeMap::<LocationGroupRef, Vec<_>>::new();
        for location in &definitions.locations {
            let creator =
                definitions.get(location.group).and_then(|it| definitions.get(it.creator));
            let host = creator.filter(|_| location.kind == LocationType::ACCELERATOR_STREAM);
            by_process.entry(host.map_or(location.group, |it| it.id)).or_default().push(location);
        }
        let (mut processes, mut lanes) = (Vec::new(), Vec::new());
        for (id, mut locations) in by_process {
            locations.sort_by_key(|it| (it.kind != LocationType::CPU_THREAD, it.group, it.id));
            lanes.extend(locations.iter().enumerate().map(|(index, it)| Lane {
                id: it.id,
                events: it.events,
                name: definitions.text(it.name).into(),
                process: processes.len(),
                index,
            }));
            let group = definitions.get(id);
            let host = group.and_then(|it| definitions.get(it.parent));
            processes.push(Process {
                name: group.map_or("", |it| definitions.text(it.name)).into(),
                host: host.map_or("", |it| definitions.text(it.name)).into(),
            });
        }
        if lanes.is_empty() {
            return Err(unfit("it defines no thread"));
        }
        Ok(Self { archive, definitions, processes, lanes, ticks_per_second, start })
    }

    /// Why the run did not end normally.
    pub fn partial(&self) -> Option<&str> {
        self.archive.anchor().property("SCOREP_RS::PARTIAL")
    }

    /// Of ticks since the start of the trace.
    pub(crate) fn nanoseconds(&self, ticks: u64) -> u64 {
        let exact = u128::from(ticks) * 1_000_000_000 / u128::from(self.ticks_per_second);
        // Both viewers hold times in signed integers.
        exact.min(i64::MAX as u128) as u64
    }

    pub(crate) fn region_name(&self, region: RegionRef) -> &str {
        self.definitions.get(region).map_or("undefined region", |it| self.definitions.text(it.name))
    }
}
