//! The machine, its hosts, their processes and the locations in these.

use std::collections::BTreeMap;

use otf2::definitions::{Location, LocationGroup, SystemTreeNode, SystemTreeNodeDomain};
use otf2::{
    LocationGroupRef, LocationGroupType, LocationRef, LocationType, SystemTreeDomain,
    SystemTreeNodeRef,
};
use scorep_model::{ThreadKind, TracedLocation, location_id};

use super::catalogue::Catalogue;
use super::table::TracedProcess;
use crate::numbering::Numbering;
use crate::vocabulary;

pub const MACHINE: SystemTreeNodeRef = SystemTreeNodeRef(0);

pub struct System {
    /// Of each rank of `MPI_COMM_WORLD`. Empty without MPI.
    pub main_threads: Vec<u64>,
    /// Of all processes, ascending.
    pub threads: Vec<u64>,
    /// The same with the GPU streams.
    pub locations: Vec<u64>,
    /// The main threads of ranks that left no trace. Messages may still refer to them.
    pub silent_locations: Vec<LocationRef>,
    /// The process of each rank, and its host.
    pub places: BTreeMap<Option<u32>, (LocationGroupRef, SystemTreeNodeRef)>,
}

struct Member<'a> {
    rank: Option<u32>,
    host: &'a str,
    locations: &'a [TracedLocation],
}

/// `world_size` is 0 without MPI.
pub fn define(catalogue: &mut Catalogue, processes: &[TracedProcess], world_size: u32) -> System {
    let silent_thread = [TracedLocation { index: 0, kind: ThreadKind::Main, events: 0 }];
    let mut members: Vec<_> = processes
        .iter()
        .map(|it| Member {
            rank: it.process.rank,
            host: &it.process.host,
            locations: &it.locations,
        })
        .collect();
    let is_silent = |rank: &u32| {
        processes.binary_search_by_key(&Some(*rank), |traced| traced.process.rank).is_err()
    };
    let silent: Vec<_> = (0..world_size).filter(is_silent).map(Some).collect();
    members.extend(silent.iter().map(|&rank| Member {
        rank,
        host: "unknown",
        locations: &silent_thread,
    }));
    members.sort_by_key(|member| member.rank);

    let machine = processes.first().map_or("", |traced| &traced.process.machine);
    let hosts = define_hosts(catalogue, machine, &members);
    for ((id, member), parent) in (0..).zip(&members).zip(hosts.iter().copied()) {
        let name = catalogue.string(&vocabulary::process_name(member.rank));
        let (kind, creator) = (LocationGroupType::PROCESS, LocationGroupRef::UNDEFINED);
        catalogue.add(LocationGroup { id: LocationGroupRef(id), name, kind, parent, creator });
    }
    let mut contexts = Numbering::default();
    for ((creator, member), &parent) in (0..).map(LocationGroupRef).zip(&members).zip(&hosts) {
        for context in member.locations.iter().filter_map(|location| location.kind.context()) {
            if let (number, true) = contexts.number((creator, context)) {
                let id = LocationGroupRef(members.len() as u32 + number);
                let name = catalogue.string(&vocabulary::context_name(context));
                let kind = LocationGroupType::ACCELERATOR;
                catalogue.add(LocationGroup { id, name, kind, parent, creator });
            }
        }
    }
    let (mut threads, mut locations) = (Vec::new(), Vec::new());
    for (process, member) in (0..).map(LocationGroupRef).zip(&members) {
        for &TracedLocation { index, ref kind, events } in member.locations {
            let id = LocationRef(location_id(member.rank, index));
            let name = catalogue.string(&vocabulary::thread_name(kind));
            let (kind, group) = match kind.context() {
                None if *kind == ThreadKind::Metrics => (LocationType::METRIC, process),
                None => (LocationType::CPU_THREAD, process),
                Some(context) => {
                    let number = members.len() as u32 + contexts.number((process, context)).0;
                    (LocationType::ACCELERATOR_STREAM, LocationGroupRef(number))
                }
            };
            catalogue.add(Location { id, name, kind, events, group });
            threads.extend((kind == LocationType::CPU_THREAD).then_some(id.0));
            locations.push(id.0);
        }
    }
    threads.sort_unstable();
    locations.sort_unstable();
    let places = (0..).map(LocationGroupRef).zip(hosts);
    System {
        places: members.iter().map(|member| member.rank).zip(places).collect(),
        main_threads: (0..world_size).map(|rank| location_id(Some(rank), 0)).collect(),
        threads,
        locations,
        silent_locations: silent.iter().map(|&rank| LocationRef(location_id(rank, 0))).collect(),
    }
}

/// Returns each member's host.
fn define_hosts(
    catalogue: &mut Catalogue,
    machine: &str,
    members: &[Member],
) -> Vec<SystemTreeNodeRef> {
    let mut define = |id, name: &str, class: &str, parent, domain| {
        let (name, class) = (catalogue.string(name), catalogue.string(class));
        catalogue.add(SystemTreeNode { id, name, class, parent });
        catalogue.add(SystemTreeNodeDomain { node: id, domain });
    };
    define(MACHINE, machine, "machine", SystemTreeNodeRef::UNDEFINED, SystemTreeDomain::MACHINE);
    let mut hosts = Numbering::default();
    let host_of = |member: &Member<'_>| {
        let (number, is_new) = hosts.number(member.host.to_owned());
        let id = SystemTreeNodeRef(MACHINE.0 + 1 + number);
        if is_new {
            define(id, member.host, "node", MACHINE, SystemTreeDomain::SHARED_MEMORY);
        }
        id
    };
    members.iter().map(host_of).collect()
}
