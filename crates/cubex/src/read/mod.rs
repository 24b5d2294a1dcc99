//! Reads a profile: the definitions at once, the values row by row.
//!
//! Every size in the file is checked against the file's own before memory is set aside for it.

mod anchor;
mod archive;
mod decode;
mod index;
mod rows;
mod xml;

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use flate2::read::GzDecoder;

use crate::definitions::Definitions;
use crate::layout;
use archive::Archive;
pub use rows::Rows;

const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];
/// Compressed definitions may unpack to this size, or to [`UNPACKED_RATIO_LIMIT`] times their own.
const UNPACKED_SIZE_LIMIT: u64 = 64 << 20;
const UNPACKED_RATIO_LIMIT: u64 = 200;

#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("it is not a .cubex profile: {0}")]
    NotAProfile(&'static str),
    #[error("the file is cut short: {0}")]
    Truncated(String),
    #[error("the file is damaged: {0}")]
    Damaged(String),
    #[error("{0}")]
    Unsupported(String),
}

fn damaged<T>(fault: impl Into<String>) -> Result<T, ReadError> {
    Err(ReadError::Damaged(fault.into()))
}

/// An open `.cubex` file. Several threads may read rows from it at once.
pub struct Profile {
    archive: Archive,
    definitions: Definitions,
    /// Per metric, the number in the names of its members.
    metric_ids: Vec<usize>,
    call_node_ids: Vec<usize>,
}

impl Profile {
    pub fn open(path: &Path) -> Result<Self, ReadError> {
        // Checked first, because opening a pipe can block.
        if !path.metadata()?.is_file() {
            return Err(ReadError::NotAProfile("it is not a regular file"));
        }
        let archive = Archive::scan(File::open(path)?)?;
        let Some(member) = archive.member(layout::ANCHOR_NAME) else {
            return Err(ReadError::NotAProfile("the archive has no anchor.xml"));
        };
        let xml = unpack_anchor(member.read_all()?)?;
        // Score-P copies file names into the XML byte by byte, whatever their encoding.
        let (definitions, ids) = anchor::parse(&String::from_utf8_lossy(&xml))?;
        Ok(Self { archive, definitions, metric_ids: ids.metrics, call_node_ids: ids.call_nodes })
    }

    /// Metrics, call nodes and system nodes are in pre-order. All else is in the order of its ids.
    pub fn definitions(&self) -> &Definitions {
        &self.definitions
    }

    /// Per call node, the id that the file gives it. These need not follow pre-order.
    pub fn call_node_ids(&self) -> &[usize] {
        &self.call_node_ids
    }

    /// Per metric, the id that the file gives it.
    pub fn metric_ids(&self) -> &[usize] {
        &self.metric_ids
    }

    /// The names of the archive's members, sorted.
    pub fn member_names(&self) -> Vec<&str> {
        let mut names: Vec<_> = self.archive.names().collect();
        names.sort_unstable();
        names
    }

    /// A member of the archive as it is stored, such as `remapping.spec`.
    pub fn member(&self, name: &str) -> Result<Option<Vec<u8>>, ReadError> {
        self.archive.member(name).map(|member| member.read_all()).transpose()
    }

    /// Gives access to the values of the metric with this index in the definitions.
    pub fn rows(&self, metric: usize) -> Result<Rows<'_>, ReadError> {
        let names =
            layout::member_names(&self.definitions.metrics[metric], self.metric_ids[metric]);
        let [index, data] = names.map(|name| self.archive.member(&name));
        Rows::new(&self.definitions, metric, index, data)
    }
}

fn unpack_anchor(stored: Vec<u8>) -> Result<Vec<u8>, ReadError> {
    if !stored.starts_with(&GZIP_MAGIC) {
        return Ok(stored);
    }
    let limit = UNPACKED_SIZE_LIMIT.max(UNPACKED_RATIO_LIMIT.saturating_mul(stored.len() as u64));
    let mut xml = Vec::new();
    match GzDecoder::new(&stored[..]).take(limit).read_to_end(&mut xml) {
        Ok(size) if (size as u64) < limit => Ok(xml),
        Ok(_) => damaged(format!("anchor.xml unpacks to {limit} bytes or more")),
        Err(error) => damaged(format!("anchor.xml does not unpack: {error}")),
    }
}
