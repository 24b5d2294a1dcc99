//! The command line of `scorep-report`. It picks the libraries that the flags ask for, and prints
//! what they return. It knows nothing of the runtime, so it builds and is tested without it.

#![forbid(unsafe_code)]

mod compare;
mod export;

use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;
use scorep_report::{Experiment, Files, Report};

pub const NAME: &str = "scorep-report";

/// Says where the time of a measured run went, why, and what to try.
#[derive(Parser)]
#[command(name = NAME)]
pub struct Arguments {
    /// An experiment directory, a .cubex profile or an .otf2 trace [default: the newest experiment
    /// in the working directory]
    #[arg(value_name = "DIR | FILE")]
    pub experiment: Option<PathBuf>,
    #[command(flatten)]
    pub terminal: Terminal,
    /// Print the version
    #[arg(long)]
    pub version: bool,
    #[command(flatten)]
    pub compare: compare::Compare,
    #[command(flatten)]
    pub export: export::Export,
}

#[derive(clap::Args)]
pub struct Terminal {
    /// Print everything as JSON
    #[arg(long)]
    pub json: bool,
}

pub fn main(version: &str) -> ExitCode {
    let (arguments, mut out) = (Arguments::parse(), BufWriter::new(io::stdout().lock()));
    let outcome = if arguments.version {
        writeln!(out, "{version}").map(|()| ExitCode::SUCCESS).map_err(Into::into)
    } else {
        run(&arguments, &mut out)
    };
    let flushed = outcome.and_then(|status| match out.flush() {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(status),
    });
    match flushed {
        Ok(status) => status,
        // A reader such as `head` has seen enough.
        Err(error) if error.downcast_ref().map(io::Error::kind) == Some(ErrorKind::BrokenPipe) => {
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("{NAME}: error: {error}");
            ExitCode::FAILURE
        }
    }
}

pub fn run(arguments: &Arguments, out: &mut dyn Write) -> Result<ExitCode> {
    if let Some(comparison) = arguments.compare.run()? {
        return comparison.print(arguments.terminal.json, out);
    }
    if arguments.export.run(arguments.experiment.as_deref())? && !arguments.terminal.json {
        return Ok(ExitCode::SUCCESS);
    }
    let experiment = Experiment::open(Files::find(arguments.experiment.as_deref())?)?;
    print(&Report::new(&experiment)?, &arguments.terminal, out)?;
    Ok(ExitCode::SUCCESS)
}

fn print(report: &Report, _: &Terminal, out: &mut dyn Write) -> io::Result<()> {
    report.write_json(out)
}
