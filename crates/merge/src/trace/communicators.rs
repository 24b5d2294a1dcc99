//! Groups, and the communicators of MPI and of thread teams, which share one series of ids;
//! also the windows on them.

use otf2::definitions::{Comm, Group, InterComm, RmaWin};
use otf2::{CommFlags, CommRef, GroupFlags, GroupRef, GroupType, RmaWinFlags, RmaWinRef};
use rustc_hash::{FxHashMap, FxHashSet};
use scorep_model::{Communicator, Members, Paradigm, Ranks, SharedKey, Window, location_id};

use super::catalogue::Catalogue;
use super::system::System;
use crate::vocabulary;

pub struct Communicators<'a> {
    system: &'a System,
    groups: u32,
    /// Those whose group of all locations is defined.
    paradigms: FxHashSet<Paradigm>,
    by_ranks: FxHashMap<Ranks, GroupRef>,
    count: u32,
    by_key: FxHashMap<SharedKey, CommRef>,
    windows: u32,
}

impl<'a> Communicators<'a> {
    pub fn new(catalogue: &mut Catalogue, system: &'a System) -> Self {
        let mut communicators = Self {
            system,
            groups: 0,
            paradigms: FxHashSet::default(),
            by_ranks: FxHashMap::default(),
            count: 0,
            by_key: FxHashMap::default(),
            windows: 0,
        };
        if !system.main_threads.is_empty() {
            communicators.define_locations_of(catalogue, Paradigm::Mpi);
        }
        communicators
    }

    pub fn define_mpi(&mut self, catalogue: &mut Catalogue, defined: &Communicator) -> CommRef {
        let id = self.next_id();
        // A process defines a parent before its children, so the job does too.
        let parent = defined.parent.map_or(CommRef::UNDEFINED, |key| self.find(key));
        let (name, flags) = (catalogue.string(&defined.name), CommFlags::CREATE_DESTROY_EVENTS);
        self.by_key.insert(defined.key, id);
        let group = match &defined.members {
            Members::Each => {
                self.group(catalogue, "", Paradigm::Mpi, GroupType::COMM_SELF, Vec::new())
            }
            Members::Group(ranks) => self.mpi_group(catalogue, ranks),
            Members::Groups(one, other) => {
                let (group_a, group_b) =
                    (self.mpi_group(catalogue, one), self.mpi_group(catalogue, other));
                catalogue.add(InterComm { id, name, group_a, group_b, common: parent, flags });
                return id;
            }
        };
        catalogue.add(Comm { id, name, group, parent, flags });
        id
    }

    pub fn find(&self, key: SharedKey) -> CommRef {
        self.by_key.get(&key).copied().unwrap_or(CommRef::UNDEFINED)
    }

    pub fn define_window(&mut self, catalogue: &mut Catalogue, window: &Window) -> RmaWinRef {
        let comm = self.find(window.communicator);
        self.window(catalogue, &window.name, comm, RmaWinFlags::CREATE_DESTROY_EVENTS)
    }

    pub fn define_device_window(
        &mut self,
        catalogue: &mut Catalogue,
        rank: Option<u32>,
        locations: &[u32],
    ) -> RmaWinRef {
        self.define_locations_of(catalogue, Paradigm::Cuda);
        // The main thread stands in for one without events, so that the others keep their ranks.
        let position = |index| self.system.locations.binary_search(&location_id(rank, index));
        let position = |&index| position(index).or(position(0)).unwrap_or(0) as u64;
        let members = locations.iter().map(position).collect();
        let comm = self.local_communicator(catalogue, "CUDA_GROUP", Paradigm::Cuda, members);
        self.window(catalogue, "CUDA_WINDOW", comm, RmaWinFlags::NONE)
    }

    fn window(
        &mut self,
        catalogue: &mut Catalogue,
        name: &str,
        comm: CommRef,
        flags: RmaWinFlags,
    ) -> RmaWinRef {
        let (id, name) = (RmaWinRef(self.windows), catalogue.string(name));
        catalogue.add(RmaWin { id, name, comm, flags });
        self.windows += 1;
        id
    }

    pub fn define_team(
        &mut self,
        catalogue: &mut Catalogue,
        paradigm: Paradigm,
        rank: Option<u32>,
        locations: &[u32],
    ) -> CommRef {
        let threads = locations.iter().map(|&index| location_id(rank, index));
        self.define_threads(catalogue, "", paradigm, threads)
    }

    /// A communicator of threads, which are given by their ids in the trace.
    pub fn define_threads(
        &mut self,
        catalogue: &mut Catalogue,
        name: &str,
        paradigm: Paradigm,
        threads: impl Iterator<Item = u64>,
    ) -> CommRef {
        self.define_locations_of(catalogue, paradigm);
        let position = |id| self.system.threads.binary_search(&id).ok();
        let members = threads.filter_map(position).map(|at| at as u64).collect();
        self.local_communicator(catalogue, name, paradigm, members)
    }

    fn local_communicator(
        &mut self,
        catalogue: &mut Catalogue,
        name: &str,
        paradigm: Paradigm,
        members: Vec<u64>,
    ) -> CommRef {
        let group = self.group(catalogue, name, paradigm, GroupType::COMM_GROUP, members);
        let (id, name) = (self.next_id(), catalogue.string(name));
        catalogue.add(Comm { id, name, group, parent: CommRef::UNDEFINED, flags: CommFlags::NONE });
        id
    }

    fn next_id(&mut self) -> CommRef {
        self.count += 1;
        CommRef(self.count - 1)
    }

    /// The members of the paradigm's other groups are positions in this one.
    fn define_locations_of(&mut self, catalogue: &mut Catalogue, paradigm: Paradigm) {
        if self.paradigms.insert(paradigm) {
            let (name, members) = match paradigm {
                Paradigm::Mpi => ("", &self.system.main_threads),
                Paradigm::OpenMp => ("OpenMP", &self.system.threads),
                Paradigm::Cuda => ("CUDA", &self.system.locations),
                Paradigm::User => ("USER", &self.system.threads),
                _ => ("PTHREAD", &self.system.threads),
            };
            self.group(catalogue, name, paradigm, GroupType::COMM_LOCATIONS, members.clone());
        }
    }

    pub fn mpi_group(&mut self, catalogue: &mut Catalogue, ranks: &Ranks) -> GroupRef {
        if let Some(&known) = self.by_ranks.get(ranks) {
            return known;
        }
        let members = ranks.iter().map(u64::from).collect();
        let id = self.group(catalogue, "", Paradigm::Mpi, GroupType::COMM_GROUP, members);
        self.by_ranks.insert(ranks.clone(), id);
        id
    }

    pub fn group(
        &mut self,
        catalogue: &mut Catalogue,
        name: &str,
        paradigm: Paradigm,
        kind: GroupType,
        members: Vec<u64>,
    ) -> GroupRef {
        let (id, name) = (GroupRef(self.groups), catalogue.string(name));
        let paradigm = vocabulary::paradigm(paradigm).1;
        catalogue.add(Group { id, name, members, kind, paradigm, flags: GroupFlags::NONE });
        self.groups += 1;
        id
    }
}
