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
/// A sender's buffer grows by this much.
const GROWTH: usize = 4 << 10;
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
        let (bytes, keys, places, order, sorted) = Default::default();
        Sender { exchange: self, bytes, len: 0, keys, places, order, sorted }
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
    /// Filled up to `len`.
    bytes: Vec<u8>,
    len: usize,
    /// Of each record: its key, and its shard and offset.
    keys: Vec<T::Key>,
    places: Vec<(u32, u32)>,
    /// These two are kept between batches, since fresh pages cost more than sorting does.
    order: Vec<u32>,
    sorted: Vec<u8>,
}

impl<T: Record> Sender<'_, T> {
    #[inline]
    pub fn send(&mut self, record: &T) {
        let (start, mut len) = (self.len, HEADER);
        record.put(&mut len);
        self.len += len;
        if self.len > self.bytes.len() {
            self.bytes.resize(self.len + GROWTH, 0);
        }
        let mut room = &mut self.bytes[start..][..len];
        (len as u32).put(&mut room);
        record.put(&mut room);
        self.keys.push(record.key());
        self.places.push((self.exchange.store.cluster.shard(record.route()), start as u32));
        if self.len >= BATCH {
            self.flush();
        }
    }

    #[inline(never)]
    fn flush(&mut self) {
        if self.places.is_empty() {
            return;
        }
        let ends =
            group_by_shard(&self.places, self.exchange.store.cluster.shards, &mut self.order);
        let block = &mut self.sorted;
        block.clear();
        block.reserve(self.len);
        let (mut runs, mut start) = (Vec::new(), 0);
        for (shard, end) in (0..).zip(ends) {
            let (order, offset) =
                (&mut self.order[mem::replace(&mut start, end)..end], block.len());
            // One shard's records come in long ordered stretches, which this sort makes use of.
            order.sort_by(|&a, &b| self.keys[a as usize].cmp(&self.keys[b as usize]));
            for &index in &*order {
                let record = &self.bytes[self.places[index as usize].1 as usize..];
                block.extend_from_slice(&record[..framed_len(record)]);
            }
            let (offset, len) = (offset as u64, (block.len() - offset) as u64);
            runs.extend((len > 0).then_some(Run { shard, rank: 0, offset, len }));
        }
        self.len = 0;
        self.keys.clear();
        self.places.clear();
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

/// A counting sort. Fills `order` with indices of `places`, and returns where each shard's end.
fn group_by_shard(places: &[(u32, u32)], shards: usize, order: &mut Vec<u32>) -> Vec<usize> {
    let mut next = vec![0; shards];
    places.iter().for_each(|&(shard, _)| next[shard as usize] += 1);
    next.iter_mut().fold(0, |start, count| start + mem::replace(count, start));
    order.resize(places.len(), 0);
    for (index, &(shard, _)) in (0..).zip(places) {
        order[next[shard as usize]] = index;
        next[shard as usize] += 1;
    }
    next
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
        let (kept, more) =
            (self.buffer.len() - self.at, self.unread.len.min(wanted.max(self.read_size) as u64));
        self.buffer.copy_within(mem::take(&mut self.at).., 0);
        if more == 0 {
            self.buffer = Vec::new();
            return None;
        }
        let len = kept + more as usize;
        self.buffer.reserve_exact(len.saturating_sub(self.buffer.len()));
        self.buffer.resize(len, 0);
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
