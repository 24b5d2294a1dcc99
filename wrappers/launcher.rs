// All of `scorep-wrapper` and of each `scorep-<compiler>`: it becomes the `scorep` beside it, which
// carries the runtime. It uses next to no library, so that the copies stay small.

use std::ffi::OsStr;
use std::path::PathBuf;
use std::process::{Command, ExitCode};

fn main() -> ExitCode {
    let mut words = std::env::args_os();
    let invoked = PathBuf::from(words.next().unwrap_or_default());
    // A link's name counts if it is a wrapper's name.
    let link = invoked.file_name().filter(|name| name.to_string_lossy().contains("scorep-"));
    let name = link.unwrap_or(OsStr::new(env!("CARGO_BIN_NAME")));
    let scorep = std::env::current_exe().unwrap_or_default().with_file_name("scorep");
    let cause = scorep_sigpipe::exec(Command::new(&scorep).arg("--as-wrapper").arg(name).args(words));
    eprintln!(
        "scorep: error: cannot run '{}'\n  cause: {cause}\n  \
         help: keep the wrappers beside scorep; use links to have them elsewhere",
        scorep.display()
    );
    ExitCode::FAILURE
}
