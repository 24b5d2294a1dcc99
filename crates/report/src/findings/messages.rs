//! The time in MPI that is no wait for a late process.

use cubex::ReadError;

use super::{Account, Candidate, Case, SUM_THRESHOLD, largest};
use crate::FindingKind;
use crate::activity::Activity::{OtherMpi, PointToPoint};
use crate::text::{bytes, count, time};

/// Up to this mean size, latency outweighs the transfer on any network.
const TINY_BYTES: f64 = 1024.0;
/// Tiny messages count as many from this number, in all and per second and process.
const MANY: f64 = 1000.0;
/// A call that takes longer on average has waited for something else.
const SHORT_CALL: f64 = 200e-6;

/// The point-to-point calls that handle tiny messages, ascending, if there are many of those.
pub fn tiny_paths(case: &Case) -> Vec<usize> {
    let survey = case.survey;
    let is_tiny = |at: &usize| {
        let it = &survey.paths[*at];
        it.bytes_sent.max(it.bytes_received) <= TINY_BYTES * it.visits
            && it.exclusive.sum <= SHORT_CALL * it.visits
    };
    let calls = case.paths_by(|at| case.mean_in(&[PointToPoint], at));
    let (mut tiny, other): (Vec<_>, Vec<_>) = calls.into_iter().partition(is_tiny);
    tiny.sort_unstable();
    let rate = MANY * case.budget.working * survey.system.processes.len() as f64;
    // A wait moves no bytes of its own, so it belongs to whichever messages prevail.
    let is_many = messages(case, &tiny).0 >= rate.max(MANY).max(messages(case, &other).0);
    if is_many { tiny } else { Vec::new() }
}

/// How many messages these paths send, and how many bytes.
fn messages(case: &Case, paths: &[usize]) -> (f64, f64) {
    let sends = paths.iter().map(|&at| &case.survey.paths[at]).filter(|it| it.bytes_sent > 0.0);
    sends.fold((0.0, 0.0), |sums, it| (sums.0 + it.visits, sums.1 + it.bytes_sent))
}

pub fn tiny(
    case: &Case,
    paths: &[usize],
    account: &mut Account,
) -> Result<Option<Candidate>, ReadError> {
    let sent = |at: usize| messages(case, &[at]).0;
    let Some(sender) = largest(paths.iter().copied(), sent) else { return Ok(None) };
    let (site, _) = case.spot(sender)?;
    let walls = case.survey.walls(paths)?;
    let spread = case.survey.spread(&walls);
    let (number, size) = messages(case, paths);
    let summary = format!(
        "{} of {} on average take up to {} a rank to send and receive; most come from {} on {}",
        count(number, "message"),
        bytes(size / number),
        case.duration(spread.max),
        case.name(sender),
        case.ranks(&site.processes),
    );
    let seconds = account.draw(spread.mean);
    Ok(Some(Candidate { kind: FindingKind::TinyMessages, seconds, summary, site, cause: None }))
}

/// What no other finding explains.
pub fn rest(
    case: &Case,
    tiny: &[usize],
    account: &Account,
) -> Result<Option<Candidate>, ReadError> {
    let mean = |at| case.mean_in(&[PointToPoint, OtherMpi], at);
    let mut paths = case.paths_by(mean);
    paths.retain(|at| tiny.binary_search(at).is_err());
    let seconds = account.0.min(paths.iter().map(|&at| mean(at)).sum());
    // Where a run was cut off, the last calls took long because a partner never came.
    let is_partial = case.survey.definitions.attribute(cubex::PARTIAL_ATTRIBUTE).is_some();
    if is_partial || seconds < SUM_THRESHOLD * case.budget.working {
        return Ok(None);
    }
    let unwaited = |at| mean(at) - case.traced.as_ref().map_or(0.0, |it| it.mean_wait(case, at));
    let Some(path) = largest(paths.into_iter().take(64), unwaited) else { return Ok(None) };
    let (site, spent) = case.spot(path)?;
    let sums = &case.survey.paths[path];
    let calls = if sums.visits > 0.0 {
        format!(
            ", in {} of {} each",
            count(sums.visits, "call"),
            time(sums.exclusive.sum / sums.visits)
        )
    } else {
        String::new()
    };
    let elsewhere = match seconds - mean(path) {
        more if more >= 0.05 * seconds => {
            format!("; {} more is at stake in other calls", time(more))
        }
        _ => String::new(),
    };
    let summary = format!(
        "{} {} in {}{calls}{}{elsewhere}",
        case.ranks_do(&site.processes, "spend"),
        case.duration(spent),
        case.name(path),
        if case.traced.is_some() { ", and late ranks do not explain that" } else { "" },
    );
    Ok(Some(Candidate { kind: FindingKind::Communication, seconds, summary, site, cause: None }))
}
