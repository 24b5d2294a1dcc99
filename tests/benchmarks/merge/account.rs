//! What a simulated rank, which is a thread, has done so far.

use std::cell::Cell;

use serde::{Deserialize, Serialize};

/// The network that the critical path assumes.
const LATENCY_SECONDS: f64 = 2e-6;
const BYTES_PER_SECOND: f64 = 10e9;

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Account {
    /// CPU time in the merge, with its system calls.
    pub seconds: f64,
    /// The time that would have passed if every rank had a core: the critical path up to here.
    pub clock: f64,
    /// Both are sent and received.
    pub messages: u64,
    pub bytes: u64,
}

thread_local! {
    static ACCOUNT: Cell<Account> = Cell::default();
    /// The thread's CPU time up to which the account is kept.
    static SETTLED: Cell<f64> = const { Cell::new(0.0) };
}

impl Account {
    /// Returns when the message arrives.
    pub fn send(&mut self, length: usize) -> f64 {
        self.count(length);
        self.clock + LATENCY_SECONDS
    }

    pub fn receive(&mut self, length: usize, arrival: f64) {
        self.clock = self.clock.max(arrival);
        self.count(length);
    }

    fn count(&mut self, length: usize) {
        self.messages += 1;
        self.bytes += length as u64;
        self.clock += length as f64 / BYTES_PER_SECOND;
    }
}

pub fn current() -> Account {
    uncounted(|account| *account)
}

/// Runs work of the simulation itself.
pub fn uncounted<T>(work: impl FnOnce(&mut Account) -> T) -> T {
    let (mut account, worked) = (ACCOUNT.get(), thread_seconds() - SETTLED.get());
    account.seconds += worked;
    account.clock += worked;
    let result = work(&mut account);
    ACCOUNT.set(account);
    SETTLED.set(thread_seconds());
    result
}

fn thread_seconds() -> f64 {
    cpu_time::ThreadTime::now().as_duration().as_secs_f64()
}
