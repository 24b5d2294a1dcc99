//! Turns the survey and the waits into findings, ranked by the wall-clock time at stake.
//!
//! The detectors that `kinds` lists propose candidates, which are joined and ranked here.

mod devices;
mod estimated;
mod kinds;
mod messages;
mod ranks;
mod threads;
mod traced;

use cubex::ReadError;
use rustc_hash::FxHashMap;

use crate::activity::{Activity, is_sampled};
use crate::budget::{Budget, ratio};
use crate::polling::Loop;
use crate::sources::CallSites;
use crate::survey::Survey;
use crate::text::{self, Source, count, percent, time};
use crate::{Finding, Site, Waits};
pub use kinds::FindingKind;
use traced::Traced;

/// The least share of the working time that is worth a finding.
const THRESHOLD: f64 = 0.05;
/// The same for a sum of small losses, in which noise adds up too.
const SUM_THRESHOLD: f64 = 0.10;
/// Less than this is noise, however short the run.
const LEAST_SECONDS: f64 = 1e-3;

struct Case<'a> {
    survey: &'a Survey<'a>,
    budget: &'a Budget,
    loops: &'a [Loop],
    call_sites: &'a CallSites,
    traced: Option<Traced<'a>>,
}

struct Candidate {
    kind: FindingKind,
    seconds: f64,
    summary: String,
    site: Spot,
    cause: Option<Spot>,
}

/// A path, and the processes that it is about.
#[derive(Clone)]
struct Spot {
    path: usize,
    processes: Vec<usize>,
}

/// The wall-clock time that the average process loses and that no candidate has explained yet.
struct Account(f64);

impl Account {
    fn draw(&mut self, seconds: f64) -> f64 {
        let drawn = seconds.min(self.0).max(0.0);
        self.0 -= drawn;
        drawn
    }
}

pub fn find(
    survey: &Survey,
    budget: &Budget,
    loops: &[Loop],
    call_sites: &CallSites,
    waits: Option<&Waits>,
) -> Result<Vec<Finding>, ReadError> {
    let case = Case {
        survey,
        budget,
        loops,
        call_sites,
        traced: waits.map(|waits| Traced::new(survey, waits)),
    };
    let mut candidates = Vec::new();
    for detect in kinds::DETECTORS {
        candidates.extend(detect(&case)?);
    }
    Ok(rank(&case, candidates).into_iter().map(|it| case.finding(it)).collect())
}

/// Joins candidates with one cause, those with no cause in the code, and then the small ones of
/// each kind.
fn rank(case: &Case, candidates: Vec<Candidate>) -> Vec<Candidate> {
    let reaches =
        |it: &Candidate, share: f64| it.seconds >= (share * case.budget.working).max(LEAST_SECONDS);
    let by_cause = |it: &Candidate| match (it.kind, &it.cause) {
        (FindingKind::Communication, _) | (FindingKind::ThreadImbalance, None) => (it.kind, None),
        (kind, cause) => (kind, Some(cause.as_ref().unwrap_or(&it.site).path)),
    };
    let groups = group(candidates.into_iter().filter(|it| it.seconds > 0.0).collect(), by_cause);
    let total = |group: &[Candidate]| group.iter().map(|it| it.seconds).sum::<f64>();
    let least = (THRESHOLD * case.budget.working).max(LEAST_SECONDS);
    let (large, small): (Vec<_>, Vec<_>) = groups.into_iter().partition(|it| total(it) >= least);
    let small = group(small.into_iter().flatten().collect(), |it| it.kind).into_iter().map(join);
    let mut ranked: Vec<_> = large.into_iter().map(join).collect();
    ranked.extend(small.filter(|it| reaches(it, SUM_THRESHOLD)));
    ranked.sort_by(|a, b| b.seconds.total_cmp(&a.seconds));
    ranked
}

/// Each group starts with its largest.
fn group<K: std::hash::Hash + Eq>(
    mut candidates: Vec<Candidate>,
    key: impl Fn(&Candidate) -> K,
) -> Vec<Vec<Candidate>> {
    candidates.sort_by(|a, b| b.seconds.total_cmp(&a.seconds));
    let (mut groups, mut known) = (Vec::<Vec<_>>::new(), FxHashMap::default());
    for candidate in candidates {
        let at = *known.entry(key(&candidate)).or_insert(groups.len());
        groups.resize_with(groups.len().max(at + 1), Vec::new);
        groups[at].push(candidate);
    }
    groups
}

fn join(mut group: Vec<Candidate>) -> Candidate {
    let mut first = group.swap_remove(0);
    let more: f64 = group.iter().map(|it| it.seconds).sum();
    if more >= 0.05 * first.seconds {
        let places = count(group.len() as f64, "other place");
        first.summary += &format!("; {} more is at stake in {places}", time(more));
    }
    first.seconds += more;
    first
}

