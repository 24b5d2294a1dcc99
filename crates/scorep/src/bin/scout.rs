//! `scout [options] traces.otf2`: wait states, their causes and the critical path.

#![forbid(unsafe_code)]

use std::path::Path;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Result, anyhow};
use clap::Parser;
use scorep::cli::scout::{Arguments, NAME};
use scorep::progress::Progress;
use scorep_waits::{Ranks, Visitor};

fn main() -> ExitCode {
    scorep::complete_installation();
    let arguments = Arguments::parse();
    let text = match &arguments.trace {
        Some(trace) if !arguments.version => analyse(trace, &arguments),
        _ => Ok(scorep::version_line() + "\n"),
    };
    scorep::conclude(NAME, text.and_then(|text| Ok(scorep::print(text)?)))
}

fn analyse(trace: &Path, arguments: &Arguments) -> Result<String> {
    let launched = || Ranks::launched(Duration::from_secs(arguments.timeout));
    let Some(ranks) = (if arguments.alone { Some(Ranks::ALONE) } else { launched() }) else {
        return Ok(String::new());
    };
    let anchor = if trace.is_dir() { trace.join("traces.otf2") } else { trace.into() };
    // The other ranks open the trace only once rank 0 has let them join.
    if ranks.rank == 0 {
        scorep_merge::recover_if_stale(&anchor).map_err(|cause| {
            let shown = anchor.display();
            anyhow!("cannot recover '{shown}'\n  cause: {cause}\n  help: try scorep-recover")
        })?;
    }
    // Without --scratch, the ranks meet there, and would wait for a rank 0 that has given up.
    if anchor.is_file() && (ranks.rank == 0 || arguments.options().scratch.is_none()) {
        scorep_waits::check_writable(&anchor)?;
    }
    let progress = Progress::new(arguments.verbose);
    let visitor: &dyn Visitor = if ranks.rank == 0 { &progress } else { &() };
    let analysis = scorep_waits::analyse_together(&anchor, &arguments.options(), &ranks, visitor)?;
    let Some(analysis) = analysis else { return Ok(String::new()) };
    progress.progress("Writing", 0, 1);
    let mut written = vec![analysis.write_profile()?];
    if arguments.wants_statistics() {
        written.push(analysis.write_statistics()?);
    }
    drop(progress);

    analysis.warnings().iter().for_each(|warning| eprintln!("{NAME}: warning: {warning}"));
    let mut text = analysis.summary();
    if arguments.options().time_correct {
        text += &format!("Moved {} receive(s) behind their sends\n", analysis.corrections);
    }
    Ok(written.iter().fold(text, |text, path| text + &format!("Wrote {}\n", path.display())))
}
