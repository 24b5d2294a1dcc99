//! The definitions and processes that the ranks pass towards rank 0.

use scorep_model::{Definition, Part, Process, RegionId, SharedKey, Topology, TracedLocation};
use serde::{Deserialize, Serialize};

use crate::reduce::{Numbering, Table};
use crate::regions::RegionMap;

/// What the global definitions need of a process.
#[derive(Serialize, Deserialize)]
pub struct TracedProcess {
    pub process: Process,
    pub locations: Vec<TracedLocation>,
    /// On the first rank's clock.
    pub start: u64,
    pub end: u64,
    pub lacks_events: bool,
    pub reuses_locations: bool,
    /// The length of its longest mapping table.
    pub local_ids: usize,
    pub topologies: Vec<Topology>,
}

#[derive(Serialize, Deserialize)]
pub struct Entry {
    /// The first that made the definition.
    pub rank: Option<u32>,
    pub definition: Definition,
}

/// Equal for entries that are one definition in the archive.
#[derive(PartialEq, Eq, Hash)]
enum Identity {
    Content(Definition),
    Key(SharedKey),
    OfProcess(Option<u32>, Definition),
}

impl Entry {
    fn identity(&self) -> Identity {
        match &self.definition {
            Definition::Communicator(communicator) => Identity::Key(communicator.key),
            Definition::Window(window) => Identity::Key(window.key),
            Definition::FileHandle(handle) => Identity::Key(handle.key),
            shared @ Definition::Counters(set) if set.recorder.is_none() => {
                Identity::Content(shared.clone())
            }
            own @ (Definition::Team { .. }
            | Definition::DeviceWindow(_)
            | Definition::LocalHandle(_)
            | Definition::Counters(_)) => Identity::OfProcess(self.rank, own.clone()),
            plain @ (Definition::Text(_)
            | Definition::Attribute { .. }
            | Definition::CallingContext { .. }
            | Definition::InterruptGenerator(_)
            | Definition::Group(_)
            | Definition::Gauge(_)
            | Definition::Parameter(..)
            | Definition::File(_)) => Identity::Content(plain.clone()),
        }
    }

    /// Takes what only another process knows of the same object.
    fn complete_from(&mut self, mut other: Self) {
        if let (Some(known), Some(name)) = (self.definition.name_mut(), other.definition.name_mut())
            && known.is_empty()
        {
            *known = std::mem::take(name);
        }
    }
}

#[derive(Default)]
pub struct DefinitionTable {
    numbering: Numbering<Identity>,
    pub entries: Vec<Entry>,
    /// By rank.
    pub processes: Vec<TracedProcess>,
}

impl DefinitionTable {
    /// Returns the index that each of the part's definitions has here.
    pub fn add_part(&mut self, part: &Part, regions: &RegionMap) -> Vec<u32> {
        let Some(trace) = &part.trace else { return Vec::new() };
        let process = TracedProcess {
            process: part.process.clone(),
            locations: trace.locations.clone(),
            // Readers may round the other way.
            start: trace.corrected(trace.start).saturating_sub(1),
            end: trace.corrected(trace.end).saturating_add(1),
            lacks_events: trace.lacks_events,
            reuses_locations: trace.reuses_locations,
            local_ids: part.regions.len().max(2 * trace.definitions.len()),
            topologies: part.labels.topologies.clone(),
        };
        let rank = part.process.rank;
        let entries = trace.definitions.iter().map(|definition| {
            let mut definition = definition.clone();
            if let Definition::CallingContext { region, .. } = &mut definition {
                *region = regions[region.index()].unwrap_or(RegionId::PROGRAM);
            }
            Entry { rank, definition }
        });
        self.absorb((entries.collect(), vec![process]))
    }

    fn insert(&mut self, entry: Entry) -> u32 {
        let (index, is_new) = self.numbering.number(entry.identity());
        if is_new {
            self.entries.push(entry);
        } else {
            self.entries[index as usize].complete_from(entry);
        }
        index
    }
}

impl Table for DefinitionTable {
    type Message = (Vec<Entry>, Vec<TracedProcess>);

    fn into_message(self) -> Self::Message {
        (self.entries, self.processes)
    }

    fn absorb(&mut self, (entries, processes): Self::Message) -> Vec<u32> {
        self.processes.extend(processes);
        let mut indices = Vec::with_capacity(entries.len());
        for mut entry in entries {
            if let Definition::CallingContext { parent: Some(parent), .. } = &mut entry.definition {
                parent.0 = indices[parent.0 as usize];
            }
            indices.push(self.insert(entry));
        }
        indices
    }
}
