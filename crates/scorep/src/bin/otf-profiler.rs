//! `otf-profiler -i TRACE --json`: sums up a trace.

#![forbid(unsafe_code)]

fn main() -> std::process::ExitCode {
    scorep::otf_profiler::main("otf-profiler")
}
