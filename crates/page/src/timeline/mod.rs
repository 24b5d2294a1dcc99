//! The timeline: a trace of any length, boiled down while it streams by.

mod lane;
mod output;
mod selection;
mod stretches;

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use otf2::definitions::Location;
use otf2::{Archive, Definitions, LocationType};
use scorep_waits::{Message, Segment, Visitor, Wait};

use crate::Error;
use lane::Lane;
pub(crate) use output::Timeline;
use selection::{Greatest, Interval, Intervals};

/// What a page has room for. Together they stay under 15 MB.
const STRETCHES: usize = 800_000;
const WAITS: usize = 50_000;
const MESSAGES: usize = 40_000;
const SEGMENTS: usize = 30_000;
const SHADING_BINS: usize = 200_000;
const MOST_BINS_PER_LANE: usize = 2048;
const MOST_LANES: usize = 8192;

/// A window gets so many times that room.
const WINDOW_FACTOR: usize = 5;

/// In seconds since the start of the trace.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Window {
    pub from: Option<f64>,
    pub to: Option<f64>,
}

/// Turns ticks into nanoseconds since the start of the trace, in which it holds the window.
struct Clock {
    start: u64,
    nanoseconds_per_tick: f64,
    from: u64,
    to: u64,
}

impl Clock {
    #[inline]
    fn nanoseconds(&self, ticks: u64) -> u64 {
        (ticks.saturating_sub(self.start) as f64 * self.nanoseconds_per_tick + 0.5) as u64
    }

    /// Nanoseconds since the start of the window.
    fn in_window(&self, seconds: f64) -> i64 {
        ((seconds * 1e9).round() - self.from as f64) as i64
    }

    /// The start and the length of the part that lies in the window.
    fn clip(&self, start: f64, end: f64) -> Option<(u64, u64)> {
        let [start, end] =
            [start, end].map(|it| (self.in_window(it).max(0) as u64).min(self.to - self.from));
        (start < end).then(|| (start, end - start))
    }
}

/// Sent, received, sender, receiver, bytes and tag.
type Arrow = (i64, i64, usize, usize, u64, u32);

/// Holds the calls of a trace, and as the visitor of its analysis collects what that finds.
pub struct Recorder {
    definitions: Definitions,
    clock: Clock,

    lanes: Vec<Lane>,
    omitted_lanes: usize,
    waits: Mutex<Intervals>,
    critical: Mutex<Intervals>,
    /// By their hashes, which makes an even sample.
    messages: Mutex<Greatest<(u64, Arrow)>>,
}

impl Recorder {
    pub fn read(anchor: &Path, window: Window) -> Result<Self, Error> {
        let archive = Archive::open(anchor)?;
        let definitions = archive.definitions()?;
        let ticks =
            definitions.clock().filter(|it| it.ticks_per_second > 0).ok_or(Error::NoClock)?;
        let nanoseconds = |seconds: f64| (seconds * 1e9).round() as u64;
        let mut clock = Clock {
            start: ticks.start,
            nanoseconds_per_tick: 1e9 / ticks.ticks_per_second as f64,
            from: window.from.map_or(0, nanoseconds),
            to: window.to.map_or(u64::MAX, nanoseconds),
        };
        let empty = |cause| Error::EmptyWindow { from: window.from.unwrap_or(0.0), cause };
        if let Some(to) = window.to.filter(|_| clock.to <= clock.from) {
            return Err(empty(format!("it ends at {to} s")));
        }
        let factor = if window == Window::default() { 1 } else { WINDOW_FACTOR };

        let mut locations = running_locations(&definitions);
        let omitted_lanes = locations.drain(locations.len().min(MOST_LANES)..).len();
        let room = room_per_lane(&locations, STRETCHES * factor);
        let lanes =
            in_parallel(&locations, |it| lane::read(&archive, &definitions, it, &clock, room));
        let lanes = lanes.into_iter().collect::<Result<Vec<_>, _>>()?;
        let end = lanes.iter().map(|lane| lane.end).max().unwrap_or(0);
        if end <= clock.from && clock.from > 0 {
            return Err(empty(format!("the trace ends at {} s", end as f64 / 1e9)));
        }
        clock.to = clock.to.min(end.max(1));

        let bins = (SHADING_BINS / lanes.len().max(1)).min(MOST_BINS_PER_LANE);
        let intervals =
            |room| Mutex::new(Intervals::new(room * factor, bins, clock.to - clock.from));
        Ok(Self {
            waits: intervals(WAITS),
            critical: intervals(SEGMENTS),
            messages: Mutex::new(Greatest::new(MESSAGES * factor)),
            definitions,
            clock,

            lanes,
            omitted_lanes,
        })
    }
}

impl Visitor for Recorder {
    fn wait(&self, &Wait { metric, location, start, end, awaited, .. }: &Wait) {
        if let Some((start, length)) = self.clock.clip(start, end) {
            let kind = metric as u8;
            lock(&self.waits).add(Interval { length, start, location, kind, partner: awaited });
        }
    }

    fn message(&self, message: &Message) {
        let [sent, received] = [message.sent, message.received].map(|it| self.clock.in_window(it));
        if sent.max(received) >= 0 && sent.min(received) <= (self.clock.to - self.clock.from) as i64
        {
            let Message { sender, receiver, bytes, tag, .. } = *message;
            let arrow = (sent, received, sender, receiver, bytes, tag);
            let hash = BuildHasherDefault::<DefaultHasher>::new().hash_one(arrow);
            lock(&self.messages).offer((hash, arrow));
        }
    }

    fn segment(&self, &Segment { location, start, end }: &Segment) {
        if let Some((start, length)) = self.clock.clip(start, end) {
            lock(&self.critical).add(Interval {
                length,
                start,
                location,
                kind: 0,
                partner: location,
            });
        }
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Threads and streams by process. A GPU follows its host.
fn running_locations(definitions: &Definitions) -> Vec<&Location> {
    let all = definitions.locations.iter();
    let mut locations: Vec<_> = all.filter(|it| it.kind != LocationType::METRIC).collect();
    locations.sort_by_key(|location| {
        let creator = definitions.get(location.group).and_then(|it| definitions.get(it.creator));
        (creator.map_or(location.group, |it| it.id), location.group, location.id)
    });
    locations
}

/// An equal share, plus what the locations with few events leave over.
fn room_per_lane(locations: &[&Location], mut room: usize) -> usize {
    let mut counts: Vec<_> = locations.iter().map(|it| it.events as usize).collect();
    // A crash can leave the count at zero.
    counts.sort_unstable_by_key(|&count| count.wrapping_sub(1));
    for (done, &count) in counts.iter().enumerate() {
        let share = room / (counts.len() - done);
        if count == 0 || count >= share || done + 1 == counts.len() {
            return share;
        }
        room -= count;
    }
    room
}

fn in_parallel<T: Sync, R: Send>(items: &[T], job: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let (next, results) = (AtomicUsize::new(0), Mutex::new(Vec::new()));
    let work = || {
        loop {
            let index = next.fetch_add(1, Ordering::Relaxed);
            let Some(result) = items.get(index).map(&job) else { break };
            lock(&results).push((index, result));
        }
    };
    let threads = std::thread::available_parallelism().map_or(1, usize::from).min(items.len());
    std::thread::scope(|scope| (0..threads).for_each(|_| drop(scope.spawn(work))));
    let mut results = results.into_inner().unwrap_or_else(PoisonError::into_inner);
    results.sort_by_key(|result| result.0);
    results.into_iter().map(|result| result.1).collect()
}
