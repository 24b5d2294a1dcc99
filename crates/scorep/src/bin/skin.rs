//! `skin`: builds a program for measurement.

#![forbid(unsafe_code)]

fn main() -> std::process::ExitCode {
    let words = std::env::args_os().skip(1).collect();
    scorep::conclude_step("skin", scorep_workflow::skin::run(words))
}
