//! The trace's definitions, arranged for the analysis.

use otf2::{
    CommRef, Definitions, GroupRef, GroupType, LocationGroupRef, LocationRef, LocationType,
    Paradigm,
};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::records::{Place, Role};
use crate::regions::Kind;
use crate::throttled::Throttled;

/// A thread or a GPU stream. The analysis knows it by its index, which is also its id in Cube.
pub(crate) struct Location {
    pub id: LocationRef,
    pub events: u64,
    /// The index of the location group: its own, or for a GPU's that of its host.
    pub process: u32,
    pub is_stream: bool,
    /// The first thread of its process.
    pub is_main: bool,
    /// Whether it ever works in another thread's team.
    pub is_worker: bool,
    /// How many threads ever work in a team of which it is the master.
    pub workers: u32,
    /// It is read after the masters of its teams, which are in earlier waves.
    pub wave: u32,
}

#[derive(Default)]
pub(crate) struct Process {
    pub locations: Vec<u32>,
    pub threads: u32,
    pub has_streams: bool,
}

pub(crate) struct Catalogue {
    pub definitions: Definitions,
    pub locations: Vec<Location>,
    pub processes: Vec<Process>,
    /// How many processes use MPI.
    pub world_size: u32,
    pub has_windows: bool,
    /// Whether threads take turns in being each other's masters, so that waves cannot order them.
    pub has_team_cycles: bool,
    pub throttled: Throttled,
    kinds: FxHashMap<u32, Kind>,
    indices: FxHashMap<LocationRef, u32>,
    /// For each MPI group, its processes and their ranks, sorted.
    groups: FxHashMap<GroupRef, Vec<(u32, u32)>>,
    /// For each OpenMP team its locations, the master first.
    teams: FxHashMap<CommRef, Vec<u32>>,
    ticks_per_second: f64,
    pub start: u64,
}

