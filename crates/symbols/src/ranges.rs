//! Looking an address up among ranges that may nest or overlap.

use std::ops::Range;

pub struct RangeMap<T> {
    entries: Vec<(Range<u64>, T)>,
    /// For each entry, the highest end among it and those before it.
    reach: Vec<u64>,
}

impl<T> RangeMap<T> {
    pub fn new(mut entries: Vec<(Range<u64>, T)>) -> Self {
        entries.sort_by_key(|(range, _)| range.start);
        let reach = entries.iter().scan(0, |reach, (range, _)| {
            *reach = range.end.max(*reach);
            Some(*reach)
        });
        Self { reach: reach.collect(), entries }
    }

    /// The values whose range includes `address`, the latest start first.
    pub fn at(&self, address: u64) -> impl Iterator<Item = &T> {
        let count = self.entries.partition_point(|(range, _)| range.start <= address);
        (self.entries[..count].iter().zip(&self.reach).rev())
            .take_while(move |(_, reach)| **reach > address)
            .filter(move |((range, _), _)| range.end > address)
            .map(|((_, value), _)| value)
    }

    pub fn values(&self) -> impl Iterator<Item = &T> {
        self.entries.iter().map(|(_, value)| value)
    }
}
