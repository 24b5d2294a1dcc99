//! A trace with every kind of record.

mod definitions;
mod events;

use std::fs::{self, File};
use std::path::Path;

use otf2::*;
use tempfile::TempDir;

pub use definitions::all as definitions;
pub use events::{NEW_IN_3_1, attributes, known_to_3_0};

/// Ranks 0 and 1 of the world.
pub const LOCATIONS: [LocationRef; 2] = [LocationRef(0), LocationRef(1 << 32 | 1)];

pub struct Trace {
    pub paths: ArchivePaths,
    pub directory: TempDir,
}

impl Trace {
    /// Both locations have all `events`, the second with ids and a clock of its own.
    pub fn of(events: &[Event]) -> Self {
        Self::defined_by(&definitions(), events)
    }

    pub fn defined_by(definitions: &[Definition], events: &[Event]) -> Self {
        Self::new(definitions, &LOCATIONS, |location, writer| {
            for (index, &event) in events.iter().enumerate() {
                let attributes = if index % 20 == 2 { attributes() } else { Vec::new() };
                writer.write_with(1000 + index as u64 / 2 * 37, event, &attributes).unwrap();
            }
            if location == LOCATIONS[0] { LocalDefinitions::default() } else { own_ids_and_clock() }
        })
    }

    pub fn new(
        definitions: &[Definition],
        locations: &[LocationRef],
        mut record: impl FnMut(LocationRef, &mut EventWriter<FileSink>) -> LocalDefinitions,
    ) -> Self {
        let directory = tempfile::tempdir().unwrap();
        let paths = ArchivePaths::new(directory.path().join("traces.otf2"));
        fs::create_dir(paths.locations()).unwrap();
        for &location in locations {
            let file = File::create(paths.events(location)).unwrap();
            let mut writer = EventWriter::new(FileSink::new(file), ChunkSize::MIN);
            let local = record(location, &mut writer).to_bytes(ChunkSize::MIN).unwrap();
            writer.finish();
            writer.into_sink().into_file().unwrap();
            fs::write(paths.local_definitions(location), local).unwrap();
        }
        let anchor = Anchor {
            creator: "a test".into(),
            machine: "Zürich".into(),
            description: "every record".into(),
            properties: vec![("OTF2::MPI_COMMUNICATION_COMPLETE".into(), "true".into())],
            trace_id: 0xfeed_0000_0001,
            ..Anchor::new(ChunkSize::MIN, ChunkSize::MIN)
        };
        let mut bytes = Vec::new();
        let mut writer = DefinitionWriter::new(&mut bytes, anchor).unwrap();
        definitions.iter().for_each(|definition| writer.write(definition.clone()).unwrap());
        writer.finish().unwrap().write(File::create(paths.anchor()).unwrap()).unwrap();
        fs::write(paths.global_definitions(), bytes).unwrap();
        Self { paths, directory }
    }

    pub fn anchor(&self) -> &Path {
        self.paths.anchor()
    }
}

/// Every kind of id but that of locations has 0 and 1 swapped. Events lie before, between and after
/// the offsets, and some drift by exactly half a tick.
fn own_ids_and_clock() -> LocalDefinitions {
    let map = |kind| match MappingType(kind) {
        MappingType::LOCATION => IdMap::Sparse(vec![(LOCATIONS[1].0, 0)]),
        _ if kind % 2 == 0 => IdMap::Sparse(vec![(0, 1), (1, 0)]),
        _ => IdMap::Dense(vec![1, 0]),
    };
    let offset = |time, offset| ClockOffset { time, offset, standard_deviation: 0.25 };
    LocalDefinitions {
        mappings: (0..=MappingType::LOCATION_GROUP.0)
            .map(|it| (MappingType(it), map(it)))
            .collect(),
        clock_offsets: vec![offset(1200, -300), offset(1600, -100), offset(2000, -171)],
    }
}
