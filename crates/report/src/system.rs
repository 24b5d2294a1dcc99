//! The processes of a run, and what each location is to them.

use cubex::{Definitions, Location, LocationGroup};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Master,
    /// An OpenMP worker. It counts as idle whenever it has nothing to do.
    Worker,
    /// Any other thread. It counts only while it lives.
    Thread,
    Stream,
    /// Holds metrics and no time.
    Other,
}

impl Role {
    pub fn is_thread(self) -> bool {
        matches!(self, Self::Master | Self::Worker | Self::Thread)
    }
}

#[derive(Clone, Debug)]
pub struct Process {
    pub rank: u32,
    pub host: String,
    /// Locations, the master first.
    pub threads: Vec<usize>,
    pub workers: usize,
}

pub struct System {
    /// In the order of the definitions.
    pub processes: Vec<Process>,
    /// By location.
    pub roles: Vec<Role>,
    /// By location: its process or, for a stream, its host's. `None` if that is unknown.
    pub owners: Vec<Option<usize>>,
}

impl System {
    pub fn new(definitions: &Definitions) -> Self {
        let groups = &definitions.location_groups;
        let (mut processes, mut roles) = (Vec::<Process>::new(), Vec::new());
        let mut of_group = vec![None; groups.len()];
        for (index, location) in definitions.locations.iter().enumerate() {
            let group = &groups[location.group];
            let role = role(location, group, of_group[location.group].is_none());
            if role == Role::Master {
                of_group[location.group] = Some(processes.len());
                let node = &definitions.system_nodes[group.system_node];
                let host = node.name.strip_prefix("node ").unwrap_or(&node.name).into();
                processes.push(Process { rank: rank(group), host, threads: vec![], workers: 0 });
            }
            if let Some(process) = of_group[location.group].filter(|_| role.is_thread()) {
                processes[process].threads.push(index);
                processes[process].workers += usize::from(role == Role::Worker);
            }
            roles.push(role);
        }
        let drivers = definitions.process_groups();
        let owner = |it: &Location| of_group[it.group].or(of_group[drivers[it.group]]);
        Self { processes, roles, owners: definitions.locations.iter().map(owner).collect() }
    }

    pub fn streams(&self) -> impl Iterator<Item = usize> {
        (0..self.roles.len()).filter(|&at| self.roles[at] == Role::Stream)
    }

    /// The ranks of these processes, as first and last of each run.
    pub fn ranks(&self, processes: impl IntoIterator<Item = usize>) -> Vec<[u32; 2]> {
        runs(processes.into_iter().map(|at| self.processes[at].rank).collect())
    }
}

pub(crate) fn runs(mut ranks: Vec<u32>) -> Vec<[u32; 2]> {
    ranks.sort_unstable();
    ranks.dedup();
    ranks.chunk_by(|a, b| b - a == 1).map(|run| [run[0], run[run.len() - 1]]).collect()
}

fn role(location: &Location, group: &LocationGroup, is_first: bool) -> Role {
    let is_foreign = ["Pthread", "Orphan"].iter().any(|it| location.name.starts_with(it));
    match location.kind.as_str() {
        "metric" => Role::Other,
        _ if location.name == "Metrics" || group.kind.starts_with("metric") => Role::Other,
        "thread" | "" if is_first => Role::Master,
        "thread" | "" if is_foreign => Role::Thread,
        "thread" | "" => Role::Worker,
        _ => Role::Stream,
    }
}

/// The name is right even where ranks are missing from a trace.
fn rank(group: &LocationGroup) -> u32 {
    let named = group.name.strip_prefix("MPI Rank ").and_then(|it| it.parse().ok());
    named.unwrap_or(group.rank.try_into().unwrap_or(0))
}
