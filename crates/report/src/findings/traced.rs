//! Waits between processes, tied to their causes by the analysis of the trace.

use std::collections::BTreeMap;

use cubex::ReadError;
use rustc_hash::FxHashMap;
use scorep_waits::{Cause, Metric};

use super::{
    Account, Candidate, Case, Spot, THRESHOLD, estimated, is_serial, largest, mean_of, prominent,
};
use crate::activity::{Activity, is_sampled};
use crate::polling::{Loop, is_poll, spinning};
use crate::survey::Survey;
use crate::system::System;
use crate::{FindingKind, Waits};

/// So many places of waiting are explained, which bounds the rows that are read again.
const MOST_PLACES: usize = 64;

/// The analysis, in the survey's terms.
pub struct Traced<'a> {
    waits: &'a Waits,
    /// By call node of the trace.
    paths: Vec<usize>,
    /// By location of the trace.
    processes: Vec<Option<usize>>,
    /// By OpenMP barrier and process: the path that its threads wait for most.
    behind_barriers: FxHashMap<(usize, Option<usize>), usize>,
}

/// The waits of one metric at one path.
struct Place<'a> {
    metric: Metric,
    path: usize,
    causes: Vec<&'a Cause>,
    /// With the waits that these led to.
    cost: f64,
}

fn cost(cause: &Cause) -> f64 {
    cause.seconds + cause.long_term_seconds
}

fn is_mpi(metric: Metric) -> bool {
    metric.unique_name().starts_with("mpi_")
}

impl<'a> Traced<'a> {
    pub fn new(survey: &Survey, waits: &'a Waits) -> Self {
        let system = System::new(&waits.analysis.definitions);
        let by_rank: FxHashMap<_, _> =
            survey.system.processes.iter().enumerate().map(|(at, it)| (it.rank, at)).collect();
        let process =
            |owner: &Option<usize>| by_rank.get(&system.processes[(*owner)?].rank).copied();
        let processes: Vec<_> = system.owners.iter().map(process).collect();
        let paths = match_paths(survey, waits);
        let mut behind_barriers = FxHashMap::default();
        for cause in &waits.analysis.causes {
            let barrier = paths[cause.waiting_node];
            if survey.activities[barrier] == Activity::TeamBarrier {
                let key = (barrier, processes[cause.delaying_location]);
                behind_barriers.entry(key).or_insert(paths[cause.delaying_node]);
            }
        }
        Self { waits, paths, processes, behind_barriers }
    }

    /// A master that is late because it sat in a barrier is late because of its threads' code.
    fn delaying_path(&self, cause: &Cause) -> usize {
        let path = self.paths[cause.delaying_node];
        *self.behind_barriers.get(&(path, self.processes[cause.delaying_location])).unwrap_or(&path)
    }

    /// A rank that is late from polling was waiting itself.
    fn is_polling(&self, case: &Case, cause: &Cause) -> bool {
        let path = self.paths[cause.delaying_node];
        let spun = spinning(case.loops, path).zip(self.processes[cause.delaying_location]);
        is_poll(&case.survey.region(path).name) || spun.is_some_and(|(walls, at)| walls[at] > 0.0)
    }

    /// A path's time by process. For a sampled function the profile has only CPU time, which is not
    /// what others wait for.
    fn walls(&self, case: &Case, path: usize) -> Result<Vec<f64>, ReadError> {
        if !is_sampled(case.survey.region(path)) {
            return case.survey.walls(&[path]);
        }
        let mut threads = vec![0.0; self.processes.len()];
        for node in (0..self.paths.len()).filter(|&node| self.paths[node] == path) {
            for cell in self.waits.values.row(Metric::Time, node) {
                threads[cell.location] += cell.value;
            }
        }
        let mut walls = vec![0.0_f64; case.survey.system.processes.len()];
        for (process, seconds) in self.processes.iter().zip(threads) {
            process.iter().for_each(|&at| walls[at] = walls[at].max(seconds));
        }
        Ok(walls)
    }

    pub fn longest_wait(&self, path: usize) -> Option<[f64; 2]> {
        let here = self.waits.longest.iter().filter(|it| self.paths[it.1] == path).map(|it| it.2);
        here.max_by(|a, b| (a[1] - a[0]).total_cmp(&(b[1] - b[0])).then(a[0].total_cmp(&b[0])))
    }

