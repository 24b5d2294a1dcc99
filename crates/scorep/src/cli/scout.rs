//! The command line of `scout`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::Parser;

pub const NAME: &str = "scout";
/// Scalasca has one program for each kind of trace. Here they are all the same.
pub const VARIANTS: [&str; 4] = ["scout.ser", "scout.omp", "scout.mpi", "scout.hyb"];

/// Finds wait states, their causes and the critical path in a trace.
///
/// Writes scout.cubex and trace.stat beside the trace. It needs no launcher; under one, any number
/// of ranks share the work.
#[derive(Parser)]
#[command(name = NAME, args_override_self = true)]
pub struct Arguments {
    /// Print the version
    #[arg(long)]
    pub version: bool,
    /// Name each stage as it starts
    #[arg(short, long)]
    pub verbose: bool,
    /// Write trace.stat (the default)
    #[arg(long, overrides_with = "no_statistics")]
    statistics: bool,
    /// Do not write trace.stat
    #[arg(long)]
    no_statistics: bool,
    /// Find the critical path (the default)
    #[arg(long, overrides_with = "no_critical_path")]
    critical_path: bool,
    /// Do not look for the critical path
    #[arg(long)]
    no_critical_path: bool,
    /// Charge each wait to the code that caused it (the default)
    #[arg(long, overrides_with = "no_rootcause")]
    rootcause: bool,
    /// Do not look for delay costs
    #[arg(long)]
    no_rootcause: bool,
    /// Find only the wait states: the same as --no-critical-path --no-rootcause
    #[arg(long)]
    single_pass: bool,
    /// Repair receives that are stamped before their sends
    #[arg(long, overrides_with = "no_time_correct")]
    time_correct: bool,
    /// Take all stamps as they are (the default)
    #[arg(long)]
    no_time_correct: bool,
    /// Use so many threads [default: all cores]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// Keep intermediate results here [default: beside the trace]
    #[arg(long, value_name = "DIRECTORY")]
    scratch: Option<PathBuf>,
    /// Give up on a rank that shows no sign of life for so long
    #[arg(long, value_name = "SECONDS", default_value_t = 120, value_parser = clap::value_parser!(u64).range(1..))]
    pub timeout: u64,
    /// Do all the work, whatever a launcher's variables say
    #[arg(long)]
    pub alone: bool,
    /// The trace's .otf2 file, or the experiment directory that holds traces.otf2
    #[arg(value_name = "TRACE", required_unless_present = "version")]
    pub trace: Option<PathBuf>,
}

impl Arguments {
    pub fn wants_statistics(&self) -> bool {
        !self.no_statistics
    }

    pub fn options(&self) -> scorep_waits::Options {
        scorep_waits::Options {
            critical_path: !self.no_critical_path && !self.single_pass,
            delay_costs: !self.no_rootcause && !self.single_pass,
            time_correct: self.time_correct,
            details: false,
            threads: self.threads.map(usize::from),
            scratch: self.scratch.clone(),
            ..Default::default()
        }
    }
}
