//! An external sort between two stages: any shard sends records, and each reads its own in order.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::collections::binary_heap::PeekMut;
use std::marker::PhantomData;
use std::sync::{Arc, Mutex};
use std::{fs, io, mem};

use super::store::{Run, Store};
use super::{Cluster, Wire, lock};
use crate::Error;

/// A sender sorts this many bytes at a time.
const BATCH: usize = 1 << 20;
/// The buffers of a stream's runs together aim at this size.
const READ_BUDGET: usize = 4 << 20;
const READ_SIZES: (usize, usize) = (2 << 10, 64 << 10);
/// Each record follows its length.
const HEADER: usize = size_of::<u32>();

#[derive(Clone, Copy)]
pub(crate) enum Route {
    Location(u32),
    /// To some shard, the same for the same number.
    Spread(u64),
    Leader,
}

pub(crate) trait Record: Wire {
    /// Records with equal keys come in any order, so the result must not depend on it.
    type Key: Ord + Copy;

    fn key(&self) -> Self::Key;

    fn route(&self) -> Route;
}

pub(crate) struct Exchange<T> {
    store: Store,
    unsealed: Mutex<Vec<Run>>,
    /// By shard.
    sealed: Mutex<Vec<Vec<Run>>>,
    records: PhantomData<fn(T) -> T>,
}

impl<T: Record> Exchange<T> {
    pub fn new(cluster: &Arc<Cluster>) -> Self {
        Self {
            store: Store::new(cluster),
            unsealed: Mutex::default(),
            sealed: Mutex::new(vec![Vec::new(); cluster.shards]),
            records: PhantomData,
        }
    }

    pub fn sender(&self) -> Sender<'_, T> {
        Sender { exchange: self, bytes: Vec::new(), sorted: Vec::new(), entries: Vec::new() }
    }

    /// Makes readable what the dropped senders of all ranks sent. All ranks call it together.
    pub fn seal(&self) -> Result<(), Error> {
        self.seal_for(true)
    }

    /// The last step of all ranks but the leader, which so never wait for files that it removes.
    pub fn seal_for_leader(&self) -> Result<(), Error> {
        self.seal_for(self.store.cluster.is_leader())
    }

    fn seal_for(&self, reads: bool) -> Result<(), Error> {
        let cluster = &self.store.cluster;
        let mut runs = mem::take(&mut *lock(&self.unsealed));
        if cluster.session.is_some() {
            self.store.publish().unwrap_or_else(|cause| cluster.report_scratch(cause));
        }
        cluster.check()?;
        if let Some(session) = &cluster.session {
            let mut parcels = vec![Vec::new(); cluster.ranks.count];
            runs.drain(..).for_each(|run| parcels[cluster.owner(run.shard as usize)].push(run));
            let parcels: Vec<_> = parcels.iter().map(Wire::to_bytes).collect();
            for parcel in session.trade(&parcels, 0..if reads { parcels.len() } else { 0 })? {
                runs.extend(cluster.decode::<Vec<Run>>(&parcel)?);
            }
            if reads {
                lock(&cluster.garbage).drain(..).for_each(|path| drop(fs::remove_file(path)));
            }
        }
        let mut sealed = lock(&self.sealed);
        runs.into_iter().for_each(|run| sealed[run.shard as usize].push(run));
        Ok(())
    }

    pub fn stream(&self, shard: usize) -> Stream<'_, T> {
        let runs = lock(&self.sealed)[shard].clone();
        let read_size = (READ_BUDGET / runs.len().max(1)).clamp(READ_SIZES.0, READ_SIZES.1);
        let cursor = |unread| Cursor { unread, read_size, buffer: Vec::new(), at: 0, head: None };
        let mut cursors: Vec<Cursor<T>> = runs.into_iter().map(cursor).collect();
        let heads = cursors.iter_mut().enumerate();
        let heads =
            heads.filter_map(|(index, it)| Some(Reverse((it.advance(&self.store)?, index))));
        Stream { store: &self.store, order: heads.collect(), cursors }
    }

    /// What was routed to the leader. Nothing on other ranks.
    pub fn at_leader(&self) -> Stream<'_, T> {
        self.stream(0)
    }
}

pub(crate) struct Sender<'a, T: Record> {
    exchange: &'a Exchange<T>,
    bytes: Vec<u8>,
    /// Kept between batches, since fresh pages cost more than sorting does.
    sorted: Vec<u8>,
    /// Shard, key and offset.
    entries: Vec<(u32, T::Key, u32)>,
}

