//! `cube_diff`.

#![forbid(unsafe_code)]

fn main() -> std::process::ExitCode {
    scorep_cube_tools::main::<scorep_cube_tools::algebra::Diff>(&scorep::version_line())
}
