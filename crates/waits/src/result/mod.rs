//! The result, and the two files that hold it.

mod definitions;
mod outline;
mod statistics;
mod summary;
mod table;
mod values;

use std::fs::Permissions;
use std::io::Write;
use std::ops::RangeInclusive;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use cubex::{Definitions, WriteError};
use rustc_hash::FxHashMap;

pub(crate) use outline::{NodeDefinition, Outline};
pub(crate) use statistics::Statistics;
pub(crate) use table::tabulate;
pub use values::{Cell, Values};

use crate::catalogue::Catalogue;
use crate::matching::Flow;
use crate::metric::Use;
use crate::spill::{Cluster, Exchange};
use crate::tally::Blame;
use crate::{Error, Metric, PathId};
use table::Table;

const PROFILE: &str = "scout.cubex";

/// What the stages leave to the leader.
pub(crate) struct Parts {
    pub outline: Outline,
    pub statistics: Statistics,
    pub flows: Exchange<Flow>,
    pub table: Table,
    pub corrections: u64,
}

/// Who made whom wait. Nodes and locations index [`Analysis::definitions`].
#[derive(Clone, Debug, PartialEq)]
pub struct Cause {
    /// One of [`Metric::WAITS`], or [`Metric::IdleThreads`].
    pub metric: Metric,
    pub waiting_node: usize,
    /// Indices of location groups, which under MPI are ranks.
    pub waiting_processes: Vec<RangeInclusive<usize>>,
    /// If a rank was late because it sat in an OpenMP barrier, this is the barrier. The causes of
    /// the barrier's own wait then say why, and count that cost once more as a long-term one.
    pub delaying_node: usize,
    pub delaying_location: usize,
    /// The part of the wait that this code caused itself.
    pub seconds: f64,
    /// The waits further down the chain that it caused through this one.
    pub long_term_seconds: f64,
}

/// The matched messages between two processes, which are indices of location groups.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Traffic {
    pub sender: usize,
    pub receiver: usize,
    pub messages: u64,
    pub bytes: u64,
}

/// Something amiss in one call path, such as [`Metric::UnmatchedSends`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    pub metric: Metric,
    pub node: usize,
    pub count: u64,
    /// Ascending indices of location groups.
    pub processes: Vec<usize>,
}

pub struct Analysis {
    /// Of `scout.cubex`. Call nodes are in pre-order.
    pub definitions: Definitions,
    /// The OTF2 id of each location.
    pub location_ids: Vec<otf2::LocationRef>,
    pub events: u64,
    /// The costliest first.
    pub causes: Vec<Cause>,
    /// By sender, then receiver.
    pub traffic: Vec<Traffic>,
    /// By metric, then call node.
    pub findings: Vec<Finding>,
    /// How many stamps [`Options::time_correct`](crate::Options::time_correct) moved.
    pub corrections: u64,
    /// Whether the trace says that it lacks MPI records, so that messages may be paired wrongly.
    pub lacks_messages: bool,
    directory: PathBuf,
    catalogue: Catalogue,
    nodes: FxHashMap<PathId, usize>,
    statistics: Statistics,
    table: Table,
    cluster: Arc<Cluster>,
}

/// Fails now if the results could not be written beside `anchor` after the analysis.
pub fn check_writable(anchor: &Path) -> Result<(), Error> {
    let failed = |cause: std::io::Error| Error::Write {
        path: anchor.with_file_name(PROFILE),
        cause: cause.into(),
    };
    tempfile::tempfile_in(anchor.with_file_name(".")).map(drop).map_err(failed)
}

impl Analysis {
    pub(crate) fn new(
        path: &Path,
        anchor: &otf2::Anchor,
        catalogue: Catalogue,
        parts: Parts,
        blames: &Exchange<Blame>,
        cluster: Arc<Cluster>,
    ) -> Result<Self, Error> {
        let Parts { outline, statistics, flows, table, corrections } = parts;
        let traffic = flows.at_leader().map(|Flow { sender, receiver, messages, bytes }| Traffic {
            sender: sender as usize,
            receiver: receiver as usize,
            messages,
            bytes,
        });
        let mut analysis = Self {
            definitions: definitions::build(&catalogue, anchor, &outline, &table),
            location_ids: catalogue.locations.iter().map(|location| location.id).collect(),
            events: outline.events,
            causes: Vec::new(),
            traffic: traffic.collect(),
            findings: Vec::new(),
            corrections,
            lacks_messages: anchor.property("OTF2::MPI_COMMUNICATION_COMPLETE") == Some("false"),
            directory: path.with_file_name(""),
            nodes: table.tree.indices.clone(),
            catalogue,
            statistics,
            table,
            cluster,
        };
        analysis.causes = analysis.list_causes(blames);
        analysis.findings = analysis.table.findings(&analysis.catalogue);
        analysis.cluster.check().map(|()| analysis)
    }

