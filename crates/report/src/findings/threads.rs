//! What threads lose within their process. A profile shows all of it.

use std::collections::BTreeMap;

use cubex::ReadError;

use super::{Candidate, Case, Spot, largest};
use crate::FindingKind;
use crate::activity::Activity::{self, *};
use crate::system::{Process, Role};
use crate::text::{count, time};

/// So many places of each kind are described, which bounds the rows that are read again.
const MOST_PLACES: usize = 64;
const LOCKS: [Activity; 2] = [OpenMpLock, Mutex];
/// In a parallel region that is shorter, starting and ending it outweighs any imbalance.
const SHORT_REGION: f64 = 50e-6;

/// Sums over the paths within one parallel region.
#[derive(Default)]
struct Team {
    paths: Vec<usize>,
    barriers: f64,
    locks: f64,
}

pub fn candidates(case: &Case) -> Result<Vec<Candidate>, ReadError> {
    let survey = case.survey;
    if survey.system.processes.iter().all(|process| process.threads.len() == 1) {
        return Ok(Vec::new());
    }
    let mut teams = BTreeMap::<usize, Team>::new();
    for (path, top) in survey.teams.iter().enumerate().filter_map(|(at, top)| Some((at, (*top)?))) {
        let team = teams.entry(top).or_default();
        team.paths.push(path);
        team.barriers += own_time(case, &[TeamBarrier, OtherOpenMp], path);
        team.locks += own_time(case, &LOCKS, path);
    }
    let mut found = Vec::new();
    for path in case.paths_by(|at| own_time(case, &LOCKS, at)).into_iter().take(MOST_PLACES) {
        found.push(lock(case, path, survey.teams[path].map(|top| &teams[&top]))?);
    }
    let tasks = teams.iter().find(|it| survey.region(*it.0).name == "TASKS").map(|it| it.1);
    let lost = |top| teams.get(&top).map_or(0.0, |team| team.barriers - team.locks);
    for top in case.paths_by(lost).into_iter().take(MOST_PLACES) {
        found.extend(barriers(case, top, &teams[&top], tasks)?);
    }
    found.extend(joins(case)?);
    let is_serial = |at: usize| matches!(survey.activities[at], Computation | Io);
    let idle = |at| if is_serial(at) { survey.paths[at].workers_idle } else { 0.0 };
    for path in case.paths_by(idle).into_iter().take(MOST_PLACES) {
        found.push(serial(case, path)?);
    }
    Ok(found)
}

fn own_time(case: &Case, activities: &[Activity], path: usize) -> f64 {
    let is_wanted = activities.contains(&case.survey.activities[path]);
    if is_wanted { case.survey.paths[path].exclusive.sum } else { 0.0 }
}

/// Such as `threads` or `the threads of ranks 0-3`.
fn threads_of(case: &Case, spot: &Spot) -> String {
    match case.survey.system.processes.len() {
        1 => "threads".into(),
        _ => format!("the threads of {}", case.ranks(&spot.processes)),
    }
}

fn lock(case: &Case, path: usize, team: Option<&Team>) -> Result<Candidate, ReadError> {
    let (survey, sums) = (case.survey, &case.survey.paths[path]);
    // Whoever gets the lock first waits for the others at the next barrier.
    let at_barriers = team.map_or(0.0, |team| (team.barriers / team.locks).min(1.0));
    let (site, most) = case.spot(path)?;
    let inside = survey.tree.preorder(survey.tree.all[path].children.iter().copied());
    let holder = largest(inside, |at| survey.paths[at].exclusive.sum);
    let mut summary = format!(
        "{} wait up to {} for {}, which they take {}",
        threads_of(case, &site),
        case.duration(most),
        case.name(path),
        count(sums.visits, "time"),
    );
    if let Some(holder) = holder {
        let held = time(survey.paths[holder].exclusive.max);
        summary += &format!(" and hold for {held} in {}", case.name(holder));
    }
    Ok(Candidate {
        kind: FindingKind::LockContention,
        seconds: sums.exclusive.sum * (1.0 + at_barriers) / case.budget.threads,
        summary,
        cause: holder.map(|path| Spot { path, ..site.clone() }),
        site,
    })
}

