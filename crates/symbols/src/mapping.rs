//! Bytes that many readers share: a mapped file, or a section after decompression.

#![allow(unsafe_code)]

use std::fs::File;
use std::io;
use std::ops::Deref;
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;
use std::sync::Arc;

use memmap2::Mmap;

#[derive(Clone, Debug)]
pub enum Bytes {
    Mapped(Arc<Mmap>),
    Owned(Arc<Vec<u8>>),
}

impl Bytes {
    pub fn map(path: &Path) -> io::Result<Self> {
        // Opening a named pipe would otherwise wait for a writer.
        let file = File::options().read(true).custom_flags(libc::O_NONBLOCK).open(path)?;
        if !file.metadata()?.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        // SAFETY: the mapping is only read. Linkers replace a binary instead of rewriting it, which
        // the loader relies on for its own mapping of the same file.
        Ok(Self::Mapped(Arc::new(unsafe { Mmap::map(&file) }?)))
    }
}

impl Deref for Bytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        match self {
            Self::Mapped(mapping) => mapping,
            Self::Owned(bytes) => bytes,
        }
    }
}

// SAFETY: the bytes lie behind an `Arc` and are never changed, so moving `Bytes` does not move them.
unsafe impl gimli::StableDeref for Bytes {}
// SAFETY: a clone shares the `Arc`, and so refers to the same bytes.
unsafe impl gimli::CloneStableDeref for Bytes {}
