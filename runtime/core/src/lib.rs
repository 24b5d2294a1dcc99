//! The heart of the runtime: per-thread event logs, the call trees and traces built from them, and
//! the life cycle of a measurement. Probes and adapters append events through [`Thread`]; nothing
//! here knows MPI or OpenMP calls. The event path takes no lock and may run in a signal handler.
//! Everything else happens in batches, when a log is full or somebody needs the tree.

mod arch;
mod caller;
mod checkpoints;
pub mod clock;
mod construct;
mod containment;
mod counters;
pub mod device;
pub mod ending;
mod event;
mod experiment;
pub mod functions;
mod heap;
mod helper;
mod interner;
mod job;
mod location;
mod locks;
pub mod log;
pub mod marks;
mod memo;
mod memory;
mod messages;
pub mod metrics;
mod offspring;
mod range;
pub mod recording;
pub mod regions;
mod results;
mod session;
mod snapshot;
mod task;
mod team;
mod thread;
pub mod trace;
pub mod unwinding;
mod variants;

pub use arch::without_signature;
pub use caller::Caller;
pub use construct::{Class, Directive};
pub use containment::{SignalsBlocked, WriteSignalsOff, contain, is_inside};
pub use event::{Event, Record};
pub use experiment::ancestors;
pub use heap::Heap;
pub use job::{
    StartupFailed, experiment_directory, finish_job, finish_process, join_job, leave_job,
    meeting_place,
};
pub use locks::LockModel;
pub use memo::Memo;
pub use memory::{page_size, system_has};
pub use messages::{remark, warn};
pub use offspring::Offspring;
pub use range::{CallerStack, NOT_OPEN, RangeOwner, excuse_open_ranges};
pub use regions::StaticRegion;
pub use session::{is_measured_process, is_running, selective, settings, start};
pub use snapshot::before_results;
pub use task::Task;
pub use team::{Team, TeamRegions};
pub use thread::{PortableProbe, Thread, record_probe_slowly, thread_id};

/// Locks a mutex that a contained panic may have poisoned: partial results beat none.
pub fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
