//! Who works on what. Locations are cut into shards; each rank owns a block of shards, and its
//! threads take them in turn.

use std::io;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::atomic::AtomicUsize;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;

use super::session::Session;
use super::{Ranks, Route, Wire};
use crate::{Error, Options};

/// Enough to keep the cores of any one machine busy.
const SHARDS: usize = 256;
const SHARDS_PER_RANK: usize = 4;

pub(crate) struct Cluster {
    pub(super) ranks: Ranks,
    pub(super) shards: usize,
    locations: usize,
    threads: usize,
    /// The directories to try for spilling, in order.
    pub(super) scratch: Vec<PathBuf>,
    pub(super) session: Option<Session>,
    pub(super) exchanges: AtomicUsize,
    pub(super) free_memory: AtomicUsize,
    /// Files that other ranks may read until the next trade.
    pub(super) garbage: Mutex<Vec<PathBuf>>,
    /// Senders and streams cannot fail: they leave their error here, for the end of the stage.
    fault: Mutex<Option<Error>>,
}

pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Cluster {
    pub fn new(beside: PathBuf, options: &Options, ranks: Ranks) -> Result<Self, Error> {
        let scratch =
            options.scratch.clone().map_or(vec![beside, std::env::temp_dir()], |it| vec![it]);
        let session = (ranks.count > 1).then(|| Session::join(&scratch[0], ranks)).transpose()?;
        let cores = || thread::available_parallelism().map_or(1, usize::from);
        Ok(Self {
            ranks,
            shards: 0,
            locations: 0,
            threads: options.threads.unwrap_or_else(cores).max(1),
            scratch,
            free_memory: AtomicUsize::new(if session.is_some() { 0 } else { options.memory }),
            session,
            exchanges: AtomicUsize::new(0),
            garbage: Mutex::default(),
            fault: Mutex::default(),
        })
    }

    /// Comes before any work.
    pub fn divide(&mut self, locations: usize) {
        self.locations = locations;
        self.shards = locations.min(SHARDS.max(SHARDS_PER_RANK * self.ranks.count));
    }

    /// The leader owns shard 0.
    pub fn is_leader(&self) -> bool {
        self.ranks.rank == 0
    }

    pub fn locations(&self, shard: usize) -> Range<u32> {
        let first = |shard: usize| (shard * self.locations).div_ceil(self.shards) as u32;
        first(shard)..first(shard + 1)
    }

    pub fn own_shards(&self) -> Range<usize> {
        let first = |rank: usize| (rank * self.shards).div_ceil(self.ranks.count);
        first(self.ranks.rank)..first(self.ranks.rank + 1)
    }

    pub(super) fn owner(&self, shard: usize) -> usize {
        shard * self.ranks.count / self.shards
    }

    #[inline]
    pub(super) fn shard(&self, route: Route) -> u32 {
        match route {
            Route::Location(location) if self.shards == self.locations => location,
            Route::Location(location) => (location as usize * self.shards / self.locations) as u32,
            Route::Spread(subject) => {
                let hash = subject.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32;
                ((hash * self.shards as u64) >> 32) as u32
            }
            Route::Leader => 0,
        }
    }

    /// Calls `work` for each shard of this rank.
    pub fn each_shard(&self, work: impl Fn(usize) + Sync) -> Result<(), Error> {
        let shards = Mutex::new(self.own_shards());
        let next = || lock(&shards).next().filter(|_| lock(&self.fault).is_none());
        let drain = || std::iter::from_fn(next).for_each(&work);
        thread::scope(|scope| {
            for _ in 1..self.threads.min(self.own_shards().len()) {
                // With fewer threads than asked for, the work only takes longer.
                let _ = thread::Builder::new().spawn_scoped(scope, drain);
            }
            drain();
        });
        self.check()
    }

    pub fn report(&self, error: Error) {
        lock(&self.fault).get_or_insert(error);
    }

    pub(super) fn report_scratch(&self, cause: io::Error) {
        self.report(Error::Scratch { directory: self.scratch[0].clone(), cause });
    }

    pub fn check(&self) -> Result<(), Error> {
        lock(&self.fault).take().map_or(Ok(()), Err)
    }

    /// Tells the other ranks, so that they stop waiting.
    pub fn fail(&self, error: &Error) {
        self.session.iter().for_each(|session| session.fail(error));
    }

    pub(super) fn decode<T: Wire>(&self, bytes: &[u8]) -> Result<T, Error> {
        T::get(&mut &*bytes).ok_or_else(|| Error::Scratch {
            directory: self.scratch[0].clone(),
            cause: io::ErrorKind::InvalidData.into(),
        })
    }

    /// Gives every rank what `merge` makes of the values of all ranks.
    pub fn combine<T: Wire>(&self, own: T, merge: impl FnOnce(Vec<T>) -> T) -> Result<T, Error> {
        let Some(session) = &self.session else { return Ok(merge(vec![own])) };
        let senders = if self.is_leader() { self.ranks.count } else { 0 };
        let parcels = session.trade(&[own.to_bytes()], 0..senders)?;
        let values: Result<Vec<T>, _> = parcels.iter().map(|it| self.decode(it)).collect();
        let merged = if self.is_leader() { merge(values?).to_bytes() } else { Vec::new() };
        self.decode(&session.trade(&[merged], 0..1)?[0])
    }
}
