//! Holds a measured run against the plain run and the directives.

use std::collections::HashMap;
use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use anyhow::{Context, Result, ensure};
use regex::{Captures, Regex};
use scorep_tests::profile::{self, Profile};
use scorep_tests::trace::{self, Trace};

use crate::directives::Case;
use crate::matrix::Test;
use crate::run::Outcome;
use scorep_tests::tree::{self, View};

pub fn check(test: &Test, plain: &Outcome, measured: &Outcome) -> Result<Profile> {
    let case = &test.case;
    check_unharmed(case, plain, measured)?;
    for pattern in &case.stderr {
        ensure!(pattern.is_match(&measured.stderr), "standard error lacks /{pattern}/");
    }
    for pattern in &case.not_stderr {
        ensure!(!pattern.is_match(&measured.stderr), "standard error has /{pattern}/");
    }

    let experiment = profile::experiment_directory(&measured.directory)?;
    check_files(case, &experiment)?;
    let profile = Profile::read(&experiment.join("profile.cubex"))?;
    let root = &profile.region(0).name;
    ensure!(*root == test.program(), "the root is '{root}', not the program");
    if let Some(expected) = &case.locations {
        let found: Vec<_> = profile.definitions.locations.iter().map(|it| &it.name).collect();
        ensure!(expected.iter().eq(found.iter().copied()), "the locations are {found:?}");
    }

    let variables = Variables::collect(test, &measured.stderr)?;
    let ignored: Vec<_> = case.ignored.iter().map(|name| variables.fill(name)).collect();
    for (scope, text) in &case.trees {
        View::new(&profile, scope, &ignored)?.check(&variables.fill(text))?;
    }
    case.totals.iter().try_for_each(|line| tree::check_total(&profile, &variables.fill(line)))?;
    Ok(profile)
}

/// Printing more than this would take most of the suite's time.
const MAX_PRINTED_VISITS: f64 = 50_000.0;

pub fn check_traced(test: &Test, plain: &Outcome, traced: &Outcome) -> Result<()> {
    let profile = check(test, plain, traced).context("with tracing on")?;
    let experiment = profile::experiment_directory(&traced.directory)?;
    trace::check_estimate(&experiment)?;
    let anchor = experiment.join("traces.otf2");
    let visits =
        |node| profile.locations().map(|at| profile.value("visits", node, at)).sum::<f64>();
    if test.case.trace.is_empty() && profile.nodes().map(visits).sum::<f64>() > MAX_PRINTED_VISITS {
        return trace::validate(&anchor);
    }
    let trace = Trace::read(&anchor)?;
    for pattern in &test.case.trace {
        ensure!(pattern.is_match(&trace.text), "the trace lacks /{pattern}/:\n{}", trace.text);
    }
    trace.compare(&profile)
}

fn check_unharmed(case: &Case, plain: &Outcome, measured: &Outcome) -> Result<()> {
    ensure!(
        plain.status.code() == Some(case.status),
        "the plain program ended with {}\n{}{}",
        plain.status,
        plain.stdout,
        plain.stderr
    );
    ensure!(
        (measured.status, &measured.stdout) == (plain.status, &plain.stdout),
        "measuring changed the program\nplain ({}):\n{}measured ({}):\n{}",
        plain.status,
        plain.stdout,
        measured.status,
        measured.stdout
    );
    Ok(())
}

fn check_files(case: &Case, experiment: &Path) -> Result<()> {
    for (name, pattern) in &case.files {
        let content = fs::read_to_string(experiment.join(name)).with_context(|| name.clone())?;
        ensure!(pattern.is_match(&content), "{name} lacks /{pattern}/:\n{content}");
    }
    Ok(())
}

/// What `${name}` stands for: the number of a source line marked `<- name`, or a count that the
/// program printed on standard error as `name=123`.
struct Variables(HashMap<String, String>);

impl Variables {
    fn collect(test: &Test, stderr: &str) -> Result<Self> {
        let mut values = HashMap::new();
        let case = &test.case;
        let others = case.sources.iter().chain(case.libraries.iter().map(|it| &it.source));
        for source in others.map(|name| test.beside_source(name)).chain([test.source.clone()]) {
            for (number, line) in (1u32..).zip(fs::read_to_string(source)?.lines()) {
                if let Some((_, name)) = line.rsplit_once(" <- ") {
                    values.insert(name.to_owned(), number.to_string());
                }
            }
        }
        let printed = stderr.lines().filter_map(|line| line.split_once('='));
        values.extend(printed.map(|(name, value)| (name.to_owned(), value.to_owned())));
        Ok(Self(values))
    }

    /// An unknown name stays, and so fails the comparison.
    fn fill(&self, text: &str) -> String {
        static USE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\$\{(\w+)\}").unwrap());
        let value = |found: &Captures| self.0.get(&found[1]).map_or(&found[0], |it| it).to_owned();
        USE.replace_all(text, value).into_owned()
    }
}
