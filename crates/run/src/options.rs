//! The options of `scorep-run`, one row each. Every one sets a variable.

use Argument::{Fixed, List, Path, Text};

pub struct RunOption {
    pub long: &'static str,
    pub short: Option<char>,
    pub argument: Argument,
    pub variable: &'static str,
    pub help: &'static str,
}

/// Where the variable's value comes from. A string is the argument's name in the help.
#[derive(Clone, Copy)]
pub enum Argument {
    /// None: the option stands for this value.
    Fixed(&'static str),
    Text(&'static str),
    /// Made absolute, since a script may change its directory.
    Path(&'static str),
    /// Any of these words, which blanks separate here and commas in the argument.
    List(&'static str),
}

const fn row(
    long: &'static str,
    argument: Argument,
    variable: &'static str,
    help: &'static str,
) -> RunOption {
    RunOption { long, short: None, argument, variable, help }
}

impl RunOption {
    const fn or(self, short: char) -> Self {
        Self { short: Some(short), ..self }
    }
}

const PARADIGMS: Argument = List(scorep_paradigm::OPTIONAL);

#[rustfmt::skip]
pub const OPTIONS: &[RunOption] = &[
    row("output", Path("DIR"), "SCOREP_EXPERIMENT_DIRECTORY", "Put the results there").or('o'),
    row("trace", Fixed("true"), "SCOREP_ENABLE_TRACING", "Also write an OTF2 trace").or('t'),
    row("sample", Fixed("true"), "SCOREP_ENABLE_UNWINDING", "Find the functions by sampling").or('s'),
    row("sample-event", Text("EVENT@PERIOD"), "SCOREP_SAMPLING_EVENTS", "What triggers a sample"),
    row("no-profile", Fixed("false"), "SCOREP_ENABLE_PROFILING", "Write no profile"),
    row("filter", Path("FILE"), "SCOREP_FILTERING_FILE", "Leave out what this filter excludes").or('f'),
    row("no-throttle", Fixed("off"), "SCOREP_THROTTLE", "Record every call of instrumented functions"),
    row("mpi-groups", Text("GROUPS"), "SCOREP_MPI_ENABLE_GROUPS", "The groups of MPI calls to record"),
    row("cuda", Text("FEATURES"), "SCOREP_CUDA_ENABLE", "What to record of CUDA"),
    row("pthread", Text("FEATURES"), "SCOREP_PTHREAD_ENABLE", "Which POSIX thread calls to record"),
    row("memory", Fixed("true"), "SCOREP_MEMORY_RECORDING", "Record allocations, leaks and the high-water mark"),
    row("io", Fixed("true"), "SCOREP_IO_POSIX", "Record POSIX and C library I/O"),
    row("checkpoint-interval", Text("TIME"), "SCOREP_CHECKPOINT_INTERVAL", "The longest time between checkpoints"),
    row("program", Text("NAME"), "SCOREP_RUN_PROGRAM", "Measure only the programs with this file name"),
    row("with", PARADIGMS, "SCOREP_RUN_WITH", "Record these even if the program loads them later"),
    row("without", PARADIGMS, "SCOREP_RUN_WITHOUT", "Do not record these"),
    row("quiet", Fixed("true"), "SCOREP_QUIET", "Omit the line that ends a run").or('q'),
    row("verbose", Fixed("true"), "SCOREP_VERBOSE", "Report progress").or('v'),
];

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_option_sets_a_known_variable() {
        for option in OPTIONS {
            assert!(scorep_config::SETTINGS.iter().any(|it| it.name == option.variable));
        }
    }
}
