//! Streams a profile to any [`Write`].

mod anchor;
mod archive;
mod scattered;

use std::io::{self, Write};

use crate::definitions::Definitions;
use crate::layout::{self, BLOCK_SIZE};
use crate::metric::{Metric, Value};
use crate::tree::Tree;
use archive::Archive;
pub use scattered::ScatteredWriter;

const VALUE_SIZE: u64 = 8;
/// An index holds row counts and positions in 32 bits, and Cube does so with all ids.
const COUNT_LIMIT: u64 = u32::MAX as u64;
/// File offsets are signed.
const FILE_SIZE_LIMIT: u64 = i64::MAX as u64;

#[derive(Debug, thiserror::Error)]
pub enum WriteError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(
        "it would have {count} {what}, but the .cubex format holds at most {limit}; \
         filter regions out, or measure fewer threads"
    )]
    TooLarge { what: &'static str, count: u128, limit: u64 },
    #[error("the profile is inconsistent: {0}")]
    Inconsistent(String),
}

/// Writes one metric after the other, and the definitions at the end. Output is buffered.
///
/// ```
/// # use cubex::*;
/// # let definitions = Definitions {
/// #     metrics: vec![Metric::new("visits", MetricKind::Exclusive, ValueType::Uint64, "occ")],
/// #     regions: vec![Region::default()],
/// #     call_nodes: vec![CallNode::new(None, 0), CallNode::new(Some(0), 0)],
/// #     system_nodes: vec![SystemNode::default()],
/// #     location_groups: vec![LocationGroup::default()],
/// #     locations: vec![Location::default(); 2],
/// #     ..Definitions::default()
/// # };
/// let mut writer = Writer::new(Vec::new(), &definitions)?;
/// writer.begin_metric(0, &[0, 1])?;
/// writer.write_values(&[1_u64, 0])?;
/// writer.write_values(&[40_u64, 2])?;
/// let archive = writer.finish()?;
/// # assert_eq!(archive.len() % 512, 0);
/// # Ok::<(), WriteError>(())
/// ```
pub struct Writer<'a, W: Write> {
    archive: Archive<W>,
    definitions: &'a Definitions,
    written_metrics: Vec<bool>,
    open: Option<OpenMetric>,
}

struct OpenMetric {
    metric: usize,
    missing_values: u64,
}

impl<'a, W: Write> Writer<'a, W> {
    /// The call tree and the system tree must each have one root, as pycubexr demands.
    pub fn new(output: W, definitions: &'a Definitions) -> Result<Self, WriteError> {
        check_count("call paths", definitions.call_nodes.len() as u128, COUNT_LIMIT)?;
        check_count("locations", definitions.locations.len() as u128, COUNT_LIMIT)?;
        definitions.check_references().map_err(WriteError::Inconsistent)?;
        let system_tree = Tree::new(definitions.system_nodes.iter().map(|node| node.parent));
        if definitions.call_tree().root_count() != 1 || system_tree.root_count() != 1 {
            return inconsistent("the call tree and the system tree must each have one root");
        }
        if definitions.locations.is_empty() {
            return inconsistent("it has no location");
        }
        Ok(Self {
            archive: Archive::new(output),
            definitions,
            written_metrics: vec![false; definitions.metrics.len()],
            open: None,
        })
    }

    /// Announces the rows of a metric, as ascending positions in [`Definitions::row_order`].
    /// All other rows are zero. [`Self::write_values`] then takes the announced rows.
    ///
    /// A metric that is never begun is zero to Cube, but pycubexr refuses to read it. One that is
    /// begun with no rows is zero to both.
    pub fn begin_metric(&mut self, metric: usize, positions: &[usize]) -> Result<(), WriteError> {
        self.end_metric()?;
        let mut missing_values = self.begin_data(metric, positions)?;
        if positions.is_empty() {
            self.archive.write_zeros(std::mem::take(&mut missing_values) * VALUE_SIZE)?;
        }
        self.open = Some(OpenMetric { metric, missing_values });
        Ok(())
    }

