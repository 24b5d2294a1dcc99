//! `scorep-info <subcommand>`: describes and checks this installation.

#![forbid(unsafe_code)]

use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::Parser;
use scorep::cli::info::{Info, Variables};
use scorep_config::Settings;
use scorep_query::{doctor, summary};

const LICENSE: &str = concat!(
    "scorep-rs is under the MIT licence or the Apache License 2.0, at your choice.\n\n",
    include_str!("../../../../LICENSE-MIT"),
    include_str!("../../../../LICENSE-APACHE"),
);

fn main() -> ExitCode {
    match Info::try_parse() {
        Ok(request) => scorep::conclude("scorep-info", run(request)),
        // Score-P's status for a wrong call is 1, where clap's is 2.
        Err(error) if error.use_stderr() => {
            eprint!("{error}");
            ExitCode::FAILURE
        }
        Err(help) => help.exit(),
    }
}

fn run(request: Info) -> Result<()> {
    let text = match request {
        Info::ConfigSummary => summary::config_summary(&scorep::build()?),
        Info::ConfigVars(Variables { values: true, .. }) => values()?,
        Info::ConfigVars(Variables { doxygen: true, .. }) => scorep_config::manual(),
        Info::ConfigVars(_) => scorep_config::help(),
        Info::Doctor { compilers } => return examine(&compilers),
        Info::InstallManuals { prefix } => return scorep::manuals::install(&prefix),
        Info::OpenIssues => summary::open_issues(&scorep::build()?),
        Info::License => LICENSE.into(),
    };
    Ok(scorep::print(text)?)
}

fn values() -> Result<String> {
    let settings = Settings::from_env()?;
    for advice in settings.near_misses().into_iter().chain(settings.unsupported()) {
        eprintln!("scorep-info: warning: {advice}");
    }
    Ok(settings.to_cfg())
}

fn examine(compilers: &[String]) -> Result<()> {
    let (mut checks, mut faults, mut printed) = (0, 0, Ok(()));
    doctor::examine(&scorep::build()?, compilers, |finding| {
        checks += 1;
        faults += usize::from(finding.is_fault());
        printed = scorep::print(finding.to_string());
    });
    ensure!(faults == 0, "{faults} of {checks} checks failed");
    Ok(printed?)
}
