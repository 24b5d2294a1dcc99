//! What `otf-profiler` and `otf-profiler-mpi` both do.

use std::process::ExitCode;
use std::{env, fs};

use anyhow::{Result, anyhow};
use scorep_merge::partial::Partial;
use scorep_otf_profiler::Options;

pub fn main(name: &str) -> ExitCode {
    match Options::from_words(env::args_os()) {
        Ok(options) => crate::conclude(name, run(name, &options)),
        Err(usage) => crate::conclude_usage(usage),
    }
}

fn run(name: &str, options: &Options) -> Result<()> {
    if options.version {
        return Ok(crate::print(format!(
            "OTF-Profiler version 2.0.0\n{}\n",
            crate::version_line()
        ))?);
    }
    for flag in &options.unknown_flags {
        eprintln!("{name}: note: '{flag}' is unknown, and ignored");
    }
    let (anchor, output) = options.files()?;
    scorep_merge::recover_if_stale(&anchor)
        .map_err(|cause| anyhow!("cannot recover '{}'\n  cause: {cause}", anchor.display()))?;
    let report = scorep_otf_profiler::profile(&anchor, !options.no_metrics)?;
    fs::write(&output, report.to_json()).map_err(|cause| {
        anyhow!(
            "cannot write '{}'\n  cause: {cause}\n  help: name another with -o",
            output.display()
        )
    })?;
    if let Some(partial) = anchor.parent().and_then(Partial::read) {
        eprintln!(
            "{name}: note: this trace is partial: {}",
            scorep_filter::printable(&partial.reason)
        );
    }
    if options.verbosity > 0 {
        eprintln!("{name}: wrote '{}'", output.display());
    }
    Ok(())
}