impl Case<'_> {
    fn finding(&self, candidate: Candidate) -> Finding {
        let Candidate { kind, seconds, summary, site, cause } = candidate;
        let seconds = seconds.min(self.budget.working);
        let advice = match kind {
            FindingKind::Communication if self.traced.is_none() => {
                "run with SCOREP_ENABLE_TRACING=true, which tells waiting from transfer"
            }
            _ => kind.advice(),
        };
        Finding {
            kind,
            seconds,
            share: ratio(seconds, self.budget.seconds),
            summary,
            advice: advice.into(),
            time_range: self.traced.as_ref().and_then(|traced| traced.longest_wait(site.path)),
            site: self.site(&site),
            cause: cause.map(|cause| self.site(&cause)),
        }
    }

    fn site(&self, spot: &Spot) -> Site {
        let survey = self.survey;
        let mut path: Vec<_> =
            survey.tree.upwards(spot.path).map(|at| survey.region(at).name.clone()).collect();
        path.reverse();
        let (at, (file, line)) = self.source(spot.path).unwrap_or((spot.path, (None, None)));
        let caller = (at != spot.path).then(|| survey.region(at).name.clone());
        let ranks = survey.system.ranks(spot.processes.iter().copied());
        Site { call_path: survey.tree.all[spot.path].node, path, caller, file, line, ranks }
    }

    /// The nearest path upwards with a place in the source, and that place.
    fn source(&self, path: usize) -> Option<(usize, Source)> {
        let survey = self.survey;
        if let Some((file, line)) = self.call_sites.get(&path) {
            return Some((path, (Some(file.clone()), Some(*line))));
        }
        let mut places = survey.tree.upwards(path).map(|at| (at, text::source(survey.region(at))));
        let is_call =
            |at: usize| at == path || self.survey.activities[path] != Activity::Computation;
        places.find(|(_, place)| place.0.is_some()).filter(|&(at, _)| is_call(at))
    }

    /// Such as `assemble, mesh.c:210` or `MPI_Recv from exchange (defined at halo.c:80)`.
    fn name(&self, path: usize) -> String {
        let name = |at| text::short_name(&self.survey.region(at).name);
        let is_call = self.survey.activities[path] != Activity::Computation;
        let caller = self.survey.tree.all[path].parent.filter(|_| is_call);
        match self.source(path) {
            _ if name(path).contains(" @") => name(path),
            _ if self.survey.region(path).paradigm == "measurement" && !is_call => {
                let is_sampled = self.survey.definitions.regions.iter().any(is_sampled);
                let place =
                    if is_sampled { "without samples" } else { "outside any recorded function" };
                format!("{}, {place}", name(path))
            }
            Some((at, (file, line))) => match text::place(file.as_deref(), line) {
                place if at == path => format!("{}, {place}", name(path)),
                _ if name(at).contains(" @") => format!("{} from {}", name(path), name(at)),
                place => format!("{} from {} (defined at {place})", name(path), name(at)),
            },
            None => {
                name(path) + &caller.map(|at| format!(" from {}", name(at))).unwrap_or_default()
            }
        }
    }

    /// Such as `ranks 1-3 wait`, for the verb's plural.
    fn ranks_do(&self, processes: &[usize], verb: &str) -> String {
        let (ranks, ending) = (self.ranks(processes), if processes.len() == 1 { "s" } else { "" });
        format!("{ranks} {verb}{ending}")
    }

    fn ranks(&self, processes: &[usize]) -> String {
        match self.survey.system.processes.len() {
            1 => "the program".into(),
            all if all == processes.len() => "all ranks".into(),
            _ => text::ranks(&self.survey.system.ranks(processes.iter().copied())),
        }
    }

    /// Such as `4.2 s (31%)`.
    fn duration(&self, seconds: f64) -> String {
        format!("{} ({})", time(seconds), percent(ratio(seconds, self.budget.seconds)))
    }

    /// The path with the processes that spend much there, and their mean time.
    fn spot(&self, path: usize) -> Result<(Spot, f64), ReadError> {
        let walls = self.survey.walls(&[path])?;
        let processes = prominent(&walls);
        let seconds = mean_of(&walls, &processes);
        Ok((Spot { path, processes }, seconds))
    }

    /// The paths of CPU threads whose `value` is positive, the largest first.
    fn paths_by(&self, value: impl Fn(usize) -> f64) -> Vec<usize> {
        let paths = &self.survey.paths;
        let on_cpus = (0..paths.len()).filter(|&at| !paths[at].is_on_gpu);
        let mut found: Vec<_> = on_cpus.map(|at| (value(at), at)).filter(|it| it.0 > 0.0).collect();
        found.sort_by(|a, b| b.0.total_cmp(&a.0));
        found.into_iter().map(|(_, at)| at).collect()
    }

    /// The mean time of a process in a path, if that is one of these activities.
    fn mean_in(&self, activities: &[Activity], path: usize) -> f64 {
        let is_wanted = activities.contains(&self.survey.activities[path]);
        if is_wanted { self.survey.paths[path].wall.mean } else { 0.0 }
    }

    /// Why `waiters` wait for `cause`, whose processes spend `longer` in it than they do.
    fn because(&self, cause: &Spot, longer: f64, is_alone: bool) -> String {
        let (who, name) = (self.ranks_do(&cause.processes, "spend"), self.name(cause.path));
        let how = if is_alone { "alone" } else { "longer" };
        format!("because {who} {} {how} in {name}", time(longer))
    }
}

/// The indices of the values that reach a quarter of the largest.
fn prominent(values: &[f64]) -> Vec<usize> {
    let most = values.iter().copied().fold(0.0, f64::max);
    (0..values.len()).filter(|&at| values[at] >= most / 4.0).collect()
}

fn mean_of(values: &[f64], indices: &[usize]) -> f64 {
    indices.iter().map(|&at| values[at]).sum::<f64>() / indices.len().max(1) as f64
}

/// Whether one process has next to all of it.
fn is_serial(values: &[f64]) -> bool {
    values.iter().copied().fold(0.0, f64::max) >= 0.95 * values.iter().sum::<f64>()
}

fn largest(paths: impl IntoIterator<Item = usize>, value: impl Fn(usize) -> f64) -> Option<usize> {
    paths.into_iter().max_by(|&a, &b| value(a).total_cmp(&value(b)).then(b.cmp(&a)))
}
