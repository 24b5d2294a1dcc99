//! Merges the parts of all processes into one profile and one trace. Every rank runs the same steps
//! (`job`) over a [`Transport`](scorep_model::Transport): `regions` unifies the regions, which rank 0
//! names in `naming`; `trace` ties the event files together; `call_tree` unifies the call paths;
//! then rank 0 fetches the values from their owners block by block and streams them to the file
//! (`exchange`, `profile`). `recover` takes the same steps over checkpoints on disk. The crate runs inside the measured program, so it starts no thread and
//! prints nothing.

#![forbid(unsafe_code)]

mod amounts;
mod atomic_file;
mod call_tree;
mod clocks;
mod definitions;
mod error;
mod exchange;
mod job;
mod late;
mod message;
mod metrics;
mod naming;
mod profile;
mod recover;
mod reduce;
mod regions;
mod summary;
#[cfg(test)]
mod tests;
mod topologies;
mod trace;
mod unfinished;
mod values;
mod vocabulary;

pub use clocks::measure_clock_offset;
pub use error::Error;
pub use job::{Merge, write_parts, write_profile};
pub use late::{OpenError, Opened, open_profile, write_late_part};
pub use naming::resolve;
pub use recover::{RecoverError, Recovery, partial, recover, recover_if_stale};
pub use reduce::broadcast;
pub use summary::{Summary, ThrottledFunction};
pub use trace::{EVENT_CHUNK, ISO_C_IO, MPI_IO, POSIX_IO};
pub use unfinished::Unfinished;
