//! Reads single rows of one metric.

use std::io::Read;

use flate2::read::ZlibDecoder;

use super::archive::Member;
use super::decode::{ByteOrder, TupleField, decode_row};
use super::index::Index;
use super::{ReadError, damaged};
use crate::definitions::Definitions;
use crate::layout::{COMPRESSED_DATA_MAGIC, DATA_MAGIC};
use crate::metric::{Metric, Value};

/// Per compressed row: its offset when unpacked, its offset as stored, and its size as stored.
const TABLE_ENTRY_SIZE: usize = 24;

/// The values of one metric: per call node, a row with a value per location.
///
/// Rows are read from the file on demand, in any order. Values are cast to the type asked for, and
/// a `TAU_ATOMIC` value gives its sum.
pub struct Rows<'a> {
    metric: &'a Metric,
    row_length: usize,
    field: TupleField,
    /// Absent if the whole metric is zero.
    data: Option<Data<'a>>,
    buffer: Vec<u8>,
}

struct Data<'a> {
    member: Member<'a>,
    order: ByteOrder,
    is_compressed: bool,
    row_size: usize,
    /// By call node.
    extents: Vec<Option<Extent>>,
}

#[derive(Clone, Copy)]
struct Extent {
    offset: u64,
    size: u64,
}

impl<'a> Rows<'a> {
    pub(super) fn new(
        definitions: &'a Definitions,
        metric: usize,
        index: Option<Member<'a>>,
        data: Option<Member<'a>>,
    ) -> Result<Self, ReadError> {
        let metric = &definitions.metrics[metric];
        let name = &metric.unique_name;
        if metric.kind.is_derived() {
            let fault = format!("the metric {name:?} is a formula and has no stored values");
            return Err(ReadError::Unsupported(fault));
        }
        let data = match (index, data) {
            (Some(index), Some(data)) => Some(Data::new(definitions, metric, index, data)?),
            (None, None) => None,
            _ => return damaged(format!("the metric {name:?} lacks its index or its data")),
        };
        let row_length = definitions.locations.len();
        Ok(Self { metric, row_length, field: TupleField::Sum, data, buffer: Vec::new() })
    }

    /// Makes a `TAU_ATOMIC` value give its count instead of its sum.
    pub fn with_tuple_counts(self) -> Self {
        Self { field: TupleField::Count, ..self }
    }

    /// Whether the file has a row for this call node. Other rows are zero.
    pub fn is_stored(&self, node: usize) -> bool {
        self.data.as_ref().is_some_and(|data| data.extents[node].is_some())
    }

    /// Replaces `row` with the values of a call node as stored, which is with its callees for an
    /// inclusive metric.
    pub fn read<T: Value>(&mut self, node: usize, row: &mut Vec<T>) -> Result<(), ReadError> {
        row.clear();
        if let Some(data) = &self.data
            && let Some(extent) = data.extents[node]
        {
            data.load(extent, &mut self.buffer)?;
            decode_row(&self.buffer, &self.metric.value_type, data.order, self.field, row);
        }
        row.resize(self.row_length, T::default());
        Ok(())
    }
}

impl<'a> Data<'a> {
    fn new(
        definitions: &Definitions,
        metric: &Metric,
        index: Member,
        member: Member<'a>,
    ) -> Result<Self, ReadError> {
        let name = &metric.unique_name;
        let Some(value_size) = metric.value_type.size() else {
            let type_name = metric.value_type.name();
            let fault = format!("the metric {name:?} has the unsupported type {type_name:?}");
            return Err(ReadError::Unsupported(fault));
        };
        let row_size = value_size * definitions.locations.len();
        let row_order = definitions.row_order(metric.kind);
        let Some(Index { order, positions }) = Index::parse(&index.read_all()?, row_order.len())
        else {
            return damaged(format!("the index of the metric {name:?} is not valid"));
        };

        let mut magic = Vec::new();
        member.read(0, member.size.min(COMPRESSED_DATA_MAGIC.len() as u64), &mut magic)?;
        let is_compressed = magic == COMPRESSED_DATA_MAGIC;
        let stored = if is_compressed {
            compressed_extents(member, order, positions.len())?
        } else if magic.starts_with(DATA_MAGIC) {
            plain_extents(member, row_size as u64, positions.len() as u64)
        } else {
            None
        };
        let Some(stored) = stored else {
            return damaged(format!("the data of the metric {name:?} does not fit its index"));
        };

        let mut extents = vec![None; row_order.len()];
        for (position, extent) in positions.into_iter().zip(stored) {
            extents[row_order[position]] = (extent.size > 0).then_some(extent);
        }
        Ok(Self { member, order, is_compressed, row_size, extents })
    }

    /// Replaces `bytes` with one unpacked row.
    fn load(&self, extent: Extent, bytes: &mut Vec<u8>) -> Result<(), ReadError> {
        self.member.read(extent.offset, extent.size, bytes)?;
        if self.is_compressed {
            let packed = std::mem::take(bytes);
            // The extra byte reveals a row that is too long, and has the checksum verified.
            let mut row = ZlibDecoder::new(&packed[..]).take(self.row_size as u64 + 1);
            if row.read_to_end(bytes).ok() != Some(self.row_size) {
                return damaged("a compressed row does not unpack");
            }
        }
        Ok(())
    }
}

fn plain_extents(member: Member, size: u64, row_count: u64) -> Option<Vec<Extent>> {
    let start = DATA_MAGIC.len() as u64;
    let extent = |row| Extent { offset: start + row * size, size };
    (size.checked_mul(row_count)? == member.size - start)
        .then(|| (0..row_count).map(extent).collect())
}

fn compressed_extents(
    member: Member,
    order: ByteOrder,
    row_count: usize,
) -> Result<Option<Vec<Extent>>, ReadError> {
    let number = |bytes: &[u8]| u64::from_le_bytes(order.little(bytes));
    let table_start = COMPRESSED_DATA_MAGIC.len() as u64;
    let table_size = (8 + row_count * TABLE_ENTRY_SIZE) as u64;
    let mut table = Vec::new();
    member.read(table_start, table_size, &mut table)?;
    let (count, entries) = table.split_at(8);
    let extent = |entry: &[u8]| Extent {
        offset: number(&entry[8..]).saturating_add(table_start + table_size),
        size: number(&entry[16..]),
    };
    let extents = entries.chunks_exact(TABLE_ENTRY_SIZE).map(extent);
    Ok((number(count) == row_count as u64).then(|| extents.collect()))
}
