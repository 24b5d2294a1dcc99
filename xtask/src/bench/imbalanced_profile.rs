//! Writes the profile of an MPI job of any size, a row at a time.

use std::fs::File;
use std::path::Path;

use anyhow::Result;
use cubex::{CallNode, Definitions, Location, LocationGroup, Metric, MetricKind, Region};
use cubex::{SystemNode, ValueType, Writer};

const CALLEES: usize = 8;
const RANKS_PER_HOST: usize = 128;

/// Every path has time and visits on every thread, and those of MPI have bytes too. Odd ranks work
/// longer in path 1 while even ones wait in the last.
#[derive(Clone, Copy)]
pub struct ImbalancedProfile {
    pub ranks: usize,
    /// Of each rank.
    pub threads: usize,
    /// A multiple of 4.
    pub paths: usize,
}

/// The seconds of a call path, in a form that adds up over a subtree for all ranks at once.
#[derive(Clone, Copy)]
struct Time {
    /// On even and on odd ranks.
    base: [f64; 2],
    jitter: f64,
}

impl Time {
    fn on(self, rank: usize) -> f64 {
        self.base[rank % 2] + self.jitter * (rank % 97) as f64
    }
}

impl ImbalancedProfile {
    pub fn write(self, path: &Path) -> Result<()> {
        let (definitions, times) = (self.definitions(), self.inclusive_times());
        let counts = vec![10_u64; definitions.locations.len()];
        let mut writer = Writer::new(File::create(path)?, &definitions)?;
        for (index, metric) in definitions.metrics.iter().enumerate() {
            let nodes = definitions.row_order(metric.kind).into_iter().enumerate();
            let (positions, nodes): (Vec<_>, Vec<_>) =
                nodes.filter(|&(_, node)| metric.unit != "bytes" || self.is_mpi(node)).unzip();
            writer.begin_metric(index, &positions)?;
            for node in nodes {
                if metric.kind == MetricKind::Inclusive {
                    let row = definitions.locations.iter().map(|it| times[node].on(it.group));
                    writer.write_values(&row.collect::<Vec<_>>())?;
                } else {
                    writer.write_values(&counts)?;
                }
            }
        }
        Ok(writer.finish().map(drop)?)
    }

    fn is_mpi(self, node: usize) -> bool {
        node > self.paths / 2 && node % 4 == 3
    }

    fn inclusive_times(self) -> Vec<Time> {
        let mut times = vec![Time { base: [1e-3; 2], jitter: 1e-7 }; self.paths];
        times[1].base = [1.0, 6.0];
        times[self.paths - 1].base = [6.0, 1.0];
        for node in (1..self.paths).rev() {
            let (Time { base, jitter }, caller) = (times[node], &mut times[(node - 1) / CALLEES]);
            caller.base = [caller.base[0] + base[0], caller.base[1] + base[1]];
            caller.jitter += jitter;
        }
        times
    }

    fn definitions(self) -> Definitions {
        let count = |name, unit| Metric::new(name, MetricKind::Exclusive, ValueType::Uint64, unit);
        let region = |node: usize| {
            let (name, paradigm) = match self.is_mpi(node) {
                true => ("MPI_Allreduce".into(), "mpi"),
                false => (format!("function_{node}"), "compiler"),
            };
            Region { name, paradigm: paradigm.into(), role: "function".into(), ..Region::default() }
        };
        let node = |node: usize| CallNode::new(node.checked_sub(1).map(|it| it / CALLEES), node);
        let system_node = |at| SystemNode {
            parent: (at > 0).then_some(0),
            name: if at > 0 { format!("node n{at}") } else { "machine".into() },
            ..SystemNode::default()
        };
        let group = |rank| LocationGroup {
            system_node: 1 + rank / RANKS_PER_HOST,
            name: format!("MPI Rank {rank}"),
            rank: rank as i64,
            kind: "process".into(),
            ..LocationGroup::default()
        };
        let location = |at: usize| Location {
            group: at / self.threads,
            name: match at % self.threads {
                0 => "Master thread".into(),
                thread => format!("OMP thread {thread}"),
            },
            rank: (at % self.threads) as i64,
            kind: "thread".into(),
            ..Location::default()
        };
        Definitions {
            metrics: vec![
                count("visits", "occ"),
                Metric::new("time", MetricKind::Inclusive, ValueType::Double, "sec"),
                count("bytes_sent", "bytes"),
                count("bytes_received", "bytes"),
            ],
            regions: (0..self.paths).map(region).collect(),
            call_nodes: (0..self.paths).map(node).collect(),
            system_nodes: (0..=self.ranks.div_ceil(RANKS_PER_HOST)).map(system_node).collect(),
            location_groups: (0..self.ranks).map(group).collect(),
            locations: (0..self.ranks * self.threads).map(location).collect(),
            ..Definitions::default()
        }
    }
}
