//! What must hold of a trace's team, task and OpenMP lock records.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, ensure};

use crate::trace::{Event, Trace};

pub fn check(trace: &Trace) -> Result<()> {
    let count = |kind| trace.of_kind(kind).count();
    let members: u64 = trace.of_kind("THREAD_FORK").map(|it| it.number("Threads: ")).sum();
    ensure!(count("THREAD_FORK") == count("THREAD_JOIN"), "a fork has no join");
    for kind in ["THREAD_TEAM_BEGIN", "THREAD_TEAM_END"] {
        ensure!(count(kind) as u64 == members, "{} {kind} for {members} members", count(kind));
    }
    check_tasks(trace)?;
    check_locks(trace)
}

fn rank(event: &Event) -> u32 {
    event.location as u32
}

/// A task is created once and before it runs. One that has run is completed once, unless the run
/// ended within it.
fn check_tasks(trace: &Trace) -> Result<()> {
    let mut created = BTreeMap::new();
    for event in trace.of_kind("THREAD_TASK_CREATE") {
        let earlier = created.insert(&event.fields, event.time);
        ensure!(earlier.is_none(), "created twice: {}", event.fields);
    }
    let mut run = BTreeSet::new();
    for event in trace.of_kind("THREAD_TASK_SWITCH").filter(|it| it.number("Number: ") != 0) {
        let is_known = created.get(&event.fields).is_some_and(|&time| time <= event.time);
        ensure!(is_known, "run before it is created: {}", event.fields);
        run.insert(&event.fields);
    }
    for event in trace.of_kind("THREAD_TASK_COMPLETE") {
        ensure!(run.remove(&event.fields), "completed twice, or never run: {}", event.fields);
    }
    let is_partial = trace.text.contains("SCOREP_RS::PARTIAL");
    ensure!(run.is_empty() || is_partial, "never completed: {run:?}");
    Ok(())
}

/// In the order of their numbers, a lock's acquisitions and releases take turns in time.
fn check_locks(trace: &Trace) -> Result<()> {
    let mut locks: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (step, kind) in [(1, "THREAD_ACQUIRE_LOCK"), (0, "THREAD_RELEASE_LOCK")] {
        for event in trace.of_kind(kind).filter(|it| it.fields.contains("OpenMP")) {
            let turn = (2 * event.number("Order: ") - step, event.time);
            locks.entry((rank(event), event.number("Lock: "))).or_default().push(turn);
        }
    }
    for (lock, mut turns) in locks {
        turns.sort_unstable();
        let is_gapless = (1..).zip(&turns).all(|(number, turn)| turn.0 == number);
        let is_causal = turns.is_sorted_by_key(|turn| turn.1);
        ensure!(is_gapless && is_causal, "(rank, lock) {lock:?} has (turn, time) {turns:?}");
    }
    Ok(())
}
