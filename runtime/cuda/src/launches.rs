//! The calls that gave the GPU work, kept until their records come.
//!
//! Nothing says when that is over: a graph's launch has many records, and a call that fails or is
//! captured into a graph has none. So launches are forgotten by age.

use std::sync::Mutex;

use scorep_core::{Caller, lock};

/// So many of the latest launches are always kept: many times what CUPTI's buffers hold back.
const RECENT: usize = 1 << 16;
/// So many older ones are kept while no record has named them.
const AWAITED: usize = 1 << 18;

#[derive(Clone, Copy)]
pub struct Launch {
    pub correlation: u32,
    pub caller: Option<Caller>,
    /// On the host's clock.
    pub time: u64,
}

struct Entry {
    /// The correlation number, counted on past 32 bits.
    number: i64,
    launch: Launch,
    has_record: bool,
}

pub struct Launches {
    /// Sorted by number.
    entries: Vec<Entry>,
    until_pruning: usize,
    contexts: Vec<usize>,
}

pub static LAUNCHES: Mutex<Launches> = Mutex::new(Launches::new());

pub fn note(launch: Launch, context: usize) {
    let mut launches = lock(&LAUNCHES);
    launches.add(launch);
    if context != 0 && !launches.contexts.contains(&context) {
        launches.contexts.push(context);
    }
}

/// The living contexts that have been given work.
pub fn contexts() -> Vec<usize> {
    lock(&LAUNCHES).contexts.clone()
}

pub fn forget_context(context: usize) {
    lock(&LAUNCHES).contexts.retain(|&other| other != context);
}

impl Launches {
    const fn new() -> Self {
        Self { entries: Vec::new(), until_pruning: RECENT, contexts: Vec::new() }
    }

    /// The number with these low bits that is nearest to the latest.
    fn number(&self, correlation: u32) -> i64 {
        let latest = self.entries.last().map_or(correlation.into(), |entry| entry.number);
        latest + i64::from(correlation.wrapping_sub(latest as u32) as i32)
    }

    fn add(&mut self, launch: Launch) {
        let number = self.number(launch.correlation);
        // Threads overtake each other by a few places at most.
        let later = self.entries.iter().rev().take_while(|entry| entry.number > number).count();
        let (index, entry) =
            (self.entries.len() - later, Entry { number, launch, has_record: false });
        if let Some(same) = self.entries[..index].last_mut().filter(|it| it.number == number) {
            *same = entry;
            return;
        }
        self.entries.insert(index, entry);
        self.until_pruning -= 1;
        if self.until_pruning == 0 {
            self.prune();
        }
    }

    fn prune(&mut self) {
        let first_recent = self.entries[self.entries.len() - RECENT].number;
        self.entries.retain(|entry| !entry.has_record || entry.number >= first_recent);
        self.entries.drain(..self.entries.len().saturating_sub(RECENT + AWAITED));
        self.until_pruning = RECENT;
    }

    /// The launch that a record names.
    pub fn claim(&mut self, correlation: u32) -> Option<Launch> {
        let number = self.number(correlation);
        let index = self.entries.binary_search_by_key(&number, |entry| entry.number).ok()?;
        self.entries[index].has_record = true;
        Some(self.entries[index].launch)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn launch(correlation: u32) -> Launch {
        Launch { correlation, caller: None, time: correlation.into() }
    }

    #[test]
    fn numbers_may_wrap_and_come_out_of_order() {
        let mut launches = Launches::new();
        let numbers = [u32::MAX - 1, 2, u32::MAX, 1];
        numbers.into_iter().for_each(|number| launches.add(launch(number)));
        for number in numbers {
            assert_eq!(launches.claim(number).map(|it| it.time), Some(number.into()));
        }
        assert!(launches.claim(3).is_none());
    }

    #[test]
    fn a_launch_waits_for_its_record_while_others_are_forgotten() {
        let mut launches = Launches::new();
        launches.add(launch(0));
        for number in 1..500_000 {
            launches.add(launch(number));
            launches.claim(number);
        }
        assert!(launches.entries.len() <= 2 * RECENT + 1);
        assert!(launches.claim(0).is_some() && launches.claim(1).is_none());
    }

    #[test]
    fn launches_without_records_take_bounded_memory() {
        let mut launches = Launches::new();
        (0..500_000).for_each(|number| launches.add(launch(number)));
        assert!(launches.entries.len() <= 2 * RECENT + AWAITED);
    }
}
