//! Loops that wait by polling. Their time outside `MPI_Test` and its kin is no computation.

use cubex::ReadError;

use crate::activity::Activity::{Computation, PointToPoint};
use crate::paths::PathRows;
use crate::survey::{Survey, TIME};
use crate::trust::VisitCosts;

/// A thread that polls less often does not spin.
pub const MANY_POLLS: f64 = 1000.0;
/// Code that takes so many times as long as the polls, or so many seconds per poll, does work.
const WORK_FACTOR: f64 = 3.0;
const WORK_PER_POLL: f64 = 10e-6;
/// So many polls are looked at, which bounds the rows that are read again.
const MOST_LOOPS: usize = 16;

pub struct Loop {
    /// The path of the MPI call.
    pub poll: usize,
    /// The paths around the call, each with the time that it spins by process.
    pub members: Vec<(usize, Vec<f64>)>,
}

impl Loop {
    /// Summed over all threads.
    pub fn seconds_around(&self) -> f64 {
        self.members.iter().flat_map(|it| &it.1).sum()
    }
}

/// By process: how long `path` spins around a poll, if it does.
pub fn spinning(loops: &[Loop], path: usize) -> Option<&[f64]> {
    loops.iter().flat_map(|it| &it.members).find(|it| it.0 == path).map(|it| &it.1[..])
}

pub fn is_poll(name: &str) -> bool {
    ["MPI_Test", "MPI_Iprobe", "MPI_Improbe"].iter().any(|start| name.starts_with(start))
}

/// Books such loops as time in MPI. Measuring them only fills a wait, so it is no overhead.
pub fn rebook(survey: &mut Survey, costs: &VisitCosts) -> Result<Vec<Loop>, ReadError> {
    let is_frequent = |&at: &usize| survey.paths[at].visits >= MANY_POLLS;
    let polls = (0..survey.paths.len()).filter(is_frequent);
    let mut polls: Vec<_> = polls.filter(|&at| is_poll(&survey.region(at).name)).collect();
    polls.sort_by(|&a, &b| survey.paths[b].exclusive.sum.total_cmp(&survey.paths[a].exclusive.sum));
    let open = |names| PathRows::open(survey.profile, survey.tree, names);
    if polls.is_empty() {
        return Ok(Vec::new());
    }
    let (Some(mut time), Some(mut visits)) = (open(TIME)?, open(&["visits"])?) else {
        return Ok(Vec::new());
    };
    let mut loops = Vec::new();
    let [mut counts, mut polling, mut own] = [(); 3].map(|()| Vec::new());
    for &poll in polls.iter().take(MOST_LOOPS) {
        visits.stored(poll, &mut counts)?;
        time.exclusive(poll, &mut polling)?;
        let mut spins = vec![false; counts.len()];
        let mut found = Loop { poll, members: Vec::new() };
        let mut cost = costs.of(survey.region(poll));
        for path in members(survey, poll) {
            if spinning(&loops, path).is_some() {
                continue;
            }
            let mut walls = vec![0.0; survey.system.processes.len()];
            let per_poll = survey.paths[path].visits / survey.paths[poll].visits;
            cost += per_poll * costs.of(survey.region(path));
            time.exclusive(path, &mut own)?;
            for (at, &seconds) in own.iter().enumerate().filter(|it| counts[it.0] >= MANY_POLLS) {
                let limit = (WORK_FACTOR * polling[at]).min(WORK_PER_POLL * counts[at]);
                let Some(process) = survey.system.owners[at].filter(|_| seconds <= limit) else {
                    continue;
                };
                survey.spent[Computation as usize][at] -= seconds;
                survey.spent[PointToPoint as usize][at] += seconds;
                walls[process] += seconds;
                spins[at] = true;
            }
            found.members.push((path, walls));
        }
        for at in (0..spins.len()).filter(|&at| spins[at]) {
            survey.overhead[at] = (survey.overhead[at] - cost * counts[at]).max(0.0);
        }
        loops.push(found);
    }
    Ok(loops)
}

/// The function that holds the loop, and those that it calls about as often as it polls.
fn members(survey: &Survey, poll: usize) -> Vec<usize> {
    let is_in_loop = |at: usize| survey.paths[at].visits >= survey.paths[poll].visits / 2.0;
    let mut members = Vec::from_iter(survey.tree.upwards(poll).find(|&at| !is_in_loop(at)));
    let mut next = 0;
    while let Some(&path) = members.get(next) {
        members.extend(survey.tree.all[path].children.iter().filter(|&&at| is_in_loop(at)));
        next += 1;
    }
    members.retain(|&at| survey.activities[at] == Computation);
    members
}
