//! Writing the files of an archive.

mod definitions;
mod events;
mod file;

pub use definitions::DefinitionWriter;
pub(crate) use definitions::RecordStream;
pub use events::{Bookmark, EventWriter, Sink, Written};
pub use file::{FileSink, repair};

/// The record was left out; the file stays valid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("an OTF2 record is larger than a chunk, or has over 255 metric values or dimensions")]
pub struct TooLarge;
