//! Where counters come from: perf events, PAPI, `getrusage` and metric plug-ins. [`Sources`] turns
//! the settings into what this machine can count, and gives each thread its [`Instruments`].
//! Nothing here knows events, call trees or files; the core decides when to read.

mod arch;
mod instruments;
mod launcher;
mod papi;
mod perf;
mod plugin;
mod rusage;
mod sources;
mod strings;

use scorep_model::Counter;

pub use instruments::Instruments;
use instruments::Set;
pub use launcher::is_first_of_job;
pub use plugin::Series;
pub use sources::Sources;

/// On one thread. A reading says in one word which of its sets have values.
pub const MAX_COUNTERS: usize = 64;

/// What the runtime lends to the sources.
#[derive(Clone, Copy)]
pub struct Services {
    /// The clock of the events.
    pub clock: extern "C" fn() -> u64,
    /// Tells the user. It may be called on any thread, but not by a reading.
    pub warn: fn(&str),
}

impl Services {
    fn leave_out(&self, name: &str, cause: impl std::fmt::Display) {
        (self.warn)(&format!("the counter '{name}' is not recorded\n  cause: {cause}"));
    }
}

/// Counters that are read together.
trait Source: Send + Sync {
    fn counters(&self) -> &[Counter];

    /// Starts counting for the calling thread, which has that number, or gives the cause.
    fn open(&self, thread: u32) -> Result<Box<dyn Reader>, String>;

    /// Whether a reading runs code that is not ours, which may do anything.
    fn is_foreign(&self) -> bool {
        false
    }
}

/// Only the thread that opened it reads and drops it. Unless its source is foreign, a reading may
/// be interrupted by another, or never be finished.
trait Reader {
    /// Fills in a value per counter, or gives `false`. It may change `errno`.
    fn read(&self, values: &mut [u64]) -> bool;
}
