//! `skin [flags] COMPILER...`: `scorep` under Scalasca's spellings.

use std::env;
use std::ffi::OsString;

use anyhow::anyhow;

use crate::commands::{self, Failure, say};

const UNSUPPORTED: u8 = 99;

/// Each flag, with the flags of `scorep` that it stands for.
const FLAGS: &[(&str, &[&str])] = &[
    ("-comp=all", &["--compiler"]),
    ("-comp=none", &["--nocompiler"]),
    ("-mode=auto", &[]),
    ("-mode=none", &["--nocompiler", "--mpp=none", "--thread=none"]),
    ("-mode=serial", &["--mpp=none", "--thread=none"]),
    ("-mode=mpi", &["--mpp=mpi"]),
    ("-mode=omp", &["--thread=omp"]),
    ("-mode=ompi", &["--thread=omp", "--mpp=mpi"]),
    ("-pomp", &["--pomp"]),
    ("-pdt", &["--pdt"]),
    ("-tau", &["--pdt"]),
    ("-v", &["-v"]),
];

/// Variables that stand for the start of a flag.
const VARIABLES: &[(&str, &str)] = &[("SKIN_MODE", "-mode="), ("SKIN_COMP", "-comp=")];

/// For the help and the manuals. clap cannot parse long flags with one dash.
pub fn command() -> clap::Command {
    let row = |(flag, meaning): &(&str, &[&str])| format!("  {flag:<14}{}\n", meaning.join(" "));
    clap::Command::new("skin")
        .about("Build a program for measurement, by running scorep")
        .override_usage("skin [FLAGS] <COMPILER> [ARGUMENTS]...")
        .after_help(format!(
            "Flags with two dashes go to scorep as they are. These are translated:\n\n{}\n\
             SKIN_COMP and SKIN_MODE give the values of -comp and -mode.",
            FLAGS.iter().map(row).collect::<String>()
        ))
}

/// Returns only if there is nothing to build, or `scorep` cannot be started.
pub fn run(words: Vec<OsString>) -> Result<(), Failure> {
    if words.first().is_some_and(|word| word == "-h" || word == "-help" || word == "--help") {
        say!("{}", command().render_help());
        return Ok(());
    }
    let mut scorep = commands::own("scorep");
    scorep.args(translate(words, |name| env::var(name).ok())?);
    say!("-> {}", commands::line(&scorep));
    Err(commands::exec(scorep))
}

fn translate(
    mut words: Vec<OsString>,
    variable: impl Fn(&str) -> Option<String>,
) -> Result<Vec<OsString>, Failure> {
    let is_flag = |word: &&OsString| word.as_encoded_bytes().starts_with(b"-");
    let compiler = words.split_off(words.iter().take_while(is_flag).count());
    if compiler.is_empty() {
        return Err(anyhow!("no compiler is given\n  help: skin mpicc -O2 app.c -o app").into());
    }
    for (name, start) in VARIABLES {
        let is_given = words.iter().any(|word| word.to_string_lossy().starts_with(start));
        if let Some(value) = variable(name).filter(|value| !value.is_empty() && !is_given) {
            words.insert(0, format!("{start}{}", value.to_lowercase()).into());
        }
    }
    let mut translated = Vec::new();
    for word in words {
        match FLAGS.iter().find(|row| word == row.0) {
            Some((_, flags)) => translated.extend(flags.iter().map(OsString::from)),
            None if word.as_encoded_bytes().starts_with(b"--") => translated.push(word),
            None => return Err(refusal(&word.to_string_lossy())),
        }
    }
    Ok([translated, compiler].concat())
}

fn refusal(flag: &str) -> Failure {
    let (cause, help, status) = match flag {
        "-user" => ("it asks for EPIK's macros", "write --user, for Score-P's", UNSUPPORTED),
        _ if flag.starts_with("-comp=") => {
            ("it takes all or none", "choose functions by --instrument-filter=FILE", UNSUPPORTED)
        }
        _ => ("skin has no such flag", "`skin -h` lists them", 1),
    };
    Failure { error: anyhow!("cannot use '{flag}'\n  cause: {cause}\n  help: {help}"), status }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn translated(line: &str, mode: &str) -> Result<OsString, u8> {
        let variable = |name: &str| (name == "SKIN_MODE").then(|| mode.into());
        let words = translate(line.split(' ').map(Into::into).collect(), variable);
        words.map(|words| words.join(" ".as_ref())).map_err(|failure| failure.status)
    }

    #[test]
    fn flags_end_at_the_compiler_and_beat_variables() {
        for (line, mode, expected) in [
            ("-comp=none --user cc -v -user", "", "--nocompiler --user cc -v -user"),
            ("cc a.c", "OMPI", "--thread=omp --mpp=mpi cc a.c"),
            ("-mode=serial cc", "mpi", "--mpp=none --thread=none cc"),
        ] {
            assert_eq!(translated(line, mode), Ok(expected.into()));
        }
    }

    #[test]
    fn refusals_have_their_statuses() {
        for (line, status) in [("-user cc", 99), ("-comp=main cc", 99), ("-x cc", 1), ("-v", 1)] {
            assert_eq!(translated(line, ""), Err(status), "{line}");
        }
    }
}