fn barriers(
    case: &Case,
    top: usize,
    team: &Team,
    tasks: Option<&Team>,
) -> Result<Option<Candidate>, ReadError> {
    let survey = case.survey;
    // Tasks run in barriers, but their time lies under a root of its own.
    let makes_tasks = team.paths.iter().any(|&at| survey.region(at).name.contains("task"));
    let tasks = tasks.filter(|_| makes_tasks && survey.region(top).name != "TASKS");
    let paths = || team.paths.iter().chain(tasks.iter().flat_map(|it| &it.paths)).copied();
    let works = |at: usize| !matches!(survey.activities[at], TeamBarrier | OtherOpenMp);
    let excess = |at| if works(at) { survey.paths[at].thread_excess } else { 0.0 };
    let wait =
        largest(team.paths.iter().copied(), |at| own_time(case, &[TeamBarrier, OtherOpenMp], at));
    let (Some(wait), Some(uneven)) = (wait, largest(paths(), excess)) else { return Ok(None) };
    let (site, most) = case.spot(wait)?;
    let seconds = (team.barriers - team.locks) / case.budget.threads;
    let waiting = format!(
        "{} wait up to {} in {}",
        threads_of(case, &site),
        case.duration(most),
        case.name(wait)
    );
    let longer = excess(uneven) / site.processes.len() as f64;
    let visits = survey.paths[wait].visits.max(survey.paths[top].visits);
    let busy: f64 = paths().filter(|&at| works(at)).map(|at| survey.paths[at].exclusive.sum).sum();
    let (mut kind, mut cause) = (FindingKind::ThreadImbalance, None);
    let summary = if busy < SHORT_REGION * visits && !survey.region(wait).name.contains("task") {
        kind = FindingKind::ThreadOverhead;
        format!("{waiting}, where they meet after only {} of work", time(busy / visits))
    } else if longer >= seconds / 3.0 {
        cause = Some(Spot { path: uneven, ..site.clone() });
        let (longer, code) = (time(longer), case.name(uneven));
        format!("{waiting}, because the slowest spends {longer} more than the average in {code}")
    } else {
        format!("{waiting}, and take turns being late")
    };
    Ok(Some(Candidate { kind, seconds, summary, site, cause }))
}

/// POSIX threads meet in no barrier. The time to join them shows what the slowest costs.
fn joins(case: &Case) -> Result<Option<Candidate>, ReadError> {
    let survey = case.survey;
    let is_join = |at: usize| survey.region(at).name.contains("join");
    let joining = |at| if is_join(at) { case.mean_in(&[OtherPthread], at) } else { 0.0 };
    let Some(&path) = case.paths_by(joining).first() else { return Ok(None) };
    let excess = |process: &Process| {
        let created = process.threads.iter().filter(|&&at| survey.system.roles[at] == Role::Thread);
        let work: Vec<_> = created.map(|&at| survey.spent_in(&[Computation], at)).collect();
        let mean = work.iter().sum::<f64>() / work.len().max(1) as f64;
        work.into_iter().fold(0.0, f64::max) - mean
    };
    let longer = survey.spread(&Vec::from_iter(survey.system.processes.iter().map(excess))).mean;
    let (site, spent) = case.spot(path)?;
    let summary = format!(
        "{} {} in {}, where the slowest thread computes {} longer than the average",
        case.ranks_do(&site.processes, "wait"),
        case.duration(spent),
        case.name(path),
        time(longer),
    );
    let (kind, seconds) = (FindingKind::ThreadImbalance, longer.min(joining(path)));
    Ok(Some(Candidate { kind, seconds, summary, site, cause: None }))
}

fn serial(case: &Case, path: usize) -> Result<Candidate, ReadError> {
    let (site, spent) = case.spot(path)?;
    let workers = site.processes.iter().map(|&at| case.survey.system.processes[at].workers);
    let summary = format!(
        "{} {} on one thread in {}, with {} idle",
        case.ranks_do(&site.processes, "spend"),
        case.duration(spent),
        case.name(path),
        count(workers.sum::<usize>() as f64, "OpenMP thread"),
    );
    let seconds = case.survey.paths[path].workers_idle / case.budget.threads;
    Ok(Candidate { kind: FindingKind::SerialPhase, seconds, summary, site, cause: None })
}
