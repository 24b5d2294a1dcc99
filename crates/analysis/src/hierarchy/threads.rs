//! Which threads could have worked on which call paths.

use cubex::{Definitions, Location, Region};

use crate::CallTree;

pub struct Threads {
    /// The first thread of each process.
    pub masters: Vec<usize>,
    /// Each OpenMP worker, with its master.
    pub workers: Vec<(usize, usize)>,
    /// By call node: whether it is an OpenMP parallel region or lies in one.
    pub is_parallel: Vec<bool>,
    /// By call node: whether it is the root of all OpenMP tasks or lies below it.
    pub is_task: Vec<bool>,
}

impl Threads {
    pub fn new(definitions: &Definitions, tree: &CallTree) -> Self {
        let threads = || definitions.locations.iter().enumerate().filter(|(_, it)| is_thread(it));
        let mut master_of = vec![None; definitions.location_groups.len()];
        for (at, thread) in threads().filter(|(_, thread)| thread.rank == 0) {
            master_of[thread.group] = Some(at);
        }
        let workers = threads()
            .filter(|(_, thread)| thread.rank != 0 && may_be_worker(thread))
            .filter_map(|(at, thread)| Some((at, master_of[thread.group]?)))
            .collect();
        let below = |is_top: fn(&Region) -> bool| {
            tree.below(|node| is_top(&definitions.regions[definitions.call_nodes[node].region]))
        };
        Self {
            masters: master_of.into_iter().flatten().collect(),
            workers,
            is_parallel: below(|it| it.role == "parallel" || it.name.starts_with("!$omp parallel")),
            is_task: below(|it| it.role == "artificial" && it.name == "TASKS"),
        }
    }

    /// Whether workers take part in this call path.
    pub fn is_shared(&self, node: usize) -> bool {
        self.is_parallel[node] || self.is_task[node]
    }
}

fn is_thread(location: &Location) -> bool {
    matches!(location.kind.as_str(), "thread" | "")
}

fn may_be_worker(thread: &Location) -> bool {
    !thread.name.starts_with("Pthread") && !thread.name.starts_with("Orphan")
}
