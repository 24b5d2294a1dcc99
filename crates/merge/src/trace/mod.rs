//! Turns the event files of all processes into one OTF2 archive.
//!
//! Events stay as they were written, with their process's ids and clock. The ranks agree on their
//! definitions (`table`), rank 0 numbers them (`global`), and each rank writes how its own ids and
//! clock translate (`local`). The anchor comes last, so an archive that has one is whole.

mod catalogue;
mod communicators;
mod contexts;
mod files;
mod global;
mod local;
mod metrics;
mod system;
mod table;
mod user;

use std::io::{self, BufWriter};
use std::path::Path;

use otf2::{Anchor, ArchivePaths, ChunkSize, DefinitionWriter};

pub use self::files::{ISO_C_IO, MPI_IO, POSIX_IO};
use self::global::Archive;
pub use self::local::no_events;
use self::table::DefinitionTable;
use crate::error::Stopped;
use crate::reduce::{agree, unify};
use crate::{Error, Merge, atomic_file, broadcast};

/// The same for all event files of all runs, since ranks fill chunks before they can talk.
pub const EVENT_CHUNK: ChunkSize = ChunkSize::new(1 << 20).unwrap();

const PARTIAL_PROPERTY: &str = "SCOREP_RS::PARTIAL";

pub fn write(merge: &mut Merge, anchor: &Path) -> Result<(), Stopped> {
    let paths = ArchivePaths::new(anchor);
    let mut table = DefinitionTable::default();
    let parts = merge.parts.iter().zip(&merge.region_maps);
    let indices: Vec<_> = parts.map(|(part, regions)| table.add_part(part, regions)).collect();
    let regions = merge.regions.as_ref().map_or(&[][..], |job| &job.regions);
    let unified = unify(merge.transport, Ok(table), |table| global::build(table, regions))?;

    let chunk = unified.whole.as_ref().map(|archive| archive.anchor.definition_chunk.bytes());
    let chunk = broadcast(merge.transport, chunk.map(|bytes| bytes.to_le_bytes().into()))?;
    let chunk = chunk.try_into().ok().map(usize::from_le_bytes).and_then(ChunkSize::new);
    let chunk = chunk.unwrap_or(ChunkSize::MIN);

    let mut own = merge.parts.iter().zip(&merge.region_maps).zip(indices);
    let written = own.try_for_each(|((part, regions), indices)| {
        let ids: Vec<_> = indices.iter().map(|&index| unified.ids[index as usize]).collect();
        local::write(&paths, part, regions, &ids, chunk)
    });
    agree(merge.transport, written.map_err(|error| error.to_string()))?;
    let Some(mut archive) = unified.whole else { return Ok(()) };
    archive
        .anchor
        .properties
        .extend(merge.partial.clone().map(|why| (PARTIAL_PROPERTY.into(), why)));
    Ok(write_shared_files(&paths, archive)?)
}

fn write_shared_files(paths: &ArchivePaths, archive: Archive) -> Result<(), Error> {
    let Archive { mut anchor, definitions, silent_locations } = archive;
    for location in silent_locations {
        local::write_silent(paths, location, anchor.definition_chunk)?;
    }
    let path = paths.global_definitions();
    atomic_file::write(&path, |file| {
        let write = || -> io::Result<Anchor> {
            let mut writer = DefinitionWriter::new(BufWriter::new(file), anchor.clone())?;
            definitions.into_iter().try_for_each(|definition| writer.write(definition))?;
            writer.finish()
        };
        anchor = write().map_err(|cause| Error::write(&path, cause))?;
        Ok(())
    })?;
    let path = paths.anchor();
    atomic_file::write(path, |file| anchor.write(file).map_err(|cause| Error::write(path, cause)))
}
