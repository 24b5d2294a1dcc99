//! `otf-profiler` for job scripts that start it on many ranks. The first does the work.

#![forbid(unsafe_code)]

use std::process::ExitCode;
use std::time::Duration;

use scorep_waits::Ranks;

fn main() -> ExitCode {
    match Ranks::launched(Duration::MAX) {
        Some(Ranks { rank: 0, .. }) => scorep::otf_profiler::main("otf-profiler-mpi"),
        _ => ExitCode::SUCCESS,
    }
}
