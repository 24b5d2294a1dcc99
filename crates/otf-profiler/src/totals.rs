//! What the events of some locations add up to. No sum depends on the order of the locations.

use std::num::Saturating;
use std::ops::AddAssign;

use otf2::{IoHandleRef, IoParadigmRef, MetricMemberRef, RegionRef};
use rustc_hash::FxHashMap;

use crate::files::Modes;

/// A damaged trace may hold any numbers.
pub type Sum = Saturating<u64>;

#[derive(Default)]
pub struct Totals {
    /// A caller comes before its callees.
    pub paths: Vec<CallPath>,
    callees: FxHashMap<(Option<usize>, RegionRef), usize>,
    pub messages: Traffic,
    pub collectives: Traffic,
    pub counters: FxHashMap<MetricMemberRef, i128>,
    pub io: FxHashMap<IoParadigmRef, Io>,
    pub modes: FxHashMap<IoHandleRef, Modes>,
}

pub struct CallPath {
    caller: Option<usize>,
    pub region: RegionRef,
    pub visits: u64,
    pub locations: u64,
    /// The largest exclusive time of any location.
    pub time: u64,
}

#[derive(Clone, Copy, Default)]
pub struct Traffic {
    pub count: Sum,
    pub bytes: Sum,
}

#[derive(Clone, Copy, Default)]
pub struct Io {
    pub traffic: Traffic,
    pub transfer_time: Sum,
    pub other_time: Sum,
}

impl Traffic {
    pub fn of(bytes: u64) -> Self {
        Self { count: Saturating(1), bytes: Saturating(bytes) }
    }
}

impl AddAssign for Traffic {
    fn add_assign(&mut self, other: Self) {
        self.count += other.count;
        self.bytes += other.bytes;
    }
}

impl AddAssign for Io {
    fn add_assign(&mut self, other: Self) {
        self.traffic += other.traffic;
        self.transfer_time += other.transfer_time;
        self.other_time += other.other_time;
    }
}

impl CallPath {
    pub fn add(&mut self, locations: u64, visits: u64, time: u64) {
        self.locations += locations;
        self.visits += visits;
        self.time = self.time.max(time);
    }
}

impl Totals {
    /// The index in `paths`, which grow if need be.
    pub fn path(&mut self, caller: Option<usize>, region: RegionRef) -> usize {
        *self.callees.entry((caller, region)).or_insert_with(|| {
            self.paths.push(CallPath { caller, region, visits: 0, locations: 0, time: 0 });
            self.paths.len() - 1
        })
    }

    pub fn merge(&mut self, other: Self) {
        let mut own_index = Vec::with_capacity(other.paths.len());
        for path in other.paths {
            let index = self.path(path.caller.map(|caller| own_index[caller]), path.region);
            self.paths[index].add(path.locations, path.visits, path.time);
            own_index.push(index);
        }
        self.messages += other.messages;
        self.collectives += other.collectives;
        for (member, growth) in other.counters {
            *self.counters.entry(member).or_default() += growth;
        }
        for (paradigm, io) in other.io {
            *self.io.entry(paradigm).or_default() += io;
        }
        for (handle, modes) in other.modes {
            self.modes.entry(handle).or_default().extend(modes);
        }
    }
}
