//! Waits between processes, as far as a profile shows them: some processes spend longer in a
//! function, and the others spend longer in MPI.

use cubex::ReadError;

use super::{Account, Candidate, Case, Spot, is_serial, largest, mean_of, prominent};
use crate::activity::Activity::{self, *};
use crate::text::time;
use crate::{FindingKind, polling};

/// So many functions and MPI calls are looked at, which bounds the rows that are read again.
const MOST_SUSPECTS: usize = 24;
const WAITING: [Activity; 3] = [PointToPoint, OtherMpi, Finalize];
const WORKING: [Activity; 4] = [Computation, Io, GpuWait, GpuCall];

/// An MPI call, with its time by process.
struct Call {
    path: usize,
    walls: Vec<f64>,
}

/// `tiny` are the paths whose time is the price of tiny messages.
pub fn candidates(
    case: &Case,
    tiny: &[usize],
    account: &mut Account,
) -> Result<Vec<Candidate>, ReadError> {
    let survey = case.survey;
    let uneven = case.paths_by(|at| {
        let wall = survey.paths[at].wall;
        if WAITING.contains(&survey.activities[at]) { wall.mean - wall.min } else { 0.0 }
    });
    let call = |&path: &usize| {
        let mut walls = survey.walls(&[path])?;
        for (_, around) in case.loops.iter().filter(|it| it.poll == path).flat_map(|it| &it.members)
        {
            walls.iter_mut().zip(around).for_each(|(wall, more)| *wall += more);
        }
        Ok(Call { path, walls })
    };
    let calls =
        uneven.iter().take(MOST_SUSPECTS).map(call).collect::<Result<Vec<_>, ReadError>>()?;

    let works = |paths: &[usize]| paths.iter().any(|&at| WORKING.contains(&survey.activities[at]));
    let mut suspects: Vec<_> =
        survey.functions.iter().filter(|it| !it.is_on_gpu && works(&it.paths)).collect();
    suspects.sort_by(|a, b| (b.wall.max - b.wall.mean).total_cmp(&(a.wall.max - a.wall.mean)));
    let mut found = Vec::new();
    for suspect in suspects.into_iter().take(MOST_SUSPECTS) {
        found.extend(delay(case, &suspect.paths, &calls, account)?);
    }
    let mut others = calls.iter().filter(|call| !tiny.contains(&call.path));
    found.extend(others.find_map(|call| pipeline(case, call, account)));
    Ok(found)
}

/// What it costs that some processes spend longer in the function with these paths.
fn delay(
    case: &Case,
    paths: &[usize],
    calls: &[Call],
    account: &mut Account,
) -> Result<Option<Candidate>, ReadError> {
    let (survey, outside) = (case.survey, &case.budget.outside_mpi);
    let mut walls = survey.walls(paths)?;
    for spun in paths.iter().filter_map(|&path| polling::spinning(case.loops, path)) {
        walls.iter_mut().zip(spun).for_each(|(wall, spun)| *wall = (*wall - spun).max(0.0));
    }
    let spread = survey.spread(&walls);
    let all: Vec<_> = (0..walls.len()).collect();
    let those = |test: &dyn Fn(f64) -> bool| -> Vec<_> {
        all.iter().copied().filter(|&at| test(walls[at])).collect()
    };
    let slow = those(&|it| it > spread.max.midpoint(spread.mean));
    let fast = those(&|it| it < spread.mean);
    let excess = |at: usize| survey.paths[at].wall.max - survey.paths[at].wall.mean;
    let path = largest(paths.iter().copied(), excess);
    let Some(path) = path.filter(|_| !slow.is_empty() && !fast.is_empty()) else { return Ok(None) };

    // Where the others do different work meanwhile, nothing is lost.
    let lead = |values: &[f64]| mean_of(values, &all) - mean_of(values, &slow);
    let waited: f64 = calls.iter().map(|call| lead(&call.walls).max(0.0)).sum();
    let seconds = account.draw((spread.max - spread.mean).min(waited.max(-lead(outside))));
    let longer = mean_of(&walls, &slow) - mean_of(&walls, &fast);
    let (cause, is_alone) = (Spot { path, processes: slow.clone() }, is_serial(&walls));
    let because = case.because(&cause, longer, is_alone);
    let by_work = if is_alone { FindingKind::SerialPhase } else { FindingKind::Imbalance };
    let call = largest(0..calls.len(), |at| lead(&calls[at].walls)).map(|at| &calls[at]);
    let Some(call) = call.filter(|call| lead(&call.walls) > 0.0) else {
        let summary = format!("{} early, {because}", case.ranks_do(&fast, "end"));
        return Ok(Some(Candidate { kind: by_work, seconds, summary, site: cause, cause: None }));
    };
    let name = survey.region(call.path).name.to_lowercase();
    let kind = match survey.activities[call.path] {
        PointToPoint if name.ends_with("send") => FindingKind::LateReceiver,
        PointToPoint => FindingKind::LateSender,
        _ => by_work,
    };
    let least = mean_of(&call.walls, &slow);
    let waits: Vec<_> = call.walls.iter().map(|wall| (wall - least).min(longer)).collect();
    let site = Spot { path: call.path, processes: prominent(&waits) };
    let summary = format!(
        "{} about {} in {}, probably {because}",
        case.ranks_do(&site.processes, "wait"),
        case.duration(mean_of(&waits, &site.processes)),
        case.name(call.path),
    );
    Ok(Some(Candidate { kind, seconds, summary, site, cause: Some(cause) }))
}

/// Each rank waits longer than the one before, though none has more to do.
fn pipeline(case: &Case, Call { path, walls }: &Call, account: &mut Account) -> Option<Candidate> {
    let spread = case.survey.spread(walls);
    let (range, steps) = (spread.max - spread.min, (walls.len() - 1) as f64);
    let steps_in = |direction: f64| {
        let is_step = |pair: &&[f64]| direction * (pair[1] - pair[0]) >= range / steps / 3.0;
        walls.windows(2).filter(is_step).count() as f64
    };
    let is_staircase = steps >= 2.0 && steps_in(1.0).max(steps_in(-1.0)) >= 0.8 * steps;
    let is_costly = range >= 0.2 * case.budget.working && account.0 >= spread.mean / 2.0;
    if case.survey.activities[*path] != PointToPoint || !is_staircase || !is_costly {
        return None;
    }
    let site = Spot { path: *path, processes: prominent(walls) };
    let summary = format!(
        "{} up to {} in {}, each {} longer than its neighbour, probably because they work one \
         after another",
        case.ranks_do(&site.processes, "wait"),
        case.duration(spread.max),
        case.name(*path),
        time(range / steps),
    );
    // The first ranks wait as long afterwards as the last ones before.
    Some(Candidate {
        kind: FindingKind::Pipeline,
        seconds: account.draw(range),
        summary,
        site,
        cause: None,
    })
}
