//! The parts of a job in which every thread has values on every call path.

use std::borrow::Cow;

use otf2::EventWriter;
use scorep_merge::{EVENT_CHUNK, Error, Parts};
use scorep_model::*;

use crate::account::uncounted;

pub const THREADS: u32 = 10;
pub const CALL_PATHS: u32 = 1_000;
pub const RANKS_PER_HOST: u32 = 12;
pub const TICKS_PER_SECOND: f64 = 1e9;
/// Besides the program.
pub const FUNCTIONS: u32 = 250;
const CALLEES: u32 = 8;
/// The last function is `MPI_Allreduce`.
const MPI: u32 = FUNCTIONS - 1;
/// The ranks that share a communicator.
const ROW: u32 = 10;

/// Makes its part anew for each step, since the parts of the largest job take 11 GB.
pub struct Generated {
    pub rank: u32,
    pub size: u32,
}

impl Parts for Generated {
    fn count(&self) -> usize {
        1
    }

    fn part(&self, _: usize) -> Result<Cow<'_, Part>, Error> {
        Ok(Cow::Owned(uncounted(|_| self.generate())))
    }
}

pub fn parent(path: u32) -> Option<u32> {
    path.checked_sub(1).map(|it| it / CALLEES)
}

/// Of any path but the root.
pub fn function(path: u32) -> u32 {
    path % FUNCTIONS
}

pub fn function_name(function: u32) -> String {
    if function == MPI { "MPI_Allreduce".into() } else { format!("solver_step_{function}") }
}

/// By call path. Odd ranks work longer in path 1 while even ones wait in the last.
pub fn values(rank: u32, thread: u32) -> Vec<Values> {
    let own = |path: u32| {
        let extra = match (path, rank % 2) {
            (1, 1) => 5_000_000_000,
            (_, 0) if path == CALL_PATHS - 1 => 5_000_000_000,
            _ => 0,
        };
        let ticks = 1_000_000 + extra + u64::from(rank * THREADS + thread + 7 * path);
        let bytes = if function(path) == MPI { u64::from(8 + rank + thread) } else { 0 };
        let visits = u64::from(if path == 0 { 1 } else { 2 + (rank + thread + path) % 50 });
        Values { visits, ticks, bytes_sent: bytes, bytes_received: 2 * bytes, ..Values::default() }
    };
    let mut all: Vec<_> = (0..CALL_PATHS).map(own).collect();
    for path in (0..CALL_PATHS).rev() {
        let values = &mut all[path as usize];
        (values.min_ticks, values.max_ticks) = (values.ticks / 64, values.ticks / 2);
        let ticks = values.ticks;
        parent(path).into_iter().for_each(|parent| all[parent as usize].ticks += ticks);
    }
    all
}

impl Generated {
    pub fn host(&self) -> String {
        format!("node{:05}", self.rank / RANKS_PER_HOST)
    }

    /// The ranks number their regions differently.
    pub fn region_id(&self, function: u32) -> RegionId {
        RegionId(1 + (function + self.rank) % FUNCTIONS)
    }

    pub fn checkpoint(&self) -> Checkpoint {
        let mut events = EventWriter::new(Vec::new(), EVENT_CHUNK);
        events.finish();
        let calls = vec![OpenCall { depth: 0, region: self.region_id(MPI), since: 1.0 }];
        Checkpoint {
            part: self.generate(),
            ending: Ending::Unknown,
            world_size: self.size,
            profile_name: Some(crate::PROFILE.into()),
            has_trace: true,
            seconds: 7.0,
            positions: vec![Position { thread: ThreadKind::Main, met_ending: false, calls }],
            tails: vec![EventTail { offset: 0, bytes: events.into_sink() }; THREADS as usize],
        }
    }

    fn generate(&self) -> Part {
        Part {
            process: Process {
                rank: Some(self.rank),
                machine: "Linux".into(),
                host: self.host(),
                program: Program { path: "/apps/solver".into(), arguments: vec!["big.in".into()] },
                ticks_per_second: TICKS_PER_SECOND,
            },
            regions: self.regions(),
            metrics: Vec::new(),
            locations: (0..THREADS).map(|thread| self.location(thread)).collect(),
            notes: Notes::default(),
            trace: Some(self.trace()),
            labels: Labels::new(),
        }
    }

    fn regions(&self) -> Vec<Region> {
        let region = |name, paradigm, role| Region {
            name,
            place: Place::Source(Source::file("src/solver.c")),
            paradigm,
            role,
        };
        let program = region(Name::Given("solver".into()), Paradigm::Measurement, Role::Artificial);
        let mut functions: Vec<_> = (0..FUNCTIONS).collect();
        functions.sort_by_key(|&function| self.region_id(function));
        let functions = functions.into_iter().map(|function| match function {
            MPI => region(Name::Given(function_name(MPI)), Paradigm::Mpi, Role::AllToAll),
            _ => region(Name::Symbol(function_name(function)), Paradigm::Compiler, Role::Function),
        });
        [program].into_iter().chain(functions).collect()
    }

    fn location(&self, thread: u32) -> Location {
        let call_path = |(path, values)| CallPath {
            parent: parent(path),
            region: if path == 0 { RegionId::PROGRAM } else { self.region_id(function(path)) },
            parameters: Vec::new(),
            values,
            amounts: Vec::new(),
        };
        let call_paths = (0..).zip(values(self.rank, thread)).map(call_path).collect();
        Location { kind: thread_kind(thread), call_paths }
    }

    fn trace(&self) -> Trace {
        let communicator = |key: u32, name: &str, ranks: Ranks| {
            let (parent, members) = ((key != 0).then_some(0), Members::Group(ranks));
            Definition::Communicator(Communicator {
                key: key.into(),
                parent,
                name: name.into(),
                members,
            })
        };
        let row = self.rank / ROW;
        let thread = |index| TracedLocation { index, kind: thread_kind(index), events: 0 };
        Trace {
            end: 7_000_000_000,
            locations: (0..THREADS).map(thread).collect(),
            definitions: vec![
                Definition::Text("/apps/solver".into()),
                communicator(0, "MPI_COMM_WORLD", (0..self.size).collect()),
                communicator(1 + row, "row", (row * ROW..self.size.min((row + 1) * ROW)).collect()),
                Definition::Team { paradigm: Paradigm::OpenMp, locations: (0..THREADS).collect() },
                Definition::File(format!("output.{}", self.rank)),
            ],
            ..Trace::default()
        }
    }
}

fn thread_kind(thread: u32) -> ThreadKind {
    if thread == 0 { ThreadKind::Main } else { ThreadKind::OpenMp(vec![thread]) }
}
