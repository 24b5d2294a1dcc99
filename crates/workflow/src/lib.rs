//! The three steps of Scalasca's workflow: [`skin`] builds a program, [`scan`] runs and analyses it,
//! and [`square`] prepares and shows the results. [`scalasca`] picks one of them. They do their work
//! by running the other commands of this installation, and know nothing of profiles or traces.

#![forbid(unsafe_code)]

mod commands;
pub mod scalasca;
pub mod scan;
pub mod skin;
pub mod square;

pub use commands::Failure;

/// The release of Scalasca whose interfaces the commands follow.
pub const COMPATIBLE_VERSION: &str = "2.5";
