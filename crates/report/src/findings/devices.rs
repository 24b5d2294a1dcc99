//! GPUs without work, and time in I/O.

use cubex::ReadError;

use super::{Candidate, Case};
use crate::FindingKind;
use crate::activity::Activity::*;
use crate::text::{count, time};

/// A GPU that has work for this share of the run is well used.
const WELL_USED: f64 = 0.7;
const MOST_PLACES: usize = 64;

pub fn idle_gpu(case: &Case) -> Result<Vec<Candidate>, ReadError> {
    let working = case.budget.working;
    let Some(busy) = case.budget.gpu_busy.filter(|&busy| busy < WELL_USED * working) else {
        return Ok(Vec::new());
    };
    // Waits for other ranks have findings of their own, and waits for the GPU keep it busy.
    let mean = |at| case.mean_in(&[Computation, GpuCall, Io], at);
    let paths = case.paths_by(mean);
    let Some(&path) = paths.first() else { return Ok(Vec::new()) };
    let seconds = (working - busy).min(paths.iter().map(|&at| mean(at)).sum());
    let (site, spent) = case.spot(path)?;
    let summary = format!(
        "the GPU has no work for {}, while {} {} on the host in {}",
        case.duration(working - busy),
        case.ranks_do(&site.processes, "spend"),
        time(spent),
        case.name(path),
    );
    Ok(vec![Candidate { kind: FindingKind::IdleGpu, seconds, summary, site, cause: None }])
}

pub fn io(case: &Case) -> Result<Vec<Candidate>, ReadError> {
    let candidate = |path: usize| {
        let (site, spent) = case.spot(path)?;
        let sums = &case.survey.paths[path];
        let summary = format!(
            "{} {} in {}, in {}",
            case.ranks_do(&site.processes, "spend"),
            case.duration(spent),
            case.name(path),
            count(sums.visits, "call"),
        );
        Ok(Candidate { kind: FindingKind::Io, seconds: sums.wall.mean, summary, site, cause: None })
    };
    let paths = case.paths_by(|at| case.mean_in(&[Io], at));
    paths.into_iter().take(MOST_PLACES).map(candidate).collect()
}
