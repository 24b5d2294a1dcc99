//! The job in OTF2's terms, with the conventions that Vampir and Scalasca expect.

use std::hash::{BuildHasher, RandomState};

use otf2::definitions::{self, ClockProperties};
use otf2::{
    Anchor, AttributeRef, ChunkSize, LocationRef, ParadigmClass, ParadigmProperty, ParameterRef,
    RegionRef, StringRef, Type, Value,
};
use rustc_hash::FxHashSet;
use scorep_model::{Definition, Members, Paradigm, Program, Role, Source};

use super::catalogue::Catalogue;
use super::communicators::Communicators;
use super::contexts::Contexts;
use super::files::Files;
use super::metrics::Metrics;
use super::system::System;
use super::table::{Entry, TracedProcess};
use super::{EVENT_CHUNK, system, user};
use crate::naming::NamedRegion;
use crate::regions::JobRegion;
use crate::vocabulary;

/// The files that rank 0 writes.
pub struct Archive {
    pub anchor: Anchor,
    pub definitions: Vec<otf2::Definition>,
    pub silent_locations: Vec<LocationRef>,
}

type NameTemplates = &'static [(ParadigmProperty, &'static str)];

/// Each is defined if one of its regions is.
const PARALLEL_PARADIGMS: &[(Paradigm, &str, ParadigmClass, NameTemplates)] = &[
    (
        Paradigm::Mpi,
        "MPI",
        ParadigmClass::PROCESS,
        &[
            (ParadigmProperty::COMM_NAME_TEMPLATE, "Comm ${id}"),
            (ParadigmProperty::RMA_WIN_NAME_TEMPLATE, "Win ${id}"),
        ],
    ),
    (
        Paradigm::OpenMp,
        "OpenMP",
        ParadigmClass::THREAD_FORK_JOIN,
        &[(ParadigmProperty::COMM_NAME_TEMPLATE, "Thread team ${id}")],
    ),
    (Paradigm::Pthread, "Pthread", ParadigmClass::THREAD_CREATE_WAIT, &[]),
    (Paradigm::Kokkos, "KOKKOS", ParadigmClass::ACCELERATOR, &[]),
    (Paradigm::Cuda, "CUDA", ParadigmClass::ACCELERATOR, &[]),
    (Paradigm::OpenAcc, "OpenACC", ParadigmClass::ACCELERATOR, &[]),
];

/// Also returns each entry's id among the definitions of its kind.
pub fn build(
    entries: &[Entry],
    processes: &[TracedProcess],
    regions: &[JobRegion],
) -> (Archive, Vec<u32>) {
    let mut catalogue = Catalogue::default();
    catalogue.string("");
    let world_size = world_size(processes, entries);
    define_paradigms(&mut catalogue, regions, world_size != 0);
    let system = system::define(&mut catalogue, processes, world_size);
    define_regions(&mut catalogue, regions, processes);
    let mut communicators = Communicators::new(&mut catalogue, &system);
    let ids = define_entries(&mut catalogue, &mut communicators, &system, entries);
    user::define_groups(&mut catalogue, &mut communicators, regions);
    user::define_topologies(&mut catalogue, &mut communicators, processes);

    let definitions = catalogue.finish(clock(processes));
    let text_length = |definition: &otf2::Definition| match definition {
        otf2::Definition::Text(string) => string.text.len(),
        _ => 0,
    };
    let longest_text = definitions.iter().map(text_length).max().unwrap_or(0);
    let longest_list = processes
        .iter()
        .map(|it| it.local_ids)
        .fold(system.locations.len().max(regions.len()), usize::max);
    let chunk = ChunkSize::for_definitions(longest_list, longest_text);
    let anchor = anchor(processes, chunk, !system.silent_locations.is_empty());
    (Archive { anchor, definitions, silent_locations: system.silent_locations }, ids)
}

fn define_entries(
    catalogue: &mut Catalogue,
    communicators: &mut Communicators,
    system: &System,
    entries: &[Entry],
) -> Vec<u32> {
    let mut metrics = Metrics::default();
    let (mut files, mut attributes, mut parameters) = (Files::default(), 0, 0);
    let mut contexts = Contexts::default();
    let define = |(index, entry): (u32, &Entry)| match &entry.definition {
        Definition::CallingContext { region, parent } => {
            contexts.define(catalogue, index, *region, *parent).0
        }
        Definition::InterruptGenerator(generator) => {
            contexts.define_generator(catalogue, generator).0
        }
        Definition::Text(text) => catalogue.string(text).0,
        Definition::Communicator(defined) => communicators.define_mpi(catalogue, defined).0,
        Definition::Team { paradigm, locations } => {
            communicators.define_team(catalogue, *paradigm, entry.rank, locations).0
        }
        Definition::Attribute { name, description } => {
            let (name, description) = (catalogue.string(name), catalogue.string(description));
            let id = AttributeRef(attributes);
            catalogue.add(definitions::Attribute { id, name, kind: Type::UINT64, description });
            attributes += 1;
            id.0
        }
        Definition::Window(window) => communicators.define_window(catalogue, window).0,
        Definition::DeviceWindow(locations) => {
            communicators.define_device_window(catalogue, entry.rank, locations).0
        }
        Definition::Parameter(name, kind) => {
            let (id, name) = (ParameterRef(parameters), catalogue.string(name));
            catalogue.add(definitions::Parameter {
                id,
                name,
                kind: vocabulary::parameter_type(*kind),
            });
            parameters += 1;
            id.0
        }
        Definition::Gauge(metric) => metrics.define_gauge(catalogue, metric).0,
        Definition::Counters(set) => metrics.define_counters(catalogue, set, system, entry.rank).0,
        Definition::Group(ranks) => communicators.mpi_group(catalogue, ranks).0,
        Definition::File(path) => files.define_file(catalogue, path).0,
        Definition::LocalHandle(handle) => files.define_local_handle(catalogue, handle).0,
        Definition::FileHandle(handle) => {
            files.define_handle(catalogue, &handle.path, communicators.find(handle.communicator)).0
        }
    };
    (0..).zip(entries).map(define).collect()
}

