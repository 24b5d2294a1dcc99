//! Parses a metric's index, which says what rows are stored and in which byte order.

use super::decode::ByteOrder;
use crate::layout::{BYTE_ORDER_MARK, DENSE_INDEX, INDEX_MAGIC, SPARSE_INDEX};

pub struct Index {
    pub order: ByteOrder,
    /// Ascending, and below the number of call nodes.
    pub positions: Vec<usize>,
}

impl Index {
    pub fn parse(bytes: &[u8], node_count: usize) -> Option<Self> {
        let (&mark, rest) = bytes.strip_prefix(INDEX_MAGIC)?.split_first_chunk::<4>()?;
        let number = |order: ByteOrder, bytes: &[u8]| u32::from_le_bytes(order.little(bytes));
        let orders = [ByteOrder::Little, ByteOrder::Big];
        let order = orders.into_iter().find(|&order| number(order, &mark) == BYTE_ORDER_MARK)?;
        let (_version, rest) = rest.split_first_chunk::<2>()?;
        let positions: Vec<usize> = match rest.split_first()? {
            (&DENSE_INDEX, _) => (0..node_count).collect(),
            (&SPARSE_INDEX, rest) => {
                let (count, rest) = rest.split_first_chunk::<4>()?;
                let listed = rest.get(..number(order, count) as usize * 4)?;
                listed.chunks_exact(4).map(|position| number(order, position) as usize).collect()
            }
            _ => return None,
        };
        let is_valid = positions.is_sorted_by(|a, b| a < b) && positions.last() < Some(&node_count);
        is_valid.then_some(Self { order, positions })
    }
}
