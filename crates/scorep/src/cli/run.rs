//! The command line of `scorep-run`, made from its table of options.

use std::ffi::{OsStr, OsString};

use clap::builder::PossibleValuesParser;
use clap::{Arg, ArgAction, ArgMatches, Command, ValueHint, value_parser};
use scorep_run::{Argument, OPTIONS, RunOption};

pub const NAME: &str = "scorep-run";
pub const VERSION: &str = "version";
pub const COMMAND: &str = "COMMAND";

pub fn command() -> Command {
    let version = Arg::new(VERSION).long(VERSION).action(ArgAction::SetTrue);
    let command = Arg::new(COMMAND)
        .help("The program, or a script that starts it, and its arguments")
        .required_unless_present(VERSION)
        .num_args(1..)
        .trailing_var_arg(true)
        .value_parser(value_parser!(OsString))
        .value_hint(ValueHint::CommandWithArguments);
    Command::new(NAME)
        .about("Measure a program that was never instrumented")
        .after_help("Example: mpirun -n 4 scorep-run --trace -o results ./app input.dat")
        .args_override_self(true)
        .args(OPTIONS.iter().map(argument))
        .args([version.help("Print the version"), command])
}

fn argument(option: &RunOption) -> Arg {
    let argument = Arg::new(option.long).long(option.long).short(option.short);
    let help = |value: &str| format!("{} [{}{value}]", option.help, option.variable);
    let valued = |name| argument.clone().value_name(name).help(help(""));
    match option.argument {
        Argument::Fixed(value) => {
            argument.action(ArgAction::SetTrue).help(help(&format!("={value}")))
        }
        Argument::Text(name) => valued(name).value_parser(value_parser!(OsString)),
        Argument::Path(name) => {
            valued(name).value_parser(value_parser!(OsString)).value_hint(ValueHint::AnyPath)
        }
        Argument::List(words) => valued("LIST")
            .action(ArgAction::Append)
            .value_delimiter(',')
            .value_parser(PossibleValuesParser::new(words.split(' '))),
    }
}

/// The options that were given, each with the value for its variable.
pub fn chosen(matches: &ArgMatches) -> Vec<(&'static RunOption, OsString)> {
    let value = |option: &RunOption| match option.argument {
        Argument::Fixed(value) => matches.get_flag(option.long).then(|| value.into()),
        _ => Some(matches.get_raw(option.long)?.collect::<Vec<_>>().join(OsStr::new(","))),
    };
    OPTIONS.iter().filter_map(|option| Some((option, value(option)?))).collect()
}
