//! A mapped ELF file and its sections.

use std::borrow::Cow;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gimli::{EndianReader, RunTimeEndian};
use object::{Object, ObjectSection};

use crate::Error;
use crate::mapping::Bytes;

/// A section's contents, which keep the file mapped.
pub type Reader = EndianReader<RunTimeEndian, Bytes>;

#[derive(Clone)]
pub struct Elf {
    path: PathBuf,
    bytes: Bytes,
}

impl Elf {
    pub fn open(path: &Path) -> Result<Self, Error> {
        let bytes =
            Bytes::map(path).map_err(|cause| Error::Unreadable { path: path.into(), cause })?;
        object::File::parse(&*bytes).map_err(|cause| Error::NotElf { path: path.into(), cause })?;
        Ok(Self { path: follow_links(path), bytes })
    }

    /// Where the file itself is, beside which its companions lie.
    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn parse(&self) -> Option<object::File<'_>> {
        object::File::parse(self.bytes()).ok()
    }

    pub fn build_id(&self) -> &[u8] {
        self.parse().and_then(|file| file.build_id().ok()?).unwrap_or_default()
    }

    /// Where `part`, a slice of [`Self::bytes`], lies in the file.
    pub fn position_of(&self, part: &[u8]) -> Range<usize> {
        let Some(start) = part.as_ptr().addr().checked_sub(self.bytes.as_ptr().addr()) else {
            return 0..0;
        };
        if part.is_empty() { 0..0 } else { start..start + part.len() }
    }

    /// Decompressed if need be; empty if the section is absent or damaged.
    pub fn section(&self, name: Option<&str>) -> Reader {
        let file = self.parse();
        let is_little = file.as_ref().is_none_or(|file| file.is_little_endian());
        let endian = if is_little { RunTimeEndian::Little } else { RunTimeEndian::Big };
        let data = file.and_then(|file| file.section_by_name(name?)?.uncompressed_data().ok());
        match data.unwrap_or_default() {
            Cow::Owned(bytes) => Reader::new(Bytes::Owned(Arc::new(bytes)), endian),
            Cow::Borrowed(part) => {
                Reader::new(self.bytes.clone(), endian).range(self.position_of(part))
            }
        }
    }
}

/// Follows `/proc/self/exe` or `libfoo.so.1` to the file. `canonicalize` would call `malloc`.
fn follow_links(path: &Path) -> PathBuf {
    const KERNEL_LINK_LIMIT: usize = 40;
    let next = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
    let chain = std::iter::successors(Some(path.to_owned()), next);
    chain.take(KERNEL_LINK_LIMIT).last().unwrap_or_default()
}
