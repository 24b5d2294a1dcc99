//! Streams the merged values to the profile.

use std::fs::File;
use std::path::Path;

use cubex::{Attribute, Definitions, MetricKind, PARTIAL_ATTRIBUTE, ValueType, WriteError, Writer};

use crate::amounts::Identity;
use crate::call_tree::{JobTree, Rows, unify_call_trees};
use crate::error::Stopped;
use crate::exchange::{Collector, serve};
use crate::metrics::MetricSet;
use crate::values::{OwnValues, Which};
use crate::{Error, Merge, atomic_file, definitions};

/// Rank 0 holds this many values (32 MiB) at a time, or one row if that is longer.
pub const BLOCK_VALUES: usize = 4 << 20;

pub fn write(merge: &mut Merge, path: &Path, block_values: usize) -> Result<(), Stopped> {
    let (tree, row_maps) = unify_call_trees(merge.parts, &merge.region_maps, merge.transport)?;
    let own = OwnValues::new(merge.parts, &row_maps);
    let (Some(job), Some(JobTree { call_nodes, rows })) = (&merge.regions, tree) else {
        return Ok(serve(own, merge.transport)?);
    };
    let (collector, processes) = Collector::new(own, merge.transport)?;
    let mut definitions =
        definitions::build(&merge.parts[0].process, &job.regions, call_nodes, &processes);
    collector.further_metrics.define(&mut definitions.metrics);
    definitions
        .attributes
        .extend(merge.partial.iter().map(|why| Attribute::new(PARTIAL_ATTRIBUTE, why)));
    let mut stream = Stream { path, collector, rows, block_values };
    Ok(atomic_file::write(path, |file| stream.write(file, &definitions))?)
}

struct Stream<'a> {
    path: &'a Path,
    collector: Collector<'a>,
    rows: Vec<(Rows, MetricSet)>,
    block_values: usize,
}

impl Stream<'_> {
    fn write(&mut self, file: File, definitions: &Definitions) -> Result<(), Error> {
        let unwritten = |cause| Error::write(self.path, cause);
        let mut writer = Writer::new(file, definitions).map_err(unwritten)?;
        let rows_per_block = (self.block_values / self.collector.row_length()).max(1);
        let mut block = Vec::new();
        let further = self.collector.further_metrics.used.len();
        for (id, metric) in definitions.metrics.iter().enumerate() {
            let (which, mut positions) = match id.checked_sub(definitions.metrics.len() - further) {
                None => (Which::Standard(id), self.standard_positions(id, metric.kind)),
                Some(index) => {
                    let used = &self.collector.further_metrics.used[index];
                    let positions = used.positions.iter().copied().collect();
                    (Which::Further(Identity::of(&used.metric)), positions)
                }
            };
            // pycubexr fails on a missing row of a minimum or maximum.
            if matches!(metric.value_type, ValueType::MinDouble | ValueType::MaxDouble) {
                positions = (0..self.rows.len()).collect();
            }
            writer.begin_metric(id, &positions).map_err(unwritten)?;
            for positions in positions.chunks(rows_per_block) {
                self.collector.fetch(which.clone(), positions, &mut block)?;
                write_block(&mut writer, &metric.value_type, &block).map_err(unwritten)?;
            }
        }
        writer.finish().map(drop).map_err(unwritten)
    }

    /// The rows in which some location has a value.
    fn standard_positions(&self, id: usize, kind: MetricKind) -> Vec<usize> {
        let stored = self.rows.iter().filter(|(_, metrics)| metrics.contains(id));
        let mut positions: Vec<_> = stored.map(|(rows, _)| rows.position(kind)).collect();
        positions.sort_unstable();
        positions
    }
}

fn write_block(
    writer: &mut Writer<File>,
    value_type: &ValueType,
    block: &[u64],
) -> Result<(), WriteError> {
    block.chunks(4096).try_for_each(|bits| match value_type {
        ValueType::Uint64 => writer.write_values(bits),
        ValueType::Int64 => writer.write_values(&Vec::from_iter(bits.iter().map(|&it| it as i64))),
        _ => writer.write_values(&Vec::from_iter(bits.iter().copied().map(f64::from_bits))),
    })
}
