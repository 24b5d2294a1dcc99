//! The topologies that the processes defined, joined into the job's.

use rustc_hash::FxHashMap;
use scorep_model::{Dimension, ThreadKind, Topology};

use crate::numbering::Numbering;

pub struct JobTopology<'a, Location> {
    pub name: &'a str,
    pub dimensions: &'a [Dimension],
    pub places: Vec<(Location, &'a [u32])>,
}

/// Takes each process's topologies and threads. A thread is given with its id in the file.
pub fn join<'a, Location, Threads: Iterator<Item = (Location, &'a ThreadKind)> + Clone>(
    processes: impl Iterator<Item = (&'a [Topology], Threads)>,
) -> Vec<JobTopology<'a, Location>> {
    let (mut numbering, mut joined) = (Numbering::default(), Vec::new());
    for (topologies, threads) in processes {
        // Equal ones of one process stay apart.
        let mut repeats = FxHashMap::<_, u32>::default();
        for Topology { name, dimensions, places } in topologies {
            let repeat = repeats.entry((name, dimensions)).or_default();
            *repeat += 1;
            let (index, is_new) = numbering.number((name, dimensions, *repeat));
            if is_new {
                joined.push(JobTopology { name, dimensions, places: Vec::new() });
            }
            let placed =
                threads.clone().filter_map(|(id, kind)| Some((id, &places.get(kind)?[..])));
            joined[index as usize].places.extend(placed);
        }
    }
    joined
}
