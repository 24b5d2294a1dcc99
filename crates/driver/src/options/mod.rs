//! The flags of `scorep` itself, which come before the compiler's name.

mod table;

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

use crate::{Error, Invocation, Paradigm};
use table::{Effect, FLAGS, Flag};

/// How to instrument.
#[derive(Debug, Default)]
pub struct Options {
    pub verbosity: u32,
    pub dry_run: bool,
    pub no_probes: bool,
    pub portable_probes: bool,
    pub keep_tail_calls: bool,
    /// The files of `--instrument-filter`, in order.
    pub filters: Vec<PathBuf>,
    /// Paradigms that were switched on or off; the others are detected.
    pub paradigms: BTreeMap<Paradigm, bool>,
    /// Remarks for the user about flags that have no effect.
    pub notes: Vec<String>,
}

/// What a command line asks for.
#[derive(Debug)]
pub enum Request {
    Compile(Options, Invocation),
    /// Run this as it is.
    Plain(Invocation),
    /// Print this text.
    Help(String),
    Version,
    Revision,
}

pub const USAGE: &str = "scorep [flags] <compiler> <compiler arguments>";

/// Reads the words after `scorep`. The first one that does not start with `-` is the compiler.
pub fn parse(words: impl IntoIterator<Item = OsString>) -> Result<Request, Error> {
    let mut parser = Parser::default();
    let mut words = words.into_iter();
    while let Some(word) = words.next() {
        if !word.as_encoded_bytes().starts_with(b"-") {
            let command = Invocation { program: word, arguments: words.collect() };
            return Ok(Request::Compile(parser.finish()?, command));
        }
        if let Some(request) = parser.read(&word)? {
            return Ok(request);
        }
    }
    Err(Error::new(
        "no compiler given",
        format!("the usage is: {USAGE}"),
        "try 'scorep gcc -O2 app.c -o app', or 'scorep --help'",
    ))
}

/// The spellings, separated by `, `, and the help of each flag that the help describes.
pub fn documented() -> impl Iterator<Item = (&'static str, &'static str)> {
    FLAGS.iter().filter(|flag| !flag.help.is_empty()).map(|flag| (flag.names, flag.help))
}

/// Whether `word` names a flag, whatever its value.
pub fn knows(word: &str) -> bool {
    let name = word.split('=').next();
    FLAGS.iter().flat_map(Flag::spellings).any(|spelling| spelling.split('=').next() == name)
}

#[derive(Default)]
struct Parser {
    options: Options,
    /// The first flag seen of each group whose values exclude each other.
    groups: BTreeMap<&'static str, &'static str>,
    /// Features that were switched on although this build lacks them. A later flag may undo that.
    missing: BTreeMap<&'static str, Error>,
}

impl Parser {
    fn read(&mut self, typed: &OsStr) -> Result<Option<Request>, Error> {
        let word = typed.to_string_lossy();
        let words = match word.strip_prefix("--io=") {
            Some(list) => list.split(',').map(|item| format!("--io={item}")).collect(),
            None => vec![word.into_owned()],
        };
        for word in &words {
            for effect in find(word)?.effects {
                if let Some(request) = self.apply(effect, word, typed)? {
                    return Ok(Some(request));
                }
            }
        }
        Ok(None)
    }

    fn apply(
        &mut self,
        effect: &Effect,
        word: &str,
        typed: &OsStr,
    ) -> Result<Option<Request>, Error> {
        match *effect {
            Effect::Help => return Ok(Some(Request::Help(help()))),
            Effect::Values(group) => return Ok(Some(Request::Help(describe(group)))),
            Effect::Version => return Ok(Some(Request::Version)),
            Effect::Revision => return Ok(Some(Request::Revision)),
            Effect::Verbosity => self.options.verbosity = verbosity(word)?,
            Effect::Filter => {
                let path = typed.as_bytes().splitn(2, |&byte| byte == b'=').last();
                self.options.filters.push(OsStr::from_bytes(path.unwrap_or_default()).into());
            }
            Effect::Set(set) => set(&mut self.options),
            Effect::Choose(group, value) => self.choose(group, value)?,
            Effect::Switch(paradigm, on) => drop(self.options.paradigms.insert(paradigm, on)),
            Effect::Note(note) => self.options.notes.push(format!("'{word}' {note}")),
            Effect::Missing(feature, help) => {
                let cause = format!("this build has no {feature}");
                let error = Error::new(format!("'{word}' is not available"), cause, help);
                self.missing.insert(feature, error);
            }
            Effect::Unneeded(feature) => drop(self.missing.remove(feature)),
        }
        Ok(None)
    }

    fn choose(&mut self, group: &'static str, value: &'static str) -> Result<(), Error> {
        let first = *self.groups.entry(group).or_insert(value);
        if first == value {
            return Ok(());
        }
        Err(Error::new(
            format!("'{group}={first}' and '{group}={value}' contradict each other"),
            format!("{group} takes one value"),
            "remove one of them, or both to have the value detected",
        ))
    }

    fn finish(mut self) -> Result<Options, Error> {
        if self.options.dry_run {
            self.options.verbosity = self.options.verbosity.max(1);
        }
        self.missing.into_values().next().map_or(Ok(self.options), Err)
    }
}

fn find(word: &str) -> Result<&'static Flag, Error> {
    if let Some(flag) = FLAGS.iter().find(|flag| flag.matches(word)) {
        return Ok(flag);
    }
    let start = format!("{}=", word.split_once('=').map_or(word, |(name, _)| name));
    let forms: Vec<_> =
        FLAGS.iter().flat_map(Flag::spellings).filter(|form| form.starts_with(&start)).collect();
    let (cause, help) = if forms.is_empty() {
        let help = "put the compiler's flags after its name; 'scorep --help' lists scorep's";
        ("scorep has no such flag", help.to_owned())
    } else {
        ("its value is missing or unknown", format!("write one of: {}", forms.join(", ")))
    };
    Err(Error::new(format!("unknown parameter '{word}'"), cause, help))
}

fn verbosity(word: &str) -> Result<u32, Error> {
    word.split_once('=').map_or(Ok(1), |(_, level)| level.parse()).map_err(|cause| {
        Error::new(format!("'{word}' gives no verbosity level"), cause, "use 0, 1 or 2")
    })
}

fn help() -> String {
    let list = |wanted: fn(&Effect) -> bool| -> String {
        let flags = FLAGS.iter().filter(|flag| flag.help.is_empty());
        let flags = flags.filter(|flag| flag.effects.iter().any(wanted));
        let names: Vec<_> = flags.flat_map(Flag::spellings).collect();
        names.chunks(4).map(|line| format!("  {}\n", line.join("  "))).collect()
    };
    format!(
        "Usage: {USAGE}\n\n\
         Runs the compiler so that the program it builds records a profile. Use it both to\n\
         compile and to link.\n\n\
         Flags:\n{}\n\
         Accepted with a note, for existing Makefiles:\n{}\n\
         Not available in this build (their --no... forms are accepted):\n{}",
        describe("-"),
        list(|effect| matches!(effect, Effect::Note(_))),
        list(|effect| matches!(effect, Effect::Missing(..))),
    )
}

/// One line for each documented flag whose spelling begins with `start`.
fn describe(start: &str) -> String {
    let flags = FLAGS.iter().filter(|flag| !flag.help.is_empty() && flag.names.starts_with(start));
    flags.map(|flag| format!("  {:<32}{}\n", flag.names, flag.help)).collect()
}
