//! The pages of `--diff` and `--scaling`.

use scorep_compare::{CallPath, Change, Diff, Law, Run, Scaling, Trend};
use scorep_report::text::count;
use scorep_report::text::short_name;
use serde::Serialize;

use crate::overview::throttled_note;
use crate::{Page, VERSION};

#[derive(Serialize)]
pub(crate) struct Comparison {
    figures: Vec<Figure>,
    curve: Vec<(usize, f64, f64)>,
    notes: Vec<String>,
    /// Parent, name and short name.
    paths: Vec<(Option<usize>, String, String)>,
    title: &'static str,
    remark: &'static str,
    columns: Vec<Column>,
    /// A path, and a value for each column.
    rows: Vec<(usize, Vec<Option<f64>>)>,
}

#[derive(Serialize)]
struct Figure {
    quantity: Column,
    value: f64,
    remark: String,
}

#[derive(Serialize)]
struct Column {
    title: String,
    unit: &'static str,
    signed: bool,
}

fn plain(title: impl Into<String>, unit: &'static str) -> Column {
    Column { title: title.into(), unit, signed: false }
}

fn signed(title: &str, unit: &'static str) -> Column {
    Column { signed: true, ..plain(title, unit) }
}

impl Page {
    pub fn of_diff(diff: &Diff) -> Self {
        let run = |title, run: &Run| Figure {
            quantity: plain(title, "sec"),
            value: run.seconds,
            remark: format!(
                "{}: {} on {}",
                run.name,
                count(run.ranks as f64, "rank"),
                count(run.cores as f64, "core")
            ),
        };
        let remark = diff.gate.map_or("Of the run time".into(), |gate| {
            let verdict = if gate.failed { "Failed: above" } else { "Passed: within" };
            format!("{verdict} the limit of {:.2}%", 100.0 * gate.limit)
        });
        let growth = Figure { quantity: signed("Change", "share"), value: diff.growth, remark };
        let row = |change: &Change| {
            let mut values = vec![Some(change.seconds), Some(change.max_seconds)];
            values.extend([change.old, change.new].map(|it| Some(it?.seconds)));
            values.extend([change.old, change.new].map(|it| Some(it?.visits as f64)));
            (change.path, values)
        };
        let comparison = Comparison {
            figures: vec![run("Old", &diff.old), run("New", &diff.new), growth],
            curve: Vec::new(),
            notes: notes([&diff.old, &diff.new], &diff.folded),
            paths: paths(&diff.paths),
            title: "Call paths, by how much they changed",
            remark: "Times are without callees, as the mean over ranks. A dash marks a call path \
                     that the run lacks.",
            columns: vec![
                signed("Change", "sec"),
                signed("Slowest rank", "sec"),
                plain("Old", "sec"),
                plain("New", "sec"),
                plain("Old visits", "occ"),
                plain("New visits", "occ"),
            ],
            rows: diff.changes.iter().map(row).collect(),
        };
        comparison.into_page("What changed")
    }

    pub fn of_scaling(scaling: &Scaling) -> Self {
        let points = &scaling.points;
        let on_cores = |run: &Run| match run.cores {
            1 => plain("1 core", "sec"),
            cores => plain(format!("{cores} cores"), "sec"),
        };
        let figures = points.iter().map(|point| Figure {
            quantity: on_cores(&point.run),
            value: point.run.seconds,
            remark: format!("Efficiency {:.0}% · {}", 100.0 * point.efficiency, point.run.name),
        });
        let mut columns = vec![signed("Lost", "sec"), plain("Stops after", "cores")];
        columns.extend(points.iter().map(|point| on_cores(&point.run)));
        let row = |trend: &Trend| {
            let stop = trend.stops_after.map(|at| points[at].run.cores as f64);
            let seconds = trend.seconds.iter().copied().map(Some);
            (trend.path, [Some(trend.lost_seconds), stop].into_iter().chain(seconds).collect())
        };
        let comparison = Comparison {
            figures: figures.collect(),
            curve: points.iter().map(|it| (it.run.cores, it.speedup, it.ideal_speedup)).collect(),
            notes: notes(points.iter().map(|point| &point.run), &scaling.folded),
            paths: paths(&scaling.paths),
            title: "Call paths, by the time that they lose in the largest run",
            remark: "Times are without callees, on the slowest rank.",
            columns,
            rows: scaling.trends.iter().map(row).collect(),
        };
        comparison.into_page(match scaling.law {
            Law::Strong => "Strong scaling",
            Law::Weak => "Weak scaling",
        })
    }
}

impl Comparison {
    fn into_page(self, title: &str) -> Page {
        let facts = self.paths.first().map(|program| program.2.clone()).into_iter().collect();
        Page { version: VERSION, title: title.into(), facts, run: None, comparison: Some(self) }
    }
}

fn paths(paths: &[CallPath]) -> Vec<(Option<usize>, String, String)> {
    paths.iter().map(|path| (path.parent, path.name.clone(), short_name(&path.name))).collect()
}

fn notes<'a>(runs: impl IntoIterator<Item = &'a Run>, folded: &[String]) -> Vec<String> {
    let partial = |run: &Run| {
        Some(format!("'{}' is only part of a run: {}", run.name, run.partial.as_ref()?))
    };
    runs.into_iter().filter_map(partial).chain(throttled_note(folded)).collect()
}
