//! Streams a profile to any [`Write`].

mod anchor;

use std::io::{self, BufWriter, Write};
use std::time::UNIX_EPOCH;

use crate::definitions::Definitions;
use crate::layout::{self, BLOCK_SIZE};
use crate::metric::Value;
use crate::tree::Tree;

/// CubeLib reads a member's size as 11 octal digits and knows no extended tar headers.
const MEMBER_SIZE_LIMIT: u64 = 8 << 30;
const VALUE_SIZE: u64 = 8;
const BUFFER_SIZE: usize = 64 << 10;

#[derive(Debug, thiserror::Error)]
pub enum WriteError {
    #[error(transparent)]
    Io(#[from] io::Error),
    /// Nothing of the member was written, so the writer can go on without it.
    #[error(
        "{what} needs {size} bytes, but the .cubex format holds less than 8 GiB per member; \
         filter regions out to get fewer call paths"
    )]
    TooLarge { what: String, size: u64 },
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
    output: BufWriter<W>,
    definitions: &'a Definitions,
    written_metrics: Vec<bool>,
    open: Option<OpenMetric>,
}

struct OpenMetric {
    metric: usize,
    missing_values: u64,
    member_size: u64,
}

impl<'a, W: Write> Writer<'a, W> {
    /// The call tree and the system tree must each have one root, as pycubexr demands.
    pub fn new(output: W, definitions: &'a Definitions) -> Result<Self, WriteError> {
        definitions.check_references().map_err(WriteError::Inconsistent)?;
        let system_tree = Tree::new(definitions.system_nodes.iter().map(|node| node.parent));
        if definitions.call_tree().root_count() != 1 || system_tree.root_count() != 1 {
            return inconsistent("the call tree and the system tree must each have one root");
        }
        if definitions.locations.is_empty() {
            return inconsistent("it has no location");
        }
        Ok(Self {
            output: BufWriter::with_capacity(BUFFER_SIZE, output),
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
        if self.written_metrics.get(metric) != Some(&false) {
            return inconsistent(format!("metric {metric} is not defined, or written twice"));
        }
        let row_limit = self.definitions.call_nodes.len();
        if !positions.is_sorted_by(|a, b| a < b) || positions.last() >= Some(&row_limit) {
            return inconsistent(format!("the rows of metric {metric} are not valid positions"));
        }
        // pycubexr needs at least one row.
        let stored = if positions.is_empty() { &[0] } else { positions };
        let row_length = self.definitions.locations.len() as u64;
        let value_count = row_length.saturating_mul(stored.len() as u64);
        let member_size =
            value_count.saturating_mul(VALUE_SIZE).saturating_add(layout::DATA_MAGIC.len() as u64);
        let name = &self.definitions.metrics[metric].unique_name;
        check_size(&format!("the metric '{name}'"), member_size)?;

        let [index_name, data_name] =
            layout::member_names(&self.definitions.metrics[metric], metric);
        self.write_member(&index_name, &encode_index(stored))?;
        self.write_header(&data_name, member_size)?;
        self.output.write_all(layout::DATA_MAGIC)?;
        let mut missing_values = value_count;
        if positions.is_empty() {
            self.write_zeros(row_length * VALUE_SIZE)?;
            missing_values = 0;
        }
        self.written_metrics[metric] = true;
        self.open = Some(OpenMetric { metric, missing_values, member_size });
        Ok(())
    }

    /// Appends values to the metric begun last: a row, part of a row or several rows. A row has
    /// one value per location. `T` must be the metric's type.
    pub fn write_values<T: Value>(&mut self, values: &[T]) -> Result<(), WriteError> {
        let Some(open) = &mut self.open else { return inconsistent("values precede any metric") };
        let metric = &self.definitions.metrics[open.metric];
        let name = &metric.unique_name;
        if !T::is_stored_as(&metric.value_type) {
            return inconsistent(format!("the metric '{name}' got values of another type"));
        }
        let Some(missing) = open.missing_values.checked_sub(values.len() as u64) else {
            return inconsistent(format!("the metric '{name}' got more rows than announced"));
        };
        open.missing_values = missing;
        for value in values {
            self.output.write_all(&value.to_le_bytes())?;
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
        self.write_member(layout::ANCHOR_NAME, anchor.as_bytes())?;
        self.write_zeros(2 * BLOCK_SIZE)?;
        self.output.flush()?;
        Ok(self.output.into_inner().map_err(io::IntoInnerError::into_error)?)
    }

    fn end_metric(&mut self) -> Result<(), WriteError> {
        let Some(open) = &self.open else { return Ok(()) };
        if open.missing_values > 0 {
            let name = &self.definitions.metrics[open.metric].unique_name;
            return inconsistent(format!("the metric '{name}' got fewer rows than announced"));
        }
        self.write_padding(open.member_size)?;
        self.open = None;
        Ok(())
    }

    fn write_member(&mut self, name: &str, content: &[u8]) -> Result<(), WriteError> {
        let size = content.len() as u64;
        check_size(name, size)?;
        self.write_header(name, size)?;
        self.output.write_all(content)?;
        Ok(self.write_padding(size)?)
    }

    fn write_header(&mut self, name: &str, size: u64) -> io::Result<()> {
        let mut header = tar::Header::new_ustar();
        header.set_path(name)?;
        header.set_entry_type(tar::EntryType::Regular);
        header.set_size(size);
        header.set_mode(0o644);
        header.set_uid(0);
        header.set_gid(0);
        header.set_mtime(UNIX_EPOCH.elapsed().unwrap_or_default().as_secs());
        header.set_cksum();
        self.output.write_all(header.as_bytes())
    }

    fn write_padding(&mut self, member_size: u64) -> io::Result<()> {
        self.write_zeros(member_size.next_multiple_of(BLOCK_SIZE) - member_size)
    }

    fn write_zeros(&mut self, count: u64) -> io::Result<()> {
        io::copy(&mut io::Read::take(io::repeat(0), count), &mut self.output).map(drop)
    }
}

fn inconsistent<T>(fault: impl Into<String>) -> Result<T, WriteError> {
    Err(WriteError::Inconsistent(fault.into()))
}

fn check_size(what: &str, size: u64) -> Result<(), WriteError> {
    if size >= MEMBER_SIZE_LIMIT {
        return Err(WriteError::TooLarge { what: what.into(), size });
    }
    Ok(())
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
