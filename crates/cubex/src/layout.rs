//! The names and fixed bytes of the archive's members.

use crate::metric::Metric;

pub const BLOCK_SIZE: u64 = 512;
pub const ANCHOR_NAME: &str = "anchor.xml";
pub const INDEX_MAGIC: &[u8] = b"CUBEX.INDEX";
pub const DATA_MAGIC: &[u8] = b"CUBEX.DATA";
pub const COMPRESSED_DATA_MAGIC: &[u8] = b"ZCUBEX.DATA";
/// Follows the index's magic, and shows the byte order of the index and its data.
pub const BYTE_ORDER_MARK: u32 = 1;
pub const INDEX_VERSION: u16 = 0;
pub const SPARSE_INDEX: u8 = 1;
pub const DENSE_INDEX: u8 = 3;

/// The names of a metric's index and data.
pub fn member_names(metric: &Metric, id: usize) -> [String; 2] {
    let prefix = if metric.ghost { "ghost_" } else { "" };
    ["index", "data"].map(|extension| format!("{prefix}{id}.{extension}"))
}
