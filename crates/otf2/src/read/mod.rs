//! Reading an archive as a stream.

mod decode;
mod definitions;
mod events;
mod merge;
mod translation;
mod window;

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

pub use definitions::{Definitions, Lookup};
pub use events::{EventReader, Record};
pub use merge::MergedReader;
pub(crate) use translation::{Translate, Translation};

use crate::wire::{self, Fault, Input};
use crate::*;
use translation::SharedMaps;
use window::{OpenFiles, Window};

/// The read buffers of all locations together aim at this size.
const BUFFER_BUDGET: u64 = 64 << 20;
const SMALLEST_BUFFER: u64 = 4 << 10;
/// Small enough to stay in the processor's cache.
const LARGEST_BUFFER: u64 = 64 << 10;

/// A trace on disk.
///
/// Readers of all its locations may exist at once, on any threads. They share a budget of memory
/// and hold at most 256 files open; the others reopen theirs whenever their buffer is empty.
pub struct Archive {
    paths: ArchivePaths,
    anchor: Anchor,
    open_files: OpenFiles,
    maps: SharedMaps,
}

impl Archive {
    /// Reads only the anchor file.
    pub fn open(anchor: impl AsRef<Path>) -> Result<Self, Error> {
        let path = anchor.as_ref();
        let mut bytes = Vec::new();
        let limit = ChunkSize::MIN.bytes() as u64;
        let anchor = match File::open(path).and_then(|it| it.take(limit).read_to_end(&mut bytes)) {
            Ok(_) => Anchor::parse(&bytes),
            Err(error) if error.kind() == io::ErrorKind::IsADirectory => Err(Problem::NoAnchor),
            Err(error) => Err(Problem::Io(error)),
        };
        Ok(Self {
            anchor: anchor.map_err(|problem| Error::new(path, problem))?,
            paths: ArchivePaths::new(path),
            open_files: OpenFiles::default(),
            maps: SharedMaps::default(),
        })
    }

    pub fn anchor(&self) -> &Anchor {
        &self.anchor
    }

    pub fn paths(&self) -> &ArchivePaths {
        &self.paths
    }

    /// Reads the global definitions into tables.
    pub fn definitions(&self) -> Result<Definitions, Error> {
        let mut tables = Definitions::default();
        self.each_definition(|definition| tables.push(definition))?;
        Ok(tables.indexed())
    }

    /// Reads the global definitions in the order of the file.
    pub fn each_definition(&self, mut take: impl FnMut(Definition)) -> Result<(), Error> {
        let mut count = 0;
        let end = self.each_record(&self.paths.global_definitions(), |number, content| {
            count += 1;
            Definition::decode(number, content).map(|known| known.map_or((), &mut take))
        })?;
        if count != self.anchor.definitions {
            return Err(end.damaged("the anchor file gives another number of definitions"));
        }
        Ok(())
    }

    /// A location's mapping tables and clock offsets. OTF2 lets it go without that file, but
    /// Score-P's events need it: their ids would name other functions and communicators.
    pub fn local_definitions(&self, location: LocationRef) -> Result<LocalDefinitions, Error> {
        let mut local = LocalDefinitions::default();
        let path = self.paths.local_definitions(location);
        match self.each_record(&path, |number, content| local.add(number, content)) {
            Ok(_) => Ok(local),
            Err(error) if error.is_absent() && !self.anchor.creator.starts_with("Score-P") => {
                Ok(local)
            }
            Err(error) => Err(error),
        }
    }

    /// One location's events, with global ids and corrected times.
    pub fn events(&self, location: LocationRef) -> Result<EventReader, Error> {
        self.events_with(location, self.local_definitions(location)?)
    }

    /// One location's events, translated by `local` instead of its own definitions.
    pub fn events_with(
        &self,
        location: LocationRef,
        local: LocalDefinitions,
    ) -> Result<EventReader, Error> {
        let share = BUFFER_BUDGET / self.anchor.locations.max(1);
        let buffer = share.clamp(SMALLEST_BUFFER, LARGEST_BUFFER) as usize;
        let path = self.paths.events(location);
        let window = Window::open(&path, self.anchor.event_chunk, buffer, &self.open_files)?;
        Ok(EventReader::new(location, window, Translation::new(local, &self.maps)))
    }

    /// The events of several locations in the order of time, and of location at equal times.
    pub fn merged_events(
        &self,
        locations: impl IntoIterator<Item = LocationRef>,
    ) -> Result<MergedReader, Error> {
        let readers = locations.into_iter().map(|location| self.events(location));
        MergedReader::new(readers.collect::<Result<_, _>>()?)
    }

    /// Walks a file of definitions, and returns the window at its end.
    fn each_record(
        &self,
        path: &Path,
        mut take: impl FnMut(u8, Input) -> Result<(), Fault>,
    ) -> Result<Window, Error> {
        let chunk = self.anchor.definition_chunk;
        let mut window = Window::open(path, chunk, LARGEST_BUFFER as usize, &self.open_files)?;
        loop {
            let mut input = window.input();
            let taken = match input.byte() {
                Ok(wire::END_OF_FILE) => return Ok(window),
                Ok(wire::END_OF_CHUNK) => {
                    window.next_chunk()?;
                    continue;
                }
                number => number.and_then(|number| Ok(take(number, input.framed()?))),
            };
            match taken {
                Ok(Ok(())) => window.consume_all_but(input.bytes.len()),
                Ok(Err(_)) => return Err(window.damaged("a definition is malformed")),
                Err(fault) => window.overcome(fault)?,
            }
        }
    }
}
