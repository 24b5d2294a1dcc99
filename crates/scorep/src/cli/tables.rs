//! clap definitions of the commands that parse by a table of their own. They serve the manuals only.

use clap::builder::PossibleValue;
use clap::{Arg, ArgAction, Command, ValueHint};
use scorep_driver::{options, wrapper};
use scorep_query::config;

pub fn scorep() -> Command {
    let compiler = Arg::new("COMPILER")
        .help("the compiler and its arguments; use scorep both to compile and to link")
        .required(true)
        .num_args(1..)
        .trailing_var_arg(true)
        .value_hint(ValueHint::CommandWithArguments);
    from_table("scorep", options::documented())
        .about("Build a program that records its performance")
        .arg(compiler)
        .after_long_help(format!(
            "The program reads these environment variables when it starts.\n\n{}",
            scorep_config::help().replace("\n  ", "\n    ")
        ))
}

pub fn config() -> Command {
    from_table("scorep-config", config::documented())
        .about("Print the flags that scorep would add to a compiler command")
}

pub fn wrapper() -> Command {
    let create = Arg::new("create").long("create").num_args(1..=2);
    Command::new(wrapper::MAKER)
        .about("Make and explain the scorep-<compiler> commands")
        .arg(create.value_names(["COMPILER", "DIRECTORY"]).help("make a wrapper for this compiler"))
        .after_long_help(wrapper::help())
}

/// A row has spellings such as `-v, --verbose=N` or `--mpp=mpi`, and their help. Capitals after
/// the `=` stand for any value; rows that differ only in another value become one argument.
fn from_table(
    name: &'static str,
    rows: impl Iterator<Item = (&'static str, &'static str)>,
) -> Command {
    let mut arguments: Vec<Arg> = Vec::new();
    for (names, help) in rows {
        let short = names.strip_prefix('-').and_then(|it| it.chars().next()).filter(|c| *c != '-');
        for spelling in names.split(", ").filter_map(|it| it.strip_prefix("--")) {
            let (long, value) = spelling.split_once('=').unwrap_or((spelling, ""));
            let known = arguments.iter().position(|it| it.get_id() == long);
            let argument =
                known.map_or_else(|| Arg::new(long).long(long), |at| arguments.remove(at));
            let valued = |argument: Arg| argument.action(ArgAction::Set).require_equals(true);
            arguments.push(if value.is_empty() {
                let is_free = !arguments.iter().any(|it| it.get_short() == short);
                argument.short(short.filter(|_| is_free)).action(ArgAction::SetTrue).help(help)
            } else if value.chars().all(|c| c.is_ascii_uppercase()) {
                let least = usize::from(known.is_none());
                valued(argument).value_name(value).num_args(least..=1).help(help)
            } else {
                let mut values = argument.get_possible_values();
                values.push(PossibleValue::new(value).help(help));
                valued(argument).value_name("VALUE").value_parser(values)
            });
        }
    }
    Command::new(name).disable_help_flag(true).disable_version_flag(true).args(arguments)
}
