//! Adds up values before they are sent, so that a million waits in one call path make one record.

use rustc_hash::FxHashMap;

use crate::Metric;
use crate::pipeline::Job;
use crate::records::{Amount, Call, PathId, sorted};
use crate::spill::{Route, Sender, wire};

const MOST_ENTRIES: usize = 1 << 14;

pub(crate) struct Tally<'a> {
    sums: FxHashMap<(u32, Metric, PathId), u64>,
    amounts: Sender<'a, Amount>,
}

impl<'a> Tally<'a> {
    pub fn new(amounts: Sender<'a, Amount>) -> Self {
        Self { sums: FxHashMap::default(), amounts }
    }

    #[inline]
    pub fn add(&mut self, location: u32, metric: Metric, path: PathId, value: u64) {
        if value > 0 {
            if let Some(sum) = self.sums.get_mut(&(location, metric, path)) {
                *sum = sum.saturating_add(value);
                return;
            }
            self.sums.insert((location, metric, path), value);
            if self.sums.len() >= MOST_ENTRIES {
                self.flush();
            }
        }
    }

    #[inline]
    pub fn add_at(&mut self, call: &Call, metric: Metric, value: u64) {
        self.add(call.place.location(), metric, call.path, value);
    }

    fn flush(&mut self) {
        for ((location, metric, path), value) in self.sums.drain() {
            self.amounts.send(&Amount { location, metric, path, value });
        }
    }
}

impl Drop for Tally<'_> {
    fn drop(&mut self) {
        self.flush();
    }
}

wire! {
    /// A kind of wait in one call path, and the code that caused it.
    #[derive(Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
    struct Culprit {
        metric: Metric,
        waiting_path: PathId,
        path: PathId,
        location: u32,
    }

    struct Blame {
        culprit: Culprit,
        short_term: u64,
        long_term: u64,
        /// The waiting processes, as ascending ranges with both ends included.
        waiters: Vec<(u32, u32)>,
    }
}

sorted! {
    Blame: |it| -> Culprit { it.culprit } to Route::Leader;
}

impl Blame {
    pub fn include(&mut self, (mut first, mut last): (u32, u32)) {
        let from = self.waiters.partition_point(|range| range.1 + 1 < first);
        let to = self.waiters.partition_point(|range| range.0 <= last + 1);
        for range in &self.waiters[from..to] {
            (first, last) = (first.min(range.0), last.max(range.1));
        }
        self.waiters.splice(from..to, [(first, last)]);
    }
}

/// Adds up who caused which wait, if the user wants to know.
pub(crate) struct Ledger<'a> {
    job: &'a Job<'a>,
    sums: FxHashMap<Culprit, Blame>,
}

impl<'a> Ledger<'a> {
    pub fn new(job: &'a Job<'a>) -> Self {
        Self { job, sums: FxHashMap::default() }
    }

    pub fn add(&mut self, culprit: Culprit, waiter: u32, short_term: u64, long_term: u64) {
        if !self.job.options.details || short_term + long_term == 0 {
            return;
        }
        let blame =
            self.sums.entry(culprit).or_insert_with(|| Blame { culprit, ..Blame::default() });
        blame.short_term += short_term;
        blame.long_term += long_term;
        let process = self.job.catalogue.process(waiter);
        blame.include((process, process));
        if self.sums.len() >= MOST_ENTRIES {
            self.flush();
        }
    }

    /// Charges a wait to the call path that held what it waited for.
    pub fn charge(
        &mut self,
        tally: &mut Tally,
        metric: Metric,
        waiter: &Call,
        holder: &Call,
        ticks: u64,
    ) {
        if self.job.options.delay_costs {
            tally.add_at(holder, Metric::DelayOther, ticks);
            let (path, location) = (holder.path, holder.place.location());
            let culprit = Culprit { metric, waiting_path: waiter.path, path, location };
            self.add(culprit, waiter.place.location(), ticks, 0);
        }
    }

    fn flush(&mut self) {
        let mut blames = self.job.blames.sender();
        self.sums.drain().for_each(|(_, blame)| blames.send(&blame));
    }
}

impl Drop for Ledger<'_> {
    fn drop(&mut self) {
        self.flush();
    }
}
