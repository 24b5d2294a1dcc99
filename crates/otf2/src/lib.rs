//! Reads and writes OTF2 event traces.
//!
//! An archive called `traces` consists of:
//!
//! | File | Content | Written with |
//! | --- | --- | --- |
//! | `traces.otf2` | the anchor: chunk sizes, counts and properties | [`Anchor::write`] |
//! | `traces.def` | the global definitions | [`DefinitionWriter`] |
//! | `traces/<location>.evt` | one location's events, with its own ids and clock | [`EventWriter`] |
//! | `traces/<location>.def` | how those ids and that clock translate | [`LocalDefinitions::to_bytes`] |
//!
//! Each kind of record is one row of a table in `records`, from which its type, its encoding and
//! its printed line follow.

#![forbid(unsafe_code)]

mod anchor;
mod layout;
mod local;
mod records;
mod wire;
mod write;

pub use anchor::Anchor;
pub use layout::{ArchivePaths, ChunkSize};
pub use local::{ClockOffset, IdMap, LocalDefinitions};
pub use records::codes::*;
pub use records::definitions::{self, Definition};
pub use records::events::Event;
pub use records::ids::*;
pub use records::values::{Attribute, MetricValue, Timestamp, Value};
pub use write::{DefinitionWriter, EventWriter, FileSink, Sink, TooLarge, Written, repair};
