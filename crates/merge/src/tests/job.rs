//! A job whose ranks are threads. Every send waits for its receive, as MPI's may.

use std::path::Path;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::thread;

use cubex::Profile;
use scorep_model::{Part, Transport, TransportError};

use crate::profile::Tiling;
use crate::{Error, Merge, Summary};

pub struct Rank {
    rank: u32,
    outboxes: Vec<SyncSender<Vec<u8>>>,
    inboxes: Vec<Receiver<Vec<u8>>>,
    pub traffic: Traffic,
}

/// Sent and received.
#[derive(Clone, Copy, Default)]
pub struct Traffic {
    pub messages: usize,
    pub bytes: usize,
    pub longest_received: usize,
}

/// A rank that returns too early would hang a real job.
const PEER_IS_THERE: &str = "the peer still takes part";

impl Transport for Rank {
    fn rank(&self) -> u32 {
        self.rank
    }

    fn size(&self) -> u32 {
        self.inboxes.len() as u32
    }

    fn send(&mut self, to: u32, message: &[u8]) -> Result<(), TransportError> {
        self.traffic.messages += 1;
        self.traffic.bytes += message.len();
        self.outboxes[to as usize].send(message.to_vec()).expect(PEER_IS_THERE);
        Ok(())
    }

    fn receive(&mut self, from: u32) -> Result<Vec<u8>, TransportError> {
        let message = self.inboxes[from as usize].recv().expect(PEER_IS_THERE);
        self.traffic.messages += 1;
        self.traffic.bytes += message.len();
        self.traffic.longest_received = self.traffic.longest_received.max(message.len());
        Ok(message)
    }
}

pub fn run<T: Send>(size: usize, work: impl Fn(&mut Rank) -> T + Sync) -> Vec<T> {
    let new_rank = |rank| Rank {
        rank,
        outboxes: Vec::new(),
        inboxes: Vec::new(),
        traffic: Traffic::default(),
    };
    let mut ranks: Vec<Rank> = (0..size as u32).map(new_rank).collect();
    for from in 0..size {
        for to in 0..size {
            let (outbox, inbox) = sync_channel(0);
            ranks[from].outboxes.push(outbox);
            ranks[to].inboxes.push(inbox);
        }
    }
    thread::scope(|scope| {
        let work = &work;
        let spawn = |mut rank| scope.spawn(move || work(&mut rank));
        let threads: Vec<_> = ranks.into_iter().map(spawn).collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).collect()
    })
}

pub fn own_part<'a>(parts: &'a [Part], rank: &Rank) -> &'a [Part] {
    std::slice::from_ref(&parts[rank.rank as usize])
}

pub fn tiling(tile_values: usize, strip_columns: usize) -> Tiling {
    Tiling { tile_values, strip_columns, ..Tiling::DEFAULT }
}

/// Returns the result of rank 0, after checking that no other rank has one.
pub fn merge_to(parts: &[Part], path: &Path, tiling: Tiling) -> Result<Summary, Error> {
    let mut results = run(parts.len(), |rank| -> Result<_, Error> {
        let own = own_part(parts, rank);
        let Some(mut merge) = Merge::begin(&own, rank)? else { return Ok(None) };
        merge.tiling = tiling;
        merge.write_profile(path)?;
        Ok(merge.summary().cloned())
    });
    assert!(results[1..].iter().all(|result| matches!(result, Ok(None))), "{results:?}");
    results.swap_remove(0).map(Option::unwrap)
}

pub fn merge(parts: &[Part]) -> (Profile, Summary) {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("profile.cubex");
    let summary = merge_to(parts, &path, Tiling::DEFAULT).unwrap();
    assert_eq!(directory.path().read_dir().unwrap().count(), 1);
    (Profile::open(&path).unwrap(), summary)
}