impl Catalogue {
    pub fn new(definitions: Definitions, throttled: Throttled) -> Result<Self, &'static str> {
        let clock = definitions.clock().filter(|clock| clock.ticks_per_second > 0);
        let clock = clock.ok_or("it does not define its clock")?;
        let regions = definitions.regions.iter();
        let world = definitions.groups.iter().find(|group| {
            group.kind == GroupType::COMM_LOCATIONS && group.paradigm == Paradigm::MPI
        });
        let mut catalogue = Self {
            ticks_per_second: clock.ticks_per_second as f64,
            start: clock.start,
            kinds: regions.map(|region| (region.id.0, Kind::of(region, &definitions))).collect(),
            world_size: world.map_or(0, |group| group.members.len() as u32),
            definitions,
            throttled,
            locations: Vec::new(),
            processes: Vec::new(),
            has_windows: false,
            has_team_cycles: false,
            indices: FxHashMap::default(),
            groups: FxHashMap::default(),
            teams: FxHashMap::default(),
        };
        catalogue.list_locations()?;
        catalogue.list_groups();
        catalogue.order_teams();
        Ok(catalogue)
    }

    pub fn group_index(&self, id: LocationGroupRef) -> Option<usize> {
        self.definitions.location_groups.binary_search_by_key(&id, |group| group.id).ok()
    }

    fn list_locations(&mut self) -> Result<(), &'static str> {
        let all = self.definitions.locations.iter();
        let mut running: Vec<_> = all.filter(|it| it.kind != LocationType::METRIC).collect();
        running.sort_by_key(|location| (location.group, location.id));
        match running.len() {
            0 => return Err("it defines no thread"),
            1..=Place::MOST_LOCATIONS => {}
            _ => return Err("it has 2^24 locations or more"),
        }
        self.processes.resize_with(self.definitions.location_groups.len(), Process::default);
        for (index, location) in (0..).zip(running) {
            let group = self.group_index(location.group).ok_or("a location has no process")?;
            let is_stream = location.kind == LocationType::ACCELERATOR_STREAM;
            let host = self.group_index(self.definitions.location_groups[group].creator);
            let owner = host.filter(|_| is_stream).unwrap_or(group);
            let process = &mut self.processes[owner];
            process.locations.push(index);
            process.threads += u32::from(!is_stream);
            process.has_streams |= is_stream;
            self.indices.insert(location.id, index);
            self.locations.push(Location {
                id: location.id,
                events: location.events,
                process: owner as u32,
                is_stream,
                is_main: !is_stream && process.threads == 1,
                is_worker: false,
                workers: 0,
                wave: 0,
            });
        }
        Ok(())
    }

    fn members(&self, group: &otf2::definitions::Group) -> impl Iterator<Item = Option<u32>> {
        group.members.iter().map(|&member| {
            self.indices.get(&self.definitions.comm_location(group.paradigm, member)?).copied()
        })
    }

    fn list_groups(&mut self) {
        let is_of = |group: &&otf2::definitions::Group, paradigm| {
            group.kind == GroupType::COMM_GROUP && group.paradigm == paradigm
        };
        let groups = self.definitions.groups.iter().filter(|group| is_of(group, Paradigm::MPI));
        self.groups = groups
            .map(|group| {
                let ranks = self.members(group).zip(0..);
                let mut ranks: Vec<_> = ranks
                    .filter_map(|(member, rank)| Some((self.process(member?), rank)))
                    .collect();
                ranks.sort_unstable();
                (group.id, ranks)
            })
            .collect();
        let teams = self.definitions.comms.iter().filter_map(|comm| {
            let group =
                self.definitions.get(comm.group).filter(|it| is_of(it, Paradigm::OPENMP))?;
            Some((comm.id, self.members(group).collect::<Option<_>>()?))
        });
        self.teams = teams.collect();
        self.has_windows =
            self.definitions.rma_windows.iter().any(|window| self.is_mpi(window.comm));
    }

    /// A topological sort of "is a master of".
    fn order_teams(&mut self) {
        let mut workers: FxHashMap<u32, FxHashSet<u32>> = FxHashMap::default();
        for (master, others) in self.teams.values().filter_map(|team| team.split_first()) {
            workers.entry(*master).or_default().extend(others);
        }
        let mut masters = vec![0; self.locations.len()];
        for (&master, workers) in &workers {
            self.locations[master as usize].workers = workers.len() as u32;
            workers.iter().for_each(|&worker| masters[worker as usize] += 1);
        }
        self.locations.iter_mut().zip(&masters).for_each(|(it, &count)| it.is_worker = count > 0);
        let mut ready: Vec<_> =
            workers.keys().copied().filter(|&it| masters[it as usize] == 0).collect();
        while let Some(master) = ready.pop() {
            let wave = self.locations[master as usize].wave + 1;
            for &worker in workers.get(&master).into_iter().flatten() {
                let location = &mut self.locations[worker as usize];
                location.wave = location.wave.max(wave);
                masters[worker as usize] -= 1;
                ready.extend((masters[worker as usize] == 0).then_some(worker));
            }
        }
        self.has_team_cycles = masters.iter().any(|&count| count > 0);
    }

    pub fn kind(&self, region: u32) -> Kind {
        self.kinds.get(&region).copied().unwrap_or(Kind::Plain)
    }

    pub fn process(&self, location: u32) -> u32 {
        self.locations[location as usize].process
    }

    pub fn main_thread(&self, process: u32) -> Option<u32> {
        let mut locations = self.processes[process as usize].locations.iter().copied();
        locations.find(|&location| self.locations[location as usize].is_main)
    }

    pub fn team(&self, team: CommRef) -> &[u32] {
        self.teams.get(&team).map_or(&[], Vec::as_slice)
    }

    pub fn has_teams(&self) -> bool {
        !self.teams.is_empty()
    }

    pub fn is_mpi(&self, comm: CommRef) -> bool {
        let group = self.definitions.get(comm).and_then(|comm| self.definitions.get(comm.group));
        group.is_some_and(|group| group.paradigm == Paradigm::MPI)
    }

    pub fn processes_of(&self, group: GroupRef) -> impl Iterator<Item = u32> {
        self.groups.get(&group).into_iter().flatten().map(|&(process, _)| process)
    }

    pub fn rank_in(&self, group: GroupRef, process: u32) -> Option<u32> {
        let ranks = self.groups.get(&group)?;
        Some(ranks[ranks.binary_search_by_key(&process, |it| it.0).ok()?].1)
    }

    /// The process that `caller` means by `rank`.
    pub fn peer(&self, comm: CommRef, caller: u32, rank: u32) -> Option<u32> {
        let caller = self.locations[self.main_thread(caller)? as usize].id;
        let peer = self.definitions.location_of_rank(comm, caller, rank)?;
        Some(self.process(*self.indices.get(&peer)?))
    }

    /// The place of `process` in `comm`. In a communicator that it is no member of, it is alone.
    pub fn role(&self, comm: CommRef, process: u32) -> Role {
        let size = |group| {
            self.definitions
                .get(group)
                .map_or(0, |it: &otf2::definitions::Group| it.members.len() as u32)
        };
        let alone = Role { subject: comm.0.into(), size: 1, ..Role::default() };
        let role = match self.definitions.inter_comm(comm) {
            Some(inter) => {
                let first = self.rank_in(inter.group_a, process);
                first.or(self.rank_in(inter.group_b, process)).map(|rank| Role {
                    group: u32::MAX,
                    size: size(inter.group_a) + size(inter.group_b),
                    rank,
                    second_side: first.is_none(),
                    ..alone
                })
            }
            None => self.definitions.get(comm).and_then(|comm| {
                let rank = self.rank_in(comm.group, process)?;
                Some(Role { group: comm.group.0, size: size(comm.group), rank, ..alone })
            }),
        };
        role.unwrap_or(alone)
    }

    pub fn seconds(&self, ticks: u64) -> f64 {
        ticks as f64 / self.ticks_per_second
    }

    /// Seconds since the start of the trace.
    pub fn moment(&self, time: u64) -> f64 {
        self.seconds(time.saturating_sub(self.start))
    }
}