impl<T: Record> Sender<'_, T> {
    #[inline]
    pub fn send(&mut self, record: &T) {
        let start = self.bytes.len();
        self.bytes.extend_from_slice(&[0; HEADER]);
        record.put(&mut self.bytes);
        let len = (self.bytes.len() - start) as u32;
        self.bytes[start..start + HEADER].copy_from_slice(&len.to_le_bytes());
        let shard = self.exchange.store.cluster.shard(record.route());
        self.entries.push((shard, record.key(), start as u32));
        if self.bytes.len() >= BATCH {
            self.flush();
        }
    }

    fn flush(&mut self) {
        if self.entries.is_empty() {
            return;
        }
        // Records come in long ordered stretches, which this sort makes use of.
        self.entries.sort_by(|a, b| a.0.cmp(&b.0).then_with(|| a.1.cmp(&b.1)));
        let block = &mut self.sorted;
        block.clear();
        block.reserve(self.bytes.len());
        let mut runs = Vec::new();
        for entries in self.entries.chunk_by(|a, b| a.0 == b.0) {
            let offset = block.len() as u64;
            for &(.., start) in entries {
                let record = &self.bytes[start as usize..];
                block.extend_from_slice(&record[..framed_len(record)]);
            }
            runs.push(Run {
                shard: entries[0].0,
                rank: 0,
                offset,
                len: block.len() as u64 - offset,
            });
        }
        self.bytes.clear();
        self.entries.clear();
        match self.exchange.store.append(block) {
            Ok((rank, start)) => lock(&self.exchange.unsealed)
                .extend(runs.iter().map(|&run| Run { rank, offset: start + run.offset, ..run })),
            Err(cause) => self.exchange.store.cluster.report_scratch(cause),
        }
    }
}

impl<T: Record> Drop for Sender<'_, T> {
    fn drop(&mut self) {
        self.flush();
    }
}

/// How many bytes are needed to decode the next record, as far as `bytes` tell.
#[inline]
fn framed_len(mut bytes: &[u8]) -> usize {
    u32::get(&mut bytes).map_or(HEADER, |len| HEADER.max(len as usize))
}

struct Cursor<T> {
    unread: Run,
    read_size: usize,
    buffer: Vec<u8>,
    at: usize,
    head: Option<T>,
}

impl<T: Record> Cursor<T> {
    /// Decodes the next record into `head`, and returns its key.
    #[inline(always)]
    fn advance(&mut self, store: &Store) -> Option<T::Key> {
        loop {
            let rest = &self.buffer[self.at..];
            let len = framed_len(rest);
            if let Some(mut record) = rest.get(HEADER..len) {
                self.at += len;
                self.head = T::get(&mut record);
                if self.head.is_none() {
                    store.cluster.report_scratch(io::ErrorKind::InvalidData.into());
                }
                return self.head.as_ref().map(T::key);
            }
            self.refill(store, len)?;
        }
    }

    #[cold]
    fn refill(&mut self, store: &Store, wanted: usize) -> Option<()> {
        self.buffer.drain(..mem::take(&mut self.at));
        let (kept, more) =
            (self.buffer.len(), self.unread.len.min(wanted.max(self.read_size) as u64));
        if more == 0 {
            self.buffer = Vec::new();
            return None;
        }
        self.buffer.reserve_exact(more as usize);
        self.buffer.resize(kept + more as usize, 0);
        let read = store.read(&self.unread, &mut self.buffer[kept..]);
        self.unread.offset += more;
        self.unread.len -= more;
        read.map_err(|cause| store.cluster.report_scratch(cause)).ok()
    }
}

/// One shard's records in the order of their keys.
pub(crate) struct Stream<'a, T: Record> {
    store: &'a Store,
    cursors: Vec<Cursor<T>>,
    order: BinaryHeap<Reverse<(T::Key, usize)>>,
}

impl<T: Record> Stream<'_, T> {
    #[inline]
    pub fn peek(&self) -> Option<&T> {
        self.cursors[self.order.peek()?.0.1].head.as_ref()
    }

    #[inline]
    pub fn next_if(&mut self, wanted: impl FnOnce(&T) -> bool) -> Option<T> {
        if wanted(self.peek()?) { self.next() } else { None }
    }

    /// Replaces `group` by the next record and all that follow it and go `with` it.
    pub fn next_group(&mut self, group: &mut Vec<T>, with: impl Fn(&T, &T) -> bool) -> bool {
        group.clear();
        while let Some(next) = self.next_if(|next| group.first().is_none_or(|it| with(it, next))) {
            group.push(next);
        }
        !group.is_empty()
    }
}

impl<T: Record> Iterator for Stream<'_, T> {
    type Item = T;

    #[inline]
    fn next(&mut self) -> Option<T> {
        let mut first = self.order.peek_mut()?;
        let cursor = &mut self.cursors[first.0.1];
        let record = cursor.head.take();
        match cursor.advance(self.store) {
            Some(key) => first.0.0 = key,
            None => drop(PeekMut::pop(first)),
        }
        record
    }
}
