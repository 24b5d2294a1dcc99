//! Says where the time of a run went, and why. [`Files`] finds an experiment, [`Experiment`] opens
//! it, and [`Report`] holds all that is known of it, as `--json` gives it. Values pass through row
//! by row, so memory follows the number of call paths plus that of locations, not their product.

#![forbid(unsafe_code)]

mod activity;
mod assemble;
mod budget;
mod error;
mod experiment;
mod files;
mod findings;
pub mod paths;
mod polling;
mod schema;
pub mod sources;
pub mod standstill;
mod survey;
pub mod system;
pub mod terminal;
pub mod text;
mod trust;
mod untimed;
mod waits;

pub use error::Error;
pub use experiment::Experiment;
pub use files::Files;
pub use schema::*;
pub use waits::Waits;
