//! Keeps a bounded number of the waits, messages and parts of the critical path that stream by.
//! What is kept does not depend on the order in which they come.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use rustc_hash::FxHashMap;
use serde::Serialize;

/// The greatest items of a stream.
pub(super) struct Greatest<T> {
    heap: BinaryHeap<Reverse<T>>,
    room: usize,
    pub seen: u64,
}

impl<T: Ord> Greatest<T> {
    pub fn new(room: usize) -> Self {
        Self { heap: BinaryHeap::new(), room, seen: 0 }
    }

    /// Returns the item that there is no room for.
    pub fn offer(&mut self, item: T) -> Option<T> {
        self.seen += 1;
        if self.heap.len() < self.room {
            self.heap.push(Reverse(item));
            return None;
        }
        match self.heap.peek_mut() {
            Some(mut least) if least.0 < item => Some(std::mem::replace(&mut least.0, item)),
            _ => Some(item),
        }
    }

    /// The greatest first.
    pub fn into_sorted(self) -> impl Iterator<Item = T> {
        self.heap.into_sorted_vec().into_iter().map(|item| item.0)
    }
}

/// Longer ones are greater. Locations are those of the analysis.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Interval {
    pub length: u64,
    pub start: u64,
    pub location: usize,
    pub kind: u8,
    pub partner: usize,
}

/// The longest intervals, and for each location how dense the others are.
pub(super) struct Intervals {
    longest: Greatest<Interval>,
    rest: FxHashMap<usize, Vec<u64>>,
    bins: u64,
    /// Of all bins together.
    length: u64,
}

#[derive(Serialize)]
pub(super) struct IntervalData {
    total: u64,
    kept: Vec<(u64, u64, usize, u8, Option<usize>)>,
    rest: BTreeMap<usize, Vec<u8>>,
}

impl Intervals {
    pub fn new(room: usize, bins: usize, length: u64) -> Self {
        let (rest, bins) = (FxHashMap::default(), length.min(bins as u64));
        Self { longest: Greatest::new(room), rest, bins, length }
    }

    fn edge(&self, bin: u64) -> u64 {
        (u128::from(bin) * u128::from(self.length)).div_ceil(self.bins.into()) as u64
    }

    /// The interval must lie within the length.
    pub fn add(&mut self, interval: Interval) {
        let Some(Interval { mut start, length, location, .. }) = self.longest.offer(interval)
        else {
            return;
        };
        let end = start + length;
        while start < end {
            let bin = (u128::from(start) * u128::from(self.bins) / u128::from(self.length)) as u64;
            let covered = self.edge(bin + 1).min(end) - start;
            let bins = self.rest.entry(location).or_insert_with(|| vec![0; self.bins as usize]);
            bins[bin as usize] += covered;
            start += covered;
        }
    }

    pub fn finish(self, lane_of: impl Fn(usize) -> Option<usize>) -> IntervalData {
        let per_percent = self.length as f64 / self.bins as f64 / 100.0;
        let percent = |time: u64| (time as f64 / per_percent).round().min(100.0) as u8;
        let rest = self.rest.into_iter().filter_map(|(location, bins)| {
            Some((lane_of(location)?, bins.into_iter().map(percent).collect()))
        });
        let total = self.longest.seen;
        let placed = |it: Interval| {
            Some((it.start, it.length, lane_of(it.location)?, it.kind, lane_of(it.partner)))
        };
        let mut kept: Vec<_> = self.longest.into_sorted().filter_map(placed).collect();
        kept.sort_unstable();
        IntervalData { total, kept, rest: rest.collect() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_longest_are_kept_and_the_rest_becomes_shading_in_any_order() {
        let mut all = [(0, 10), (90, 30), (200, 150), (390, 10)];
        for _ in 0..all.len() {
            let mut intervals = Intervals::new(1, 4, 400);
            for (start, length) in all {
                intervals.add(Interval { length, start, location: 0, kind: 7, partner: 1 });
            }
            let IntervalData { total, kept, rest } = intervals.finish(Some);
            assert_eq!((total, kept), (4, vec![(200, 150, 0, 7, Some(1))]));
            assert_eq!(rest[&0], [20, 20, 0, 10]);
            all.rotate_left(1);
        }
    }
}
