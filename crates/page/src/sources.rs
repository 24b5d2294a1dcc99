//! The source lines around the findings and the hot spots.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use scorep_report::sources::SourceText;
use scorep_report::{Experiment, Files, Report};
use serde::Serialize;

use crate::tree::Tree;

const HOT_PATHS: usize = 100;
const LINES_BEFORE: u32 = 8;
const LINES_AFTER: u32 = 40;
/// Of a function whose end is known.
const MOST_LINES: u32 = 120;
const LONGEST_LINE: usize = 200;

#[derive(Serialize)]
pub(crate) struct SourceFile {
    path: String,
    /// Whether it is younger than the experiment.
    changed: bool,
    lines: BTreeMap<u32, String>,
}

pub(crate) fn collect(experiment: &Experiment, report: &Report, tree: &Tree) -> Vec<SourceFile> {
    let mut wanted = BTreeMap::<&str, Vec<_>>::new();
    let mut want = |file, line: Option<u32>, end: Option<u32>| {
        let Some(line) = line else { return };
        let length = end.filter(|&end| end > line).map_or(LINES_AFTER, |end| end - line);
        let last = line.saturating_add(length.clamp(LINES_BEFORE, MOST_LINES));
        wanted.entry(file).or_default().push(line.saturating_sub(LINES_BEFORE)..=last);
    };
    for site in report.findings.iter().flat_map(|it| std::iter::once(&it.site).chain(&it.cause)) {
        want(site.file.as_deref().unwrap_or_default(), site.line, None);
    }
    let definitions = experiment.definitions();
    for node in tree.metrics.first().map(|time| time.largest(HOT_PATHS)).unwrap_or_default() {
        let region = &definitions.regions[definitions.call_nodes[node].region];
        want(&region.file, region.first_line, region.last_line);
        if let Some((file, line)) = tree.sites.get(&node) {
            want(file, Some(*line), None);
        }
    }
    wanted.into_iter().filter_map(|(path, it)| excerpt(path, &it, experiment.files())).collect()
}

fn excerpt(name: &str, ranges: &[RangeInclusive<u32>], experiment: &Files) -> Option<SourceFile> {
    let SourceText { lines, changed } = SourceText::read(name, experiment)?;
    let lines: BTreeMap<_, _> = (1..)
        .zip(lines)
        .filter(|(number, _)| ranges.iter().any(|range| range.contains(number)))
        .map(|(number, line)| (number, line.chars().take(LONGEST_LINE).collect()))
        .collect();
    (!lines.is_empty()).then(|| SourceFile { path: name.into(), changed, lines })
}
