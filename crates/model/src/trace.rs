//! What must be known of a process's event files to join them into one trace.

use serde::{Deserialize, Serialize};

use crate::{CounterSet, Metric, Paradigm, Ranks, RegionId, ThreadKind};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Trace {
    /// The first and the last moment, on the process's own clock.
    pub start: u64,
    pub end: u64,
    /// In the order of time. Empty for a process on its own.
    pub clock_offsets: Vec<ClockOffset>,
    /// The main thread comes first.
    pub locations: Vec<TracedLocation>,
    /// Events refer to these by [`DefinitionId`].
    pub definitions: Vec<Definition>,
    /// Some were lost, so that a message or a team may lack its other half.
    pub lacks_events: bool,
    /// A location stands for several threads, one after another.
    pub reuses_locations: bool,
}

/// One event file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TracedLocation {
    /// Counts the process's locations from 0, in the order in which they were made.
    pub index: u32,
    pub kind: ThreadKind,
    pub events: u64,
}

/// A location's id in the trace, which also names its files. A main thread's id is its rank.
pub fn location_id(rank: Option<u32>, index: u32) -> u64 {
    u64::from(index) << 32 | u64::from(rank.unwrap_or(0))
}

/// What to add to the own clock's `time` to get the first rank's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ClockOffset {
    pub time: u64,
    pub offset: i64,
}

impl Trace {
    /// `time` on the first rank's clock, on the line through the first and the last offset.
    pub fn corrected(&self, time: u64) -> u64 {
        let (Some(first), Some(last)) = (self.clock_offsets.first(), self.clock_offsets.last())
        else {
            return time;
        };
        let span = last.time.saturating_sub(first.time).max(1);
        let drift = last.offset.wrapping_sub(first.offset) as f64 / span as f64;
        let since_first = time.wrapping_sub(first.time) as i64;
        let drifted = (drift * since_first as f64).round() as i64;
        time.saturating_add_signed(first.offset.saturating_add(drifted))
    }
}

/// An index into [`Trace::definitions`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct DefinitionId(pub u32);

/// Equal on all processes that share an object, and different for any other object.
pub type SharedKey = u128;

/// Something besides a region that events refer to.
///
/// Stored parts hold the position of a variant: add new ones at the end.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Definition {
    Text(String),
    Communicator(Communicator),
    /// Threads of this process, by [`TracedLocation::index`], in the order of their numbers.
    Team {
        paradigm: Paradigm,
        locations: Vec<u32>,
    },
    /// A number that an event may carry.
    Attribute {
        name: String,
        description: String,
    },
    Window(Window),
    /// Ranks in `MPI_COMM_WORLD` that synchronise a window.
    Group(Ranks),
    /// A file, by its path.
    File(String),
    FileHandle(FileHandle),
    Parameter(String, ParameterType),
    /// The memory that the GPU's copies go through. Their ranks are positions in this list of
    /// [`TracedLocation::index`].
    DeviceWindow(Vec<u32>),
    /// A metric whose values the program gives.
    Gauge(Metric),
    Counters(CounterSet),
    LocalHandle(LocalHandle),
    /// A call path. Its parent is an earlier definition of this kind.
    CallingContext {
        region: RegionId,
        parent: Option<DefinitionId>,
    },
    InterruptGenerator(InterruptGenerator),
}

/// What triggers samples.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct InterruptGenerator {
    pub name: String,
    /// In nanoseconds for a clock, else in events.
    pub period: u64,
    pub is_clock: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum ParameterType {
    Signed,
    Unsigned,
    Text,
}

impl Definition {
    /// Of an object that the program may name after making it.
    pub fn name_mut(&mut self) -> Option<&mut String> {
        match self {
            Self::Communicator(Communicator { name, .. }) | Self::Window(Window { name, .. }) => {
                Some(name)
            }
            _ => None,
        }
    }
}

/// Memory for one-sided communication. It takes its name as a [`Communicator`] does.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Window {
    pub key: SharedKey,
    pub communicator: SharedKey,
    pub name: String,
}

/// A file that the members of a communicator opened together.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct FileHandle {
    pub key: SharedKey,
    pub communicator: SharedKey,
    pub path: String,
}

/// A descriptor or a stream of one process. It serves each time that the file gets that descriptor.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct LocalHandle {
    pub path: String,
    pub descriptor: u32,
    pub is_stream: bool,
    /// OTF2's access mode and status flags, if no event creates the handle.
    pub inherited: Option<(u8, u32)>,
}

/// An MPI communicator. The members' definitions become one, with the first name that any gave.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Communicator {
    pub key: SharedKey,
    pub parent: Option<SharedKey>,
    pub name: String,
    pub members: Members,
}

/// Ranks in `MPI_COMM_WORLD`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Members {
    /// Whichever process uses the communicator, as with `MPI_COMM_SELF`.
    Each,
    Group(Ranks),
    /// The two sides of an inter-communicator.
    Groups(Ranks, Ranks),
}
