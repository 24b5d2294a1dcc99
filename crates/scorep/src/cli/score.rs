//! The command line of `scorep-score`.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::Parser;
use scorep_analysis::score::SortKey;

pub const NAME: &str = "scorep-score";

/// Shows where a profile's time went, and estimates the size of a trace of the same run.
#[derive(Parser)]
#[command(name = NAME, args_override_self = true)]
#[command(override_usage = "scorep-score [OPTIONS] <PROFILE>")]
pub struct Arguments {
    /// Add a row for each region
    #[arg(short)]
    pub regions: bool,
    /// Show the effect of this filter file
    #[arg(short, value_name = "FILE")]
    pub filter: Option<PathBuf>,
    /// Write initial_scorep.filter, which drops the regions that meet all criteria
    ///
    /// LIST is `all` (which writes max_scorep.filter), or changes to these defaults:
    /// bufferpercent=1,timepervisit=1,visits=0,bufferabsolute=0,type=usr
    #[arg(short, value_name = "LIST")]
    pub generate: Option<Option<OsString>>,
    /// Show linker names, escaped for use in a filter
    #[arg(short)]
    pub mangled: bool,
    /// Sort by maxbuffer, totaltime, visits, timepervisit or name
    #[arg(short, value_name = "KEY", default_value = "maxbuffer")]
    pub sort: SortKey,
    /// Assume that the trace records N hardware counters
    #[arg(short, value_name = "N", default_value_t = 0)]
    pub counters: u32,
    /// Print the version
    #[arg(long)]
    pub version: bool,
    /// A .cubex file, or the experiment directory that holds profile.cubex
    #[arg(value_name = "PROFILE")]
    pub profiles: Vec<PathBuf>,
}
