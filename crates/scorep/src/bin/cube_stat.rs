//! `cube_stat`.

#![forbid(unsafe_code)]

fn main() -> std::process::ExitCode {
    scorep_cube_tools::main::<scorep_cube_tools::stat::Arguments>(&scorep::version_line())
}