    fn list_causes(&self, blames: &Exchange<Blame>) -> Vec<Cause> {
        let (mut causes, mut stream) = (Vec::new(), blames.at_leader());
        while let Some(mut blame) = stream.next() {
            while let Some(more) = stream.next_if(|it| it.culprit == blame.culprit) {
                blame.short_term += more.short_term;
                blame.long_term += more.long_term;
                more.waiters.into_iter().for_each(|range| blame.include(range));
            }
            causes.push(Cause {
                metric: blame.culprit.metric,
                waiting_node: self.node(blame.culprit.waiting_path),
                waiting_processes: blame
                    .waiters
                    .iter()
                    .map(|it| it.0 as usize..=it.1 as usize)
                    .collect(),
                delaying_node: self.node(blame.culprit.path),
                delaying_location: blame.culprit.location as usize,
                seconds: self.catalogue.seconds(blame.short_term),
                long_term_seconds: self.catalogue.seconds(blame.long_term),
            });
        }
        causes.sort_by(|a, b| {
            (b.seconds + b.long_term_seconds).total_cmp(&(a.seconds + a.long_term_seconds))
        });
        causes
    }

    /// The index of a call path that a [`Visitor`](crate::Visitor) was given.
    pub fn node(&self, path: PathId) -> usize {
        self.nodes.get(&path).copied().unwrap_or(0)
    }

    /// Such as `/app/main/MPI_Recv`.
    pub fn path_name(&self, node: usize) -> String {
        let Definitions { call_nodes, regions, .. } = &self.definitions;
        let upwards: Vec<_> =
            std::iter::successors(Some(node), |&it| call_nodes[it].parent).collect();
        upwards.iter().rev().flat_map(|&it| ["/", &regions[call_nodes[it].region].name]).collect()
    }

    /// The process of a location or, for a GPU stream, of its host: an index of a location group.
    pub fn process(&self, location: usize) -> usize {
        self.catalogue.locations[location].process as usize
    }

    /// Loads all values that are not zero into memory. Writing the files does not need that.
    pub fn values(&self) -> Result<Values, Error> {
        let values = Values::load(self);
        self.cluster.check().map(|()| values)
    }

    /// The sum of each stored metric that is not zero, over all call paths and locations.
    pub fn totals(&self) -> impl Iterator<Item = (Metric, f64)> {
        let totals = self
            .table
            .totals
            .iter()
            .filter(|it| it.0.usage() != Use::Unstored || it.0 == Metric::Time);
        totals
            .filter(|it| it.0 != Metric::InclusiveTime)
            .map(|&(metric, sum)| (metric, self.in_unit(metric, sum)))
    }

    fn in_unit(&self, metric: Metric, value: u64) -> f64 {
        if metric.unit() == crate::Unit::Seconds {
            self.catalogue.seconds(value)
        } else {
            value as f64
        }
    }

    /// The content of `trace.stat`.
    pub fn statistics(&self) -> String {
        self.statistics.render(self)
    }

    /// Writes `scout.cubex` beside the trace, and returns its path.
    pub fn write_profile(&self) -> Result<PathBuf, Error> {
        self.write(PROFILE, |file| self.table.write(self, file))
    }

    /// Writes `trace.stat` beside the trace, and returns its path.
    pub fn write_statistics(&self) -> Result<PathBuf, Error> {
        self.write("trace.stat", |file| Ok(file.write_all(self.statistics().as_bytes())?))
    }

    /// The file appears whole or not at all.
    fn write(
        &self,
        name: &str,
        fill: impl FnOnce(&mut dyn Write) -> Result<(), WriteError>,
    ) -> Result<PathBuf, Error> {
        let path = self.directory.join(name);
        let failed = |cause| Error::Write { path: path.clone(), cause };
        let mut builder = tempfile::Builder::new();
        builder.permissions(Permissions::from_mode(0o666));
        let mut file =
            builder.tempfile_in(self.directory.join(".")).map_err(|it| failed(it.into()))?;
        let filled = fill(&mut file);
        self.cluster.check()?;
        filled.and_then(|()| Ok(file.persist(&path).map_err(|it| it.error)?)).map_err(failed)?;
        Ok(path)
    }
}
