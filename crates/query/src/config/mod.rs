//! `scorep-config`: the flags that `scorep` would add, for builds that call the compiler themselves.

mod flags;
mod table;

use std::env;
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;

use anyhow::{Context, Result, bail};
use scorep_driver::Invocation;
use scorep_driver::options::{self, Options, Request};
use scorep_paradigm::PARADIGMS;

use crate::host::Language;
use crate::{Build, support};
use flags::Link;
use table::{OPTIONS, QUESTIONS, Question, SYNONYMS};

pub const USAGE: &str = "scorep-config <question> [options]";

/// The options of `scorep` that are about its own output.
const NOT_FOR_US: &[&str] = &["-h", "-v", "--version", "--revision", "--dry-run"];

/// The spellings and the help of each documented flag.
pub fn documented() -> impl Iterator<Item = (&'static str, &'static str)> {
    documented_questions().chain(documented_options())
}

fn documented_questions() -> impl Iterator<Item = (&'static str, &'static str)> {
    QUESTIONS.iter().map(|(names, _, help)| (*names, *help)).filter(|(_, help)| !help.is_empty())
}

fn documented_options() -> impl Iterator<Item = (&'static str, &'static str)> {
    let is_for_us = |names: &str| !names.split(", ").any(|name| NOT_FOR_US.contains(&name));
    let of_scorep = options::documented().filter(move |(names, _)| is_for_us(names));
    let undetected =
        |(names, help): (_, &'static str)| (names, help.trim_end_matches(" (default: detected)"));
    OPTIONS.iter().copied().chain(of_scorep.map(undetected))
}

/// What to print.
pub struct Answer {
    pub text: OsString,
    /// For standard error.
    pub notes: Vec<String>,
}

/// Answers the last question among `words`. Without one the options are only checked, which is
/// how the language bindings find out whether they are valid.
pub fn answer(words: impl IntoIterator<Item = OsString>, build: &Build) -> Result<Answer> {
    let (mut question, mut compiler, mut for_scorep) = (None, None, Vec::new());
    let mut words = words.into_iter();
    while let Some(word) = words.next() {
        let word = respell(word);
        let text = word.to_string_lossy();
        if let Some(row) = QUESTIONS.iter().find(|row| row.0.split(", ").any(|it| it == text)) {
            question = Some(row.1);
        } else if let Some(name) = word.as_bytes().strip_prefix(b"--for=") {
            compiler = Some(OsStr::from_bytes(name).to_owned());
        } else if options::knows(&text) {
            for_scorep.push(word);
        } else if !(text == "--target" && words.next().is_some_and(|it| it == "score")) {
            bail!(
                "unknown parameter '{text}'\n  cause: scorep-config has no such question or \
                 option, or none with this value\n  help: 'scorep-config --help' lists them"
            );
        }
    }
    let mut options = match options::parse(for_scorep.into_iter().chain(["cc".into()]))? {
        Request::Compile(options, _) => options,
        Request::Help(text) => return Ok(Answer { text: text.into(), notes: Vec::new() }),
        _ => unreachable!("the table of questions has --version and --revision"),
    };
    // There is no link command to detect them in.
    for row in PARADIGMS.iter().filter(|row| row.adapter.is_some()) {
        options.paradigms.entry(row.paradigm).or_insert(false);
    }
    let query = Query { options, compiler, build };
    let text = match question {
        Some(question) => query.answer(question)?,
        None => format!("Usage: {USAGE}\nTry 'scorep-config --help'.\n").into(),
    };
    Ok(Answer { text, notes: query.options.notes })
}

fn respell(word: OsString) -> OsString {
    let synonym = SYNONYMS.iter().find_map(|(theirs, ours)| {
        let value = word.to_str()?.strip_prefix(theirs)?;
        (value.is_empty() || theirs.ends_with('=')).then(|| format!("{ours}{value}"))
    });
    synonym.map_or(word, OsString::from)
}

struct Query<'a> {
    options: Options,
    /// The value of `--for=`.
    compiler: Option<OsString>,
    build: &'a Build,
}

