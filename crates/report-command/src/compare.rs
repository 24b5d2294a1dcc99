//! `--diff` and `--scaling`.

use std::io::{ErrorKind, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use scorep_compare::{Diff, Input, Law, Scaling, Threshold};
use scorep_report::{Experiment, Files};

/// Errors end with 1, and bad flags with 2.
const SLOWER: u8 = 3;

#[derive(clap::Args)]
#[command(next_help_heading = "Comparing runs")]
pub struct Compare {
    /// Rank what changed between two runs, by call path
    #[arg(long, num_args = 2, value_names = ["OLD", "NEW"], action = clap::ArgAction::Set)]
    #[arg(conflicts_with_all = ["experiment", "scaling", "weak", "Export"])]
    pub diff: Vec<PathBuf>,
    /// End with status 3 if NEW took longer than OLD by more than this, such as 5%
    #[arg(long, value_name = "PERCENT", requires = "diff")]
    #[arg(conflicts_with_all = ["experiment", "scaling", "Export"])]
    pub fail_above: Option<Threshold>,
    /// Show the speed-up over runs of several sizes, and the call paths that stop scaling
    #[arg(long, num_args = 1.., value_name = "RUN", conflicts_with_all = ["experiment", "Export"])]
    pub scaling: Vec<PathBuf>,
    /// The problem grows with the runs of --scaling, so their time should stay the same
    #[arg(long, requires = "scaling", conflicts_with_all = ["experiment", "Export"])]
    pub weak: bool,
}

pub enum Comparison {
    Diff(Diff),
    Scaling(Scaling),
}

impl Compare {
    /// Nothing unless a flag asks for it.
    pub fn run(&self) -> Result<Option<Comparison>> {
        let paths = if self.diff.is_empty() { &self.scaling } else { &self.diff };
        let open = |path: &PathBuf| {
            let files = Files::find(Some(path))?;
            Ok((files.to_string(), Experiment::open(files)?))
        };
        let runs = paths.iter().map(open).collect::<Result<Vec<_>>>()?;
        let inputs = runs.iter().map(|(name, run)| Input { name, profile: run.profile() });
        let law = if self.weak { Law::Weak } else { Law::Strong };
        Ok(match inputs.collect::<Vec<_>>()[..] {
            [] => None,
            [old, new] if !self.diff.is_empty() => {
                Some(Comparison::Diff(Diff::new(old, new, self.fail_above)?))
            }
            ref all => Some(Comparison::Scaling(Scaling::new(all, law)?)),
        })
    }
}

impl Comparison {
    pub fn print(&self, as_json: bool, out: &mut dyn Write) -> Result<ExitCode> {
        let text = match self {
            Self::Diff(diff) if as_json => serde_json::to_string_pretty(diff)? + "\n",
            Self::Scaling(scaling) if as_json => serde_json::to_string_pretty(scaling)? + "\n",
            Self::Diff(diff) => diff.to_string(),
            Self::Scaling(scaling) => scaling.to_string(),
        };
        match (out.write_all(text.as_bytes()), self) {
            // The verdict stands even if the reader has seen enough.
            (Err(error), _) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
            (_, Self::Diff(diff)) if diff.has_failed() => Ok(SLOWER.into()),
            _ => Ok(ExitCode::SUCCESS),
        }
    }
}
