//! A part or a checkpoint as a file: a header, then the value in postcard's encoding.

use std::io::{self, Read, Write};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Checkpoint, InvalidPart, Labels, Part};

type Magic = [u8; 8];

const PART: Magic = *b"SCOREPrs";
const CHECKPOINT: Magic = *b"SCOREPcp";
/// Raise it, and keep a reader for the old layout, when a field of the model changes.
const VERSION: u32 = 2;
/// Version 2 appends the [`Labels`]. A part without any is written as version 1.
const WITHOUT_LABELS: u32 = 1;

#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    #[error(transparent)]
    Io(io::Error),
    #[error("it is not a part file")]
    NotAPart,
    #[error("it has format version {0}, and this release reads up to version {VERSION}")]
    Newer(u32),
    #[error("it is cut short")]
    Cut,
    #[error("it is damaged: {0}")]
    Damaged(&'static str),
    #[error("it holds something that this release does not know")]
    UnknownContent,
    #[error("it is inconsistent: {0}")]
    Invalid(InvalidPart),
}

impl From<io::Error> for ReadError {
    fn from(error: io::Error) -> Self {
        if error.kind() == io::ErrorKind::UnexpectedEof { Self::Cut } else { Self::Io(error) }
    }
}

impl Part {
    pub fn write_to(&self, file: impl Write) -> io::Result<()> {
        write(PART, self, &self.labels, file)
    }

    /// Reads a whole file. The result has passed [`Part::validate`].
    pub fn read_from(file: impl Read) -> Result<Self, ReadError> {
        read(PART, |part: &mut Self| part, Self::validate, file)
    }
}

impl Checkpoint {
    pub fn write_to(&self, file: impl Write) -> io::Result<()> {
        write(CHECKPOINT, self, &self.part.labels, file)
    }

    /// Reads a whole file. The result has passed [`Checkpoint::validate`].
    pub fn read_from(file: impl Read) -> Result<Self, ReadError> {
        read(CHECKPOINT, |it: &mut Self| &mut it.part, Self::validate, file)
    }
}

fn write(
    magic: Magic,
    value: &impl Serialize,
    labels: &Labels,
    mut file: impl Write,
) -> io::Result<()> {
    let (version, body) = match *labels == Labels::new() {
        true => (WITHOUT_LABELS, postcard::to_stdvec(value)),
        false => (VERSION, postcard::to_stdvec(&(value, labels))),
    };
    let body = body.map_err(io::Error::other)?;
    let header: [&[u8]; 4] = [
        &magic,
        &version.to_le_bytes(),
        &(body.len() as u64).to_le_bytes(),
        &crc32fast::hash(&body).to_le_bytes(),
    ];
    file.write_all(&header.concat())?;
    file.write_all(&body)
}

fn read<T: DeserializeOwned>(
    magic: Magic,
    part_of: fn(&mut T) -> &mut Part,
    validate: fn(&T) -> Result<(), InvalidPart>,
    mut file: impl Read,
) -> Result<T, ReadError> {
    if read_array(&mut file)? != magic {
        return Err(ReadError::NotAPart);
    }
    let version = u32::from_le_bytes(read_array(&mut file)?);
    match version {
        WITHOUT_LABELS | VERSION => {}
        0 => return Err(ReadError::Damaged("its format version is 0")),
        newer => return Err(ReadError::Newer(newer)),
    }
    let body = read_body(file)?;
    // The checksum was right, so whoever wrote this meant it.
    let decoded = match version {
        WITHOUT_LABELS => {
            postcard::take_from_bytes(&body).map(|(it, rest)| ((it, Labels::new()), rest))
        }
        _ => postcard::take_from_bytes(&body),
    };
    let Ok(((mut value, labels), [])) = decoded else { return Err(ReadError::UnknownContent) };
    part_of(&mut value).labels = labels;
    validate(&value).map_err(ReadError::Invalid)?;
    Ok(value)
}

fn read_body(mut file: impl Read) -> Result<Vec<u8>, ReadError> {
    let length = u64::from_le_bytes(read_array(&mut file)?);
    let checksum = u32::from_le_bytes(read_array(&mut file)?);
    // Grows with what is there, not with what the header claims.
    let mut body = Vec::new();
    file.take(length.saturating_add(1)).read_to_end(&mut body)?;
    if (body.len() as u64) < length {
        Err(ReadError::Cut)
    } else if body.len() as u64 > length {
        Err(ReadError::Damaged("it is longer than its header says"))
    } else if crc32fast::hash(&body) != checksum {
        Err(ReadError::Damaged("its checksum does not match"))
    } else {
        Ok(body)
    }
}

fn read_array<const N: usize>(file: &mut impl Read) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    file.read_exact(&mut bytes)?;
    Ok(bytes)
}
