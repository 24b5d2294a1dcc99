//! `cube_mean`.

#![forbid(unsafe_code)]

fn main() -> std::process::ExitCode {
    scorep_cube_tools::main::<scorep_cube_tools::algebra::Mean>(&scorep::version_line())
}
