//! The command line of `scorep-report`. It picks the libraries that the flags ask for, and prints
//! what they return. It knows nothing of the runtime, so it builds and is tested without it.

#![forbid(unsafe_code)]

mod compare;
mod export;
mod html;

use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;
use scorep_report::terminal::{Flat, Mpi, Summary, Tree, Unfinished};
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
    pub html: html::Html,
    #[command(flatten)]
    pub compare: compare::Compare,
    #[command(flatten)]
    pub export: export::Export,
}

#[derive(clap::Args)]
#[command(group(
    clap::ArgGroup::new("table")
        .args(["flat", "tree", "mpi"])
        .multiple(true)
        .conflicts_with_all(["json", "diff", "scaling"])
))]
pub struct Terminal {
    /// Print every function's time and calls, as gprof does
    #[arg(long)]
    pub flat: bool,
    /// Print the call tree
    #[arg(long)]
    pub tree: bool,
    /// Print MPI's time by rank, function and call site, as mpiP does
    #[arg(long)]
    pub mpi: bool,
    /// Print everything as JSON
    #[arg(long)]
    pub json: bool,
}

impl Terminal {
    fn is_asked_for(&self) -> bool {
        self.flat || self.tree || self.mpi || self.json
    }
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
    arguments.html.check()?;
    if let Some(comparison) = arguments.compare.run()? {
        arguments.html.write_comparison(&comparison)?;
        return comparison.print(arguments.terminal.json, out);
    }
    let has_exported = arguments.export.run(arguments.experiment.as_deref())?;
    let files = || Files::find(arguments.experiment.as_deref());
    let is_asked_for = arguments.terminal.is_asked_for();
    let report = match &arguments.html.html {
        Some(path) => Some(arguments.html.write_run(path, files()?)?).filter(|_| is_asked_for),
        None if has_exported && !is_asked_for => None,
        None => Some(Report::new(&Experiment::open(files()?)?)?),
    };
    if let Some(report) = report {
        print(&report, &arguments.terminal, out)?;
    }
    Ok(ExitCode::SUCCESS)
}

fn print(report: &Report, wanted: &Terminal, out: &mut dyn Write) -> io::Result<()> {
    let tables = [
        wanted.flat.then(|| Flat(report).to_string()),
        wanted.tree.then(|| Tree(report).to_string()),
        wanted.mpi.then(|| Mpi(report).to_string()),
    ];
    match tables.into_iter().flatten().collect::<Vec<_>>() {
        _ if wanted.json => report.write_json(out),
        tables if tables.is_empty() => write!(out, "{}{}", Unfinished(report), Summary(report)),
        tables => write!(out, "{}{}", Unfinished(report), tables.join("\n")),
    }
}
