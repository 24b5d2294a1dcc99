//! How far a report can be trusted.

use cubex::{Definitions, Region};
use scorep_merge::partial::Partial;
use scorep_waits::Metric;

use crate::activity::{self, Activity};
use crate::budget::{Budget, ratio};
use crate::polling::{Loop, MANY_POLLS, is_poll};
use crate::survey::Survey;
use crate::text::{count, percent, short_name, time};
use crate::{Experiment, Trust, standstill};

/// Seconds per visit of a function and of any other region, and what tracing adds to either.
/// `docs/report.md` says where they come from.
const OUR_COSTS: [f64; 3] = [45e-9, 100e-9, 35e-9];
const SCOREP_COSTS: [f64; 3] = [100e-9, 120e-9, 90e-9];
/// From this share of the run on, overhead and polling get a note.
const NOTABLE: f64 = 0.05;

pub struct VisitCosts {
    function: f64,
    other: f64,
}

impl VisitCosts {
    pub fn new(definitions: &Definitions, is_traced: bool) -> Self {
        let creator = definitions.attribute("Creator").unwrap_or("");
        let [function, other, trace] =
            if creator.contains("scorep-rs") { OUR_COSTS } else { SCOREP_COSTS };
        let trace = if is_traced { trace } else { 0.0 };
        Self { function: function + trace, other: other + trace }
    }

    pub fn of(&self, region: &Region) -> f64 {
        match region.paradigm.as_str() {
            "sampling" => 0.0,
            "compiler" | "user" | "unknown" | "" => self.function,
            _ => self.other,
        }
    }
}

pub fn assess(experiment: &Experiment, survey: &Survey, budget: &Budget, loops: &[Loop]) -> Trust {
    let threads = survey.system.processes.iter().flat_map(|process| &process.threads);
    let added = |&at: &usize| survey.overhead[at] + survey.spent_in(&[Activity::Measurement], at);
    let overhead_seconds = threads.map(added).fold(0.0, f64::max).min(budget.seconds);
    let overhead_share = ratio(overhead_seconds, budget.seconds);
    let name = |region: usize| &survey.definitions.regions[region].name;
    let mut throttled: Vec<_> = survey.functions.iter().filter(|it| it.paths.is_empty()).collect();
    throttled.sort_by(|a, b| b.visits.total_cmp(&a.visits));

    let partial = survey.definitions.attribute(cubex::PARTIAL_ATTRIBUTE);
    let record = partial.and_then(|_| Partial::read(&experiment.files().directory));
    let mut notes = record.as_ref().map(|it| it.warnings.clone()).unwrap_or_default();
    if overhead_share >= NOTABLE {
        notes.extend(overhead_note(survey, overhead_share));
    }
    notes.extend(polling_note(survey, budget, loops));
    notes.extend(profile_notes(survey));
    notes.extend(unsampled_note(survey, budget));
    notes.extend(trace_notes(experiment, survey, partial.is_some()));
    Trust {
        overhead_seconds,
        overhead_share,
        throttled: throttled.iter().map(|it| name(it.region).clone()).collect(),
        partial: partial.map(Into::into),
        standstill: record.as_ref().map(standstill::places).unwrap_or_default(),
        notes,
    }
}

fn overhead_note(survey: &Survey, share: f64) -> Option<String> {
    let region = |at: usize| &survey.definitions.regions[at];
    let counted = survey.functions.iter().filter(|it| {
        survey.activities[it.main_path] == Activity::Computation
            && !activity::is_sampled(region(it.region))
    });
    let busiest = counted.max_by(|a, b| a.visits.total_cmp(&b.visits))?;
    let visits: f64 = survey.functions.iter().map(|it| it.visits).sum();
    if busiest.visits < 0.01 * visits {
        return Some(format!("an overhead of {} inflates short library calls", percent(share)));
    }
    Some(format!(
        "an overhead of {} inflates short functions; {} has {}, and `scorep-score -g` writes a filter",
        percent(share),
        short_name(&region(busiest.region).name),
        count(busiest.visits, "visit"),
    ))
}

