//! Turns the event files of all processes into one OTF2 archive.
//!
//! Events stay as they were written, with their process's ids and clock. The ranks agree on their
//! definitions (`table`, `particulars`), rank 0 numbers them (`global`), and each rank writes how its
//! own ids and clock translate (`local`). The anchor comes last, so an archive that has one is whole.

mod catalogue;
mod communicators;
mod contexts;
mod files;
mod global;
mod local;
mod metrics;
mod particulars;
mod system;
mod table;
mod user;

use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::Path;

use otf2::{Anchor, ArchivePaths, ChunkSize, Definition, DefinitionWriter};

pub use self::files::{ISO_C_IO, MPI_IO, POSIX_IO};
use self::global::Archive;
pub use self::local::no_events;
use self::particulars::Particulars;
use self::table::{ByWay, DefinitionTable, TracedProcess};
use crate::error::Stopped;
use crate::ranks::direct::scatter;
use crate::ranks::reduce::{Table, agree, unify};
use crate::{Error, Merge, atomic_file, parts};

/// The same for all event files of all runs, since ranks fill chunks before they can talk.
pub const EVENT_CHUNK: ChunkSize = ChunkSize::new(1 << 20).unwrap();

const PARTIAL_PROPERTY: &str = "SCOREP_RS::PARTIAL";

pub fn write(merge: &mut Merge, anchor: &Path) -> Result<(), Stopped> {
    let paths = ArchivePaths::new(anchor);
    let (mut tables, mut processes) = (ByWay::<DefinitionTable>::default(), Vec::new());
    let added = parts::for_each(merge.parts, |part| {
        tables.add_part(part, &merge.region_ids.of(part));
        processes.extend(TracedProcess::of(part));
        Ok(())
    });
    let Agreed { archive, ids, chunk } =
        unify_definitions(merge, tables.clone(), processes, added)?;
    let written = parts::for_each(merge.parts, |part| {
        let regions = merge.region_ids.of(part);
        let ids: Vec<_> =
            tables.add_part(part, &regions).into_iter().map(|it| ids.at(it)).collect();
        local::write(&paths, part, &regions, &ids, chunk)
    });
    agree(merge.transport, written)?;
    let Some(mut archive) = archive else { return Ok(()) };
    let partial = merge.partial.clone().map(|why| (PARTIAL_PROPERTY.into(), why));
    archive.anchor.properties.extend(partial);
    Ok(write_shared_files(&paths, archive)?)
}

struct Agreed {
    /// On rank 0 only.
    archive: Option<Archive>,
    /// Of the entries of this rank's tables.
    ids: ByWay<Vec<u32>>,
    chunk: ChunkSize,
}

/// `readiness` tells whether this rank's tables are complete.
fn unify_definitions(
    merge: &mut Merge,
    tables: ByWay<DefinitionTable>,
    own_processes: Vec<TracedProcess>,
    readiness: Result<(), Error>,
) -> Result<Agreed, Stopped> {
    let Particulars { entries: particular, indices_by_rank, processes } =
        Particulars::gather(merge.transport, tables.particular, own_processes)?;
    let regions = merge.regions.as_ref().map_or(&[][..], |job| &job.regions);
    let mut particular_ids = Vec::new();
    let common = unify(merge.transport, readiness.map(|()| tables.common), |common| {
        let mut entries = common.into_message();
        let common_count = entries.len();
        entries.extend(particular);
        let (archive, mut ids) = global::build(&entries, &processes, regions);
        particular_ids = ids.split_off(common_count);
        (archive, ids)
    })?;
    let chunk = common.whole.as_ref().map_or(0, |archive| archive.anchor.definition_chunk.bytes());
    let (particular, chunk) = scatter(merge.transport, |rank| {
        let indices = indices_by_rank[rank as usize].iter();
        (indices.map(|&index| particular_ids[index as usize]).collect(), chunk)
    })?;
    let chunk = ChunkSize::new(chunk).unwrap_or(ChunkSize::MIN);
    Ok(Agreed { archive: common.whole, ids: ByWay { common: common.ids, particular }, chunk })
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
            definitions.into_iter().try_for_each(|it| write_definition(&mut writer, it))?;
            writer.finish()
        };
        anchor = write().map_err(|cause| Error::write(&path, cause))?;
        Ok(())
    })?;
    let path = paths.anchor();
    atomic_file::write(path, |file| anchor.write(file).map_err(|cause| Error::write(path, cause)))
}

fn write_definition(
    writer: &mut DefinitionWriter<impl Write>,
    definition: Definition,
) -> io::Result<()> {
    let members = if let Definition::Group(group) = &definition { group.members.len() } else { 0 };
    writer.write(definition).map_err(|error| match error.kind() {
        ErrorKind::InvalidInput if members > 0 => io::Error::other(format!(
            "a list of {members} locations is longer than the 16 MiB that OTF2 allows a definition; \
             trace a smaller job, or take only a profile"
        )),
        _ => error,
    })
}

#[cfg(test)]
mod tests {
    use otf2::definitions::Group;
    use otf2::{GroupFlags, GroupRef, GroupType, Paradigm, StringRef};
    use scorep_model::location_id;

    use super::*;

    #[test]
    fn a_job_that_the_format_cannot_list_is_refused() {
        let write = |threads: u32| {
            let id = |thread| location_id(Some(thread / 200), 1 + thread % 200);
            let group = Group {
                id: GroupRef(0),
                name: StringRef(0),
                members: (0..threads).map(id).collect(),
                kind: GroupType::COMM_LOCATIONS,
                paradigm: Paradigm::OPENMP,
                flags: GroupFlags::NONE,
            };
            let anchor = Anchor::new(EVENT_CHUNK, ChunkSize::MAX);
            write_definition(&mut DefinitionWriter::new(io::sink(), anchor)?, group.into())
        };
        write(2_700_000).unwrap();
        let message = write(2_800_000).unwrap_err().to_string();
        assert!(message.starts_with("a list of 2800000 locations is longer"), "{message}");
    }
}
