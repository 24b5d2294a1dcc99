//! `scorep-report [DIR | FILE]`: why the program is slow.

#![forbid(unsafe_code)]

fn main() -> std::process::ExitCode {
    scorep_report_command::main(&scorep::version_line())
}
