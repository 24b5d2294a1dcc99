//! The merged job in Cube's terms, spelled as Score-P spells them.

use cubex::{
    Attribute, CallNode, Coordinate, Definitions, Dimension, Location, LocationGroup, SystemNode,
    THROTTLED_ATTRIBUTE, Topology,
};
use scorep_model::{Paradigm, Process, Program, RegionId, Role, ThreadKind};

use crate::metrics::METRICS;
use crate::reduce::Numbering;
use crate::regions::JobRegion;
use crate::values::ProcessEntry;

const ATTRIBUTES: [(&str, &str); 4] = [
    // Tools look at the start of it to learn which conventions hold.
    ("Creator", concat!("Score-P 9.0 (scorep-rs ", env!("CARGO_PKG_VERSION"), ")")),
    ("CUBE_CT_AGGR", "SUM"),
    ("CLUSTERING", "OFF"),
    ("Score-P::DefinitionCounters::Parameter", "0"),
];
const MACHINE: usize = 0;

/// `first` is the process whose program and machine stand for all.
pub fn build(
    first: &Process,
    regions: Vec<JobRegion>,
    call_nodes: Vec<CallNode>,
    processes: &[ProcessEntry],
) -> Definitions {
    let uses_mpi = processes.iter().any(|process| process.rank.is_some());
    let metrics = METRICS.iter().filter(|metric| uses_mpi || !metric.only_with_mpi);
    let mut definitions = Definitions {
        attributes: ATTRIBUTES.map(|(key, value)| Attribute::new(key, value)).into(),
        metrics: metrics.map(|metric| metric.definition()).collect(),
        regions: regions.into_iter().map(region).collect(),
        call_nodes,
        ..Definitions::default()
    };
    describe_program(&mut definitions.regions[RegionId::PROGRAM.index()], &first.program);
    add_system_tree(&mut definitions, &first.machine, processes);
    definitions.topologies = vec![process_by_thread(&definitions)];
    definitions
}

fn region(JobRegion { named, throttled }: JobRegion) -> cubex::Region {
    cubex::Region {
        name: named.name,
        mangled_name: named.linker_name,
        paradigm: paradigm_name(named.paradigm).into(),
        role: role_name(named.role).into(),
        file: named.source.file,
        first_line: named.source.first_line,
        last_line: named.source.last_line,
        attributes: Vec::from_iter(throttled.then(|| Attribute::new(THROTTLED_ATTRIBUTE, "true"))),
        ..cubex::Region::default()
    }
}

fn describe_program(region: &mut cubex::Region, Program { path, arguments }: &Program) {
    let words: Vec<&str> = [path].into_iter().chain(arguments).map(String::as_str).collect();
    region.mangled_name = words.join(" ");
    let key = "Score-P::ProgramArguments::numberOfArguments";
    region.attributes.push(Attribute::new(key, arguments.len().to_string()));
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
    for (group, process) in processes.iter().enumerate() {
        let (host, is_new) = hosts.number(&process.host);
        if is_new {
            definitions.system_nodes.push(node(Some(MACHINE), "node", &process.host));
        }
        definitions.location_groups.push(LocationGroup {
            system_node: MACHINE + 1 + host as usize,
            name: process.rank.map_or("Process".into(), |rank| format!("MPI Rank {rank}")),
            rank: process.rank.unwrap_or(0).into(),
            kind: "process".into(),
            attributes: Vec::new(),
        });
        definitions.locations.extend((0..).zip(&process.threads).map(|(rank, thread)| Location {
            group,
            name: thread_name(thread),
            rank,
            kind: "thread".into(),
            attributes: Vec::new(),
        }));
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

fn thread_name(kind: &ThreadKind) -> String {
    match kind {
        ThreadKind::Main => "Master thread".into(),
        ThreadKind::OpenMp(numbers) => {
            let numbers: Vec<String> = numbers.iter().map(u32::to_string).collect();
            format!("OMP thread {}", numbers.join(":"))
        }
        ThreadKind::Pthread(number) => format!("Pthread thread {number}"),
    }
}

fn paradigm_name(paradigm: Paradigm) -> &'static str {
    match paradigm {
        Paradigm::Measurement => "measurement",
        Paradigm::User => "user",
        Paradigm::Compiler => "compiler",
        Paradigm::Mpi => "mpi",
        Paradigm::OpenMp => "openmp",
        Paradigm::Pthread => "pthread",
    }
}

fn role_name(role: Role) -> &'static str {
    match role {
        Role::Unknown => "unknown",
        Role::Artificial => "artificial",
        Role::Function => "function",
        Role::Parallel => "parallel",
        Role::PointToPoint => "point2point",
        Role::Barrier => "barrier",
        Role::OneToAll => "one2all",
        Role::AllToOne => "all2one",
        Role::AllToAll => "all2all",
        Role::OtherCollective => "other collective",
        Role::Rma => "rma",
        Role::Atomic => "atomic",
        Role::FileIo => "file io",
        Role::FileIoMetadata => "file io metadata",
        Role::Allocate => "allocate",
        Role::Deallocate => "deallocate",
    }
}
