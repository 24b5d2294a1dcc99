//! The command line of `otf-profiler`.

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::{Arg, CommandFactory, Parser};

/// Spellings that clap would take for several one-letter flags.
const ONE_DASH: &[(&str, &str)] = &[("-nm", "--no-metrics"), ("-fi", "--filter")];

/// Sums up an OTF2 trace: time, calls, messages, counters and I/O for each paradigm.
#[derive(Debug, Parser)]
#[command(name = "otf-profiler", args_override_self = true)]
pub struct Options {
    /// The trace's anchor file, traces.otf2
    #[arg(short, value_name = "TRACE")]
    input: Option<PathBuf>,
    /// Write PREFIX.json
    #[arg(long)]
    json: bool,
    /// The name of the output, without its suffix
    #[arg(short, value_name = "PREFIX", default_value = "result")]
    output: OsString,
    /// Leave out the counters; also spelled -nm
    #[arg(long)]
    pub no_metrics: bool,
    /// Above 0, name the output on standard error
    #[arg(short, value_name = "LEVEL", default_value_t = 0)]
    pub verbosity: u8,
    /// Print the version
    #[arg(long)]
    pub version: bool,

    #[arg(long, hide = true)]
    cube: bool,
    #[arg(long, hide = true)]
    dot: bool,
    #[arg(long, hide = true)]
    datadump: bool,
    // Buffer sizes, and options of --dot.
    #[arg(short = 'b', hide = true)]
    buffer: Option<String>,
    #[arg(short = 'f', hide = true)]
    open_files: Option<String>,
    #[arg(long, hide = true)]
    filter: Option<String>,
    #[arg(short, long, hide = true)]
    top: Option<String>,
    #[arg(short, long, hide = true)]
    rank: Option<String>,
    /// What a pattern after -i matched beyond one trace, or the values of unknown flags.
    #[arg(hide = true)]
    others: Vec<PathBuf>,
    #[arg(skip)]
    pub unknown_flags: Vec<String>,
}

impl Options {
    /// `words` start with the command's name. Unknown flags are no error.
    pub fn from_words(words: impl IntoIterator<Item = OsString>) -> Result<Self, clap::Error> {
        let mut command = Self::command();
        command.build();
        let (mut known, mut unknown_flags) = (Vec::new(), Vec::new());
        for word in words {
            let text = word.to_string_lossy();
            let text = ONE_DASH.iter().find(|row| row.0 == text).map_or(&*text, |row| row.1);
            if !text.starts_with('-') {
                known.push(word);
            } else if command.get_arguments().any(|argument| is_spelled(argument, text)) {
                known.push(text.into());
            } else {
                unknown_flags.push(text.into());
            }
        }
        Ok(Self { unknown_flags, ..Self::try_parse_from(known)? })
    }

    /// The trace to read and the file to write.
    pub fn files(&self) -> Result<(PathBuf, PathBuf)> {
        for (asked, flag, help) in [
            (self.cube, "--cube", "`scout traces.otf2` writes time and visits to scout.cubex"),
            (self.dot, "--dot", "`cube_calltree` prints the call tree of a .cubex file"),
            (self.datadump, "--datadump", "`cube_dump` prints the values of a .cubex file"),
        ] {
            if asked {
                bail!("cannot write {flag}\n  cause: the only output is --json\n  help: {help}");
            }
        }
        let Some(input) = self.input.as_ref().filter(|_| self.json) else {
            bail!("both -i and --json are needed\n  help: otf-profiler -i DIR/traces.otf2 --json");
        };
        if let Some(other) = self.others.iter().find(|it| it.extension() == Some("otf2".as_ref())) {
            bail!(
                "several traces are given, and it reads one\n  help: name one, such as '{}'",
                other.display()
            );
        }
        let mut output = self.output.clone();
        output.push(".json");
        let anchor = if input.is_dir() { input.join("traces.otf2") } else { input.clone() };
        Ok((anchor, output.into()))
    }
}

fn is_spelled(argument: &Arg, word: &str) -> bool {
    argument.get_long().is_some_and(|long| word.strip_prefix("--") == Some(long))
        || argument.get_short().is_some_and(|short| word == format!("-{short}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(line: &str) -> Options {
        Options::from_words(format!("otf-profiler {line}").split(' ').map(Into::into)).unwrap()
    }

    #[test]
    fn unknown_flags_and_tuning_change_nothing() {
        let options = parse("--new 3 -i a/t.otf2 -nm -fi 5 -b 1024 --json -xy -o run.1");
        assert_eq!(options.files().unwrap(), ("a/t.otf2".into(), "run.1.json".into()));
        assert!(options.no_metrics);
        assert_eq!(options.unknown_flags, ["--new", "-xy"]);
    }

    #[test]
    fn what_cannot_be_done_is_refused_by_name() {
        for (line, part) in [
            ("-i t.otf2 --json --cube", "cannot write --cube"),
            ("-i t.otf2 --dot", "cannot write --dot"),
            ("-i t.otf2 --datadump", "cannot write --datadump"),
            ("-i t.otf2", "--json"),
            ("--json", "-i"),
            ("-i a/t.otf2 b/t.otf2 --json", "several traces"),
        ] {
            let message = parse(line).files().unwrap_err().to_string();
            assert!(message.contains(part), "{line}: {message}");
        }
    }
}
