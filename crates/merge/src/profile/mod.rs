//! Writes the profile. The ranks agree on the call tree (`call_tree`). Rank 0 learns their threads
//! (`census`), lays the file out, and fills it tile by tile (`tiles`) with values that it fetches
//! from their owners (`exchange`).

mod amounts;
mod call_tree;
mod census;
pub mod definitions;
mod exchange;
mod metrics;
mod tiles;
mod values;

use std::fs::File;
use std::path::Path;

use cubex::{Attribute, Definitions, PARTIAL_ATTRIBUTE, ScatteredWriter, ValueType, WriteError};

use self::amounts::{Identity, Used};
use self::call_tree::{JobTree, Rows, unify_call_trees};
use self::census::Census;
use self::exchange::{Collector, serve};
use self::metrics::MetricSet;
pub use self::tiles::Tiling;
use self::tiles::{Strip, Tile};
use self::values::{Holdings, Which};
use crate::error::Stopped;
use crate::{Error, Merge, atomic_file};

pub fn write(merge: &mut Merge, path: &Path) -> Result<(), Stopped> {
    let (parts, region_ids) = (merge.parts, &merge.region_ids);
    let mut census = Census::default();
    let (tree, row_ids) =
        unify_call_trees(parts, region_ids, merge.transport, |part| census.add(part))?;
    let holdings = Holdings { parts, region_ids, row_ids: &row_ids };
    let census = census.gather(holdings, merge.transport)?;
    let (Some(job), Some(JobTree { call_nodes, rows })) = (&merge.regions, tree) else {
        return Ok(serve(holdings, merge.transport)?);
    };
    let collector = Collector::new(holdings, merge.transport);
    let first = parts.part(0)?.process.clone();
    let mut definitions = definitions::build(&first, &job.regions, call_nodes, &census.processes);
    let mut contents: Vec<_> = (0..definitions.metrics.len()).map(Which::Standard).collect();
    census.further_metrics.define(&mut definitions.metrics);
    let further = &census.further_metrics.used;
    contents.extend(further.iter().map(|used| Which::Further(Identity::of(&used.metric))));
    let partial = merge.partial.iter().map(|why| Attribute::new(PARTIAL_ATTRIBUTE, why));
    definitions.attributes.extend(partial);

    let positions = stored_positions(&definitions, &rows, further);
    let strips = merge.tiling.strips(&census.owners);
    drop(census);
    let mut stream = Stream { path, collector, definitions: &definitions, contents, positions };
    Ok(atomic_file::write(path, |file| stream.write(file, &strips))?)
}

/// Per metric, the rows in which some location has a value.
fn stored_positions(
    definitions: &Definitions,
    rows: &[(Rows, MetricSet)],
    further: &[Used],
) -> Vec<Vec<usize>> {
    let standard = definitions.metrics.len() - further.len();
    let of_metric = |(id, metric): (usize, &cubex::Metric)| {
        // pycubexr fails on a missing row of a minimum or maximum.
        if matches!(metric.value_type, ValueType::MinDouble | ValueType::MaxDouble) {
            return (0..rows.len()).collect();
        }
        if let Some(index) = id.checked_sub(standard) {
            return further[index].positions.iter().copied().collect();
        }
        let stored = rows.iter().filter(|(_, metrics)| metrics.contains(id));
        let mut positions: Vec<_> = stored.map(|(rows, _)| rows.position(metric.kind)).collect();
        positions.sort_unstable();
        positions
    };
    definitions.metrics.iter().enumerate().map(of_metric).collect()
}

struct Stream<'a, 'b> {
    path: &'a Path,
    collector: Collector<'b>,
    definitions: &'a Definitions,
    /// Both are by metric.
    contents: Vec<Which>,
    positions: Vec<Vec<usize>>,
}

impl Stream<'_, '_> {
    fn write(&mut self, file: File, strips: &[Strip]) -> Result<(), Error> {
        let unwritten = |cause| Error::write(self.path, cause);
        let mut writer =
            ScatteredWriter::new(file, self.definitions, &self.positions).map_err(unwritten)?;
        let mut tile = Tile::default();
        for strip in strips {
            let own = self.collector.own_values(strip)?;
            for (id, (which, positions)) in self.contents.iter().zip(&self.positions).enumerate() {
                let value_type = &self.definitions.metrics[id].value_type;
                for (band, positions) in positions.chunks(strip.tile_rows).enumerate() {
                    self.collector.fetch(strip, &own, which, positions, &mut tile)?;
                    for (row, bits) in (band * strip.tile_rows..).zip(tile.rows()) {
                        let place = (id, row, strip.columns.start);
                        write_row(&mut writer, place, value_type, bits).map_err(unwritten)?;
                    }
                }
            }
            self.collector.release(strip.ranks.end);
        }
        writer.finish().map(drop).map_err(unwritten)
    }
}

fn write_row(
    writer: &mut ScatteredWriter<File>,
    (metric, row, column): (usize, usize, usize),
    value_type: &ValueType,
    bits: &[u64],
) -> Result<(), WriteError> {
    let bits = bits.iter().copied();
    match value_type {
        ValueType::Uint64 => writer.write_values(metric, row, column, bits),
        ValueType::Int64 => writer.write_values(metric, row, column, bits.map(|it| it as i64)),
        _ => writer.write_values(metric, row, column, bits.map(f64::from_bits)),
    }
}
