//! The timeline: a trace of any length, boiled down while it streams by.

mod lane;
mod output;
mod selection;
mod stretches;

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::Path;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use otf2::definitions::Location;
use otf2::{Archive, Definitions, LocationRef, LocationType};
use rustc_hash::FxHashMap;
use scorep_waits::{Listener, Message, Segment, Visitor, Wait};

use crate::Error;
use lane::Lane;
pub(crate) use output::Timeline;
use selection::{Greatest, Interval, Intervals};

/// What a page has room for. Together they stay under 15 MB.
const STRETCHES: usize = 500_000;
const WAITS: usize = 50_000;
const MESSAGES: usize = 40_000;
const SEGMENTS: usize = 30_000;
const SHADING_BINS: usize = 200_000;
const MOST_BINS_PER_LANE: usize = 2048;
const MOST_LANES: usize = 8192;

/// A window gets so many times that room.
const WINDOW_FACTOR: usize = 8;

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

    /// How much of the window lies in a trace that ends at `end`.
    fn length(&self, end: u64) -> u64 {
        self.to.min(end).saturating_sub(self.from).max(1)
    }

    /// Refuses a window that lies past that end.
    fn check(&self, end: u64) -> Result<(), Error> {
        if end > self.from || self.from == 0 {
            return Ok(());
        }
        Err(self.empty(format!("the trace ends at {} s", end as f64 / 1e9)))
    }

    fn empty(&self, cause: String) -> Error {
        Error::EmptyWindow { from: self.from as f64 / 1e9, cause }
    }
}

/// Sent, received, sender, receiver, bytes and tag.
type Arrow = (i64, i64, usize, usize, u64, u32);

/// The visitor of a trace's analysis. It collects the calls as they are read, and then what the
/// analysis finds.
pub struct Recorder {
    definitions: Definitions,
    clock: Clock,
    /// The locations that get a lane, each with its position.
    shown: FxHashMap<LocationRef, usize>,
    omitted_lanes: usize,
    room_per_lane: usize,
    /// How many times the usual room it has.
    factor: usize,
    lanes: Mutex<Vec<Option<Lane>>>,
    overlay: OnceLock<Overlay>,
}

/// What is drawn over the calls. It needs the length of the trace, which only its events tell.
struct Overlay {
    /// In nanoseconds since the start of the trace.
    end: u64,
    waits: Mutex<Intervals>,
    critical: Mutex<Intervals>,
    /// By their hashes, which makes an even sample.
    messages: Mutex<Greatest<(u64, Arrow)>>,
}

impl Recorder {
    /// Reads no events.
    pub fn new(anchor: &Path, window: Window) -> Result<Self, Error> {
        let definitions = Archive::open(anchor)?.definitions()?;
        let ticks =
            definitions.clock().filter(|it| it.ticks_per_second > 0).ok_or(Error::NoClock)?;
        let nanoseconds = |seconds: f64| (seconds * 1e9).round() as u64;
        let clock = Clock {
            start: ticks.start,
            nanoseconds_per_tick: 1e9 / ticks.ticks_per_second as f64,
            from: window.from.map_or(0, nanoseconds),
            to: window.to.map_or(u64::MAX, nanoseconds),
        };
        if let Some(to) = window.to.filter(|_| clock.to <= clock.from) {
            return Err(clock.empty(format!("it ends at {to} s")));
        }
        if ticks.length > 0 {
            clock.check(clock.nanoseconds(ticks.start.saturating_add(ticks.length)))?;
        }
        let factor = if window == Window::default() { 1 } else { WINDOW_FACTOR };
        let mut locations = running_locations(&definitions);
        let omitted_lanes = locations.drain(locations.len().min(MOST_LANES)..).len();
        Ok(Self {
            omitted_lanes,
            room_per_lane: room_per_lane(&locations, STRETCHES * factor),
            shown: locations.iter().map(|it| it.id).zip(0..).collect(),
            lanes: Mutex::new(locations.iter().map(|_| None).collect()),
            overlay: OnceLock::new(),
            definitions,
            clock,
            factor,
        })
    }

    fn overlay(&self) -> &Overlay {
        self.overlay.get_or_init(|| {
            let end = lock(&self.lanes).iter().flatten().map(|lane| lane.end).max().unwrap_or(0);
            let bins = (SHADING_BINS / self.shown.len().max(1)).min(MOST_BINS_PER_LANE);
            let intervals =
                |room| Mutex::new(Intervals::new(room * self.factor, bins, self.clock.length(end)));
            let messages = Mutex::new(Greatest::new(MESSAGES * self.factor));
            Overlay { end, waits: intervals(WAITS), critical: intervals(SEGMENTS), messages }
        })
    }

    /// In nanoseconds.
    fn length(&self) -> u64 {
        self.clock.length(self.overlay().end)
    }

    /// The start and the length of the part that lies in the window.
    fn clip(&self, start: f64, end: f64) -> Option<(u64, u64)> {
        let [start, end] =
            [start, end].map(|it| (self.clock.in_window(it).max(0) as u64).min(self.length()));
        (start < end).then(|| (start, end - start))
    }
}

impl Visitor for Recorder {
    fn listener(&self, id: LocationRef) -> Option<Box<dyn Listener + '_>> {
        Some(Box::new(lane::Builder::new(self, self.definitions.get(id)?, *self.shown.get(&id)?)))
    }

    fn wait(&self, &Wait { metric, location, start, end, awaited, .. }: &Wait) {
        if let Some((start, length)) = self.clip(start, end) {
            let wait = Interval { length, start, location, kind: metric as u8, partner: awaited };
            lock(&self.overlay().waits).add(wait);
        }
    }

    fn message(&self, message: &Message) {
        let [sent, received] = [message.sent, message.received].map(|it| self.clock.in_window(it));
        if sent.max(received) >= 0 && sent.min(received) <= self.length() as i64 {
            let Message { sender, receiver, bytes, tag, .. } = *message;
            let arrow = (sent, received, sender, receiver, bytes, tag);
            let hash = BuildHasherDefault::<DefaultHasher>::new().hash_one(arrow);
            lock(&self.overlay().messages).offer((hash, arrow));
        }
    }

    fn segment(&self, &Segment { location, start, end }: &Segment) {
        if let Some((start, length)) = self.clip(start, end) {
            let segment = Interval { length, start, location, kind: 0, partner: location };
            lock(&self.overlay().critical).add(segment);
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
