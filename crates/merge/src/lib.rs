//! Merges the parts of all processes into one profile and one trace. Every rank takes the same
//! steps (`job`) over a [`Transport`](scorep_model::Transport), in the patterns of `ranks`:
//! `regions` unifies the regions, which rank 0 names in `naming`; `profile` unifies the call paths
//! and streams the values to the file; `trace` ties the event files together. `recover` and `late`
//! take the same steps over parts on disk. The crate runs inside the measured program, so it starts
//! no thread and prints nothing.

#![forbid(unsafe_code)]

mod atomic_file;
mod error;
mod job;
mod late;
mod naming;
mod numbering;
mod parts;
mod profile;
mod rank_files;
mod ranks;
mod recover;
mod regions;
mod summary;
#[cfg(test)]
mod tests;
mod topologies;
mod trace;
mod unfinished;
mod vocabulary;

pub use error::Error;
pub use job::{Merge, write_parts};
pub use late::{OpenError, Opened, open_profile, write_late_part};
pub use naming::resolve;
pub use parts::Parts;
pub use ranks::clocks::measure_clock_offset;
pub use ranks::reduce::broadcast;
pub use recover::{RecoverError, Recovery, partial, recover, recover_if_stale};
pub use summary::{Summary, ThrottledFunction};
pub use trace::{EVENT_CHUNK, ISO_C_IO, MPI_IO, POSIX_IO};
pub use unfinished::Unfinished;
