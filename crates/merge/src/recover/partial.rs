//! `partial.json`: why recovered results are partial, and where each thread stood.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, Write};
use std::path::Path;

use scorep_model::Ending;
use serde::{Deserialize, Serialize};

use crate::{Error, atomic_file};

pub const FILE_NAME: &str = "partial.json";
pub(super) const VERSION: u32 = 1;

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
}

/// The word for a process that was last heard of at an ordinary checkpoint.
pub const UNKNOWN_ENDING: &str = "unknown";

pub(super) fn ending_word(ending: &Ending) -> &str {
    match ending {
        Ending::Unknown => UNKNOWN_ENDING,
        Ending::Signal(name) => name,
        Ending::ImmediateExit => "_exit",
        Ending::ErrorStop => "error_stop",
        Ending::MpiAbort => "MPI_Abort",
        Ending::NoFinalize => "no_finalize",
    }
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