impl Query<'_> {
    fn answer(&self, question: Question) -> Result<OsString> {
        let Self { options, build, .. } = self;
        let compiling = |language, stage| {
            let compiler = self.compiler(language)?;
            flags::for_source(options, &compiler, language, stage, &build.runtime).map(shell_line)
        };
        let link = || Link::new(options, &self.compiler(Language::C)?, &build.runtime);
        let mut text = match question {
            Question::Help => help().into(),
            Question::CompileFlags(language) => compiling(language, "-c")?,
            Question::PreprocessorFlags => compiling(Language::C, "-E")?,
            Question::LinkerFlags => shell_line(link()?.flags()?),
            Question::Libraries { events, management } => {
                shell_line(link()?.libraries(events, management)?)
            }
            Question::PreloadLibraries => link()?.preload_list()?,
            Question::Constructor => build.runtime.join("lib/scorep/object.o").into(),
            Question::Compiler(language) => self.compiler(language)?.to_string().into(),
            Question::MpiCompiler(language) => {
                let (variable, default) = choose(language, MPI_COMPILERS);
                from_environment(variable).unwrap_or_else(|| default.into())
            }
            Question::Prefix => build.runtime.clone().into(),
            Question::RemapSpecification => build.runtime.join("share/scorep/scorep.spec").into(),
            Question::Version => build.version.into(),
            Question::Revision => build.revision.clone().into(),
            Question::LibraryWrapping => support::has_library_wrapping(build).to_string().into(),
            Question::Constant(text) => return Ok(text.into()),
            Question::NoSuchFile(cause) => bail!(
                "there is no such file in this installation\n  cause: {cause}\n  \
                 help: leave out the step that uses it"
            ),
        };
        // Programs that read an answer rarely trim it, so Score-P ends few with a newline.
        if matches!(question, Question::Version | Question::Revision) {
            text.push("\n");
        }
        Ok(text)
    }

    /// A variable such as `CC` may hold several words: `ccache gcc -m64`.
    fn compiler(&self, language: Language) -> Result<Invocation> {
        let (variable, default) = choose(language, COMPILERS);
        let command = self.compiler.clone().or_else(|| from_environment(variable));
        let command = command.unwrap_or_else(|| default.into());
        let words = match command.to_str().filter(|_| which::which(&command).is_err()) {
            Some(line) => shell_words::split(line).unwrap_or_default().into_iter(),
            None => return Ok(Invocation { program: command, arguments: Vec::new() }),
        };
        let mut words = words.map(OsString::from).skip_while(|word| is_scorep_or_flag(word));
        let program = words.next().with_context(|| {
            format!(
                "'{}' names no compiler\n  cause: it is empty, or a quote is not closed\n  \
                 help: correct --for= or ${variable}",
                command.display()
            )
        })?;
        Ok(Invocation { program, arguments: words.collect() })
    }
}

/// For C, C++ and Fortran: the variable that names the compiler, and the default.
type Compilers = [(&'static str, &'static str); 3];
const COMPILERS: Compilers = [("CC", "cc"), ("CXX", "c++"), ("FC", "gfortran")];
const MPI_COMPILERS: Compilers = [("MPICC", "mpicc"), ("MPICXX", "mpicxx"), ("MPIFC", "mpif90")];

fn choose(language: Language, compilers: Compilers) -> (&'static str, &'static str) {
    compilers[language as usize]
}

fn from_environment(variable: &str) -> Option<OsString> {
    env::var_os(variable).filter(|value| !value.is_empty())
}

/// What precedes the compiler in `CC='scorep --mpp=mpi gcc'`.
fn is_scorep_or_flag(word: &OsStr) -> bool {
    std::path::Path::new(word).ends_with("scorep") || word.as_bytes().starts_with(b"-")
}

/// Only words that need it are quoted, so that `$(scorep-config ...)` works under usual prefixes.
fn shell_line(words: Vec<OsString>) -> OsString {
    let mut words = words.into_iter();
    let line = words.next().map(|program| Invocation { program, arguments: words.collect() });
    line.map(|line| line.to_string()).unwrap_or_default().into()
}

fn help() -> String {
    let row = |(names, help): (&str, &str)| format!("  {names:<34}{help}\n");
    format!(
        "Usage: {USAGE}\n\n\
         Prints the flags that scorep would add, for a build that calls the compiler itself.\n\
         Nothing is detected here: ask with --mpp=mpi, --thread=omp and --cuda.\n\n\
         Questions (the last one is answered):\n{}\n\
         Options (all flags of scorep are accepted):\n{}",
        documented_questions().map(row).collect::<String>(),
        documented_options().map(row).collect::<String>(),
    )
}