fn polling_note(survey: &Survey, budget: &Budget, loops: &[Loop]) -> Option<String> {
    let name = |region: usize| &survey.definitions.regions[region].name;
    // A trace makes one visit of a loop that only polls.
    let frequent = survey.functions.iter().filter(|it| it.visits >= MANY_POLLS);
    let mut polls = frequent.filter(|it| is_poll(name(it.region)));
    let poll = polls.find(|it| it.wall.mean >= NOTABLE * budget.working && it.wall.mean > 0.0)?;
    let name = short_name(name(poll.region));
    let around: f64 = loops.iter().map(Loop::seconds_around).sum();
    Some(if around > 0.0 {
        format!("the loop around {name} only spins, so its own {} count as MPI too", time(around))
    } else {
        format!("the loop around {name} counts as computation, so waits may be longer than shown")
    })
}

/// Samples stand for CPU time, and what is left of a thread's time stays with the root.
fn unsampled_note(survey: &Survey, budget: &Budget) -> Option<String> {
    survey.definitions.regions.iter().find(|it| activity::is_sampled(it))?;
    let root = survey.tree.roots().find(|&at| survey.region(at).paradigm == "measurement")?;
    let share = ratio(survey.paths[root].wall.mean, budget.seconds);
    (share >= 2.0 * NOTABLE).then(|| {
        format!(
            "{} of the time has no samples, as when threads sleep or wait for a core; it counts as {}'s own",
            percent(share),
            short_name(&survey.region(root).name),
        )
    })
}

fn profile_notes(survey: &Survey) -> Vec<String> {
    let regions = || (0..survey.paths.len()).map(|at| survey.region(at));
    let has_region = |name: &str| regions().any(|region| region.name == name);
    let is_own_code = |(at, region): (usize, &Region)| {
        survey.activities[at] == Activity::Computation
            && region.role != "artificial"
            && activity::construct(&region.name).is_none()
    };
    let has_mpi = survey.activities.iter().any(|it| Activity::MPI.contains(it));
    let has_counters =
        survey.definitions.metrics.iter().any(|it| it.unique_name.starts_with("PAPI_"));
    let notes = [
        (
            !regions().enumerate().any(is_own_code),
            "no functions were recorded; build with `scorep`, or set SCOREP_ENABLE_UNWINDING=true",
        ),
        (
            survey.system.processes.len() > 1 && !has_mpi,
            "no MPI calls were recorded, so waiting counts as computation",
        ),
        (
            regions().any(activity::is_sampled),
            "the times and visits of sampled functions are statistical",
        ),
        (has_counters, "the overhead leaves out reading the counters"),
        (
            has_region("COLLAPSE"),
            "deep calls are folded into COLLAPSE; SCOREP_PROFILING_MAX_CALLPATH_DEPTH keeps them apart",
        ),
        (has_region("MEASUREMENT OFF"), "the time while recording was off counts as computation"),
        (
            survey.definitions.find_metric("visits").is_none(),
            "the profile has no visits, so the overhead is unknown",
        ),
    ];
    notes.into_iter().filter(|note| note.0).map(|note| note.1.into()).collect()
}

fn trace_notes(experiment: &Experiment, survey: &Survey, is_partial: bool) -> Vec<String> {
    let analysis = match experiment.waits() {
        Some(Ok(waits)) => &waits.analysis,
        Some(Err(error)) => {
            let lines = error.to_string();
            let lines = lines.lines().map(str::trim).filter(|line| !line.starts_with("help:"));
            return vec![format!(
                "the trace is left out: {}",
                lines.collect::<Vec<_>>().join("; ")
            )];
        }
        None if survey.system.processes.len() > 1 => {
            return vec![
                "without a trace (SCOREP_ENABLE_TRACING=true), waits are estimates".into(),
            ];
        }
        None => return Vec::new(),
    };
    let mut notes = Vec::new();
    if analysis.lacks_messages && !is_partial {
        notes.push("the trace lacks some MPI records, so messages may be paired wrongly".into());
    }
    // A run that is cut off leaves operations open, which says nothing new.
    let is_news =
        |metric| !is_partial || matches!(metric, Metric::ClockViolations | Metric::CutLocations);
    let flaws = analysis.findings.chunk_by(|a, b| a.metric == b.metric);
    let flaws = flaws.filter(|same| is_news(same[0].metric)).map(|same| {
        let title = same[0].metric.title().to_lowercase();
        format!("{title}: {}", same.iter().map(|it| it.count).sum::<u64>())
    });
    let flaws: Vec<_> = flaws.collect();
    if !flaws.is_empty() {
        notes.push(format!("the trace has {}; `scout` says where", flaws.join("; ")));
    }
    notes
}
