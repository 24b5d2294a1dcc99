//! `cube_calltree`.

#![forbid(unsafe_code)]

fn main() -> std::process::ExitCode {
    scorep_cube_tools::main::<scorep_cube_tools::calltree::Arguments>(&scorep::version_line())
}
