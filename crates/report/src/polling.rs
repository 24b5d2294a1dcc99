//! Loops that wait by polling. Their time outside `MPI_Test` and its kin is no computation.

use cubex::ReadError;

use crate::activity::Activity::{Computation, PointToPoint};
use crate::paths::PathRows;
use crate::survey::{Survey, TIME};
use crate::trust::VisitCosts;

/// A thread that polls less often does not spin.
const MANY_POLLS: f64 = 1000.0;
/// Code that takes so many times as long as the polls, or so many seconds per poll, does work.
const WORK_FACTOR: f64 = 3.0;
const WORK_PER_POLL: f64 = 10e-6;
/// So many polls are looked at, which bounds the rows that are read again.
const MOST_LOOPS: usize = 16;

pub struct Loop {
    /// The path of the MPI call.
    pub poll: usize,
    /// By process: the time of the code around the call.
    pub walls: Vec<f64>,
    /// That of the call and the code around it, on all threads that spin.
    pub seconds: f64,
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
    let (mut loops, mut booked) = (Vec::new(), Vec::new());
    let [mut counts, mut polling, mut own] = [(); 3].map(|()| Vec::new());
    for &poll in polls.iter().take(MOST_LOOPS) {
        visits.stored(poll, &mut counts)?;
        time.exclusive(poll, &mut polling)?;
        let mut spins = vec![false; counts.len()];
        let mut found =
            Loop { poll, walls: vec![0.0; survey.system.processes.len()], seconds: 0.0 };
        let mut cost = costs.of(survey.region(poll));
        for path in members(survey, poll) {
            if booked.contains(&path) {
                continue;
            }
            booked.push(path);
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
                found.walls[process] += seconds;
                spins[at] = true;
            }
        }
        for at in (0..spins.len()).filter(|&at| spins[at]) {
            found.seconds += polling[at];
            survey.overhead[at] = (survey.overhead[at] - cost * counts[at]).max(0.0);
        }
        found.seconds += found.walls.iter().sum::<f64>();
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