    /// `tiny` are the paths whose short waits are the price of tiny messages.
    pub fn candidates(
        &self,
        case: &Case,
        tiny: &[usize],
        account: &mut Account,
    ) -> Result<Vec<Candidate>, ReadError> {
        let mut places = BTreeMap::new();
        let is_startup = |node| case.survey.activities[self.paths[node]] == Activity::Startup;
        for cause in self.waits.analysis.causes.iter().filter(|it| is_mpi(it.metric)) {
            if !is_startup(cause.delaying_node) && !self.is_polling(case, cause) {
                let (metric, path) = (cause.metric, self.paths[cause.waiting_node]);
                let empty = || Place { metric, path, causes: Vec::new(), cost: 0.0 };
                let place = places.entry((metric, path)).or_insert_with(empty);
                place.causes.push(cause);
                place.cost += cost(cause);
            }
        }
        let mut places: Vec<_> = places.into_values().collect();
        places.sort_by(|a, b| b.cost.total_cmp(&a.cost));
        // Costs include the threads that idle meanwhile, which take no wall-clock time.
        let metrics = Metric::WAITS.iter().filter(|&&metric| is_mpi(metric));
        let waited: f64 = metrics.map(|&metric| self.waits.values.total(metric)).sum();
        let caused: f64 = places.iter().map(|it| it.cost).sum();
        let (scale, processes) =
            ((waited / caused).min(1.0), case.survey.system.processes.len() as f64);
        let mut found = Vec::new();
        for place in places.iter().take(MOST_PLACES) {
            if let Some(mut candidate) = self.explain(case, place, tiny)? {
                candidate.seconds = account.draw(place.cost * scale / processes);
                found.push(candidate);
            }
        }
        join_pipelines(&mut found);
        // The analysis has no cause for a rank that a lock held up, and sees no wait in polling.
        let polls =
            (0..case.survey.paths.len()).filter(|&at| is_poll(&case.survey.region(at).name));
        let polled = polls.map(|at| case.survey.paths[at].exclusive.sum).sum::<f64>()
            + case.loops.iter().map(Loop::seconds_around).sum::<f64>();
        let uncaused = account.draw(((waited - caused).max(0.0) + polled) / processes);
        let mut rest = Account(uncaused);
        if uncaused >= THRESHOLD * case.budget.working {
            found.extend(estimated::candidates(case, tiny, &mut rest)?);
        }
        account.0 += rest.0;
        Ok(found)
    }

    /// How long the average process waits at a path.
    pub fn mean_wait(&self, case: &Case, path: usize) -> f64 {
        let sums = Metric::WAITS.iter().flat_map(|&metric| self.by_process(case, metric, path));
        sums.sum::<f64>() / case.survey.system.processes.len() as f64
    }

    /// A metric's values at a path, by process.
    fn by_process(&self, case: &Case, metric: Metric, path: usize) -> Vec<f64> {
        let mut sums = vec![0.0; case.survey.system.processes.len()];
        for node in (0..self.paths.len()).filter(|&node| self.paths[node] == path) {
            for cell in self.waits.values.row(metric, node) {
                self.processes[cell.location].into_iter().for_each(|at| sums[at] += cell.value);
            }
        }
        sums
    }

    /// The path that causes most, with its share of the cost and that cost by process.
    fn culprit(&self, case: &Case, place: &Place) -> Option<(usize, f64, Vec<f64>)> {
        let mut costs = FxHashMap::<usize, f64>::default();
        for cause in &place.causes {
            *costs.entry(self.delaying_path(cause)).or_default() += cost(cause);
        }
        let path = largest(costs.keys().copied(), |at| costs[&at])?;
        let mut by_process = vec![0.0; case.survey.system.processes.len()];
        for cause in place.causes.iter().filter(|it| self.delaying_path(it) == path) {
            by_process[self.processes[cause.delaying_location]?] += cost(cause);
        }
        Some((path, costs[&path] / place.cost, by_process))
    }