/// The last ranks may have left no trace, and be known only as members of a communicator.
fn world_size(processes: &[TracedProcess], entries: &[Entry]) -> u32 {
    let largest_member = |entry: &Entry| match &entry.definition {
        Definition::Communicator(communicator) => match &communicator.members {
            Members::Each => None,
            Members::Group(ranks) => ranks.largest(),
            Members::Groups(one, other) => one.largest().max(other.largest()),
        },
        _ => None,
    };
    let traced = processes.iter().filter_map(|traced| traced.process.rank);
    traced.chain(entries.iter().filter_map(largest_member)).max().map_or(0, |rank| rank + 1)
}

fn define_paradigms(catalogue: &mut Catalogue, regions: &[JobRegion], uses_mpi: bool) {
    let of_regions = regions.iter().map(|region| &region.named);
    let of_regions = of_regions.filter(|it| it.role != Role::Artificial).map(|it| it.paradigm);
    let used: FxHashSet<_> = of_regions.chain(uses_mpi.then_some(Paradigm::Mpi)).collect();
    for &(own, name, class, templates) in
        PARALLEL_PARADIGMS.iter().filter(|it| used.contains(&it.0))
    {
        let (paradigm, name) = (vocabulary::paradigm(own).1, catalogue.string(name));
        catalogue.add(definitions::Paradigm { paradigm, name, class });
        if class == ParadigmClass::ACCELERATOR {
            let (property, value) = (ParadigmProperty::RMA_ONLY, Value::U8(1));
            catalogue.add(definitions::ParadigmProperty { paradigm, property, value });
        }
        for &(property, template) in templates {
            let value = Value::String(catalogue.string(template));
            catalogue.add(definitions::ParadigmProperty { paradigm, property, value });
        }
    }
}

/// Scalasca wants a region for each distinct command line, so these replace and follow the root.
fn define_regions(catalogue: &mut Catalogue, regions: &[JobRegion], processes: &[TracedProcess]) {
    let mut seen = FxHashSet::default();
    let programs = processes.iter().map(|traced| &traced.process.program);
    let programs: Vec<_> = programs.filter(|it| seen.insert(*it)).map(program_region).collect();
    let root = programs.first().or(regions.first().map(|region| &region.named));
    let others = regions.iter().skip(1).map(|region| &region.named);
    for (id, region) in (0..).zip(root.into_iter().chain(others).chain(programs.iter().skip(1))) {
        let Source { file, first_line, last_line } = &region.source;
        let is_throttled = regions.get(id as usize).is_some_and(|it| it.throttled);
        let record = definitions::Region {
            id: RegionRef(id),
            name: catalogue.string(&region.name),
            description: catalogue.string(if is_throttled {
                cubex::THROTTLED_ATTRIBUTE
            } else {
                ""
            }),
            file: if file.is_empty() { StringRef::UNDEFINED } else { catalogue.string(file) },
            begin_line: first_line.unwrap_or(0),
            end_line: last_line.unwrap_or(0),
            canonical_name: catalogue.string(&region.linker_name),
            role: vocabulary::role(region.role).1,
            paradigm: vocabulary::paradigm(region.paradigm).1,
            flags: vocabulary::region_flags(region.role),
        };
        catalogue.add(record);
    }
}

fn program_region(program: &Program) -> NamedRegion {
    NamedRegion {
        name: program.path.rsplit('/').next().unwrap_or_default().into(),
        linker_name: program.command_line(),
        source: Source::default(),
        paradigm: Paradigm::Measurement,
        role: Role::Artificial,
    }
}

fn clock(processes: &[TracedProcess]) -> ClockProperties {
    let rate = processes.first().map_or(1e9, |traced| traced.process.ticks_per_second);
    let start = processes.iter().map(|traced| traced.start).min().unwrap_or(0);
    let end = processes.iter().map(|traced| traced.end).fold(start, u64::max);
    let ticks_per_second = rate.round() as u64;
    ClockProperties { ticks_per_second, start, length: end - start, date: u64::MAX }
}

fn anchor(processes: &[TracedProcess], definition_chunk: ChunkSize, lacks_ranks: bool) -> Anchor {
    let is_complete = !lacks_ranks && !processes.iter().any(|traced| traced.lacks_events);
    let properties = [
        ("MPI_COMMUNICATION_COMPLETE", is_complete),
        ("THREAD_FORK_JOIN_EVENT_COMPLETE", is_complete),
        ("THREAD_CREATE_WAIT_EVENT_COMPLETE", is_complete),
        ("THREAD_LOCK_EVENT_COMPLETE", is_complete),
        ("PTHREAD_LOCATION_REUSED", processes.iter().any(|traced| traced.reuses_locations)),
    ];
    Anchor {
        creator: vocabulary::CREATOR.into(),
        properties: properties
            .map(|(name, holds)| (format!("OTF2::{name}"), holds.to_string()))
            .into(),
        trace_id: RandomState::new().hash_one(processes.first().map(|traced| traced.start)),
        ..Anchor::new(EVENT_CHUNK, definition_chunk)
    }
}
