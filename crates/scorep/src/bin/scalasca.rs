//! `scalasca`: runs `skin`, `scan` or `square`.

#![forbid(unsafe_code)]

fn main() -> std::process::ExitCode {
    let words = std::env::args_os().skip(1).collect();
    scorep::conclude_step("scalasca", scorep_workflow::scalasca::run(words))
}
