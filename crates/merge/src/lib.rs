//! Merges the parts of all processes into one profile. Every rank runs the same steps over a
//! [`Transport`](scorep_model::Transport): `regions` unifies the regions, which rank 0 names in
//! `naming`; `call_tree` unifies the call paths; then rank 0 fetches the values from their owners
//! block by block and streams them to the file (`exchange`, `profile`). The crate runs inside the
//! measured program, so it starts no thread and prints nothing.

#![forbid(unsafe_code)]

mod atomic_file;
mod call_tree;
mod definitions;
mod error;
mod exchange;
mod late;
mod message;
mod metrics;
mod naming;
mod profile;
mod reduce;
mod regions;
mod summary;
#[cfg(test)]
mod tests;
mod values;

pub use error::Error;
pub use late::{OpenError, Opened, open_profile, write_late_part};
pub use naming::resolve;
pub use profile::{write_parts, write_profile};
pub use reduce::broadcast;
pub use summary::{Summary, ThrottledFunction};
