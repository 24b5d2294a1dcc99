//! The file beside each event file that translates its ids and its clock.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use otf2::{
    ArchivePaths, ChunkSize, EventWriter, IdMap, LocalDefinitions, LocationRef, MappingType,
};
use scorep_model::{Definition, Part, Trace, location_id};

use super::EVENT_CHUNK;
use crate::Error;
use crate::regions::RegionMap;

/// `ids` holds the global id of each of the part's definitions.
pub fn write(
    paths: &ArchivePaths,
    part: &Part,
    regions: &RegionMap,
    ids: &[u32],
    chunk: ChunkSize,
) -> Result<(), Error> {
    let Some(trace) = &part.trace else { return Ok(()) };
    let regions = IdMap::new(regions.iter().map(|id| id.map_or(0, |id| id.0.into())));
    let mut mappings = definition_mappings(trace, ids);
    mappings.push((MappingType::REGION, regions));
    let clock_offsets = trace.clock_offsets.iter().map(|measured| otf2::ClockOffset {
        time: measured.time,
        offset: measured.offset,
        standard_deviation: 0.0,
    });
    let bytes = LocalDefinitions { mappings, clock_offsets: clock_offsets.collect() }
        .to_bytes(chunk)
        .map_err(|cause| Error::write(&paths.locations(), cause))?;
    trace.locations.iter().try_for_each(|location| {
        let id = LocationRef(location_id(part.process.rank, location.index));
        write_file(&paths.local_definitions(id), &bytes)
    })
}

/// Readers open the files of every location, also of one without events.
pub fn write_silent(
    paths: &ArchivePaths,
    location: LocationRef,
    chunk: ChunkSize,
) -> Result<(), Error> {
    write_file(&paths.events(location), &no_events())?;
    let path = paths.local_definitions(location);
    let nothing = LocalDefinitions::default().to_bytes(chunk);
    write_file(&path, &nothing.map_err(|cause| Error::write(&path, cause))?)
}

/// The bytes of an event file that holds none.
pub fn no_events() -> Vec<u8> {
    let mut events = EventWriter::new(Vec::new(), EVENT_CHUNK);
    events.finish();
    events.into_sink()
}

/// A process numbers definitions of all kinds in one series, and the archive each kind on its own.
fn definition_mappings(trace: &Trace, ids: &[u32]) -> Vec<(MappingType, IdMap)> {
    let mut pairs: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for ((local, definition), &global) in (0..).zip(&trace.definitions).zip(ids) {
        let kind = match definition {
            Definition::Text(_) => MappingType::STRING,
            Definition::Communicator(_) | Definition::Team { .. } => MappingType::COMM,
            Definition::Attribute { .. } => MappingType::ATTRIBUTE,
            Definition::Parameter(..) => MappingType::PARAMETER,
            Definition::Window(_) | Definition::DeviceWindow(_) => MappingType::RMA_WIN,
            Definition::Gauge(_) | Definition::Counters(_) => MappingType::METRIC,
            Definition::CallingContext { .. } => MappingType::CALLING_CONTEXT,
            Definition::InterruptGenerator(_) => MappingType::INTERRUPT_GENERATOR,
            Definition::Group(_) => MappingType::GROUP,
            Definition::File(_) => MappingType::IO_FILE,
            Definition::FileHandle(_) | Definition::LocalHandle(_) => MappingType::IO_HANDLE,
        };
        pairs.entry(kind).or_default().push((local, global.into()));
    }
    pairs.into_iter().map(|(kind, pairs)| (kind, IdMap::Sparse(pairs))).collect()
}

fn write_file(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    fs::write(path, bytes).map_err(|cause| Error::write(path, cause))
}
