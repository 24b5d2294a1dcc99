//! The source lines around the findings and the hot spots.

use std::collections::BTreeMap;
use std::fs;
use std::ops::RangeInclusive;
use std::path::Path;
use std::time::SystemTime;

use scorep_report::{Experiment, Report};
use serde::Serialize;

use crate::tree::Tree;

const HOT_PATHS: usize = 100;
const LINES_BEFORE: u32 = 8;
const LINES_AFTER: u32 = 40;
/// Of a function whose end is known.
const MOST_LINES: u32 = 120;
const LONGEST_LINE: usize = 200;
const LARGEST_FILE: u64 = 16 << 20;

/// A page gets passed on, so an experiment must not be able to pull just any file into it.
const EXTENSIONS: &str = "c h cc cp cpp cxx c++ hh hpp hxx h++ tcc tpp ipp inl inc cu cuh cuf hip \
                          cl f for ftn fpp f77 f90 f95 f03 f08 f18 py pyx jl rs";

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
        let node = &definitions.call_nodes[node];
        let region = &definitions.regions[node.region];
        want(&region.file, region.first_line, region.last_line);
        want(&node.file, node.line, None);
    }
    let files = experiment.files();
    let measured = files.profile.as_deref().or(files.trace.as_deref()).and_then(modified);
    wanted.into_iter().filter_map(|(path, ranges)| read(path, &ranges, measured)).collect()
}

fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().ok()?.modified().ok()
}

fn read(
    name: &str,
    ranges: &[RangeInclusive<u32>],
    measured: Option<SystemTime>,
) -> Option<SourceFile> {
    let path = fs::canonicalize(name).ok()?;
    let extension = path.extension()?.to_str()?.to_ascii_lowercase();
    EXTENSIONS.split(' ').find(|&known| known == extension)?;
    path.metadata().ok().filter(|it| it.is_file() && it.len() <= LARGEST_FILE)?;
    let bytes = fs::read(&path).ok()?;
    let text = String::from_utf8_lossy(&bytes);
    let lines: BTreeMap<_, _> = (1..)
        .zip(text.trim_start_matches('\u{feff}').lines())
        .filter(|(number, _)| ranges.iter().any(|range| range.contains(number)))
        .map(|(number, line)| (number, line.chars().take(LONGEST_LINE).collect()))
        .collect();
    let changed = measured.is_some() && modified(&path) > measured;
    (!lines.is_empty()).then(|| SourceFile { path: name.into(), changed, lines })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_source_files_are_read_and_their_line_ends_do_not_matter() {
        let directory = tempfile::tempdir().unwrap();
        let lines_of = |name: &str| {
            let path = directory.path().join(name);
            fs::write(&path, "\u{feff}one\r\ntwö\r\nthree\r\n").unwrap();
            let file = read(path.to_str().unwrap(), &[0..=2], Some(SystemTime::UNIX_EPOCH))?;
            assert!(file.changed);
            Some(file.lines.into_values().collect::<Vec<_>>())
        };
        assert_eq!(lines_of("solver.F90").unwrap(), ["one", "twö"]);
        assert_eq!(lines_of("notes.txt"), None);
    }
}
