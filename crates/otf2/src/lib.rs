//! Reads and writes OTF2 event traces. An archive called `traces` has an anchor `traces.otf2`
//! ([`Anchor::write`]), global definitions in `traces.def` ([`DefinitionWriter`]), and for each
//! location `traces/<id>.evt`, with events in its own ids and clock ([`EventWriter`]), and
//! `traces/<id>.def`, which translates those ([`LocalDefinitions::to_bytes`]). Each kind of record
//! is one row of a table in `records`, from which its type, its encoding and its printed line
//! follow. Reading starts at [`Archive`]:
//!
//! ```no_run
//! let archive = otf2::Archive::open("traces.otf2")?;
//! let definitions = archive.definitions()?;
//! let mut events = archive.merged_events(definitions.locations.iter().map(|it| it.id))?;
//! while let Some(record) = events.read()? {
//!     if let otf2::Event::Enter { region } = record.event {
//!         let name = definitions.get(region).map(|region| definitions.text(region.name));
//!         println!("{}: {name:?}", record.time);
//!     }
//! }
//! # Ok::<(), otf2::Error>(())
//! ```

#![forbid(unsafe_code)]

mod anchor;
mod error;
mod layout;
mod local;
mod print;
mod read;
mod records;
mod wire;
mod write;

pub use anchor::Anchor;
pub use error::{Error, Problem};
pub use layout::{ArchivePaths, ChunkSize};
pub use local::{ClockOffset, IdMap, LocalDefinitions};
pub use print::{Listing, Names};
pub use read::{Archive, Definitions, EventReader, Lookup, MergedReader, Record};
pub use records::codes::*;
pub use records::definitions::{self, Definition};
pub use records::events::Event;
pub use records::ids::*;
pub use records::values::{Attribute, MetricValue, Timestamp, Value};
pub use write::{
    Bookmark, DefinitionWriter, EventWriter, FileSink, Sink, TooLarge, Written, repair,
};
