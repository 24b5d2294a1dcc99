//! The command line of `scan`.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{CommandFactory, FromArgMatches, Parser, ValueHint};
use scorep_config::Settings;

/// Runs a program with measurement, and analyses its trace.
#[derive(Parser)]
#[command(name = "scan", args_override_self = true)]
#[command(after_help = "Example: scan -t mpirun -n 4 ./app input.dat")]
pub struct Options {
    /// Write a profile (the default)
    #[arg(short)]
    summary: bool,
    /// Also write a trace, and analyse it
    #[arg(short)]
    trace: bool,
    /// Write neither; -q -t writes only a trace
    #[arg(short)]
    quiescent: bool,
    /// Run nothing, and analyse the trace of an earlier run
    #[arg(short)]
    pub(super) analyse_only: bool,
    /// The experiment directory, instead of scorep_<program>_<ranks>_sum or _trace
    #[arg(short, value_name = "DIR")]
    pub(super) experiment: Option<PathBuf>,
    /// Apply this filter
    #[arg(short, value_name = "FILE")]
    pub(super) filter: Option<PathBuf>,
    /// Show the commands and do not run them
    #[arg(short = 'n')]
    pub(super) preview: bool,
    /// Show the variables that it sets
    #[arg(short)]
    pub(super) verbose: bool,
    /// Start only once this file is gone
    #[arg(short, value_name = "FILE")]
    pub(super) lock: Option<PathBuf>,
    #[arg(short = 'R', hide = true, default_value_t = 1)]
    pub(super) repetitions: u32,
    #[arg(short = 'M', hide = true)]
    pub(super) configurations: Option<PathBuf>,
    /// The launcher and the program, each with its arguments
    #[arg(value_name = "COMMAND", trailing_var_arg = true)]
    #[arg(value_hint = ValueHint::CommandWithArguments)]
    pub(super) command: Vec<OsString>,
    /// What the flags say about the profile and the trace, in that order.
    #[arg(skip)]
    chosen: [Option<bool>; 2],
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Outputs {
    pub profile: bool,
    pub trace: bool,
}

impl Options {
    /// `words` start with the command's name. `-q` undoes only the flags before it.
    pub fn from_words(words: impl IntoIterator<Item = OsString>) -> Result<Self, clap::Error> {
        let matches = Self::command().try_get_matches_from(words)?;
        let place = |flag| matches.index_of(flag).filter(|_| matches.get_flag(flag));
        let choice =
            |flag| place(flag).or(place("quiescent")).map(|_| place(flag) > place("quiescent"));
        Ok(Self { chosen: ["summary", "trace"].map(choice), ..Self::from_arg_matches(&matches)? })
    }

    pub(super) fn outputs(&self, settings: &Settings) -> Outputs {
        let [profile, trace] = self.chosen;
        Outputs {
            profile: profile.unwrap_or(settings.enable_profiling),
            trace: self.analyse_only || trace.unwrap_or(settings.enable_tracing),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn flags_change_the_variables_in_their_order() {
        for (flags, profiling, expected) in [
            ("-v", "true", (true, false)),
            ("-t", "true", (true, true)),
            ("-t", "false", (false, true)),
            ("-s", "false", (true, false)),
            ("-q -t", "true", (false, true)),
            ("-qs", "true", (true, false)),
            ("-t -q", "true", (false, false)),
        ] {
            let line = format!("scan {flags} mpirun -n 2 -- ./app -t -q");
            let options = Options::from_words(line.split(' ').map(Into::into)).unwrap();
            let settings = Settings::from_variables([("SCOREP_ENABLE_PROFILING", profiling)]);
            let Outputs { profile, trace } = options.outputs(&settings.unwrap());
            assert_eq!((profile, trace), expected, "{flags}");
            assert_eq!(options.command.len(), 7);
        }
    }
}
