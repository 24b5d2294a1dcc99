//! `cube_info`.

#![forbid(unsafe_code)]

fn main() -> std::process::ExitCode {
    scorep_cube_tools::main::<scorep_cube_tools::info::Arguments>(&scorep::version_line())
}
