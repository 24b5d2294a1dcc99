//! `partial.json`: why recovered results are partial, and where each thread stood.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufReader, BufWriter, Write};
use std::path::Path;

use rustc_hash::FxHashSet;
use scorep_model::{Checkpoint, Ending, Region};
use serde::{Deserialize, Serialize};

use crate::naming::{self, NamedRegion};
use crate::reduce::Numbering;
use crate::{Error, atomic_file, vocabulary};

pub const FILE_NAME: &str = "partial.json";
const VERSION: u32 = 1;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Partial {
    pub version: u32,
    /// One line, which the profile and the trace carry too.
    pub reason: String,
    /// The results that came from checkpoints.
    pub files: Vec<String>,
    /// Of the checkpoints' files, so that a tool can tell whether there are newer ones.
    pub fingerprint: String,
    pub world_size: u32,
    pub missing_ranks: Vec<u32>,
    pub warnings: Vec<String>,
    pub processes: Vec<Process>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Process {
    /// `None` outside an MPI job.
    pub rank: Option<u32>,
    pub host: String,
    /// A signal's name, or one of the words of [`ending_word`].
    pub ending: String,
    /// How much of the process's life the results cover.
    pub seconds: f64,
    pub threads: Vec<Thread>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Thread {
    pub name: String,
    pub met_ending: bool,
    /// Outermost first.
    pub calls: Vec<Call>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Call {
    /// Counts from 0, and skips the middle of a very deep stack.
    pub depth: u64,
    pub region: String,
    pub file: String,
    pub line: Option<u32>,
    /// When it was entered, on the clock of [`Process::seconds`].
    pub since: f64,
}

impl Partial {
    /// `None` if the experiment has no such file that this release understands.
    pub fn read(experiment: &Path) -> Option<Self> {
        let file = BufReader::new(File::open(experiment.join(FILE_NAME)).ok()?);
        serde_json::from_reader(file).ok().filter(|partial: &Self| partial.version == VERSION)
    }

    pub(super) fn write(&self, experiment: &Path) -> Result<(), Error> {
        let path = experiment.join(FILE_NAME);
        let write = |file| -> io::Result<()> {
            let mut file = BufWriter::new(file);
            serde_json::to_writer_pretty(&mut file, self)?;
            writeln!(file).and_then(|()| file.flush())
        };
        atomic_file::write(&path, |file| write(file).map_err(|cause| Error::write(&path, cause)))
    }

    /// `checkpoints` are by rank.
    pub(super) fn describe(checkpoints: &[Checkpoint], mut warnings: Vec<String>) -> Self {
        let world_size = checkpoints.iter().map(|it| it.world_size).max().unwrap_or(0);
        let present: FxHashSet<_> = checkpoints.iter().map(rank_of).collect();
        let missing_ranks: Vec<_> =
            (0..world_size).filter(|rank| !present.contains(rank)).collect();
        warnings.extend(changed_binaries(checkpoints));
        Self {
            version: VERSION,
            reason: reason(checkpoints, &missing_ranks),
            world_size,
            missing_ranks,
            warnings,
            processes: processes(checkpoints),
            ..Self::default()
        }
    }
}

fn rank_of(checkpoint: &Checkpoint) -> u32 {
    checkpoint.part.process.rank.unwrap_or(0)
}

/// The word for a process that was last heard of at an ordinary checkpoint.
pub const UNKNOWN_ENDING: &str = "unknown";

fn ending_word(ending: &Ending) -> &str {
    match ending {
        Ending::Unknown => UNKNOWN_ENDING,
        Ending::Signal(name) => name,
        Ending::ImmediateExit => "_exit",
        Ending::ErrorStop => "error_stop",
        Ending::MpiAbort => "MPI_Abort",
        Ending::NoFinalize => "no_finalize",
    }
}

/// The rarest ending comes first, as it is likely the cause of the others.
fn reason(checkpoints: &[Checkpoint], missing_ranks: &[u32]) -> String {
    if let [only] = checkpoints
        && only.part.process.rank.is_none()
    {
        return format!("the program {}", only.ending);
    }
    let mut by_ending: BTreeMap<_, (&Ending, Vec<u32>)> = BTreeMap::new();
    for checkpoint @ Checkpoint { ending, .. } in checkpoints {
        by_ending
            .entry(ending_word(ending))
            .or_insert((ending, Vec::new()))
            .1
            .push(rank_of(checkpoint));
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

/// Such as `ranks 0-3, 7`, for ascending ranks. A long list is cut.
pub fn name_ranks(ranks: &[u32]) -> String {
    const LISTED_RUNS: usize = 8;
    if let [rank] = ranks {
        return format!("rank {rank}");
    }
    let runs: Vec<_> = ranks.chunk_by(|one, next| next.checked_sub(*one) == Some(1)).collect();
    let show = |run: &&[u32]| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    };
    let listed = runs.iter().take(LISTED_RUNS).map(show).collect::<Vec<_>>().join(", ");
    match runs.iter().skip(LISTED_RUNS).map(|run| run.len()).sum() {
        0_usize => format!("ranks {listed}"),
        more => format!("ranks {listed} and {more} more"),
    }
}

fn changed_binaries(checkpoints: &[Checkpoint]) -> Vec<String> {
    let regions = checkpoints.iter().flat_map(|it| &it.part.regions);
    let mut seen = FxHashSet::default();
    let binaries = regions.filter_map(naming::binary_of).filter(|binary| seen.insert(*binary));
    let warning = |path: &Path| {
        let fate = if path.exists() { "has changed since the run" } else { "is not there" };
        format!("'{}' {fate}, so its functions have names but no files and lines", path.display())
    };
    binaries.filter(|it| naming::open(it).is_none()).map(|it| warning(it.path.as_ref())).collect()
}

fn processes(checkpoints: &[Checkpoint]) -> Vec<Process> {
    let mut numbering = Numbering::<&Region>::default();
    let mut numbers = Vec::new();
    for Checkpoint { part, positions, .. } in checkpoints {
        let calls = positions.iter().flat_map(|position| &position.calls);
        numbers.extend(calls.map(|call| numbering.number(&part.regions[call.region.index()]).0));
    }
    let named = naming::name_all(&numbering.into_keys().into_iter().cloned().collect::<Vec<_>>());
    let mut in_order = numbers.into_iter().map(|number| &named[number as usize]);
    let call = |(open, named): (&scorep_model::OpenCall, &NamedRegion)| Call {
        depth: open.depth,
        region: named.name.clone(),
        file: named.source.file.clone(),
        line: named.source.first_line,
        since: open.since,
    };
    let mut thread = |position: &scorep_model::Position| Thread {
        name: vocabulary::thread_name(&position.thread),
        met_ending: position.met_ending,
        calls: position.calls.iter().zip(&mut in_order).map(call).collect(),
    };
    let process = |checkpoint: &Checkpoint| Process {
        rank: checkpoint.part.process.rank,
        host: checkpoint.part.process.host.clone(),
        ending: ending_word(&checkpoint.ending).into(),
        seconds: checkpoint.seconds,
        threads: checkpoint.positions.iter().map(&mut thread).collect(),
    };
    checkpoints.iter().map(process).collect()
}

#[cfg(test)]
mod tests {
    use super::name_ranks;

    #[test]
    fn ranks_are_named_by_their_runs() {
        assert_eq!(name_ranks(&[4]), "rank 4");
        assert_eq!(name_ranks(&[0, 1, 2, 3, 7, 9, 10]), "ranks 0-3, 7, 9-10");
        let even: Vec<_> = (0..100).step_by(2).collect();
        assert_eq!(name_ranks(&even), "ranks 0, 2, 4, 6, 8, 10, 12, 14 and 42 more");
    }
}
