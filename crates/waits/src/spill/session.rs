//! How ranks talk without MPI: through files in a directory that they share.

use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use super::Wire;
use crate::Error;

/// Names the directory of the latest job.
const POINTER: &str = ".scout-job";
const PREFIX: &str = ".scout-job-";
const FAILURE: &str = "failed";
const WELCOME: &str = "welcome";
const LONGEST_NAP: Duration = Duration::from_millis(100);

/// A launcher inherits the variables of the batch system around it, so launchers come first.
const LAUNCHERS: &[(&str, &str)] = &[
    ("OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"),
    ("PMI_RANK", "PMI_SIZE"),
    ("SLURM_PROCID", "SLURM_STEP_NUM_TASKS"),
];

/// This process's place among those that analyse a trace together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ranks {
    pub rank: usize,
    pub count: usize,
    /// How long another rank may show no sign of life.
    pub patience: Duration,
}

impl Ranks {
    pub const ALONE: Self = Self { rank: 0, count: 1, patience: Duration::MAX };

    /// What the launcher says. If it gives a rank but no count, rank 0 works alone, and the others
    /// get nothing to do.
    pub fn launched(patience: Duration) -> Option<Self> {
        let number = |name: &str| std::env::var(name).ok()?.parse::<usize>().ok();
        let known = LAUNCHERS.iter().find_map(|(rank, count)| {
            let (rank, count) = (number(rank)?, number(count)?);
            (rank < count).then_some(Self { rank, count, patience })
        });
        let rank =
            ["ALPS_APP_PE", "PALS_RANKID", "PMIX_RANK", "PMI_ID"].into_iter().find_map(number);
        known.or((rank.unwrap_or(0) == 0).then_some(Self::ALONE))
    }
}

pub(super) struct Session {
    ranks: Ranks,
    pub directory: PathBuf,
    round: AtomicUsize,
    heart: Option<(mpsc::Sender<()>, JoinHandle<()>)>,
}

impl Session {
    /// Files of a killed job may lie around, so a rank trusts only a directory in which rank 0
    /// has repeated that rank's random number.
    pub fn join(parent: &Path, ranks: Ranks) -> Result<Self, Error> {
        let failed = |cause| Error::Scratch { directory: parent.into(), cause };
        let in_directory =
            |directory| Self { ranks, directory, round: AtomicUsize::new(0), heart: None };
        fs::read_dir(parent).map_err(failed)?;
        let mut session;
        if ranks.rank == 0 {
            let fresh = tempfile::Builder::new().prefix(PREFIX).tempdir_in(parent);
            session = in_directory(fresh.map_err(failed)?.keep());
            let name = session.directory.file_name().unwrap_or_default().as_encoded_bytes();
            publish(&parent.join(POINTER), name).map_err(failed)?;
            let tickets: Result<Vec<_>, _> = (1..ranks.count)
                .map(|rank| {
                    let ticket = session.directory.join(format!("ticket.{rank}"));
                    session.wait_for(rank, || fs::read(&ticket).ok())
                })
                .collect();
            let _ = fs::remove_file(parent.join(POINTER));
            publish(&session.directory.join(WELCOME), &tickets?.concat()).map_err(failed)?;
        } else {
            let ticket = RandomState::new().hash_one(std::process::id()).to_le_bytes();
            let mut applied: Option<PathBuf> = None;
            session = in_directory(parent.into());
            session.directory = session.wait_for(0, || {
                let named = fs::read_to_string(parent.join(POINTER)).ok();
                let named = named.filter(|name| name.starts_with(PREFIX) && !name.contains('/'));
                if let Some(directory) = named.map(|name| parent.join(name))
                    && applied.as_ref() != Some(&directory)
                    && publish(&directory.join(format!("ticket.{}", ranks.rank)), &ticket).is_ok()
                {
                    applied = Some(directory);
                }
                let welcome = fs::read(applied.as_ref()?.join(WELCOME)).ok()?;
                applied.clone().filter(|_| welcome.chunks(ticket.len()).any(|it| it == ticket))
            })?;
        }
        session.start_heart();
        Ok(session)
    }

