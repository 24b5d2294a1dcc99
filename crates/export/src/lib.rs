//! Writes a profile as Callgrind data, folded stacks or CSV, and a trace for Perfetto or Paraver.
//! All of them stream: memory follows the definitions, never the values or events. Each format
//! cleans names in its own way, so that they stay text. [`write_file`] makes a file appear whole.

#![forbid(unsafe_code)]

pub mod callgrind;
pub mod csv;
mod error;
pub mod folded;
mod names;
mod output;
pub mod paraver;
pub mod perfetto;
mod timeline;

pub use error::Error;
pub use output::{check_destination, write_file};
pub use timeline::{Gaps, Trace};
