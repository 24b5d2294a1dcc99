//! The parts that one rank brings to a merge: its own in memory, or a whole job's on disk.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};

use scorep_model::Part;

use crate::Error;

/// Parts by rank. Each step of a merge fetches them anew and keeps nothing of the size of one, so
/// they need not fit in memory together.
pub trait Parts {
    fn count(&self) -> usize;
    /// Gives the same part every time.
    fn part(&self, index: usize) -> Result<Cow<'_, Part>, Error>;
}

impl<T: AsRef<[Part]>> Parts for T {
    fn count(&self) -> usize {
        self.as_ref().len()
    }

    fn part(&self, index: usize) -> Result<Cow<'_, Part>, Error> {
        Ok(Cow::Borrowed(&self.as_ref()[index]))
    }
}

pub fn for_each(
    parts: &dyn Parts,
    mut visit: impl FnMut(&Part) -> Result<(), Error>,
) -> Result<(), Error> {
    (0..parts.count()).try_for_each(|index| visit(&*parts.part(index)?))
}

/// Copies of parts in one nameless file. A running job may replace the originals at any time.
pub struct Spool {
    file: File,
    directory: PathBuf,
    extents: Vec<(Option<u32>, Range<u64>)>,
}

impl Spool {
    pub fn new(directory: &Path) -> Result<Self, Error> {
        let file = tempfile::tempfile_in(directory).map_err(|it| Error::write(directory, it))?;
        Ok(Self { file, directory: directory.into(), extents: Vec::new() })
    }

    /// Takes the place of an earlier part of the same rank.
    pub fn add(&mut self, part: &Part) -> Result<(), Error> {
        let mut append = || -> io::Result<_> {
            let start = self.file.seek(SeekFrom::End(0))?;
            part.write_to(&self.file)?;
            Ok(start..self.file.stream_position()?)
        };
        let extent = append().map_err(|cause| Error::write(&self.directory, cause))?;
        match self.extents.binary_search_by_key(&part.process.rank, |(rank, _)| *rank) {
            Ok(index) => self.extents[index].1 = extent,
            Err(index) => self.extents.insert(index, (part.process.rank, extent)),
        }
        Ok(())
    }
}

impl Parts for Spool {
    fn count(&self) -> usize {
        self.extents.len()
    }

    fn part(&self, index: usize) -> Result<Cow<'_, Part>, Error> {
        let (mut file, extent) = (&self.file, &self.extents[index].1);
        let found = file.seek(SeekFrom::Start(extent.start)).map_err(Into::into);
        let part = found.and_then(|_| Part::read_from(file.take(extent.end - extent.start)));
        part.map(Cow::Owned)
            .map_err(|cause| Error::Spool { directory: self.directory.clone(), cause })
    }
}