    /// Writes all of a metric that precedes its values, and returns how many these are.
    fn begin_data(&mut self, metric: usize, positions: &[usize]) -> Result<u64, WriteError> {
        if self.written_metrics.get(metric) != Some(&false) {
            return inconsistent(format!("metric {metric} is not defined, or written twice"));
        }
        let row_limit = self.definitions.call_nodes.len();
        if !positions.is_sorted_by(|a, b| a < b) || positions.last() >= Some(&row_limit) {
            return inconsistent(format!("the rows of metric {metric} are not valid positions"));
        }
        // pycubexr needs at least one row.
        let stored = if positions.is_empty() { &[0] } else { positions };
        let value_count = self.definitions.locations.len() as u64 * stored.len() as u64;
        let size = layout::DATA_MAGIC.len() as u128 + u128::from(value_count) * VALUE_SIZE as u128;
        check_count("bytes", u128::from(self.archive.position()) + size, FILE_SIZE_LIMIT)?;

        let [index_name, data_name] =
            layout::member_names(&self.definitions.metrics[metric], metric);
        self.archive.write_member(&index_name, &encode_index(stored))?;
        self.archive.begin_member(&data_name, size as u64)?;
        self.archive.write(layout::DATA_MAGIC)?;
        self.written_metrics[metric] = true;
        Ok(value_count)
    }

    /// Appends values to the metric begun last: a row, part of a row or several rows. A row has
    /// one value per location. `T` must be the metric's type.
    pub fn write_values<T: Value>(&mut self, values: &[T]) -> Result<(), WriteError> {
        let Some(open) = &mut self.open else { return inconsistent("values precede any metric") };
        let metric = &self.definitions.metrics[open.metric];
        let name = &metric.unique_name;
        check_type::<T>(metric)?;
        let Some(missing) = open.missing_values.checked_sub(values.len() as u64) else {
            return inconsistent(format!("the metric '{name}' got more rows than announced"));
        };
        open.missing_values = missing;
        for value in values {
            self.archive.write(&value.to_le_bytes())?;
        }
        Ok(())
    }

    /// Completes the archive, flushes it and returns the output.
    pub fn finish(mut self) -> Result<W, WriteError> {
        self.end_metric()?;
        // The definitions come last, so that a cut file never passes for one with fewer metrics.
        let mut anchor = anchor::render(self.definitions);
        // CubeLib 4.4 skips a block too many after a member that fills its last block. The sizes
        // of index and data members are never a multiple of 4.
        if (anchor.len() as u64).is_multiple_of(BLOCK_SIZE) {
            anchor.push('\n');
        }
        self.archive.write_member(layout::ANCHOR_NAME, anchor.as_bytes())?;
        Ok(self.archive.finish()?)
    }

    fn end_metric(&mut self) -> Result<(), WriteError> {
        let Some(open) = &self.open else { return Ok(()) };
        if open.missing_values > 0 {
            let name = &self.definitions.metrics[open.metric].unique_name;
            return inconsistent(format!("the metric '{name}' got fewer rows than announced"));
        }
        self.archive.end_member()?;
        self.open = None;
        Ok(())
    }
}

fn inconsistent<T>(fault: impl Into<String>) -> Result<T, WriteError> {
    Err(WriteError::Inconsistent(fault.into()))
}

fn check_count(what: &'static str, count: u128, limit: u64) -> Result<(), WriteError> {
    if count > limit.into() { Err(WriteError::TooLarge { what, count, limit }) } else { Ok(()) }
}

fn check_type<T: Value>(metric: &Metric) -> Result<(), WriteError> {
    if T::is_stored_as(&metric.value_type) {
        return Ok(());
    }
    inconsistent(format!("the metric '{}' got values of another type", metric.unique_name))
}

fn encode_index(positions: &[usize]) -> Vec<u8> {
    let mut index = layout::INDEX_MAGIC.to_vec();
    index.extend(layout::BYTE_ORDER_MARK.to_le_bytes());
    index.extend(layout::INDEX_VERSION.to_le_bytes());
    index.push(layout::SPARSE_INDEX);
    index.extend((positions.len() as u32).to_le_bytes());
    index.extend(positions.iter().flat_map(|&position| (position as u32).to_le_bytes()));
    index
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Definitions of that size would take hundreds of gigabytes.
    #[test]
    fn a_count_beyond_32_bits_is_refused() {
        assert!(check_count("call paths", u32::MAX.into(), COUNT_LIMIT).is_ok());
        let message = check_count("call paths", 1 << 32, COUNT_LIMIT).unwrap_err().to_string();
        let expected = "4294967296 call paths, but the .cubex format holds at most 4294967295";
        assert!(message.contains(expected), "{message}");
    }
}
