//! The terminal's view: the largest rows, on one screen.

use std::fmt::{self, Display, Formatter};

use scorep_report::text::{plain, short_name, time};

use crate::{CallPath, Change, Diff, Law, Run, Scaling, names_along};

const MOST_ROWS: usize = 15;
/// Rows below this share of the run time are left out.
const SMALLEST_SHARE: f64 = 0.001;
const MOST_FOLDED_NAMES: usize = 3;
/// In characters.
const PATH_WIDTH: usize = 56;

impl Display for Diff {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        for (label, run) in [("Old", &self.old), ("New", &self.new)] {
            writeln!(
                out,
                "{label}  {:>9}  {}, {}",
                time(run.seconds),
                plain(&run.name),
                size(run)
            )?;
        }
        let change = signed_time(self.new.seconds - self.old.seconds);
        writeln!(out, "     {change:>9}  {:+.1}%\n", 100.0 * self.growth)?;

        let least = SMALLEST_SHARE * self.old.seconds.max(self.new.seconds);
        let count = self.changes.iter().take_while(|it| it.size() >= least).count();
        let has_ranks = self.old.ranks.max(self.new.ranks) > 1;
        let header = ["change", "old", "new", "slowest rank", "visits", "call path"];
        let mut rows = vec![header.map(String::from).to_vec()];
        rows.extend(self.changes[..count.min(MOST_ROWS)].iter().map(|it| self.row(it)));
        if !has_ranks {
            rows.iter_mut().for_each(|row| drop(row.remove(3)));
        }
        if count == 0 {
            writeln!(out, "No call path changed by {}% of the run time.", 100.0 * SMALLEST_SHARE)?;
        } else {
            let mean = if has_ranks { ", as the mean over ranks" } else { "" };
            writeln!(out, "Time without callees{mean}:")?;
            table(out, &rows)?;
            rest(out, count)?;
        }

        let mut notes = notes([&self.old, &self.new], &self.folded);
        if (self.old.ranks, self.old.cores) != (self.new.ranks, self.new.cores) {
            notes.push("The runs differ in size; --scaling is made for that.".into());
        }
        if let Some(gate) = self.gate {
            let (verdict, side) =
                if gate.failed { ("Failed", "above") } else { ("Passed", "within") };
            notes.push(format!(
                "{verdict}: the run time changed by {:+.2}%, which is {side} the limit of {:.2}%.",
                100.0 * self.growth,
                100.0 * gate.limit
            ));
        }
        paragraph(out, &notes)
    }
}

impl Diff {
    fn row(&self, change: &Change) -> Vec<String> {
        let visits = match (change.old, change.new) {
            (None, _) => "new".into(),
            (_, None) => "gone".into(),
            (Some(old), Some(new)) if old.visits == new.visits => "same".into(),
            (Some(old), Some(new)) => format!("{} -> {}", old.visits, new.visits),
        };
        let [old, new] =
            [change.old, change.new].map(|it| it.map_or("-".into(), |it| time(it.seconds)));
        let (mean, most) = (signed_time(change.seconds), signed_time(change.max_seconds));
        vec![mean, old, new, most, visits, place(&self.paths, change.path)]
    }
}

impl Display for Scaling {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let Some(last) = self.points.last() else { return Ok(()) };
        match self.law {
            Law::Strong => writeln!(out, "Strong scaling (add --weak if the problem grows too):")?,
            Law::Weak => writeln!(out, "Weak scaling:")?,
        }
        let header = ["ranks", "cores", "time", "speed-up", "ideal", "efficiency", "run"];
        let mut rows = vec![header.map(String::from).to_vec()];
        rows.extend(self.points.iter().map(|point| {
            vec![
                point.run.ranks.to_string(),
                point.run.cores.to_string(),
                time(point.run.seconds),
                format!("{:.2}", point.speedup),
                format!("{:.2}", point.ideal_speedup),
                format!("{:.0}%", 100.0 * point.efficiency),
                plain(&point.run.name),
            ]
        }));
        table(out, &rows)?;

