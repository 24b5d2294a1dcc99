//! The definitions and processes that the ranks pass to rank 0.

use scorep_model::{Definition, Part, Process, RegionId, SharedKey, Topology, TracedLocation};
use serde::{Deserialize, Serialize};

use crate::numbering::Numbering;
use crate::ranks::reduce::Table;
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

impl TracedProcess {
    pub fn of(part: &Part) -> Option<Self> {
        part.trace.as_ref().map(|trace| Self {
            process: part.process.clone(),
            locations: trace.locations.clone(),
            // Readers may round the other way.
            start: trace.corrected(trace.start).saturating_sub(1),
            end: trace.corrected(trace.end).saturating_add(1),
            lacks_events: trace.lacks_events,
            reuses_locations: trace.reuses_locations,
            local_ids: part.regions.len().max(2 * trace.definitions.len()),
            topologies: part.labels.topologies.clone(),
        })
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Entry {
    /// The first that made the definition.
    pub rank: Option<u32>,
    pub definition: Definition,
}

/// Equal for entries that are one definition in the archive.
#[derive(Clone, PartialEq, Eq, Hash)]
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

    /// Whether a job has about as many of this kind as one of its processes. Those of the other
    /// kinds may belong to a single process or to a few, and none of either refers to the other.
    fn is_common(&self) -> bool {
        match &self.definition {
            Definition::Text(_)
            | Definition::Attribute { .. }
            | Definition::CallingContext { .. }
            | Definition::InterruptGenerator(_)
            | Definition::Gauge(_)
            | Definition::Parameter(..) => true,
            Definition::Counters(set) => set.recorder.is_none(),
            Definition::Communicator(_)
            | Definition::Window(_)
            | Definition::FileHandle(_)
            | Definition::Team { .. }
            | Definition::DeviceWindow(_)
            | Definition::LocalHandle(_)
            | Definition::Group(_)
            | Definition::File(_) => false,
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

/// Something of the definitions that go along the tree of ranks, and of those that go straight to
/// rank 0.
#[derive(Clone, Default)]
pub struct ByWay<T> {
    pub common: T,
    pub particular: T,
}

/// Where a definition is in a [`ByWay`] of tables.
#[derive(Clone, Copy)]
pub struct Index {
    is_common: bool,
    index: u32,
}

impl ByWay<Vec<u32>> {
    pub fn at(&self, Index { is_common, index }: Index) -> u32 {
        (if is_common { &self.common } else { &self.particular })[index as usize]
    }
}

impl ByWay<DefinitionTable> {
    /// Returns where each of the part's definitions is. Adding it again gives the same.
    pub fn add_part(&mut self, part: &Part, regions: &RegionMap) -> Vec<Index> {
        let mut indices: Vec<Index> = Vec::new();
        for mut definition in part.trace.iter().flat_map(|trace| &trace.definitions).cloned() {
            if let Definition::CallingContext { region, parent } = &mut definition {
                *region = regions[region.index()].unwrap_or(RegionId::PROGRAM);
                parent.iter_mut().for_each(|parent| parent.0 = indices[parent.0 as usize].index);
            }
            let entry = Entry { rank: part.process.rank, definition };
            let is_common = entry.is_common();
            let table = if is_common { &mut self.common } else { &mut self.particular };
            indices.push(Index { is_common, index: table.insert(entry) });
        }
        indices
    }
}

#[derive(Clone, Default)]
pub struct DefinitionTable {
    numbering: Numbering<Identity>,
    entries: Vec<Entry>,
}

impl DefinitionTable {
    pub fn count(&self) -> u32 {
        self.entries.len() as u32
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
    type Message = Vec<Entry>;

    fn into_message(self) -> Vec<Entry> {
        self.entries
    }

    fn absorb(&mut self, entries: Vec<Entry>) -> Vec<u32> {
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
