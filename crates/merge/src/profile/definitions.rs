//! The merged job in Cube's terms, spelled as Score-P spells them.

use cubex::{
    Attribute, CallNode, Coordinate, Definitions, Dimension, Location, LocationGroup, SystemNode,
    THROTTLED_ATTRIBUTE, Topology,
};
use rustc_hash::FxHashSet;
use scorep_model::{Process, Program, RegionId};

use super::census::ProcessEntry;
use super::metrics::METRICS;
use crate::numbering::Numbering;
use crate::regions::JobRegion;
use crate::{topologies, vocabulary};

const ATTRIBUTES: [(&str, &str); 3] =
    [("Creator", vocabulary::CREATOR), ("CUBE_CT_AGGR", "SUM"), ("CLUSTERING", "OFF")];
const MACHINE: usize = 0;

/// `first` is the process whose program and machine stand for all.
pub fn build(
    first: &Process,
    regions: &[JobRegion],
    call_nodes: Vec<CallNode>,
    processes: &[ProcessEntry],
) -> Definitions {
    let uses_mpi = processes.iter().any(|process| process.rank.is_some());
    let metrics = METRICS.iter().filter(|metric| uses_mpi || !metric.only_with_mpi);
    let parameters = call_nodes.iter().flat_map(|node| &node.parameters);
    let parameters = parameters.map(|it| &it.key).collect::<FxHashSet<_>>().len().to_string();
    let counters = [("Score-P::DefinitionCounters::Parameter", parameters.as_str())];
    let attributes = ATTRIBUTES.into_iter().chain(counters);
    let mut definitions = Definitions {
        attributes: attributes.map(|(key, value)| Attribute::new(key, value)).collect(),
        metrics: metrics.map(|metric| metric.definition()).collect(),
        regions: regions.iter().map(region).collect(),
        call_nodes,
        ..Definitions::default()
    };
    describe_program(&mut definitions.regions[RegionId::PROGRAM.index()], &first.program);
    add_system_tree(&mut definitions, &first.machine, processes);
    definitions.topologies = vec![process_by_thread(&definitions)];
    definitions.topologies.extend(user_topologies(processes));
    definitions
}

fn region(JobRegion { named, throttled, group }: &JobRegion) -> cubex::Region {
    let paradigm = vocabulary::paradigm(named.paradigm).0;
    let named = named.clone();
    cubex::Region {
        name: named.name,
        mangled_name: named.linker_name,
        paradigm: group.as_ref().map_or(paradigm.into(), |group| format!("{paradigm}:{group}")),
        role: vocabulary::role(named.role).0.into(),
        file: named.source.file,
        first_line: named.source.first_line,
        last_line: named.source.last_line,
        attributes: Vec::from_iter(throttled.then(|| Attribute::new(THROTTLED_ATTRIBUTE, "true"))),
        ..cubex::Region::default()
    }
}

fn describe_program(region: &mut cubex::Region, program: &Program) {
    region.mangled_name = program.command_line();
    let key = "Score-P::ProgramArguments::numberOfArguments";
    region.attributes.push(Attribute::new(key, program.arguments.len().to_string()));
}

fn add_system_tree(definitions: &mut Definitions, machine: &str, processes: &[ProcessEntry]) {
    let node = |parent, class: &str, name: &str| SystemNode {
        parent,
        name: format!("{class} {name}"),
        class: class.into(),
        ..SystemNode::default()
    };
    let attributes = vec![Attribute::new("platform", "Linux")];
    definitions.system_nodes.push(SystemNode { attributes, ..node(None, "machine", machine) });
    let mut hosts = Numbering::default();
    // Contexts are numbered after the processes.
    let mut last_rank = processes.iter().filter_map(|it| it.rank).max().map_or(0, i64::from);
    for process in processes {
        let (host, is_new) = hosts.number(&process.host);
        if is_new {
            definitions.system_nodes.push(node(Some(MACHINE), "node", &process.host));
        }
        let name = vocabulary::process_name(process.rank);
        for locations in process.threads.chunk_by(|a, b| a.context() == b.context()) {
            let mut group = LocationGroup {
                system_node: MACHINE + 1 + host as usize,
                name: name.clone(),
                rank: process.rank.unwrap_or(0).into(),
                kind: "process".into(),
                attributes: Vec::new(),
            };
            let mut kind = "thread";
            if let Some(context) = locations[0].context() {
                last_rank += 1;
                (group.name, group.rank) = (vocabulary::context_name(context), last_rank);
                (group.kind, kind) = ("accelerator".into(), "accelerator stream");
                group.attributes.push(Attribute::new(cubex::CREATOR_ATTRIBUTE, name.clone()));
            }
            definitions.locations.extend((0..).zip(locations).map(|(rank, location)| Location {
                group: definitions.location_groups.len(),
                name: vocabulary::thread_name(location),
                rank,
                kind: kind.into(),
                attributes: Vec::new(),
            }));
            definitions.location_groups.push(group);
        }
    }
}

pub fn process_by_thread(definitions: &Definitions) -> Topology {
    let dimension = |name: &str, size| Dimension { name: name.into(), size, periodic: false };
    let threads = definitions.locations.iter().map(|thread| thread.rank + 1).max().unwrap_or(0);
    let coordinate = |(location, thread): (usize, &Location)| Coordinate {
        location,
        position: vec![thread.group as i64, thread.rank],
    };
    Topology {
        name: "Process x Thread".into(),
        dimensions: vec![
            dimension("Process", definitions.location_groups.len() as u64),
            dimension("Thread", threads.unsigned_abs()),
        ],
        coordinates: definitions.locations.iter().enumerate().map(coordinate).collect(),
    }
}

fn user_topologies(processes: &[ProcessEntry]) -> impl Iterator<Item = Topology> {
    let mut next = 0;
    let joined = topologies::join(processes.iter().map(|process| {
        let first = next;
        next += process.threads.len();
        (&process.topologies[..], (first..).zip(&process.threads))
    }));
    let dimension = |it: &scorep_model::Dimension| Dimension {
        name: it.name.clone(),
        size: it.size.into(),
        periodic: it.is_periodic,
    };
    let coordinate = |(location, position): (usize, &[u32])| Coordinate {
        location,
        position: position.iter().copied().map(i64::from).collect(),
    };
    joined.into_iter().map(move |topology| Topology {
        name: topology.name.into(),
        dimensions: topology.dimensions.iter().map(dimension).collect(),
        coordinates: topology.places.into_iter().map(coordinate).collect(),
    })
}
