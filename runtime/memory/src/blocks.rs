//! The blocks that the program holds.
//!
//! A block is entered at once, since any thread may free it next. The call path that allocated it
//! is known only when that thread's log is applied; if the block still lives then, its bytes go
//! into the path's balance until it is freed. The mutexes are leaves.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rustc_hash::{FxBuildHasher, FxHashMap};
use scorep_core::metrics::Balance;
use scorep_core::{contain, lock, remark};

#[derive(Clone, Copy)]
pub struct Block {
    pub bytes: u64,
    /// Tells the blocks apart that had one address.
    serial: usize,
    owner: Option<Balance>,
}

struct Blocks {
    by_address: FxHashMap<usize, Block>,
    last_serial: usize,
    /// The system has refused the memory for a larger table.
    is_full: bool,
}

/// On a cache line of its own, so that threads with unrelated blocks rarely meet.
#[repr(align(64))]
struct Shard(Mutex<Blocks>);

static SHARDS: [Shard; 251] = [const {
    let by_address = FxHashMap::with_hasher(FxBuildHasher);
    Shard(Mutex::new(Blocks { by_address, last_serial: 0, is_full: false }))
}; _];
static IN_USE: AtomicU64 = AtomicU64::new(0);

fn with_shard_of<R>(address: usize, work: impl FnOnce(&mut Blocks) -> Option<R>) -> Option<R> {
    contain(|| work(&mut lock(&SHARDS[address % SHARDS.len()].0)))?
}

pub fn in_use() -> u64 {
    IN_USE.load(Relaxed)
}

/// Gives the block's serial number, and the bytes in use with it.
pub fn add(address: usize, bytes: u64) -> Option<(usize, u64)> {
    with_shard_of(address, |blocks| {
        blocks.last_serial += 1;
        let serial = blocks.last_serial;
        Some((serial, blocks.insert(address, Block { bytes, serial, owner: None })?))
    })
}

pub fn release(address: usize) -> Option<Block> {
    with_shard_of(address, |blocks| blocks.remove(address))
}

/// Undoes [`release`].
pub fn restore(address: usize, block: Block) {
    with_shard_of(address, |blocks| blocks.insert(address, block));
}

pub fn settle([address, serial]: [usize; 2], owner: Balance) {
    with_shard_of(address, |blocks| {
        let block = blocks.by_address.get_mut(&address).filter(|block| block.serial == serial)?;
        block.owner = Some(owner);
        Some(owner.fetch_add(block.bytes, Relaxed))
    });
}

impl Blocks {
    fn insert(&mut self, address: usize, block: Block) -> Option<u64> {
        // One that is still here was freed where we could not see.
        self.remove(address);
        if !self.has_room() {
            return None;
        }
        self.by_address.insert(address, block);
        block.owner.map(|owner| owner.fetch_add(block.bytes, Relaxed));
        Some(IN_USE.fetch_add(block.bytes, Relaxed) + block.bytes)
    }

    fn remove(&mut self, address: usize) -> Option<Block> {
        let block = self.by_address.remove(&address)?;
        block.owner.map(|owner| owner.fetch_sub(block.bytes, Relaxed));
        IN_USE.fetch_sub(block.bytes, Relaxed);
        Some(block)
    }

    fn has_room(&mut self) -> bool {
        const MARGIN: usize = 1 << 20;
        let count = self.by_address.len();
        if count < self.by_address.capacity() {
            return true;
        }
        if !self.is_full
            && !scorep_core::system_has(MARGIN + 3 * count * size_of::<(usize, Block)>())
        {
            self.is_full = true;
            let text = "memory ran short, so freed and leaked bytes and the high-water mark lack some blocks";
            remark(text, None);
        }
        !self.is_full
    }
}
