//! The names and fixed bytes of the archive's members.

pub const BLOCK_SIZE: u64 = 512;
pub const ANCHOR_NAME: &str = "anchor.xml";
pub const INDEX_MAGIC: &[u8] = b"CUBEX.INDEX";
pub const DATA_MAGIC: &[u8] = b"CUBEX.DATA";
/// Follows the index's magic, and shows the byte order of the index and its data.
pub const BYTE_ORDER_MARK: u32 = 1;
pub const INDEX_VERSION: u16 = 0;
pub const SPARSE_INDEX: u8 = 1;

pub fn index_name(metric_id: usize) -> String {
    format!("{metric_id}.index")
}

pub fn data_name(metric_id: usize) -> String {
    format!("{metric_id}.data")
}
