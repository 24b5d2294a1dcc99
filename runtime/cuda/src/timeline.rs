//! Puts the GPU's work in the order of time, finds the gaps in it, and gives both to the streams.

use std::collections::BTreeMap;
use std::ffi::{CStr, CString};
use std::sync::{LazyLock, Mutex};

use rustc_hash::FxHashMap;
use scorep_core::device::{Activity, Stream, Transfer};
use scorep_core::functions::excludes_region;
use scorep_core::{Caller, StaticRegion, regions, remark};
use scorep_model::{Name, Paradigm, Place, Region, RegionId, Role, Source};

use crate::clock::{Conversion, Reading};
use crate::features::{Features, Idle};
use crate::launches::Launch;
use crate::records::{Geometry, Record, StreamId, Work};

/// Records come in the order of their launches, and buffers in any. We sort among so many.
const HELD_BACK: usize = 1 << 15;

/// Idle time has a location of its own in each context, as it overlaps copies on any stream.
const IDLE_STREAM: u32 = 0;

static COMPUTE_IDLE: StaticRegion =
    StaticRegion::new("COMPUTE IDLE", "CUDA_IDLE", Paradigm::Cuda, Role::Artificial);
static GPU_IDLE: StaticRegion =
    StaticRegion::new("GPU IDLE", "CUDA_IDLE", Paradigm::Cuda, Role::Artificial);

pub static TIMELINE: LazyLock<Mutex<Timeline>> = LazyLock::new(Mutex::default);

/// Counts of records.
#[derive(Default)]
pub struct Losses {
    pub dropped: u64,
    pub untimed: u64,
    /// Those that ran during what had already been recorded as idle time.
    late: u64,
}

struct Span {
    stream: StreamId,
    /// `None` for a filtered kernel, which still keeps the GPU busy.
    region: Option<RegionId>,
    end: u64,
    launcher: Option<Caller>,
    geometry: Option<Geometry>,
    transfer: Option<Transfer>,
}

/// A context's latest stretch of work without a gap.
struct Busy {
    /// The end of the last gap.
    since: u64,
    until: u64,
}

#[derive(Default)]
pub struct Timeline {
    pub losses: Losses,
    conversion: Conversion,
    kernels: FxHashMap<CString, Option<RegionId>>,
    /// By start and order of arrival.
    held: BTreeMap<(u64, u64), Span>,
    arrivals: u64,
    busy: FxHashMap<StreamId, Busy>,
}

impl Timeline {
    pub fn begin(&mut self, now: Reading) {
        self.conversion.add(now);
    }

    pub fn add<'a>(
        &mut self,
        features: &Features,
        now: Reading,
        records: impl Iterator<Item = (Record<'a>, Option<Launch>)>,
    ) {
        self.conversion.add(now);
        for (record, launch) in records {
            let times = self.conversion.ticks(record.start).zip(self.conversion.ticks(record.end));
            let Some((start, end)) = times.filter(|(start, end)| start <= end) else {
                self.losses.untimed += 1;
                continue;
            };
            // CUPTI knows durations exactly, but only estimates the offset of the GPU's clock.
            let duration = end - start;
            let start = start.min(now.ticks.saturating_sub(duration));
            let start = start.max(launch.map_or(0, |launch| launch.time));
            let (region, geometry, transfer) = match record.work {
                Work::Kernel(name, geometry) => {
                    (self.kernel(name), features.geometry.then_some(geometry), None)
                }
                Work::Transfer(region, transfer) => (Some(region.id()), None, Some(transfer)),
            };
            let (stream, end) = (record.stream, start + duration);
            let launcher = launch.and_then(|launch| launch.caller);
            self.arrivals += 1;
            let span = Span { stream, region, end, launcher, geometry, transfer };
            self.held.insert((start, self.arrivals), span);
        }
        self.release(features, HELD_BACK);
    }

    /// Gives up all that is held back, and reports what was lost.
    pub fn finish(&mut self, features: &Features) {
        self.release(features, 0);
        let Losses { dropped, untimed, late } = std::mem::take(&mut self.losses);
        let report = |count: u64, text: &str| {
            if count > 0 {
                remark(&text.replace("{}", &count.to_string()), None);
            }
        };
        report(
            dropped,
            "the results lack {} GPU activities, which CUPTI dropped for lack of memory",
        );
        report(
            untimed,
            "the results lack at least {} GPU activities, which had not ended or which CUPTI could not time",
        );
        report(late, "the GPU's idle time is too high: CUPTI reported {} activities too late");
    }

    fn kernel(&mut self, name: &CStr) -> Option<RegionId> {
        if let Some(&known) = self.kernels.get(name) {
            return known;
        }
        let symbol = name.to_string_lossy();
        let region = (!excludes_region(&symbol, Some(&symbol))).then(|| {
            regions::define(Region {
                name: Name::Symbol(symbol.into_owned()),
                place: Place::Source(Source::file("CUDA_KERNEL")),
                paradigm: Paradigm::Cuda,
                role: Role::Kernel,
            })
        });
        self.kernels.insert(name.into(), region);
        region
    }

    fn release(&mut self, features: &Features, keep: usize) {
        while self.held.len() > keep
            && let Some(((start, _), span)) = self.held.pop_first()
        {
            match features.idle {
                Some(Idle::Pure) => self.occupy(&GPU_IDLE, start, &span),
                Some(Idle::Compute) if span.transfer.is_none() => {
                    self.occupy(&COMPUTE_IDLE, start, &span);
                }
                _ => {}
            }
            let Span { stream, region: Some(region), end, launcher, geometry, transfer } = span
            else {
                continue;
            };
            let parameters = geometry.map(Geometry::parameters);
            let parameters = parameters.as_ref().map_or(&[][..], |all| all);
            open(stream).record(Activity { region, start, end, launcher, parameters, transfer });
        }
    }

    /// Records the gap, if any, between the span and its context's earlier work.
    fn occupy(&mut self, idle: &StaticRegion, start: u64, span: &Span) {
        let stream = StreamId { stream: IDLE_STREAM, ..span.stream };
        let busy = self.busy.entry(stream).or_insert(Busy { since: 0, until: start });
        if start > busy.until {
            open(stream).record(Activity {
                region: idle.id(),
                start: busy.until,
                end: start,
                launcher: None,
                parameters: &[],
                transfer: None,
            });
            busy.since = start;
        }
        self.losses.late += u64::from(start < busy.since);
        busy.until = busy.until.max(span.end);
    }
}

fn open(StreamId { context, device, stream }: StreamId) -> Stream {
    Stream::open(context, device, stream)
}
