//! The directory in which a job keeps its checkpoints and its growing event files.
//!
//! Only the job writes there and only recovery reads there, so neither disturbs the other.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use otf2::LocationRef;
use scorep_model::Checkpoint;

use crate::{Error, atomic_file, partial, rank_files};

const EXTENSION: &str = "checkpoint";

pub struct Unfinished {
    experiment: PathBuf,
    directory: PathBuf,
}

impl Unfinished {
    pub fn of(experiment: &Path) -> Self {
        Self { experiment: experiment.into(), directory: experiment.join("unfinished") }
    }

    pub fn events(&self, location: LocationRef) -> PathBuf {
        self.directory.join(format!("{}.evt", location.0))
    }

    /// Replaces the process's last checkpoint in one step.
    pub fn store(&self, checkpoint: &Checkpoint) -> Result<(), Error> {
        // If it failed for another reason than that it exists, so does the write.
        let _ = fs::create_dir(&self.directory);
        let path = rank_files::path(&self.directory, &checkpoint.part, EXTENSION);
        atomic_file::write(&path, |file| {
            checkpoint.write_to(file).map_err(|it| Error::write(&path, it))
        })
    }

    /// True for one process of the job, which then tells the user.
    pub fn is_first_to_end(&self) -> bool {
        let made = File::create_new(self.directory.join("ended"));
        !made.is_err_and(|cause| cause.kind() == ErrorKind::AlreadyExists)
    }

    /// By rank.
    pub(crate) fn checkpoints(&self) -> io::Result<Vec<PathBuf>> {
        rank_files::list(&self.directory, EXTENSION)
    }

    /// Keeps the job's own merge and a recovery from putting results in place at the same time.
    /// `None` if the file system has no locks, or if the holder outlasts `patience`.
    pub fn lock(&self, patience: Duration) -> Option<File> {
        // Over NFS, only a file that is open for writing can be locked.
        let file = File::options().write(true).open(self.experiment.join("scorep.cfg")).ok()?;
        let start = Instant::now();
        loop {
            match file.try_lock() {
                Ok(()) => return Some(file),
                Err(TryLockError::WouldBlock) if start.elapsed() < patience => {
                    std::thread::sleep(Duration::from_millis(20));
                }
                Err(_) => return None,
            }
        }
    }

    /// Follows the job's own merge, which has outdated the checkpoints and any snapshot.
    pub fn remove(&self) {
        // What stays behind only takes room: without the mark, the results count as complete.
        let _ = fs::remove_file(self.experiment.join(partial::FILE_NAME));
        let _ = fs::remove_dir_all(&self.directory);
    }
}
