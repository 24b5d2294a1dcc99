//! Where the threads of an unfinished run stood, as text. Ranks that stood alike share a line.

use std::collections::BTreeMap;
use std::fmt;

use scorep_filter::printable;
use scorep_merge::partial::{self, Call, Partial, Process, Thread};

const LISTED_PLACES: usize = 20;
/// Of a longer call path, only the ends are shown.
const LISTED_CALLS: usize = 12;

pub struct Standstill<'a>(pub &'a Partial);

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Place<'a> {
    /// Sorts the thread that met the ending first.
    is_bystander: bool,
    ending: Option<&'a str>,
    thread: &'a str,
    path: String,
}

impl<'a> Place<'a> {
    fn of(process: &'a Process, thread: &'a Thread) -> Self {
        let ending = thread.met_ending.then_some(process.ending.as_str());
        Self {
            is_bystander: ending.is_none(),
            ending,
            thread: &thread.name,
            path: path(&thread.calls),
        }
    }
}

fn path(calls: &[Call]) -> String {
    let mut names: Vec<_> = calls.iter().map(|call| printable(&call.region)).collect();
    if let Some(innermost) = calls.last().filter(|_| calls.len() > LISTED_CALLS) {
        let left_out = innermost.depth.saturating_sub(LISTED_CALLS as u64 - 1);
        let middle = LISTED_CALLS / 2..calls.len() - LISTED_CALLS / 2;
        names.splice(middle, [format!("({left_out} more)")]);
    }
    names.join(" > ")
}

impl fmt::Display for Standstill<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut places: BTreeMap<Place, (Vec<u32>, f64)> = BTreeMap::new();
        for process in &self.0.processes {
            for thread in &process.threads {
                let since = thread.calls.last().map_or(0.0, |call| call.since);
                let (ranks, longest) = places.entry(Place::of(process, thread)).or_default();
                ranks.extend(process.rank);
                *longest = longest.max(process.seconds - since);
            }
        }
        let mut places: Vec<_> = places.into_iter().collect();
        // The odd one out is the likeliest cause of a hang.
        places.sort_by_key(|(place, (ranks, _))| (place.is_bystander, ranks.len()));
        for (place, (ranks, longest)) in places.iter().take(LISTED_PLACES) {
            if !ranks.is_empty() {
                write!(out, "{}, ", partial::name_ranks(ranks))?;
            }
            let ending = place.ending.map(|it| format!(" ({})", printable(it))).unwrap_or_default();
            let bound = if ranks.len() > 1 { "up to " } else { "" };
            writeln!(out, "{}{ending}: {}, for {bound}{longest:.1} s", place.thread, place.path)?;
        }
        match places.len().saturating_sub(LISTED_PLACES) {
            0 => Ok(()),
            more => writeln!(out, "and {more} more places, which {} lists", partial::FILE_NAME),
        }
    }
}
