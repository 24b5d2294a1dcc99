//! Reads the `//@` and `!@` comments of a test program.

use anyhow::{Context, Result, bail};
use regex::{Regex, RegexBuilder};

/// One way to build and run a program, with what must come of it.
#[derive(Clone, Default)]
pub struct Case {
    pub name: Option<String>,

    pub compilers: Vec<String>,
    pub levels: Vec<String>,
    pub probes: Vec<String>,
    pub mpis: Vec<String>,
    pub cpu_features: Vec<String>,

    pub flags: Vec<String>,
    pub link_flags: Vec<String>,
    pub scorep_flags: Vec<String>,
    pub needs_cuda_headers: bool,
    pub sources: Vec<String>,
    pub libraries: Vec<Library>,

    pub ranks: Option<u32>,
    pub arguments: Vec<String>,
    pub environment: Vec<(String, String)>,
    pub filter: Option<String>,

    pub status: i32,
    pub stderr: Vec<Regex>,
    pub not_stderr: Vec<Regex>,
    /// Files of the experiment directory, and what they must contain.
    pub files: Vec<(String, Regex)>,
    pub locations: Option<Vec<String>>,
    /// The text of each tree, by the locations it is summed over; empty for all.
    pub trees: Vec<(String, String)>,
    /// Regions that trees leave out, with all below them.
    pub ignored: Vec<String>,
    pub totals: Vec<String>,
    /// What `otf2-print` must show of a second run, with tracing on.
    pub trace: Vec<Regex>,
}

#[derive(Clone)]
pub struct Library {
    pub source: String,
    pub instrumented: bool,
    /// If not, the program loads it with `dlopen`.
    pub linked: bool,
}

struct Directive<'a> {
    line: usize,
    key: &'a str,
    /// What follows the colon, then the indented lines below.
    value: String,
}

/// Directives before the first `case:` hold for every case.
pub fn parse(source: &str) -> Result<Vec<Case>> {
    let mut common = Case::default();
    let mut cases: Vec<Case> = Vec::new();
    for Directive { line, key, value } in split(source)? {
        if key == "case" {
            cases.push(Case { name: Some(value), ..common.clone() });
        } else {
            let case = cases.last_mut().unwrap_or(&mut common);
            case.apply(key, value).with_context(|| format!("line {line}"))?;
        }
    }
    Ok(if cases.is_empty() { vec![common] } else { cases })
}

fn split(source: &str) -> Result<Vec<Directive<'_>>> {
    let mut directives: Vec<Directive> = Vec::new();
    for (line, text) in (1..).zip(source.lines()) {
        let Some(text) = text.strip_prefix("//@ ").or_else(|| text.strip_prefix("!@ ")) else {
            continue;
        };
        if let Some(nested) = text.strip_prefix("  ") {
            let last =
                directives.last_mut().with_context(|| format!("line {line}: no directive"))?;
            last.value.extend([nested, "\n"]);
        } else {
            let (key, value) =
                (text.split_once(": ").or_else(|| Some((text.strip_suffix(':')?, ""))))
                    .with_context(|| format!("line {line}: expected 'key: value'"))?;
            directives.push(Directive { line, key, value: value.to_owned() });
        }
    }
    Ok(directives)
}

impl Case {
    fn apply(&mut self, key: &str, value: String) -> Result<()> {
        let words = || shell_words::split(&value);
        let library =
            |instrumented, linked| Library { source: value.clone(), instrumented, linked };
        match key {
            "compilers" => self.compilers = words()?,
            "levels" => self.levels = words()?,
            "probes" => self.probes = words()?,
            "mpi" => self.mpis = words()?,
            "cpu" => self.cpu_features.extend(words()?),
            "flags" => self.flags.extend(words()?),
            "link-flags" => self.link_flags.extend(words()?),
            "scorep-flags" => self.scorep_flags.extend(words()?),
            "headers" if value == "cuda" => self.needs_cuda_headers = true,
            "sources" => self.sources.extend(words()?),
            "library" => self.libraries.push(library(true, true)),
            "plain-library" => self.libraries.push(library(false, true)),
            "plugin" => self.libraries.push(library(true, false)),
            "ranks" => self.ranks = Some(value.parse()?),
            "arguments" => self.arguments = words()?,
            "env" => {
                for word in words()? {
                    let (name, value) = word.split_once('=').context("expected NAME=value")?;
                    self.environment.push((name.to_owned(), value.to_owned()));
                }
            }
            "filter" => self.filter = Some(value),
            "status" => self.status = value.parse()?,
            "stderr" => self.stderr.push(pattern(&value)?),
            "not-stderr" => self.not_stderr.push(pattern(&value)?),
            "file" => {
                let (name, content) = value.split_once(' ').unwrap_or((&value, ""));
                self.files.push((name.to_owned(), pattern(content)?));
            }
            "locations" => self.locations = Some(value.split(", ").map(str::to_owned).collect()),
            "ignore" => self.ignored.push(value),
            "total" => self.totals.push(value),
            "trace" => self.trace.push(pattern(value.trim_end())?),
            "tree" => self.set_tree("", value),
            _ => match key.strip_prefix("tree on ") {
                Some(scope) => self.set_tree(scope, value),
                None => bail!("unknown directive '{key}'"),
            },
        }
        Ok(())
    }

    fn set_tree(&mut self, scope: &str, text: String) {
        self.trees.retain(|(other, _)| other != scope);
        self.trees.push((scope.to_owned(), text));
    }
}

fn pattern(text: &str) -> Result<Regex> {
    Ok(RegexBuilder::new(text).multi_line(true).build()?)
}
