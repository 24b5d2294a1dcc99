//! What the first view shows of the report.

use scorep_report::text::{ranks, short_name, time};
use scorep_report::{
    Category, Efficiencies, FindingKind, Function, Report, Run, Site, Split, Trust,
};
use scorep_waits::Metric;
use serde::Serialize;

use crate::regions::Kind;
use crate::tree::trace_key;

const TOP_FUNCTIONS: usize = 12;
const MOST_NAMES: usize = 5;

#[derive(Serialize)]

pub(crate) struct Overview {
    split: [(Kind, f64); 7],
    efficiencies: Vec<(&'static str, f64, &'static str)>,
    findings: Vec<Finding>,
    functions: Vec<(Function, f64)>,
    trust: Vec<String>,
}

#[derive(Serialize)]
struct Finding {
    title: &'static str,
    seconds: f64,
    share: f64,
    why: String,
    advice: String,
    metric: Option<String>,
    moment: Option<[f64; 2]>,
    site: Site,
    cause: Option<Site>,
}

impl Overview {
    pub fn new(report: &Report) -> Self {
        let Split { computation, mpi, openmp, pthread, gpu, io, measurement, idle } = report.split;
        Self {
            split: [
                (Kind::Computation, computation),
                (Kind::Mpi, mpi),
                (Kind::Threads, openmp + pthread),
                (Kind::Gpu, gpu),
                (Kind::Io, io),
                (Kind::Measurement, measurement),
                (Kind::Idle, idle),
            ],
            efficiencies: report.efficiencies.iter().flat_map(efficiencies).collect(),
            findings: report.findings.iter().map(finding).collect(),
            functions: top_functions(report),

            trust: caveats(&report.trust),
        }
    }
}

/// A kernel is set against the run's length, and any other function against all threads' work.
fn top_functions(report: &Report) -> Vec<(Function, f64)> {
    let share = |function: &Function| match function.category {
        Category::Kernel => function.exclusive.mean / report.run.seconds,
        _ => function.exclusive.sum / (report.split.total() - report.split.idle),
    };
    let shown = report
        .functions
        .iter()
        .filter(|it| it.category != Category::GpuIdle && it.exclusive.sum > 0.0);
    shown.take(TOP_FUNCTIONS).map(|it| (it.clone(), share(it))).collect()
}

/// The page's title, and the facts beside it.
pub(crate) fn heading(run: &Run) -> (String, Vec<String>) {
    let program = run.program.split(' ').next().and_then(|path| path.rsplit('/').next());
    let title = program.filter(|name| !name.is_empty()).unwrap_or("Report");
    let counts = [
        (run.processes, "process", "processes"),
        (run.threads, "thread", "threads"),
        (run.gpu_streams, "GPU stream", "GPU streams"),
        (run.hosts, "host", "hosts"),
    ];
    let mut facts = vec![time(run.seconds)];
    for (count, one, many) in counts.into_iter().filter(|it| it.0 > 0) {
        facts.push(format!("{count} {}", if count == 1 { one } else { many }));
    }
    facts.push(run.experiment.clone());
    (title.into(), facts)
}

fn efficiencies(all: &Efficiencies) -> impl Iterator<Item = (&'static str, f64, &'static str)> {
    let figures = [
        ("Parallel efficiency", Some(all.parallel), "Computation, from MPI's start to its end"),
        ("Load balance", Some(all.load_balance), "Mean computation over the largest"),
        ("Communication efficiency", Some(all.communication), "Largest computation over run time"),
        ("GPU use", all.gpu, "Share of the run in which GPUs had work"),
    ];
    figures.into_iter().filter_map(|(name, value, meaning)| Some((name, value?, meaning)))
}

fn finding(finding: &scorep_report::Finding) -> Finding {
    let metric = match finding.kind {
        FindingKind::LateSender | FindingKind::Pipeline => Some(trace_key(Metric::LateSender)),
        FindingKind::LateReceiver => Some(trace_key(Metric::LateReceiver)),
        FindingKind::TinyMessages | FindingKind::ThreadOverhead => Some("profile:visits".into()),
        _ => None,
    };
    Finding {
        title: finding.kind.title(),
        seconds: finding.seconds,
        share: finding.share,
        why: finding.summary.clone(),
        advice: finding.advice.clone(),
        metric,
        moment: finding.time_range,
        site: finding.site.clone(),
        cause: finding.cause.clone(),
    }
}

fn caveats(trust: &Trust) -> Vec<String> {
    let mut notes = Vec::from_iter(trust.partial.iter().map(|why| format!("Partial run: {why}")));
    for place in &trust.standstill {
        let who = match &place.ranks[..] {
            [] => place.thread.clone(),
            some => format!("{} of {}", place.thread, ranks(some)),
        };
        let ending = place.ending.as_ref().map_or(String::new(), |it| format!(" and met {it}"));
        let path = place.path.iter().map(|name| short_name(name)).collect::<Vec<_>>().join(" › ");
        notes.push(format!("{who} stood for {:.1} s in {path}{ending}.", place.seconds));
    }
    notes.push(format!("Measuring added an estimated {:.1}%.", 100.0 * trust.overhead_share));
    notes.extend(throttled_note(&trust.throttled));
    notes.extend(trust.notes.iter().cloned());
    notes
}

pub(crate) fn throttled_note(names: &[String]) -> Option<String> {
    let shown = names.iter().take(MOST_NAMES).map(|name| short_name(name));
    let list = shown.reduce(|all, next| all + ", " + &next)?;
    let more = match names.len().saturating_sub(MOST_NAMES) {
        0 => String::new(),
        more => format!(" and {more} more"),
    };
    Some(format!("Throttled, so their time counts as their callers': {list}{more}."))
}
