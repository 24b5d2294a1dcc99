//! `cube_remap2`.

#![forbid(unsafe_code)]

fn main() -> std::process::ExitCode {
    scorep_cube_tools::main::<scorep_cube_tools::remap::Arguments>(&scorep::version_line())
}
