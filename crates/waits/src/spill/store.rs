//! The bytes of one exchange: in memory while there is room, else in one file per rank.

use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, RwLock};

use super::{Cluster, lock, wire};

/// In place of a rank.
const IN_MEMORY: u32 = u32::MAX;

wire! {
    /// Sorted records for one shard.
    #[derive(Copy)]
    struct Run {
        shard: u32,
        rank: u32,
        /// In memory, the upper half is the number of the block.
        offset: u64,
        len: u64,
    }
}

pub(super) struct Store {
    pub cluster: Arc<Cluster>,
    id: usize,
    blocks: RwLock<Vec<Vec<u8>>>,
    file: Mutex<Option<Arc<File>>>,
    file_len: AtomicU64,
}

impl Store {
    /// All ranks make their stores in the same order.
    pub fn new(cluster: &Arc<Cluster>) -> Self {
        Self {
            id: cluster.exchanges.fetch_add(1, Ordering::Relaxed),
            cluster: cluster.clone(),
            blocks: RwLock::default(),
            file: Mutex::default(),
            file_len: AtomicU64::new(0),
        }
    }

    fn shared_path(&self, rank: usize) -> Option<PathBuf> {
        Some(self.cluster.session.as_ref()?.directory.join(format!("data.{}.{rank}", self.id)))
    }

    fn own_file(&self) -> io::Result<Arc<File>> {
        let mut slot = lock(&self.file);
        if let Some(file) = &*slot {
            return Ok(file.clone());
        }
        let file = match (self.shared_path(self.cluster.ranks.rank), &self.cluster.scratch[..]) {
            (Some(path), _) => File::create_new(path),
            (None, [first, other]) => {
                tempfile::tempfile_in(first).or_else(|_| tempfile::tempfile_in(other))
            }
            (None, only) => tempfile::tempfile_in(&only[0]),
        };
        Ok(slot.insert(Arc::new(file?)).clone())
    }

    /// Returns the `rank` and `offset` of a run at the start of `block`.
    pub fn append(&self, block: &[u8]) -> io::Result<(u32, u64)> {
        let free = &self.cluster.free_memory;
        let take = |free: usize| free.checked_sub(block.len());
        if free.fetch_update(Ordering::Relaxed, Ordering::Relaxed, take).is_ok() {
            let mut blocks = self.blocks.write().expect("nothing panics under this lock");
            blocks.push(block.to_vec());
            return Ok((IN_MEMORY, (blocks.len() as u64 - 1) << 32));
        }
        let offset = self.file_len.fetch_add(block.len() as u64, Ordering::Relaxed);
        self.own_file()?.write_all_at(block, offset)?;
        Ok((self.cluster.ranks.rank as u32, offset))
    }

    /// Network file systems show other hosts what was written once the file is closed.
    pub fn publish(&self) -> io::Result<()> {
        lock(&self.file).as_ref().map_or(Ok(()), |file| file.try_clone().map(drop))
    }

    /// Other ranks' files are opened for each read, as there may be more than a process can hold.
    pub fn read(&self, run: &Run, buffer: &mut [u8]) -> io::Result<()> {
        if run.rank == IN_MEMORY {
            let blocks = self.blocks.read().expect("nothing panics under this lock");
            let block = &blocks[(run.offset >> 32) as usize];
            buffer.copy_from_slice(&block[run.offset as u32 as usize..][..buffer.len()]);
            return Ok(());
        }
        match self.shared_path(run.rank as usize) {
            Some(path) if run.rank as usize != self.cluster.ranks.rank => {
                File::open(path)?.read_exact_at(buffer, run.offset)
            }
            _ => self.own_file()?.read_exact_at(buffer, run.offset),
        }
    }
}

impl Drop for Store {
    fn drop(&mut self) {
        let held = self.blocks.get_mut().map_or(0, |blocks| blocks.iter().map(Vec::len).sum());
        self.cluster.free_memory.fetch_add(held, Ordering::Relaxed);
        lock(&self.cluster.garbage).extend(self.shared_path(self.cluster.ranks.rank));
    }
}
