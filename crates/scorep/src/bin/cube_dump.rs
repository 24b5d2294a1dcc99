//! `cube_dump`.

#![forbid(unsafe_code)]

fn main() -> std::process::ExitCode {
    scorep_cube_tools::main::<scorep_cube_tools::dump::Arguments>(&scorep::version_line())
}
