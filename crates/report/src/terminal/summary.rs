//! The one screen that `scorep-report` prints by default.

use std::fmt::{self, Display, Formatter};

use super::layout::{paragraph, table};
use super::{label, visits};
use crate::budget::ratio;
use crate::text::{count, percent, plain, short_name, time};
use crate::{Efficiencies, Report, Run};

const MOST_FINDINGS: usize = 4;
const MOST_FUNCTIONS: usize = 7;
const MOST_THROTTLED: usize = 3;
const PROGRAM_WIDTH: usize = 160;
/// The lead of a line that continues a section.
const MORE: &str = "            ";

pub struct Summary<'a>(pub &'a Report);

impl Display for Summary<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let report = self.0;
        run(out, &report.run)?;
        if report.split.total() == 0.0 {
            return untimed(out, report);
        }
        split(out, report)?;
        report.efficiencies.iter().try_for_each(|it| efficiencies(out, it, &report.run))?;
        writeln!(out)?;
        findings(out, report)?;
        writeln!(out)?;
        functions(out, report)?;
        writeln!(out)?;
        trust(out, report)
    }
}

fn run(out: &mut Formatter, run: &Run) -> fmt::Result {
    let sources = match (&run.profile, &run.trace) {
        (Some(_), Some(_)) => "profile and trace",
        (Some(_), None) => "profile",
        (None, _) => "trace",
    };
    writeln!(out, "Experiment  {} ({sources})", plain(&run.experiment))?;
    let mut size = Vec::from_iter((run.processes > 1).then(|| count(run.processes as f64, "rank")));
    if run.threads > run.processes || run.processes == 1 {
        size.push(count(run.threads as f64, "thread"));
    }
    size.extend((run.gpu_streams > 0).then(|| count(run.gpu_streams as f64, "GPU stream")));
    size.extend((run.hosts > 1).then(|| count(run.hosts as f64, "host")));
    let mut text: String = plain(&run.program).chars().take(PROGRAM_WIDTH).collect();
    text += if text.is_empty() { "" } else { ": " };
    text.extend((run.seconds > 0.0).then(|| time(run.seconds) + " on "));
    text += &size.join(", ");
    let startup = run.seconds - run.working_seconds;
    if startup >= 0.01 * run.seconds && startup > 0.0 {
        text += &format!("; {} of it starts and ends MPI", time(startup));
    }
    paragraph(out, "Run         ", &text)
}

fn untimed(out: &mut Formatter, report: &Report) -> fmt::Result {
    report.trust.notes.iter().try_for_each(|note| paragraph(out, "Note        ", &plain(note)))?;
    let mut functions: Vec<_> = report.functions.iter().filter(|it| it.visits > 0).collect();
    if functions.is_empty() {
        return Ok(());
    }
    functions.sort_by_key(|it| std::cmp::Reverse(it.visits));
    let rows = functions.iter().take(MOST_FUNCTIONS).map(|it| vec![visits(it), label(it, true)]);
    writeln!(out, "\nTop functions, by their visits")?;
    table(out, &["visits", "function"], &Vec::from_iter(rows))
}

fn split(out: &mut Formatter, report: &Report) -> fmt::Result {
    let shares = report.split.parts().map(|(name, time)| (name, ratio(time, report.split.total())));
    let shown = shares.iter().filter(|(name, share)| *share >= 0.001 || *name == "computation");
    let parts: Vec<_> = shown.map(|(name, share)| format!("{name} {}", percent(*share))).collect();
    paragraph(out, "Time        ", &parts.join(", "))
}

fn efficiencies(out: &mut Formatter, it: &Efficiencies, run: &Run) -> fmt::Result {
    if let Some(gpu) = it.gpu.filter(|_| run.threads == 1) {
        return writeln!(out, "Efficiency  GPU busy {}", percent(gpu));
    }
    let [parallel, balance, communication] =
        [it.parallel, it.load_balance, it.communication].map(percent);
    let mut text =
        format!("parallel {parallel} = load balance {balance} x communication {communication}");
    if let Some((mpi, threads)) = it.mpi.zip(it.threads) {
        text += &format!(" = MPI {} x threads {}", percent(mpi), percent(threads));
    }
    text.extend(it.gpu.map(|gpu| format!("; GPU busy {}", percent(gpu))));
    paragraph(out, "Efficiency  ", &text)
}

fn findings(out: &mut Formatter, report: &Report) -> fmt::Result {
    if report.findings.is_empty() {
        return writeln!(out, "{}", report.without_findings());
    }
    writeln!(out, "Findings, by the time at stake")?;
    for (number, finding) in (1_usize..).zip(&report.findings).take(MOST_FINDINGS) {
        let (title, share) = (finding.kind.title(), percent(finding.share));
        writeln!(out, "  {number}. {title}: {} ({share})", time(finding.seconds))?;
        paragraph(out, "     ", &finding.summary)?;
        paragraph(out, "     path: ", &path(&finding.site.path))?;
        if !report.findings[..number - 1].iter().any(|it| it.advice == finding.advice) {
            paragraph(out, "     try:  ", &finding.advice)?;
        }
    }
    match report.findings.len().saturating_sub(MOST_FINDINGS) {
        0 => Ok(()),
        more => writeln!(out, "  and {more} more; --json and --html have all"),
    }
}

/// As many of the innermost names as fit on a line.
fn path(names: &[String]) -> String {
    let mut inwards = names.iter().rev().map(|name| short_name(name));
    let mut text = inwards.next().unwrap_or_default();
    for caller in inwards {
        if caller.len() + text.len() > 80 {
            return format!("... > {text}");
        }
        text = format!("{caller} > {text}");
    }
    text
}

fn functions(out: &mut Formatter, report: &Report) -> fmt::Result {
    let rows = report.top_functions().take(MOST_FUNCTIONS).map(|(it, share)| {
        let own = it.exclusive;
        let numbers = [percent(share), time(own.mean), time(own.min), time(own.max)];
        [&numbers[..], &[own.max_rank.to_string(), visits(it), label(it, true)]].concat()
    });
    if report.run.processes == 1 {
        writeln!(out, "Top functions, by their own time")?;
        table(out, &["share", "time", "", "", "", "visits", "function"], &Vec::from_iter(rows))
    } else {
        let has_threads = report.run.threads > report.run.processes;
        let summed = if has_threads { ", summed over its threads" } else { "" };
        writeln!(out, "Top functions, by their own time per rank{summed}")?;
        let titles = ["share", "mean", "min", "max", "on rank", "visits", "function"];
        table(out, &titles, &Vec::from_iter(rows))
    }
}

fn trust(out: &mut Formatter, Report { trust, .. }: &Report) -> fmt::Result {
    let (added, share) = (time(trust.overhead_seconds), percent(trust.overhead_share));
    writeln!(out, "Trust       measuring added an estimated {added} ({share})")?;
    if !trust.throttled.is_empty() {
        let names = trust.throttled.iter().take(MOST_THROTTLED).map(|name| short_name(name));
        let more = if trust.throttled.len() > MOST_THROTTLED { ", ..." } else { "" };
        let text = format!(
            "{} throttled, whose time counts as the caller's: {}{more}",
            count(trust.throttled.len() as f64, "function"),
            names.collect::<Vec<_>>().join(", "),
        );
        paragraph(out, MORE, &text)?;
    }
    trust.notes.iter().try_for_each(|note| paragraph(out, MORE, &plain(note)))
}