        let least = SMALLEST_SHARE * last.run.seconds;
        let count = self.trends.iter().take_while(|it| it.lost_seconds >= least).count();
        let cores = |point: usize| self.points[point].run.cores.to_string();
        let sizes = (0..self.points.len()).map(|point| format!("on {}", cores(point)));
        let (first, others) = (["lost".into()], ["stops after".into(), "call path".into()]);
        let mut rows = vec![first.into_iter().chain(sizes).chain(others).collect()];
        for trend in &self.trends[..count.min(MOST_ROWS)] {
            let mut row = vec![time(trend.lost_seconds)];
            row.extend(trend.seconds.iter().map(|&seconds| time(seconds)));
            row.extend([
                trend.stops_after.map_or("-".into(), cores),
                place(&self.paths, trend.path),
            ]);
            rows.push(row);
        }
        if count == 0 {
            writeln!(out, "\nEvery call path scales.")?;
        } else {
            let cores = last.run.cores;
            writeln!(
                out,
                "\nTime lost on {cores} cores, without callees and on the slowest rank:"
            )?;
            table(out, &rows)?;
            rest(out, count)?;
        }
        paragraph(out, &notes(self.points.iter().map(|it| &it.run), &self.folded))
    }
}

/// All columns but the last are aligned to the right.
fn table(out: &mut Formatter, rows: &[Vec<String>]) -> fmt::Result {
    let width = |column: usize| rows.iter().map(|row| row[column].len()).max().unwrap_or(0);
    for (last, cells) in rows.iter().filter_map(|row| row.split_last()) {
        for (column, cell) in cells.iter().enumerate() {
            write!(out, "  {cell:>0$}", width(column))?;
        }
        writeln!(out, "  {last}")?;
    }
    Ok(())
}

fn rest(out: &mut Formatter, count: usize) -> fmt::Result {
    match count.saturating_sub(MOST_ROWS) {
        0 => Ok(()),
        more => writeln!(out, "  and {more} more; --json and --html have all"),
    }
}

fn paragraph(out: &mut Formatter, lines: &[String]) -> fmt::Result {
    if lines.is_empty() { Ok(()) } else { writeln!(out, "\n{}", lines.join("\n")) }
}

fn notes<'a>(runs: impl IntoIterator<Item = &'a Run>, folded: &[String]) -> Vec<String> {
    let partial = |run: &Run| {
        Some(plain(&format!("'{}' is only part of a run: {}", run.name, run.partial.as_ref()?)))
    };
    let mut notes: Vec<_> = runs.into_iter().filter_map(partial).collect();
    if !folded.is_empty() {
        let names: Vec<_> =
            folded.iter().take(MOST_FOLDED_NAMES).map(|it| short_name(it)).collect();
        let more = match folded.len() - names.len() {
            0 => String::new(),
            more => format!(" and {more} more"),
        };
        let names = names.join(", ");
        notes.push(format!(
            "Throttled in a run, so counted as their callers in each: {names}{more}."
        ));
    }
    notes
}

fn size(run: &Run) -> String {
    let ranks = if run.ranks == 1 { "1 rank".into() } else { format!("{} ranks", run.ranks) };
    if run.cores > run.ranks { format!("{ranks}, {} threads", run.cores) } else { ranks }
}

fn signed_time(seconds: f64) -> String {
    let sign = match seconds {
        0.0 => "",
        ..0.0 => "-",
        _ => "+",
    };
    format!("{sign}{}", time(seconds.abs()))
}

/// As many of the path's last names as fit, and its place in the source.
fn place(paths: &[CallPath], path: usize) -> String {
    let names = names_along(paths, path);
    let mut callers =
        names[usize::from(names.len() > 1)..].iter().rev().map(|name| short_name(name));
    let mut text = callers.next().unwrap_or_default();
    for caller in callers {
        if caller.chars().count() + text.chars().count() > PATH_WIDTH {
            text = format!("... > {text}");
            break;
        }
        text = format!("{caller} > {text}");
    }
    let CallPath { name, file, line, .. } = &paths[path];
    match (line, file.rsplit('/').next()) {
        (Some(line), Some(file)) if !name.contains('@') => {
            format!("{text}, {}:{line}", plain(file))
        }
        _ => text,
    }
}
