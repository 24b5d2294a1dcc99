//! Streams the merged values to the profile.

use std::fs::File;
use std::path::Path;

use cubex::{Definitions, WriteError, Writer};

use crate::call_tree::{JobTree, Rows, unify_call_trees};
use crate::error::Stopped;
use crate::exchange::{Collector, serve};
use crate::metrics::{METRICS, MetricSet};
use crate::values::OwnValues;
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
    let definitions =
        definitions::build(&merge.parts[0].process, &job.regions, call_nodes, &processes);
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
        for id in 0..definitions.metrics.len() {
            let positions = self.positions(id);
            writer.begin_metric(id, &positions).map_err(unwritten)?;
            for positions in positions.chunks(rows_per_block) {
                self.collector.fetch(id, positions, &mut block)?;
                write_block(&mut writer, id, &block).map_err(unwritten)?;
            }
        }
        writer.finish().map(drop).map_err(unwritten)
    }

    /// The rows of a metric that the file holds.
    fn positions(&self, id: usize) -> Vec<usize> {
        let keeps_all = METRICS[id].keeps_zero_rows();
        let stored = self.rows.iter().filter(|(_, metrics)| keeps_all || metrics.contains(id));
        let mut positions: Vec<_> =
            stored.map(|(rows, _)| rows.position(METRICS[id].kind)).collect();
        positions.sort_unstable();
        positions
    }
}

fn write_block(writer: &mut Writer<File>, id: usize, block: &[u64]) -> Result<(), WriteError> {
    if !METRICS[id].is_time() {
        return writer.write_values(block);
    }
    block.chunks(4096).try_for_each(|bits| {
        writer.write_values(&bits.iter().copied().map(f64::from_bits).collect::<Vec<_>>())
    })
}
