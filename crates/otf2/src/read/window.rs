//! A small buffer that slides over a chunked file. It never reaches beyond the current chunk.

use std::fs::File;
use std::ops::Range;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::wire::{self, Fault, Input};
use crate::{ChunkSize, Error, Problem};

/// Counts the files that an archive's readers hold open: each has a clone.
#[derive(Clone, Default)]
pub(super) struct OpenFiles(Arc<()>);

impl OpenFiles {
    const MOST: usize = 256;

    fn permit(&self) -> Option<Self> {
        let permit = self.clone();
        (Arc::strong_count(&permit.0) <= Self::MOST + 1).then_some(permit)
    }
}

pub(super) struct Window {
    /// What has been loaded, and how much of it has been consumed.
    buffer: Vec<u8>,
    at: usize,
    big_endian: bool,
    /// Where in the file the buffer starts, and where its chunk ends.
    offset: u64,
    chunk_end: u64,
    /// The numbers of the chunk's events, according to its header.
    pub events: Range<u64>,
    buffer_len: usize,
    chunk_len: u64,
    file_len: u64,
    path: PathBuf,
    file: Option<(File, OpenFiles)>,
}

impl Window {
    pub fn open(
        path: &Path,
        chunk: ChunkSize,
        buffer_len: usize,
        open_files: &OpenFiles,
    ) -> Result<Self, Error> {
        let failed = |error| Error::new(path, Problem::Io(error));
        let file = File::open(path).map_err(failed)?;
        let mut window = Self {
            buffer: Vec::new(),
            at: 0,
            big_endian: false,
            offset: 0,
            chunk_end: 0,
            events: 0..0,
            buffer_len,
            chunk_len: chunk.bytes() as u64,
            file_len: file.metadata().map_err(failed)?.len(),
            path: path.to_owned(),
            file: Some((file, OpenFiles::default())),
        };
        window.next_chunk()?;
        let more_to_read = window.loaded_end() < window.file_len;
        let file = window.file.take().filter(|_| more_to_read).map(|(file, _)| file);
        window.file = file.zip(open_files.permit());
        Ok(window)
    }

    #[inline(always)]
    pub fn input(&self) -> Input<'_> {
        Input { bytes: &self.buffer[self.at..], big_endian: self.big_endian }
    }

    /// `rest` is what an [`input`](Self::input) has left.
    #[inline(always)]
    pub fn consume_all_but(&mut self, rest: usize) {
        self.at = self.buffer.len() - rest;
    }

    /// Moves behind the header of the next chunk.
    pub fn next_chunk(&mut self) -> Result<(), Error> {
        self.offset = self.chunk_end;
        self.chunk_end += self.chunk_len;
        self.buffer.clear();
        self.at = 0;
        self.load()?;
        (self.big_endian, self.events) = match Input::chunk(&self.buffer) {
            Ok((input, events)) => (input.big_endian, events),
            Err(Fault::Short) => return Err(self.cut()),
            Err(Fault::Invalid) => return Err(self.damaged("a chunk has no header")),
        };
        self.at = wire::HEADER_LEN;
        Ok(())
    }

    /// Loads more if the input was too short, so that the caller can try again.
    pub fn overcome(&mut self, fault: Fault) -> Result<(), Error> {
        match fault {
            Fault::Invalid => Err(self.damaged("a number is malformed")),
            Fault::Short if self.load()? => Ok(()),
            Fault::Short if self.file_len < self.chunk_end => Err(self.cut()),
            Fault::Short => Err(self.damaged("a record is longer than its chunk")),
        }
    }

    /// Drops what is consumed and reads on. Returns whether the chunk had more.
    pub fn load(&mut self) -> Result<bool, Error> {
        let start = self.loaded_end();
        let available = self.chunk_end.min(self.file_len).saturating_sub(start) as usize;
        if available == 0 {
            return Ok(false);
        }
        let kept = self.buffer.len() - self.at;
        self.buffer.copy_within(self.at.., 0);
        self.offset += self.at as u64;
        self.at = 0;
        // A large record doubles the buffer until it fits, and only for as long as it is needed.
        let len = self.buffer_len.max(2 * kept).min(kept + available);
        self.buffer.reserve_exact(len.saturating_sub(self.buffer.len()));
        self.buffer.resize(len, 0);
        self.buffer.shrink_to(self.buffer_len);
        let fresh = &mut self.buffer[kept..];
        let read = match &self.file {
            Some((file, _)) => file.read_exact_at(fresh, start),
            None => File::open(&self.path).and_then(|file| file.read_exact_at(fresh, start)),
        };
        read.map(|()| true).map_err(|error| {
            self.buffer.truncate(kept);
            Error::new(&self.path, Problem::Io(error))
        })
    }

    fn loaded_end(&self) -> u64 {
        self.offset + self.buffer.len() as u64
    }

    fn cut(&self) -> Error {
        Error::new(&self.path, Problem::Cut { at: self.file_len })
    }

    #[cold]
    pub fn damaged(&self, what: &'static str) -> Error {
        Error::new(&self.path, Problem::Damaged { at: self.offset + self.at as u64, what })
    }
}
