//! Where the files of an archive lie, and how they are cut into chunks.

use std::path::{Path, PathBuf};

use crate::LocationRef;

/// The files of one archive.
#[derive(Clone, Debug)]
pub struct ArchivePaths {
    anchor: PathBuf,
}

impl ArchivePaths {
    /// `anchor` ends in `.otf2`.
    pub fn new(anchor: impl Into<PathBuf>) -> Self {
        Self { anchor: anchor.into() }
    }

    pub fn anchor(&self) -> &Path {
        &self.anchor
    }

    pub fn global_definitions(&self) -> PathBuf {
        self.anchor.with_extension("def")
    }

    /// The directory that holds the files of all locations.
    pub fn locations(&self) -> PathBuf {
        self.anchor.with_extension("")
    }

    pub fn events(&self, location: LocationRef) -> PathBuf {
        self.locations().join(format!("{}.evt", location.0))
    }

    pub fn local_definitions(&self, location: LocationRef) -> PathBuf {
        self.locations().join(format!("{}.def", location.0))
    }
}

/// Files consist of chunks of one size, and no record crosses from one into the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ChunkSize(usize);

impl ChunkSize {
    pub const MIN: Self = Self(256 << 10);
    pub const MAX: Self = Self(16 << 20);

    pub const fn new(bytes: usize) -> Option<Self> {
        if Self::MIN.0 <= bytes && bytes <= Self::MAX.0 { Some(Self(bytes)) } else { None }
    }

    /// A size for definitions whose largest group or mapping table has `entries`, and whose longest
    /// string has `string_bytes`. Small is better: libotf2 clears a whole chunk for each location.
    pub fn for_definitions(entries: usize, string_bytes: usize) -> Self {
        const ENTRY: usize = 10;
        const REST: usize = 128;
        let needed = entries.saturating_mul(ENTRY).max(string_bytes).saturating_add(REST);
        Self(needed.min(Self::MAX.0).next_multiple_of(Self::MIN.0))
    }

    pub const fn bytes(self) -> usize {
        self.0
    }
}
