//! What ranks lose to each other. All candidates draw on one account, the time that the average
//! process loses, so no second is blamed twice.

use cubex::ReadError;

use super::{Account, Candidate, Case, estimated, messages};
use crate::FindingKind;

pub fn candidates(case: &Case) -> Result<Vec<Candidate>, ReadError> {
    if case.survey.system.processes.len() == 1 {
        return Ok(Vec::new());
    }
    let mut account = Account(case.budget.lost_between_processes());
    let tiny = messages::tiny_paths(case);
    let mut found = match &case.traced {
        Some(traced) => traced.candidates(case, &tiny, &mut account)?,
        None => estimated::candidates(case, &tiny, &mut account)?,
    };
    // Waits for a rank that is busy with tiny messages are part of their price.
    let knock_on = found.extract_if(.., |it| it.kind == FindingKind::TinyMessages);
    let knock_on: f64 = knock_on.map(|it| it.seconds).sum();
    let own = messages::tiny(case, &tiny, &mut account)?;
    found.extend(own.map(|it| Candidate { seconds: it.seconds + knock_on, ..it }));
    found.extend(messages::rest(case, &tiny, &account)?);
    Ok(found)
}
