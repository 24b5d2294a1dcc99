//! A job whose ranks are threads. Every send waits for its receive, as MPI's may.

use std::path::Path;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::thread;

use cubex::Profile;
use scorep_model::{Part, Transport, TransportError};

use crate::job::write_in_blocks;
use crate::{Error, Summary};

pub struct Rank {
    rank: u32,
    outboxes: Vec<SyncSender<Vec<u8>>>,
    inboxes: Vec<Receiver<Vec<u8>>>,
    pub bytes_sent: usize,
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
        self.bytes_sent += message.len();
        self.outboxes[to as usize].send(message.to_vec()).expect(PEER_IS_THERE);
        Ok(())
    }

    fn receive(&mut self, from: u32) -> Result<Vec<u8>, TransportError> {
        let message = self.inboxes[from as usize].recv().expect(PEER_IS_THERE);
        self.longest_received = self.longest_received.max(message.len());
        Ok(message)
    }
}

pub fn run<T: Send>(size: usize, work: impl Fn(&mut Rank) -> T + Sync) -> Vec<T> {
    let new_rank = |rank| Rank {
        rank,
        outboxes: Vec::new(),
        inboxes: Vec::new(),
        bytes_sent: 0,
        longest_received: 0,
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

/// Returns the result of rank 0, after checking that no other rank has one.
pub fn merge_to(parts: &[Part], path: &Path, block_values: usize) -> Result<Summary, Error> {
    let mut results =
        run(parts.len(), |rank| write_in_blocks(own_part(parts, rank), rank, path, block_values));
    assert!(results[1..].iter().all(|result| matches!(result, Ok(None))), "{results:?}");
    results.swap_remove(0).map(Option::unwrap)
}

pub fn merge(parts: &[Part]) -> (Profile, Summary) {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("profile.cubex");
    let summary = merge_to(parts, &path, 1 << 16).unwrap();
    assert_eq!(directory.path().read_dir().unwrap().count(), 1);
    (Profile::open(&path).unwrap(), summary)
}
