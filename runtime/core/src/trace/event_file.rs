//! Where a location's encoded events go: to memory at first, and then straight to its file.
//!
//! The file is opened for each write, so that we hold no descriptor that the program could run
//! short of, close or hand to a child.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use otf2::{ArchivePaths, LocationRef, Sink};
use scorep_model::{EventTail, location_id};

use crate::containment::{SpareDescriptors, WriteSignalsOff};
use crate::experiment::Experiment;
use crate::{clock, lock, memory, session, warn};

#[derive(Clone)]
pub enum Destination {
    /// Before `MPI_Init` there is neither a rank nor a directory. Files start with this path.
    Provisional(PathBuf),
    Experiment {
        experiment: Experiment,
        rank: Option<u32>,
        /// Until then the files stay out of the archive, where a recovery may put its own.
        is_ending: bool,
    },
}

/// With a count of the changes, so that a file notices when it must move.
static DESTINATION: Mutex<(u32, Option<Destination>)> = Mutex::new((0, None));
/// Bytes that all locations together hold back.
static HELD: AtomicU64 = AtomicU64::new(0);

pub fn set_destination(destination: Option<Destination>) {
    let mut current = lock(&DESTINATION);
    *current = (current.0 + 1, destination);
}

impl Destination {
    fn path(&mut self, index: u32) -> PathBuf {
        match self {
            Self::Provisional(start) => {
                let mut path = start.clone().into_os_string();
                path.push(format!("-{index}.evt"));
                path.into()
            }
            Self::Experiment { experiment, rank, is_ending } => {
                let location = LocationRef(location_id(*rank, index));
                if *is_ending {
                    ArchivePaths::new(experiment.trace_anchor()).events(location)
                } else {
                    experiment.unfinished().events(location)
                }
            }
        }
    }
}

pub struct EventFile {
    index: u32,
    /// Offsets and bytes that wait in memory.
    held: Vec<(u64, Box<[u8]>)>,
    /// A rewind may take the next chunks back.
    pub is_tentative: bool,
    /// Those chunks, with their offsets.
    tentative: Vec<(u64, Box<[u8]>)>,
    /// Where the file is, once it exists.
    stored: Option<(u32, Destination)>,
    has_failed: bool,
    /// Only in a branch, which keeps all its bytes here.
    tail: Option<EventTail>,
    /// When the first write that the trace does not show yet began.
    pub stalled_since: Option<u64>,
}

impl EventFile {
    pub fn new(index: u32) -> Self {
        Self {
            index,
            held: Vec::new(),
            is_tentative: false,
            tentative: Vec::new(),
            stored: None,
            has_failed: false,
            tail: None,
            stalled_since: None,
        }
    }

    /// Writes what is held, and gives a sink for what a checkpoint adds to that.
    pub fn branch(&mut self) -> Self {
        let is_provisional = matches!(self.stored, Some((_, Destination::Provisional(_))));
        if is_provisional || !self.held.is_empty() {
            self.flush(None);
        }
        let mut branch = Self { tail: Some(EventTail::default()), ..Self::new(self.index) };
        self.tentative.iter().for_each(|(offset, bytes)| branch.write_at(*offset, bytes));
        branch
    }

    /// Drops the chunk at `offset` and the later ones, and gives that one, if it is still tentative.
    pub fn take_back(&mut self, offset: u64) -> Option<Box<[u8]>> {
        let position = self.tentative.iter().position(|chunk| chunk.0 == offset)?;
        self.tentative.drain(position..).next().map(|chunk| chunk.1)
    }

    /// Makes the tentative chunks final.
    pub fn commit(&mut self) {
        self.is_tentative = false;
        for (offset, bytes) in std::mem::take(&mut self.tentative) {
            self.write_at(offset, &bytes);
        }
    }

    fn keep_tentative(&mut self, offset: u64, bytes: &[u8]) {
        const LEAST_BUDGET: u64 = 64 << 20;
        let budget = session::settings().map_or(0, |it| it.total_memory).max(LEAST_BUDGET);
        let first = self.tentative.first().map_or(offset, |chunk| chunk.0);
        if offset - first < budget && memory::system_has(2 * bytes.len()) {
            self.tentative.push((offset, bytes.into()));
        } else {
            self.commit();
            self.write_at(offset, bytes);
        }
    }

    pub fn into_tail(self) -> EventTail {
        self.tail.unwrap_or_default()
    }

