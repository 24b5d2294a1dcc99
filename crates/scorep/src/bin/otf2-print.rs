//! `otf2-print [options] traces.otf2`: prints a trace, unless the site has an `otf2-print` of its own.

#![forbid(unsafe_code)]

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use otf2::Archive;
use scorep::cli::otf2_print::Options;

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("otf2-print: error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run() -> Result<()> {
    // First, since the site's own otf2-print cannot do it.
    let words = std::env::args_os().skip(1).map(PathBuf::from);
    for anchor in words.filter(|word| word.extension().is_some_and(|it| it == "otf2")) {
        scorep_merge::recover_if_stale(&anchor)
            .with_context(|| format!("cannot recover '{}'", anchor.display()))?;
    }
    scorep::hand_over::to_another("otf2-print", "OTF2_PRINT_BUILTIN")?;
    let options = Options::from_command_line();
    let archive = Archive::open(&options.anchor)?;
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    let printed = options.listing().print(&archive, &mut out, &mut io::stdin().lock());
    match printed.and(out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}
