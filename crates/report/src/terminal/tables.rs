//! The tables that users of gprof and mpiP know. Names are given in full.

use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};

use super::layout::table;
use super::{is_on_gpu, label, visits};
use crate::budget::ratio;
use crate::text::{self, plain, short_name, with_commas};
use crate::{CallPath, Category, Function, Report};

/// Deeper calls are indented no further, and show their depth instead.
const MOST_INDENTED: usize = 60;

fn seconds(value: f64) -> String {
    format!("{value:.6}")
}

fn percent(part: f64, whole: f64) -> String {
    format!("{:.2}", 100.0 * ratio(part, whole))
}

/// Each function, as in gprof's flat profile.
pub struct Flat<'a>(pub &'a Report);

impl Display for Flat<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let report = self.0;
        let used = || {
            report
                .functions
                .iter()
                .filter(|it| it.throttled || it.visits > 0 || it.exclusive.sum > 0.0)
        };
        let on_cpus: Vec<_> = used().filter(|it| !is_on_gpu(it)).collect();
        flat(out, "Flat profile, summed over all threads", &on_cpus)?;
        let on_gpus: Vec<_> = used().filter(|it| is_on_gpu(it)).collect();
        if !on_gpus.is_empty() {
            flat(out, "\nOn GPUs, summed over all streams", &on_gpus)?;
        }
        if !report.trust.throttled.is_empty() {
            writeln!(out, "\n>= marks a throttled function. Its time counts as its callers' own.")?;
        }
        Ok(())
    }
}

fn flat(out: &mut Formatter, title: &str, functions: &[&Function]) -> fmt::Result {
    let total = functions.iter().map(|it| it.exclusive.sum).sum();
    let mut cumulative = 0.0;
    let row = |it: &&Function| {
        cumulative += it.exclusive.sum;
        let measured = |text: String| if it.throttled { "-".into() } else { text };
        let each = |sum: f64| match it.visits {
            0 => "-".into(),
            calls => measured(format!("{:.4}", 1e3 * sum / calls as f64)),
        };
        let own = it.exclusive.sum;
        let times = [percent(own, total), seconds(cumulative), seconds(own)].map(measured);
        [&times[..], &[visits(it), each(own), each(it.inclusive), label(it, false)]].concat()
    };
    let titles =
        ["% time", "cumulative s", "self s", "calls", "self ms/call", "total ms/call", "name"];
    writeln!(out, "{title}")?;
    table(out, &titles, &functions.iter().map(row).collect::<Vec<_>>())
}

/// The call tree, the costliest callee first.
pub struct Tree<'a>(pub &'a Report);

impl Display for Tree<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let report = self.0;
        let mut children = BTreeMap::<Option<usize>, Vec<&CallPath>>::new();
        report.call_paths.iter().for_each(|it| children.entry(it.parent).or_default().push(it));
        let mut callees = |parent, depth: usize| {
            let mut found = children.remove(&parent).unwrap_or_default();
            found.sort_by(|a, b| b.inclusive.sum.total_cmp(&a.inclusive.sum));
            found.into_iter().rev().map(move |path| (path, depth))
        };
        let (mut rows, mut pending) = (Vec::new(), Vec::from_iter(callees(None, 0)));
        while let Some((path, depth)) = pending.pop() {
            pending.extend(callees(Some(path.id), depth + 1));
            let (function, all) = (&report.functions[path.function], path.inclusive);
            let level = if depth > MOST_INDENTED { format!("[{depth}] ") } else { String::new() };
            let indent = 2 * depth.min(MOST_INDENTED);
            rows.push(vec![
                if is_on_gpu(function) {
                    "-".into()
                } else {
                    percent(all.sum, report.split.worked())
                },
                seconds(all.sum),
                seconds(path.exclusive.sum),
                seconds(all.min),
                seconds(all.max),
                with_commas(path.visits),
                format!("{:indent$}{level}{}", "", label(function, false)),
            ]);
        }
        let [min, max] =
            if report.run.processes > 1 { ["rank min s", "rank max s"] } else { [""; 2] };
        writeln!(out, "Call tree, summed over all threads")?;
        table(out, &["% total", "total s", "self s", min, max, "calls", "name"], &rows)?;
        if !report.trust.throttled.is_empty() {
            writeln!(
                out,
                "\nThrottled functions are folded into their callers; --flat lists them."
            )?;
        }
        Ok(())
    }
}

/// MPI's time by rank, by function and by call site, as mpiP gives it.
pub struct Mpi<'a>(pub &'a Report);