    /// `SCOREP_TOTAL_MEMORY` says how long writing may be put off.
    fn reserve(bytes: u64) -> bool {
        let budget = session::settings().map_or(0, |settings| settings.total_memory);
        let hold = |held| Some(held + bytes).filter(|&it| it <= budget);
        memory::system_has(2 * bytes as usize) && HELD.fetch_update(Relaxed, Relaxed, hold).is_ok()
    }

    /// Writes what is held and then `piece`. Tells whether the file has all that it was given.
    pub fn flush(&mut self, piece: Option<(u64, &[u8])>) -> bool {
        let (_signals, _descriptors) = (WriteSignalsOff::new(), SpareDescriptors::if_needed());
        // A child of the bare `fork` or `clone` system call still records.
        if !session::is_measured_process() {
            self.has_failed = true;
            super::note_lost_events();
        }
        let held = std::mem::take(&mut self.held);
        HELD.fetch_sub(held.iter().map(|(_, bytes)| bytes.len() as u64).sum(), Relaxed);
        let pieces = held.iter().map(|(offset, bytes)| (*offset, &**bytes)).chain(piece);
        if !self.has_failed
            && let Err((path, cause)) = self.write(pieces)
        {
            self.has_failed = true;
            super::note_lost_events();
            report(&path, &cause);
        }
        !self.has_failed
    }

    fn write<'a>(
        &mut self,
        mut pieces: impl Iterator<Item = (u64, &'a [u8])>,
    ) -> Result<(), (PathBuf, io::Error)> {
        let (change, Some(mut destination)) = lock(&DESTINATION).clone() else { return Ok(()) };
        let path = destination.path(self.index);
        let mut write = || {
            // Only the first write may create it: a file with a hole is worse than none.
            let is_new = self.stored.is_none();
            if self.stored.as_ref().is_none_or(|(stored_at, _)| *stored_at != change) {
                make_directory_for(&path)?;
                if let Some((_, former)) = &mut self.stored {
                    move_file(&former.path(self.index), &path)?;
                }
                self.stored = Some((change, destination.clone()));
            }
            let file = File::options().write(true).create(is_new).truncate(is_new).open(&path)?;
            pieces.try_for_each(|(offset, bytes)| file.write_all_at(bytes, offset))
        };
        write().map_err(|cause| (path.clone(), cause))
    }

    /// Forgets everything, as if nothing had been written.
    pub fn remove(&mut self) {
        self.has_failed = true;
        self.flush(None);
        if let Some((_, mut destination)) = self.stored.take() {
            // Nothing depends on it, and a user who finds the file can delete it.
            let _ = fs::remove_file(destination.path(self.index));
        }
        self.has_failed = false;
    }
}

impl Sink for EventFile {
    fn write_at(&mut self, offset: u64, bytes: &[u8]) {
        if let Some(tail) = &mut self.tail {
            if tail.bytes.is_empty() {
                tail.offset = offset;
            }
            tail.bytes.extend_from_slice(bytes);
        } else if self.is_tentative {
            self.keep_tentative(offset, bytes);
        } else if self.stored.is_none() && !self.has_failed && Self::reserve(bytes.len() as u64) {
            self.held.push((offset, bytes.into()));
        } else if !self.has_failed {
            self.stalled_since.get_or_insert_with(clock::now);
            self.flush(Some((offset, bytes)));
        }
    }
}

fn make_directory_for(file: &Path) -> io::Result<()> {
    match file.parent().map_or(Ok(()), fs::create_dir) {
        Err(cause) if cause.kind() == ErrorKind::AlreadyExists => Ok(()),
        outcome => outcome,
    }
}

fn move_file(from: &Path, to: &Path) -> io::Result<()> {
    match fs::rename(from, to) {
        Err(cause) if cause.kind() == ErrorKind::CrossesDevices => {
            fs::copy(from, to).and_then(|_| fs::remove_file(from))
        }
        outcome => outcome,
    }
}

fn report(path: &Path, cause: &io::Error) {
    static IS_REPORTED: AtomicBool = AtomicBool::new(false);
    if !IS_REPORTED.swap(true, Relaxed) {
        warn(format_args!(
            "cannot write '{}', so the trace will lack events\n  cause: {}\n  \
             help: set SCOREP_EXPERIMENT_DIRECTORY to a place with room that all ranks share",
            path.display(),
            describe(cause)
        ));
    }
}

/// Printing the error itself would call `strerror_r`, which may call `malloc`.
fn describe(cause: &io::Error) -> String {
    match cause.raw_os_error() {
        Some(libc::EMFILE | libc::ENFILE) => "too many open files".into(),
        _ => cause.kind().to_string(),
    }
}