    fn pulse_file(&self, rank: usize) -> PathBuf {
        self.directory.join(format!("alive.{rank}"))
    }

    fn start_heart(&mut self) {
        let (stop, stopped) = mpsc::channel();
        let (file, interval) = (self.pulse_file(self.ranks.rank), self.ranks.patience / 8);
        let beating = thread::spawn(move || {
            for beat in 0u64.. {
                let _ = publish(&file, &beat.to_le_bytes());
                if stopped.recv_timeout(interval) != Err(RecvTimeoutError::Timeout) {
                    break;
                }
            }
        });
        self.heart = Some((stop, beating));
    }

    /// Polls for as long as `rank` lives and no rank has failed.
    fn wait_for<T>(&self, rank: usize, mut poll: impl FnMut() -> Option<T>) -> Result<T, Error> {
        let (mut pulse, mut heard) = (None, Instant::now());
        let mut nap = Duration::from_micros(200);
        loop {
            if let Some(found) = poll() {
                return Ok(found);
            }
            if let Some(why) = self.failure() {
                return Err(Error::Elsewhere(why));
            }
            let latest = fs::read(self.pulse_file(rank)).ok();
            if latest != pulse {
                (pulse, heard) = (latest, Instant::now());
            } else if heard.elapsed() > self.ranks.patience {
                return Err(Error::Silent {
                    rank,
                    ranks: self.ranks.count,
                    directory: self.directory.clone(),
                    seconds: self.ranks.patience.as_secs(),
                });
            }
            thread::sleep(nap);
            nap = LONGEST_NAP.min(nap + nap / 4);
        }
    }

    fn failure(&self) -> Option<String> {
        self.heart.as_ref()?;
        let abandoned = || (!self.directory.exists()).then(|| "see the message of rank 0".into());
        fs::read_to_string(self.directory.join(FAILURE)).ok().or_else(abandoned)
    }

    pub fn fail(&self, error: &Error) {
        if self.failure().is_none() {
            let _ = publish(&self.directory.join(FAILURE), error.to_string().as_bytes());
        }
    }

    /// Gives each rank its parcel, and returns those of `senders` for this one.
    pub fn trade(
        &self,
        parcels: &[Vec<u8>],
        senders: std::ops::Range<usize>,
    ) -> Result<Vec<Vec<u8>>, Error> {
        let failed = |cause| Error::Scratch { directory: self.directory.clone(), cause };
        let round = self.round.fetch_add(1, Ordering::Relaxed);
        let path = |rank| self.directory.join(format!("round.{round}.{rank}"));
        // A table of offsets and lengths comes first. A single parcel is meant for all.
        let mut bytes = Vec::new();
        let mut offset = 16 * self.ranks.count as u64;
        for parcel in parcels.iter().cycle().take(self.ranks.count) {
            (offset, parcel.len() as u64).put(&mut bytes);
            offset += if parcels.len() > 1 { parcel.len() as u64 } else { 0 };
        }
        parcels.iter().for_each(|parcel| bytes.extend_from_slice(parcel));
        publish(&path(self.ranks.rank), &bytes).map_err(failed)?;

        let own_parcel = |file: File| {
            let mut entry = [0; 16];
            file.read_exact_at(&mut entry, 16 * self.ranks.rank as u64)?;
            let (offset, len) = <(u64, u64)>::get(&mut &entry[..]).unwrap_or_default();
            let mut parcel = vec![0; len as usize];
            file.read_exact_at(&mut parcel, offset).map(|()| parcel)
        };
        let fetch =
            |rank| own_parcel(self.wait_for(rank, || File::open(path(rank)).ok())?).map_err(failed);
        senders.map(fetch).collect()
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        if let Some((stop, beating)) = self.heart.take() {
            drop(stop);
            let _ = beating.join();
        }
        if self.ranks.rank == 0 {
            // Another rank's last heartbeat may come in between.
            let _ = (0..3).any(|_| fs::remove_dir_all(&self.directory).is_ok());
        }
    }
}

/// The file appears whole or not at all.
fn publish(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(path))?;
    io::Write::write_all(&mut file, bytes)?;
    file.into_temp_path().persist(path).map_err(|error| error.error)
}
