//! Keeps of each checkpoint what `partial.json` tells, and words that.

use std::collections::BTreeMap;
use std::path::Path;

use rustc_hash::FxHashSet;
use scorep_model::{Binary, Checkpoint, Ending, OpenCall, Position, Region, RegionId};

use super::partial::{Call, Partial, Process, Thread, VERSION, ending_word, name_ranks};
use crate::naming::{self, NamedRegion};
use crate::numbering::Numbering;
use crate::vocabulary;

#[derive(Default)]
pub struct Survey {
    pub warnings: Vec<String>,
    by_rank: BTreeMap<Option<u32>, Heard>,
    /// Those of the open calls. Their numbers here take the place of each part's ids.
    regions: Numbering<Region>,
    binaries: Numbering<Binary>,
}

/// A [`Checkpoint`] without its measurements.
pub struct Heard {
    pub profile_name: Option<String>,
    pub has_trace: bool,
    host: String,
    ending: Ending,
    world_size: u32,
    seconds: f64,
    positions: Vec<Position>,
}

impl Survey {
    /// Of two checkpoints of one rank, the first counts, unless only the second tells the ending.
    pub fn wants(&self, checkpoint: &Checkpoint) -> bool {
        let known = self.by_rank.get(&checkpoint.part.process.rank);
        known.is_none_or(|it| it.ending == Ending::Unknown && checkpoint.ending != Ending::Unknown)
    }

    pub fn add(&mut self, checkpoint: Checkpoint) {
        let Checkpoint {
            part,
            ending,
            world_size,
            profile_name,
            has_trace,
            seconds,
            mut positions,
            ..
        } = checkpoint;
        for call in positions.iter_mut().flat_map(|position| &mut position.calls) {
            call.region =
                RegionId(self.regions.number(part.regions[call.region.index()].clone()).0);
        }
        for binary in part.regions.iter().filter_map(naming::binary_of) {
            if self.binaries.get(binary).is_none() {
                self.binaries.number(binary.clone());
            }
        }
        let host = part.process.host;
        let heard = Heard { profile_name, has_trace, host, ending, world_size, seconds, positions };
        self.by_rank.insert(part.process.rank, heard);
    }

    pub fn first(&self) -> Option<&Heard> {
        self.by_rank.values().next()
    }

    pub fn describe(self) -> Partial {
        let Self { mut warnings, by_rank, regions, binaries } = self;
        let world_size = by_rank.values().map(|it| it.world_size).max().unwrap_or(0);
        let present: FxHashSet<_> = by_rank.keys().map(|rank| rank.unwrap_or(0)).collect();
        let missing_ranks: Vec<_> = (0..world_size).filter(|it| !present.contains(it)).collect();
        let changed = binaries.into_keys().into_iter().filter(|it| naming::open(it).is_none());
        warnings.extend(changed.map(|binary| change_warning(binary.path.as_ref())));
        let named = naming::name_all(&regions.into_keys());
        Partial {
            version: VERSION,
            reason: reason(&by_rank, &missing_ranks),
            world_size,
            missing_ranks,
            warnings,
            processes: by_rank.into_iter().map(|(rank, it)| process(rank, it, &named)).collect(),
            ..Partial::default()
        }
    }
}

/// The rarest ending comes first, as it is likely the cause of the others.
fn reason(by_rank: &BTreeMap<Option<u32>, Heard>, missing_ranks: &[u32]) -> String {
    if let Some(only) = by_rank.get(&None).filter(|_| by_rank.len() == 1) {
        return format!("the program {}", only.ending);
    }
    let mut by_ending: BTreeMap<_, (&Ending, Vec<u32>)> = BTreeMap::new();
    for (rank, Heard { ending, .. }) in by_rank {
        let (_, ranks) = by_ending.entry(ending_word(ending)).or_insert((ending, Vec::new()));
        ranks.push(rank.unwrap_or(0));
    }
    let mut groups: Vec<_> = by_ending.into_values().collect();
    groups.sort_by_key(|(ending, ranks)| (**ending == Ending::Unknown, ranks.len()));
    let clause = |(ending, ranks): (&Ending, Vec<u32>)| match (ending, ranks.len()) {
        (Ending::Unknown, 2..) => {
            format!("{} were killed or are still running", name_ranks(&ranks))
        }
        _ => format!("{} {ending}", name_ranks(&ranks)),
    };
    let missing =
        (!missing_ranks.is_empty()).then(|| format!("{} left nothing", name_ranks(missing_ranks)));
    groups.into_iter().map(clause).chain(missing).collect::<Vec<_>>().join("; ")
}

fn change_warning(binary: &Path) -> String {
    let fate = if binary.exists() { "has changed since the run" } else { "is not there" };
    format!("'{}' {fate}, so its functions have names but no files and lines", binary.display())
}

fn process(rank: Option<u32>, heard: Heard, regions: &[NamedRegion]) -> Process {
    let call = |open: &OpenCall| {
        let named = &regions[open.region.index()];
        Call {
            depth: open.depth,
            region: named.name.clone(),
            file: named.source.file.clone(),
            line: named.source.first_line,
            since: open.since,
        }
    };
    let thread = |position: &Position| Thread {
        name: vocabulary::thread_name(&position.thread),
        met_ending: position.met_ending,
        calls: position.calls.iter().map(call).collect(),
    };
    Process {
        rank,
        host: heard.host,
        ending: ending_word(&heard.ending).into(),
        seconds: heard.seconds,
        threads: heard.positions.iter().map(thread).collect(),
    }
}
