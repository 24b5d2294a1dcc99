//! `scalasca [options] ACTION...`: one name for `skin`, `scan` and `square`.

use std::ffi::OsString;

use anyhow::anyhow;

use crate::COMPATIBLE_VERSION;
use crate::commands::{self, Failure, say};

#[derive(Clone, Copy)]
enum Effect {
    Run(&'static str),
    DryRun,
    Verbose,
    Version,
    Configuration,
    Specification,
    Help,
}

/// Spellings, effect and help. A long spelling also takes two dashes.
#[rustfmt::skip]
const FLAGS: &[(&str, Effect, &str)] = &[
    ("-instrument -inst -i", Effect::Run("skin"), "build a program: run skin"),
    ("-analyze -analyse -anal -a", Effect::Run("scan"), "measure and analyse it: run scan"),
    ("-examine -exam -explore -e", Effect::Run("square"), "look at the results: run square"),
    ("-dry-run -n", Effect::DryRun, "show that command and do not run it"),
    ("-verbose -v", Effect::Verbose, "show that command"),
    ("-version -V", Effect::Version, "print the release of Scalasca that these commands follow"),
    ("-show-config -c", Effect::Configuration, "describe this installation"),
    ("-remap-specfile", Effect::Specification, "print a path for cube_remap2 -r"),
    ("-help -quickref -h", Effect::Help, "print this help"),
];

/// For the help and the manuals. clap cannot parse long flags with one dash.
pub fn command() -> clap::Command {
    let rows = FLAGS.iter().map(|(spellings, _, help)| format!("  {spellings:<29}{help}\n"));
    clap::Command::new("scalasca")
        .about("Build, measure and examine a program as with Scalasca (part of scorep-rs)")
        .override_usage("scalasca [-n] [-v] <-instrument|-analyze|-examine> [ARGUMENTS]...")
        .disable_help_flag(true)
        .after_help(rows.collect::<String>())
}

/// Returns unless it becomes another command.
pub fn run(words: Vec<OsString>) -> Result<(), Failure> {
    let (mut is_dry, mut is_verbose) = (false, false);
    let mut words = words.into_iter();
    let mut action = loop {
        let Some(word) = words.next() else {
            return Err(anyhow!("no action is given\n\n{}", command().render_help()).into());
        };
        let (name, argument) = match effect(&word.to_string_lossy())? {
            Effect::DryRun => {
                is_dry = true;
                continue;
            }
            Effect::Verbose => {
                is_verbose = true;
                continue;
            }
            Effect::Version => return print(COMPATIBLE_VERSION),
            Effect::Help => return print(command().render_help()),
            Effect::Run(name) => (name, None),
            Effect::Configuration => ("scorep-info", Some("config-summary")),
            Effect::Specification => ("scorep-config", Some("--remap-specfile")),
        };
        let mut action = commands::own(name);
        action.args(argument);
        break action;
    };
    action.args(words);
    if is_dry || is_verbose {
        say!("{}", commands::line(&action));
    }
    if is_dry { Ok(()) } else { Err(commands::exec(action)) }
}

fn print(text: impl std::fmt::Display) -> Result<(), Failure> {
    say!("{text}");
    Ok(())
}

fn effect(word: &str) -> anyhow::Result<Effect> {
    let flag = word.strip_prefix('-').filter(|it| it.starts_with('-') && it.len() > 2);
    let row = FLAGS.iter().find(|row| row.0.split(' ').any(|it| it == flag.unwrap_or(word)));
    row.map(|row| row.1)
        .ok_or_else(|| anyhow!("'{word}' is no action or option\n  help: `scalasca -h` lists them"))
}