    fn explain(
        &self,
        case: &Case,
        place: &Place,
        tiny: &[usize],
    ) -> Result<Option<Candidate>, ReadError> {
        let Some((path, share, costs)) = self.culprit(case, place) else { return Ok(None) };
        let waits = self.by_process(case, place.metric, place.path);
        let site = Spot { path: place.path, processes: prominent(&waits) };
        let cause = Spot { path, processes: prominent(&costs) };
        let waited = mean_of(&waits, &site.processes);

        // A steady delay shows in the profile too. One that wanders from rank to rank does not.
        let walls = self.walls(case, path)?;
        let mut others = site.processes.clone();
        others.retain(|at| cause.processes.binary_search(at).is_err());
        let longer = mean_of(&walls, &cause.processes) - mean_of(&walls, &others);
        let is_steady = !others.is_empty() && longer >= share * waited / 3.0;
        let is_in_mpi = Activity::MPI.contains(&case.survey.activities[path]);
        if tiny.contains(&place.path) && (longer < waited / 2.0 || is_in_mpi) {
            return Ok(None);
        }
        let is_alone = is_steady && is_serial(&walls);
        let indirect = self.by_process(case, Metric::IndirectLateSender, place.path);
        let is_chain = indirect.iter().sum::<f64>() >= 0.3 * waits.iter().sum::<f64>()
            && waited >= 0.2 * case.budget.working
            && cause.processes.len() > 1;
        let kind = match place.metric {
            _ if tiny.contains(&path) => FindingKind::TinyMessages,
            _ if is_in_mpi && !is_steady => FindingKind::Communication,
            Metric::LateSender if is_chain && !is_steady => FindingKind::Pipeline,
            Metric::LateSender => FindingKind::LateSender,
            Metric::LateReceiver => FindingKind::LateReceiver,
            Metric::SyncLockContention | Metric::AccessLockContention => {
                FindingKind::LockContention
            }
            _ if is_alone && !is_in_mpi => FindingKind::SerialPhase,
            _ => FindingKind::Imbalance,
        };
        let (late, code) = (case.ranks(&cause.processes), case.name(path));
        let because = match cause.processes.len() {
            _ if kind == FindingKind::Pipeline => {
                format!("because {late} work one after another in {code}")
            }
            _ if is_steady => case.because(&cause, longer, is_alone),
            1 => format!("because {late} is still in {code}"),
            _ if is_in_mpi => format!("because {late} leave {code} at different times"),
            _ => format!("because {late} take turns being late in {code}"),
        };
        let summary = format!(
            "{} {} in {}, {}{because}",
            case.ranks_do(&site.processes, "wait"),
            case.duration(waited),
            case.name(place.path),
            if share < 0.5 { "partly " } else { "" },
        );
        Ok(Some(Candidate { kind, seconds: 0.0, summary, site, cause: Some(cause) }))
    }
}

/// The first stages of a pipeline wait for the last one afterwards, which is the same loss.
fn join_pipelines(candidates: &mut [Candidate]) {
    let cause = |it: &Candidate| it.cause.as_ref().map(|cause| cause.path);
    let pipelines = candidates.iter().filter(|it| it.kind == FindingKind::Pipeline);
    let stages: Vec<_> = pipelines.map(|it| (cause(it), it.seconds)).collect();
    for candidate in candidates {
        let is_its_end =
            |stage: &(_, f64)| stage.0 == cause(candidate) && stage.1 > candidate.seconds;
        if stages.iter().any(is_its_end) {
            candidate.kind = FindingKind::Pipeline;
        }
    }
}

/// For each call node of the trace, the path with the same names. The profile may have levels that
/// the trace lacks, such as parameters; then the heaviest path of that name stands in. What the
/// profile lacks, such as a throttled function, counts as its caller.
fn match_paths(survey: &Survey, waits: &Waits) -> Vec<usize> {
    let (mut children, mut heaviest) = (FxHashMap::default(), FxHashMap::<&str, usize>::default());
    let weight = |at: usize| survey.paths[at].inclusive.sum;
    for (at, path) in survey.tree.all.iter().enumerate() {
        let name = survey.region(at).name.as_str();
        children.entry((path.parent, name)).or_insert(at);
        let known = heaviest.entry(name).or_insert(at);
        *known = if weight(at) > weight(*known) { at } else { *known };
    }
    let definitions = &waits.analysis.definitions;
    let mut paths = Vec::<usize>::with_capacity(definitions.call_nodes.len());
    for node in &definitions.call_nodes {
        let name = definitions.regions[node.region].name.as_str();
        let parent = node.parent.map(|at| paths[at]);
        let found = children.get(&(parent, name)).or_else(|| heaviest.get(name));
        paths.push(found.copied().or(parent).unwrap_or(0));
    }
    paths
}
