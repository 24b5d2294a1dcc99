//! Where the threads of an unfinished run stood. Ranks that stood alike share a place.

use std::collections::BTreeMap;
use std::fmt;

use scorep_merge::partial::{Call, Partial};

use crate::text::{self, plain};
use crate::{Standstill, system};

/// Of a longer call path, only the ends are kept.
const LISTED_CALLS: usize = 12;

/// The thread that met the ending comes first. After it, the odd one out is the likeliest cause.
pub fn places(partial: &Partial) -> Vec<Standstill> {
    let mut places = BTreeMap::<_, (Vec<u32>, f64)>::new();
    for process in &partial.processes {
        if process.threads.is_empty() {
            let key = (None, "", Vec::new());
            places.entry(key).or_default().0.extend(process.rank);
        }
        for thread in &process.threads {
            let ending = thread.met_ending.then_some(&process.ending);
            let key = (ending, thread.name.as_str(), path(&thread.calls));
            let (ranks, longest) = places.entry(key).or_default();
            let since = thread.calls.last().map_or(0.0, |call| call.since);
            ranks.extend(process.rank);
            *longest = longest.max(process.seconds - since);
        }
    }
    let mut places: Vec<_> = places.into_iter().collect();
    // A launcher ends the other ranks once one has failed.
    let is_from_outside = |ending: &String| matches!(ending.as_str(), "SIGTERM" | "SIGINT");
    places.sort_by_key(|((ending, ..), (ranks, _))| {
        (ending.is_none(), ending.is_some_and(is_from_outside), ranks.len())
    });
    let mut found = Vec::new();
    for ((ending, thread, path), (ranks, seconds)) in places {
        let (ranks, thread, ending) = (system::runs(ranks), thread.into(), ending.cloned());
        found.push(Standstill { ranks, thread, ending, path, seconds });
    }
    found
}

fn path(calls: &[Call]) -> Vec<String> {
    let mut names: Vec<_> = calls.iter().map(|call| call.region.clone()).collect();
    if let Some(innermost) = calls.last().filter(|_| calls.len() > LISTED_CALLS) {
        let left_out = innermost.depth.saturating_sub(LISTED_CALLS as u64 - 1);
        let middle = LISTED_CALLS / 2..calls.len() - LISTED_CALLS / 2;
        names.splice(middle, [format!("({left_out} more)")]);
    }
    names
}

/// One line. The alternate form shortens names.
impl fmt::Display for Standstill {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if !self.ranks.is_empty() {
            write!(out, "{}, ", text::ranks(&self.ranks))?;
        }
        if self.path.is_empty() {
            return out.write_str("outside all recorded calls");
        }
        let ending = self.ending.as_ref().map(|it| format!(" ({})", plain(it))).unwrap_or_default();
        let show = if out.alternate() { text::short_name } else { plain };
        let path = self.path.iter().map(|name| show(name)).collect::<Vec<_>>().join(" > ");
        let is_many = self.ranks.len() > 1 || self.ranks.iter().any(|run| run[0] != run[1]);
        let bound = if is_many { "up to " } else { "" };
        write!(out, "{}{ending}: {path}, for {bound}{:.1} s", plain(&self.thread), self.seconds)
    }
}