impl Display for Mpi<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let report = self.0;
        let is_mpi =
            |it: &Function| it.category == Category::Mpi || it.name.starts_with("MPI_File_");
        let sites = report.call_paths.iter().filter(|it| is_mpi(&report.functions[it.function]));
        let mut sites: Vec<_> =
            sites.filter(|it| it.visits > 0 || it.exclusive.sum > 0.0).collect();
        if sites.is_empty() {
            return writeln!(out, "The run recorded no MPI calls.");
        }
        sites.sort_by(|a, b| b.exclusive.sum.total_cmp(&a.exclusive.sum));
        by_rank(out, report)?;
        by_function(out, report, &sites)?;
        by_site(out, report, &sites)
    }
}

fn by_rank(out: &mut Formatter, report: &Report) -> fmt::Result {
    let row = |rank: String, time: f64, mpi: f64, host: &str| {
        vec![rank, seconds(time), seconds(mpi), percent(mpi, time), plain(host)]
    };
    let ranks = report.ranks.iter();
    let mut rows: Vec<_> =
        ranks.map(|it| row(it.rank.to_string(), it.seconds, it.split.mpi, &it.host)).collect();
    rows.push(row("*".into(), application_time(report), report.split.mpi, "*"));
    writeln!(out, "MPI time by rank")?;
    table(out, &["rank", "app s", "MPI s", "MPI %", "host"], &rows)
}

fn application_time(report: &Report) -> f64 {
    report.ranks.iter().map(|it| it.seconds).sum()
}

const COST_TITLES: [&str; 7] = ["time s", "app %", "MPI %", "calls", "sent", "received", "B/call"];

/// The columns of [`COST_TITLES`], for these call sites.
fn costs(report: &Report, these: &[&CallPath], mpi_time: f64) -> Vec<String> {
    let sum = |value: fn(&CallPath) -> f64| these.iter().map(|it| value(it)).sum::<f64>();
    let (time, calls) = (sum(|it| it.exclusive.sum), sum(|it| it.visits as f64));
    let (sent, received) = (sum(|it| it.bytes_sent as f64), sum(|it| it.bytes_received as f64));
    vec![
        seconds(time),
        percent(time, application_time(report)),
        percent(time, mpi_time),
        with_commas(calls as u64),
        text::bytes(sent),
        text::bytes(received),
        format!("{:.0}", sent.max(received) / calls.max(1.0)),
    ]
}

fn by_function(out: &mut Formatter, report: &Report, sites: &[&CallPath]) -> fmt::Result {
    let mut functions = BTreeMap::<usize, Vec<_>>::new();
    sites.iter().for_each(|&site| functions.entry(site.function).or_default().push(site));
    let total = sites.iter().map(|it| it.exclusive.sum).sum();
    let row = |(&at, these): (&usize, &Vec<&CallPath>)| {
        [costs(report, these, total), vec![plain(&report.functions[at].name)]].concat()
    };
    writeln!(out, "\nBy function")?;
    let titles = [&COST_TITLES[..], &["call"]].concat();
    table(out, &titles, &functions.iter().map(row).collect::<Vec<_>>())
}

fn by_site(out: &mut Formatter, report: &Report, sites: &[&CallPath]) -> fmt::Result {
    let by_id: BTreeMap<_, _> = report.call_paths.iter().map(|it| (it.id, it)).collect();
    let total = sites.iter().map(|it| it.exclusive.sum).sum();
    let row = |&site: &&CallPath| {
        let upwards = std::iter::successors(Some(site), |it| by_id.get(&it.parent?).copied());
        let functions: Vec<_> = upwards.take(3).map(|it| &report.functions[it.function]).collect();
        let names: Vec<_> = functions.iter().map(|it| short_name(&it.name)).collect();
        let caller = functions.get(1).filter(|it| it.file.is_some());
        let place = match (&site.call_site, caller) {
            (Some((file, line)), _) => text::place(Some(file), Some(*line)),
            (None, Some(it)) => format!("after {}", text::place(it.file.as_deref(), it.line)),
            (None, None) => String::new(),
        };
        let name = format!("{}  {place}", names.join(" < "));
        let own = site.exclusive;
        let spread = [seconds(own.min), seconds(own.max), own.max_rank.to_string()];
        [costs(report, &[site], total), spread.into(), vec![name.trim_end().into()]].concat()
    };
    writeln!(out, "\nBy call site")?;
    let titles = [&COST_TITLES[..], &["rank min s", "rank max s", "on rank", "call < callers"]];
    table(out, &titles.concat(), &sites.iter().map(row).collect::<Vec<_>>())
}
