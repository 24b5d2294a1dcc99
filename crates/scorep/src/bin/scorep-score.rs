//! `scorep-score [options] <profile>`: where the time went, and how large a trace would be.

#![forbid(unsafe_code)]

use std::fmt::Display;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, anyhow, bail};
use clap::{CommandFactory, Parser};
use scorep::cli::score::{Arguments, NAME};
use scorep_analysis::score::{self, Criteria, GeneratedFilter, Layout, Score, Table};
use scorep_filter::{Filter, printable};

fn main() -> ExitCode {
    let result = match Arguments::try_parse() {
        Ok(_) if std::env::args_os().len() == 1 => print(Arguments::command().render_long_help()),
        Ok(arguments) if arguments.version => print(scorep::version_line() + "\n"),
        Ok(arguments) => run(arguments),
        Err(help) if !help.use_stderr() => print(help),
        Err(error) => {
            Err(anyhow!("{}", error.to_string().trim_start_matches("error: ").trim_end()))
        }
    };
    scorep::conclude(NAME, result)
}

fn run(mut arguments: Arguments) -> Result<()> {
    let path = take_profile(&mut arguments)?;
    let criteria = arguments.generate.map(|list| {
        let list = list.unwrap_or_default();
        list.to_string_lossy().parse::<Criteria>().map_err(|fault| anyhow!("after -g: {fault}"))
    });
    let criteria = criteria.transpose()?;
    let filter = arguments.filter.as_deref().map(Filter::load).transpose()?;

    let opened = scorep_merge::open_profile(&path).map_err(|cause| unreadable(&path, cause))?;
    let score = score::score(&opened.profile, filter.as_ref(), arguments.counters)
        .map_err(|cause| unreadable(&path, cause))?;
    let layout = Layout {
        shows_regions: arguments.regions,
        shows_mangled_names: arguments.mangled,
        sort_key: arguments.sort,
    };
    print(Table { score: &score, layout })?;

    if let Some(reason) = opened.partial() {
        note(format_args!("this profile is partial: {}", printable(reason)));
    }
    if opened.late_parts > 0 {
        note(format_args!(
            "this includes what {} rank(s) did after MPI_Finalize",
            opened.late_parts
        ));
    }
    for pattern in filter.iter().flat_map(Filter::unmatched_patterns) {
        note(format_args!("the pattern '{}' matched nothing", printable(&pattern)));
    }
    criteria.map_or(Ok(()), |criteria| generate(&score, &criteria))
}

fn take_profile(arguments: &mut Arguments) -> Result<PathBuf> {
    // In `-g profile.cubex` the list is left out.
    if arguments.profiles.is_empty() {
        let word = arguments.generate.as_mut().and_then(Option::take);
        arguments.profiles.extend(word.map(PathBuf::from));
    }
    match arguments.profiles.as_slice() {
        [] => bail!("no profile is given\n  help: scorep-score -r scorep-*/profile.cubex"),
        [directory] if directory.is_dir() => Ok(directory.join("profile.cubex")),
        [file] => Ok(file.clone()),
        several @ [.., last] => bail!(
            "{} profiles are given, and it reads one\n  help: name one, such as '{}'",
            several.len(),
            last.display()
        ),
    }
}

fn unreadable(path: &Path, cause: impl Display) -> anyhow::Error {
    let path_text = printable(&path.to_string_lossy());
    let help = match path.exists() {
        true => "give the profile.cubex of a finished run; if this is a copy, copy it again",
        false => "a run leaves profile.cubex in a directory scorep-*, where it was started",
    };
    anyhow!("cannot read the profile '{path_text}'\n  cause: {cause}\n  help: {help}")
}

fn generate(score: &Score, criteria: &Criteria) -> Result<()> {
    let filter = GeneratedFilter::new(score, criteria);
    let name = filter.file_name;
    let backup = filter
        .save(Path::new(""))
        .map_err(|cause| anyhow!("cannot write '{name}' here: {cause}"))?;
    if let Some(backup) = backup {
        note(format_args!("the earlier '{name}' is now '{}'", backup.display()));
    }
    note(format_args!(
        "wrote '{name}', which drops {} region(s); run with SCOREP_FILTERING_FILE={name}",
        filter.region_count
    ));
    Ok(())
}

fn print(text: impl Display) -> Result<()> {
    scorep::print(text.to_string()).map_err(|cause| anyhow!("cannot print: {cause}"))
}

fn note(text: impl Display) {
    // Unlike `eprintln!`, this survives `2>&1 | head`.
    _ = writeln!(io::stderr(), "{NAME}: note: {text}");
}
