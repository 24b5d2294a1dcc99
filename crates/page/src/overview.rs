//! What the first view shows of the report.

use scorep_report::text::{percent, ranks, short_name, time};
use scorep_report::{Efficiencies, Function, Report, Run, Site, Split, Standstill, Trust};
use serde::Serialize;

use crate::regions::Kind;

const TOP_FUNCTIONS: usize = 12;
const MOST_NAMES: usize = 5;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Overview {
    unfinished: Option<Unfinished>,
    split: [(Kind, f64); 7],
    efficiencies: Vec<(&'static str, f64, &'static str)>,
    findings: Vec<Finding>,
    without_findings: &'static str,
    functions: Vec<(Function, f64)>,
    trust: Vec<String>,
}

#[derive(Serialize)]
struct Unfinished {
    why: String,
    places: Vec<Place>,
}

/// Who, the ending that met it, its calls by full and short name, and the seconds in the last.
type Place = (String, Option<String>, Vec<[String; 2]>, f64);

#[derive(Serialize)]
struct Finding {
    title: &'static str,
    seconds: f64,
    share: f64,
    why: String,
    advice: String,
    metric: Option<&'static str>,
    moment: Option<[f64; 2]>,
    site: Site,
    cause: Option<Site>,
}

impl Overview {
    pub fn new(report: &Report) -> Self {
        let Split { computation, mpi, openmp, pthread, gpu, io, measurement, idle } = report.split;
        let top = report.top_functions().take(TOP_FUNCTIONS);
        Self {
            unfinished: unfinished(&report.trust),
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
            without_findings: report.without_findings(),
            functions: top.map(|(function, share)| (function.clone(), share)).collect(),
            trust: caveats(report),
        }
    }
}

fn unfinished(trust: &Trust) -> Option<Unfinished> {
    let place = |it: &Standstill| {
        let ranks = (!it.ranks.is_empty()).then(|| ranks(&it.ranks));
        let thread = (!it.thread.is_empty()).then(|| it.thread.clone());
        let who = ranks.into_iter().chain(thread).collect::<Vec<_>>().join(", ");
        let calls = it.path.iter().map(|name| [name.clone(), short_name(name)]).collect();
        (who, it.ending.clone(), calls, it.seconds)
    };
    let places = trust.standstill.iter().map(place).collect();
    Some(Unfinished { why: trust.partial.clone()?, places })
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
    let mut facts = Vec::from_iter((run.seconds > 0.0).then(|| time(run.seconds)));
    for (count, one, many) in counts.into_iter().filter(|it| it.0 > 0) {
        facts.push(format!("{count} {}", if count == 1 { one } else { many }));
    }
    facts.push(run.experiment.clone());
    (title.into(), facts)
}

fn efficiencies(all: &Efficiencies) -> impl Iterator<Item = (&'static str, f64, &'static str)> {
    let figures = [
        (
            "Parallel efficiency",
            Some(all.parallel),
            "Time spent computing, apart from MPI's start and end",
        ),
        (
            "Load balance",
            Some(all.load_balance),
            "The average thread's work against the busiest one's",
        ),
        (
            "Communication efficiency",
            Some(all.communication),
            "Time that the busiest thread spends computing",
        ),
        ("GPU use", all.gpu, "Share of the run in which GPUs had work"),
    ];
    figures.into_iter().filter_map(|(name, value, meaning)| Some((name, value?, meaning)))
}

fn finding(finding: &scorep_report::Finding) -> Finding {
    Finding {
        title: finding.kind.title(),
        seconds: finding.seconds,
        share: finding.share,
        why: finding.summary.clone(),
        advice: finding.advice.clone(),
        metric: finding.kind.metric(),
        moment: finding.time_range,
        site: finding.site.clone(),
        cause: finding.cause.clone(),
    }
}

fn caveats(Report { run, trust, .. }: &Report) -> Vec<String> {
    let added = format!("Measuring added an estimated {}.", percent(trust.overhead_share));
    let mut notes = Vec::from_iter((run.seconds > 0.0).then_some(added));
    notes.extend(throttled_note(&trust.throttled));
    notes.extend(trust.notes.iter().map(|note| sentence(note)));
    notes
}

fn sentence(note: &str) -> String {
    let mut rest = note.chars();
    rest.next().into_iter().flat_map(char::to_uppercase).chain(rest).chain(['.']).collect()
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
