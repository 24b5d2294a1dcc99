//! Finds out which ranks are instrumented. A message to one that is not could reach the program,
//! and a collective would hang, so this goes through the file system.
//!
//! Each rank signs with a file. Rank 0 when it sees all, or any rank at the time limit, writes down
//! who has signed. Only the first such list counts, so all come to the same outcome.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// An empty list stands for all ranks.
const LIST: &str = "present";
const FIRST_PAUSE: Duration = Duration::from_micros(200);
const LONGEST_PAUSE: Duration = Duration::from_millis(250);

pub struct RollCall {
    directory: PathBuf,
    /// Ascending. `None` if all ranks are there.
    pub present: Option<Vec<u32>>,
}

impl RollCall {
    pub fn hold(directory: PathBuf, rank: u32, size: u32, limit: Duration) -> Self {
        // Nor can the experiment be made in such a place. Rank 0 goes on, to say so.
        let present = attend(&directory, rank, size, limit).unwrap_or_else(|_| vec![0]);
        let _ = fs::remove_file(directory.join(rank.to_string()));
        Self { directory, present: Some(present).filter(|present| !present.is_empty()) }
    }

    pub fn place(&self) -> &Path {
        self.directory.parent().unwrap_or(&self.directory)
    }

    /// Call it once no rank needs the outcome any more.
    pub fn clean_up(self, is_first: bool) {
        if is_first {
            // Nothing depends on it, and a user who finds the directory can delete it.
            let _ = fs::remove_dir_all(self.directory);
        }
    }
}

fn attend(directory: &Path, rank: u32, size: u32, limit: Duration) -> io::Result<Vec<u32>> {
    // If it failed for another reason than that it exists, so does the next line.
    let _ = fs::create_dir(directory);
    File::create(directory.join(rank.to_string()))?;
    let (start, mut pause) = (Instant::now(), FIRST_PAUSE);
    loop {
        // Opening the directory makes NFS forget that the list was missing.
        let entries = fs::read_dir(directory)?;
        if let Ok(list) = fs::read_to_string(directory.join(LIST)) {
            return Ok(list.lines().filter_map(|line| line.parse().ok()).collect());
        }
        let is_overdue = start.elapsed() >= limit;
        if rank == 0 || is_overdue {
            let signer = |entry: fs::DirEntry| entry.file_name().to_str()?.parse().ok();
            let signed: Vec<u32> = entries.flatten().filter_map(signer).collect();
            if signed.len() == size as usize {
                publish(directory, Vec::new())?;
                continue;
            } else if is_overdue {
                publish(directory, signed)?;
            }
        }
        std::thread::sleep(pause);
        pause = LONGEST_PAUSE.min(pause * 3 / 2);
    }
}

/// Changes nothing if there is a list already.
fn publish(directory: &Path, mut ranks: Vec<u32>) -> io::Result<()> {
    ranks.sort_unstable();
    let mut file = tempfile::NamedTempFile::new_in(directory)?;
    file.write_all(ranks.iter().map(|rank| format!("{rank}\n")).collect::<String>().as_bytes())?;
    file.as_file().sync_data()?;
    match file.persist_noclobber(directory.join(LIST)) {
        Err(failure) if failure.error.kind() != io::ErrorKind::AlreadyExists => Err(failure.error),
        _ => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn outcomes(
        directory: &Path,
        ranks: &[u32],
        size: u32,
        limit: Duration,
    ) -> Vec<Option<Vec<u32>>> {
        std::thread::scope(|scope| {
            let hold =
                |&rank| scope.spawn(move || RollCall::hold(directory.into(), rank, size, limit));
            let threads: Vec<_> = ranks.iter().map(hold).collect();
            threads.into_iter().map(|thread| thread.join().unwrap().present).collect()
        })
    }

    #[test]
    fn a_complete_job_needs_no_time_limit() {
        let place = tempfile::tempdir().unwrap();
        let all = outcomes(&place.path().join("call"), &[2, 0, 1], 3, Duration::MAX);
        assert_eq!(all, [None, None, None]);
    }

    #[test]
    fn all_agree_on_who_came_in_time_and_a_late_rank_learns_it() {
        let place = tempfile::tempdir().unwrap();
        let directory = place.path().join("call");
        let all = outcomes(&directory, &[1, 2, 3, 4, 5, 6], 8, Duration::ZERO);
        assert!(all[0].is_some() && all.iter().all(|outcome| *outcome == all[0]), "{all:?}");
        assert_eq!(outcomes(&directory, &[0], 8, Duration::MAX), all[..1]);
    }
}
