//! The sums of all subtrees, which are as large as the metric and so may go to disk.

use std::io::{self, Read, Seek, SeekFrom, Write};
use std::marker::PhantomData;

use cubex::ReadError;
use tempfile::SpooledTempFile;

use super::{Fold, Number};
use crate::CallTree;

/// Beyond this many bytes, sums of subtrees move to a temporary file.
const SUBTREE_MEMORY: usize = 16 << 20;

/// Inclusive rows, made from exclusive ones in a single pass.
pub struct Subtrees<T> {
    file: SpooledTempFile,
    /// By call node. Absent where all is zero.
    offsets: Vec<Option<u64>>,
    width: usize,
    bytes: Vec<u8>,
    number: PhantomData<T>,
}

impl<T: Number> Subtrees<T> {
    /// `own_row` fills in a node's exclusive row of `width` values.
    pub fn new(
        tree: &CallTree,
        width: usize,
        fold: Fold,
        mut own_row: impl FnMut(usize, &mut Vec<T>) -> Result<(), ReadError>,
    ) -> Result<Self, ReadError> {
        let mut this = Self {
            file: SpooledTempFile::new(SUBTREE_MEMORY),
            offsets: vec![None; tree.nodes().len()],
            width,
            bytes: Vec::new(),
            number: PhantomData,
        };
        let (mut row, mut callee_row) = (Vec::new(), Vec::new());
        for node in tree.nodes().rev() {
            own_row(node, &mut row)?;
            for &callee in tree.children(node) {
                if this.has_values(callee) {
                    this.read(callee, &mut callee_row)?;
                    fold.rows(&mut row, &callee_row);
                }
            }
            if row.iter().any(|&value| value != T::default()) {
                this.store(node, &row).map_err(|cause| {
                    io::Error::other(format!("a temporary file in TMPDIR failed: {cause}"))
                })?;
            }
        }
        Ok(this)
    }

    fn store(&mut self, node: usize, row: &[T]) -> io::Result<()> {
        self.offsets[node] = Some(self.file.seek(SeekFrom::End(0))?);
        self.bytes.clear();
        self.bytes.extend(row.iter().flat_map(|value| value.to_le_bytes()));
        self.file.write_all(&self.bytes)
    }

    pub fn has_values(&self, node: usize) -> bool {
        self.offsets[node].is_some()
    }

    pub fn read(&mut self, node: usize, row: &mut Vec<T>) -> Result<(), ReadError> {
        row.clear();
        if let Some(offset) = self.offsets[node] {
            self.file.seek(SeekFrom::Start(offset))?;
            self.file.read_exact(&mut self.bytes)?;
            row.extend(self.bytes.as_chunks().0.iter().map(|&bytes| T::from_le_bytes(bytes)));
        }
        row.resize(self.width, T::default());
        Ok(())
    }
}
