//! `scorep-preload-init [flags] APPLICATION [DIRECTORY]`: prints a value for `LD_PRELOAD`.

#![forbid(unsafe_code)]

use std::ffi::OsStr;
use std::process::ExitCode;

use anyhow::Result;
use scorep::cli::preload_init::{NAME, parse};
use scorep_run::preload_init::{self, Prepared};

fn main() -> ExitCode {
    scorep::conclude(NAME, run())
}

fn run() -> Result<()> {
    let (arguments, flags) = parse(std::env::args_os());
    if arguments.version {
        return Ok(scorep::print(scorep::version_line() + "\n")?);
    }
    if let Some(file) = &arguments.clean {
        return preload_init::clean(file);
    }
    let (application, directory) =
        (arguments.application.as_deref(), arguments.directory.as_deref());
    let question = preload_init::question(application, flags);
    if arguments.verbose {
        eprintln!("scorep-config {}", question.join(OsStr::new(" ")).display());
    }
    let build = scorep::build()?;
    let answer = scorep_query::config::answer(question, &build)?;
    answer.notes.iter().for_each(|note| eprintln!("{NAME}: note: {note}"));
    let Prepared { value, clean_script } =
        preload_init::prepare(application, directory, &answer.text, &build.runtime)?;
    if arguments.value_only {
        return Ok(scorep::print([value.as_encoded_bytes(), b"\n"].concat())?);
    }
    Ok(scorep::print(format!(
        "Start the application with this variable, and set it for no other program:\n\n    \
         LD_PRELOAD={}\n\nAfterwards, this removes the files that were made for it:\n\n    sh {}\n",
        value.display(),
        shell_words::quote(&clean_script.to_string_lossy())
    ))?)
}
