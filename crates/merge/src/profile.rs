//! The steps of a merge in order, and the writing of the file.

use std::fs::File;
use std::path::Path;
use std::slice;

use cubex::{Definitions, WriteError, Writer};
use scorep_model::{Part, Transport};

use crate::call_tree::{JobTree, Rows, unify_call_trees};
use crate::error::Stopped;
use crate::exchange::{Collector, serve};
use crate::metrics::{METRICS, MetricSet};
use crate::regions::unify_regions;
use crate::values::OwnValues;
use crate::{Error, Summary, atomic_file, definitions};

/// Rank 0 holds this many values (32 MiB) at a time, or one row if that is longer.
const BLOCK_VALUES: usize = 4 << 20;

/// Merges the parts of all ranks into the profile at `path`. Every rank must call it.
///
/// Rank 0 writes the file and gets the summary, or the reason why there is no file. The others
/// return `None` once it is done; they fail only when their own transport does.
pub fn write_profile(
    part: &Part,
    transport: &mut dyn Transport,
    path: &Path,
) -> Result<Option<Summary>, Error> {
    write_parts(slice::from_ref(part), transport, path)
}

/// Like [`write_profile`] for a caller that holds the parts of several processes, by rank.
pub fn write_parts(
    parts: &[Part],
    transport: &mut dyn Transport,
    path: &Path,
) -> Result<Option<Summary>, Error> {
    write_in_blocks(parts, transport, path, BLOCK_VALUES)
}

pub(crate) fn write_in_blocks(
    parts: &[Part],
    transport: &mut dyn Transport,
    path: &Path,
    block_values: usize,
) -> Result<Option<Summary>, Error> {
    merge(parts, transport, path, block_values).or_else(|stopped| match stopped {
        Stopped::Failed(error) => Err(error),
        Stopped::CalledOff => Ok(None),
    })
}

fn merge(
    parts: &[Part],
    transport: &mut dyn Transport,
    path: &Path,
    block_values: usize,
) -> Result<Option<Summary>, Stopped> {
    let (regions, region_maps) = unify_regions(parts, transport)?;
    let (tree, row_maps) = unify_call_trees(parts, &region_maps, transport)?;
    let own = OwnValues::new(parts, &row_maps);
    let (Some(regions), Some(JobTree { call_nodes, rows })) = (regions, tree) else {
        serve(own, transport)?;
        return Ok(None);
    };
    let (collector, processes) = Collector::new(own, transport)?;
    let definitions =
        definitions::build(&parts[0].process, regions.regions, call_nodes, &processes);
    let mut stream = Stream { path, collector, rows, block_values };
    atomic_file::write(path, |file| stream.write(file, &definitions))?;
    Ok(Some(regions.summary))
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
