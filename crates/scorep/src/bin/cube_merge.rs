//! `cube_merge`.

#![forbid(unsafe_code)]

fn main() -> std::process::ExitCode {
    scorep_cube_tools::main::<scorep_cube_tools::algebra::Merge>(&scorep::version_line())
}
