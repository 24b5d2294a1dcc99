//! The command line of `cube_info`, whose columns come in the order of their flags.

use std::path::PathBuf;
use std::str::FromStr;

use scorep_analysis::values::Scope;

use super::column::Column;

/// Prints the call tree of one or more profiles, with metrics beside it.
#[derive(clap::Args)]
pub(super) struct Flags {
    /// Show the inclusive time
    #[arg(short, long)]
    time: bool,
    /// Show the exclusive visits
    #[arg(short, long)]
    visits: bool,
    /// Show how many threads came to each call path
    #[arg(short = 'w', long)]
    visitors: bool,
    /// Show a metric: NAME[:incl|excl[:PROCESS[.THREAD]]]
    #[arg(short, long, value_name = "METRIC")]
    metric: Vec<Column>,
    /// List the metrics
    #[arg(short, long)]
    pub list: bool,
    /// Show the number of nodes and processes, and the run time
    #[arg(short, long)]
    pub basics: bool,
    /// Join the call paths whose value is at most LIMIT
    #[arg(short, long, value_name = "METRIC,LIMIT")]
    pub absolute: Vec<Limit>,
    /// The same, for LIMIT times the root's value
    #[arg(short, long, value_name = "METRIC,LIMIT")]
    pub relative: Vec<Limit>,
    /// Join each node's smallest callees, up to LIMIT times the value of all
    #[arg(short = 'x', value_name = "METRIC,LIMIT")]
    pub smallest: Vec<Limit>,
    /// .cubex files or experiment directories; each gets its own columns
    #[arg(value_name = "PROFILE", required = true)]
    pub profiles: Vec<PathBuf>,
}

pub struct Arguments {
    pub(super) flags: Flags,
    /// In the order of the command line.
    pub(super) columns: Vec<Column>,
}

impl clap::CommandFactory for Arguments {
    fn command() -> clap::Command {
        <Flags as clap::Args>::augment_args(clap::Command::new("cube_info"))
    }

    fn command_for_update() -> clap::Command {
        Self::command()
    }
}

impl clap::FromArgMatches for Arguments {
    fn from_arg_matches(matches: &clap::ArgMatches) -> Result<Self, clap::Error> {
        let flags = Flags::from_arg_matches(matches)?;
        let places = matches.indices_of("metric").into_iter().flatten();
        let mut columns: Vec<_> = places.map(Some).zip(flags.metric.iter().cloned()).collect();
        let shortcuts = [
            (flags.time, "time", Column::new("time", Scope::Inclusive)),
            (flags.visits, "visits", Column::new("visits", Scope::Exclusive)),
            (flags.visitors, "visitors", Column::visitors()),
        ];
        for (_, id, column) in shortcuts.into_iter().filter(|(is_given, ..)| *is_given) {
            columns.push((matches.index_of(id), column));
        }
        columns.sort_by_key(|(place, _)| *place);
        Ok(Self { flags, columns: columns.into_iter().map(|(_, column)| column).collect() })
    }

    fn update_from_arg_matches(&mut self, matches: &clap::ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|parsed| *self = parsed)
    }
}

impl clap::Parser for Arguments {}

#[derive(Clone)]
pub(super) struct Limit(pub Column, pub f64);

impl FromStr for Limit {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let form = "give a metric and a number, such as time,0.01";
        let (metric, limit) = text.rsplit_once(',').ok_or(form)?;
        Ok(Self(metric.parse()?, limit.parse().map_err(|_| form)?))
    }
}
