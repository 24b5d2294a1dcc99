//! Says where the time of a run went, and why. [`Files`] finds an experiment, [`Experiment`] opens
//! it, and [`Report`] holds all that is known of it, as `--json` gives it. Values pass through row
//! by row, so memory follows the number of call paths plus that of locations, not their product.

#![forbid(unsafe_code)]

mod error;
mod experiment;
mod files;
mod schema;
mod waits;

pub use error::Error;
pub use experiment::Experiment;
pub use files::Files;
pub use schema::*;
pub use waits::Waits;

impl Report {
    pub fn new(experiment: &Experiment) -> Result<Self, Error> {
        let run = Run { experiment: experiment.files().to_string(), ..Run::default() };
        Ok(Self { version: SCHEMA_VERSION, run, ..Self::default() })
    }
}
