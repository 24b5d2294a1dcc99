//! Finds the members of the tar archive.
//!
//! A general tar reader would refuse real profiles: some CubeW releases store wrong header
//! checksums, and others put a zero block between two members.

use std::collections::HashMap;
use std::fs::File;
use std::os::unix::fs::FileExt;

use super::{ReadError, damaged};
use crate::layout::{ANCHOR_NAME, BLOCK_SIZE};

const MAGIC_OFFSET: usize = 257;

pub struct Archive {
    file: File,
    /// Offset and size by name.
    members: HashMap<String, (u64, u64)>,
}

#[derive(Clone, Copy)]
pub struct Member<'a> {
    file: &'a File,
    start: u64,
    pub size: u64,
}

impl Archive {
    pub fn scan(file: File) -> Result<Self, ReadError> {
        let file_size = file.metadata()?.len();
        if file_size < BLOCK_SIZE {
            let fault = if file_size == 0 { "the file is empty" } else { "the file is too short" };
            return Err(ReadError::NotAProfile(fault));
        }
        let mut members = HashMap::new();
        let (mut offset, mut zero_blocks) = (0, 0);
        let mut last_name = String::new();
        let mut announced_size = None;
        while zero_blocks < 2 && offset + BLOCK_SIZE <= file_size {
            let header = read_header(&file, offset)?;
            offset += BLOCK_SIZE;
            let Some(header) = header else {
                zero_blocks += 1;
                continue;
            };
            zero_blocks = 0;
            last_name =
                String::from_utf8_lossy(&header.path_bytes()).trim_start_matches("./").into();
            let Some(size) = announced_size.take().or_else(|| header.entry_size().ok()) else {
                return damaged(format!("the member {last_name:?} has no valid size"));
            };
            if size > file_size - offset {
                return Err(ReadError::Truncated(format!("it ends in the member {last_name:?}")));
            }
            if header.entry_type().is_pax_local_extensions() {
                announced_size = extended_size(Member { file: &file, start: offset, size })?;
            } else {
                members.insert(last_name.clone(), (offset, size));
            }
            offset += size.next_multiple_of(BLOCK_SIZE);
        }
        // Writers put the definitions last. Without them or an end mark, metrics may be missing.
        if zero_blocks < 2 && last_name != ANCHOR_NAME {
            return Err(ReadError::Truncated(format!("it ends after the member {last_name:?}")));
        }
        Ok(Self { file, members })
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.members.keys().map(String::as_str)
    }

    pub fn member(&self, name: &str) -> Option<Member<'_>> {
        self.members.get(name).map(|&(start, size)| Member { file: &self.file, start, size })
    }
}

/// Gives `None` for a block of zeros.
fn read_header(file: &File, offset: u64) -> Result<Option<tar::Header>, ReadError> {
    let mut header = tar::Header::new_old();
    let block = header.as_mut_bytes();
    file.read_exact_at(block, offset)?;
    if block[MAGIC_OFFSET..].starts_with(b"ustar") {
        Ok(Some(header))
    } else if offset == 0 {
        Err(ReadError::NotAProfile("it does not start as a tar archive"))
    } else if block.iter().all(|&byte| byte == 0) {
        Ok(None)
    } else {
        damaged(format!("no tar header is at byte {offset}"))
    }
}

/// The size of the next member, where it is too large for a plain header.
fn extended_size(extension: Member) -> Result<Option<u64>, ReadError> {
    let records = extension.read_all()?;
    let mut records = tar::PaxExtensions::new(&records).map_while(Result::ok);
    let size = records.find(|record| record.key_bytes() == b"size");
    Ok(size.and_then(|record| record.value().ok()?.parse().ok()))
}

impl Member<'_> {
    pub fn read_all(&self) -> Result<Vec<u8>, ReadError> {
        let mut bytes = Vec::new();
        self.read(0, self.size, &mut bytes)?;
        Ok(bytes)
    }

    /// Replaces `bytes` with a range of the member.
    pub fn read(&self, offset: u64, length: u64, bytes: &mut Vec<u8>) -> Result<(), ReadError> {
        if offset.checked_add(length).is_none_or(|end| end > self.size) {
            return damaged("a metric's data is shorter than it claims");
        }
        let length = length as usize;
        bytes.try_reserve(length.saturating_sub(bytes.len())).map_err(std::io::Error::from)?;
        bytes.resize(length, 0);
        Ok(self.file.read_exact_at(bytes, self.start + offset)?)
    }
}
