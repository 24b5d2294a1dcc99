//! The functions whose portable probes return at once. Hooks read this without a lock.
//!
//! It is only a short cut: events of a function that finds no room here are ignored later.

use std::ops::Range;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::{Relaxed, Release};

const BITS: u32 = 14;
const WAYS: usize = 4;
/// Set beside the address while only the function's entries are off.
const RETURNS_ON: usize = 1 << (usize::BITS - 1);

static TABLE: [AtomicUsize; (1 << BITS) + WAYS] = [const { AtomicUsize::new(0) }; _];

#[inline(always)]
fn ways_of(function: usize) -> &'static [AtomicUsize] {
    let first = function.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (usize::BITS - BITS);
    &TABLE[first..first + WAYS]
}

#[inline(always)]
fn holds(function: usize, mask: usize) -> bool {
    let entries = ways_of(function).iter().map(|way| way.load(Relaxed));
    entries.take_while(|&entry| entry != 0).any(|entry| entry & mask == function)
}

#[inline(always)]
pub fn ignores_entry(function: usize) -> bool {
    holds(function, !RETURNS_ON)
}

#[inline(always)]
pub fn ignores_return(function: usize) -> bool {
    holds(function, !0)
}

/// The caller holds the function table's lock, as for the two below.
pub(super) fn ignore_entries(function: usize) {
    store(function, function | RETURNS_ON);
}

pub(super) fn ignore_returns_too(function: usize) {
    store(function, function);
}

fn store(function: usize, entry: usize) {
    let is_usable = |way: &&AtomicUsize| [0, function].contains(&(way.load(Relaxed) & !RETURNS_ON));
    if let Some(way) = ways_of(function).iter().find(is_usable) {
        // The function's new state must show first: a batch needs it for a return without an entry.
        way.store(entry, Release);
    }
}

pub(super) fn forget(addresses: &Range<usize>) {
    /// No function's address, and no end of a search either.
    const REMOVED: usize = 1;
    for way in TABLE.iter().filter(|way| addresses.contains(&(way.load(Relaxed) & !RETURNS_ON))) {
        way.store(REMOVED, Relaxed);
    }
}
