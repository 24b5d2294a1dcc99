//! What rank 0 must know of all processes before it can lay the file out.

use scorep_model::{Part, ThreadKind, Topology, Transport};
use serde::{Deserialize, Serialize};

use super::amounts::{JobMetrics, Used};
use super::tiles::Owner;
use super::values::{Holdings, in_column_order};
use crate::Error;
use crate::ranks::direct::gather;

/// What the system tree needs to know of a process.
#[derive(Serialize, Deserialize)]
pub struct ProcessEntry {
    pub rank: Option<u32>,
    pub host: String,
    /// In the order of their columns.
    pub threads: Vec<ThreadKind>,
    pub topologies: Vec<Topology>,
    /// Summed over its threads.
    call_paths: usize,
}

/// Of one rank's parts.
#[derive(Default)]
pub struct Census {
    processes: Vec<ProcessEntry>,
    has_further_metrics: bool,
}

/// Empty on all ranks but the first.
#[derive(Default)]
pub struct JobCensus {
    /// Both are in the order of their columns.
    pub processes: Vec<ProcessEntry>,
    pub owners: Vec<Owner>,
    pub further_metrics: JobMetrics,
}

impl Census {
    pub fn add(&mut self, part: &Part) {
        self.has_further_metrics |= !part.metrics.is_empty();
        self.processes.push(ProcessEntry {
            rank: part.process.rank,
            host: part.process.host.clone(),
            threads: in_column_order(part).map(|location| location.kind.clone()).collect(),
            topologies: part.labels.topologies.clone(),
            call_paths: part.locations.iter().map(|location| location.call_paths.len()).sum(),
        });
    }

    pub fn gather(
        self,
        holdings: Holdings,
        transport: &mut dyn Transport,
    ) -> Result<JobCensus, Error> {
        let used = match self.has_further_metrics {
            true => holdings.further_metrics().inspect_err(|_| transport.give_up())?,
            false => Vec::new(),
        };
        let mut job = JobCensus::default();
        gather(transport, (self.processes, used), |(processes, used)| job.add(processes, used))?;
        Ok(job)
    }
}

impl JobCensus {
    fn add(&mut self, of_rank: Vec<ProcessEntry>, used: Vec<Used>) {
        if self.owners.is_empty() {
            let owner = |it: &ProcessEntry| Owner::Part {
                columns: it.threads.len(),
                call_paths: it.call_paths,
            };
            self.owners.extend(of_rank.iter().map(owner));
        } else {
            let columns = of_rank.iter().map(|process| process.threads.len()).sum();
            self.owners.push(Owner::Rank { columns });
        }
        self.processes.extend(of_rank);
        self.further_metrics.add(used);
    }
}
