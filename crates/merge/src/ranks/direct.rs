//! Messages between the writer and each other rank.
//!
//! No rank sends unasked, or the MPI library would pile up the whole job's data on the writer.

use std::ops::Range;

use scorep_model::{Transport, TransportError};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{WRITER, message};

/// Enough to hide the network's latency, and few enough for short queues in the MPI library.
const OPEN_REQUESTS: u32 = 32;

/// Has `hear` receive the answers in the order of the ranks, and leaves no request open.
pub fn ask<Request: Serialize>(
    transport: &mut dyn Transport,
    ranks: Range<u32>,
    request_for: impl Fn(u32) -> Request,
    mut hear: impl FnMut(&mut dyn Transport, u32) -> Result<(), TransportError>,
) -> Result<(), TransportError> {
    for first in ranks.clone().step_by(OPEN_REQUESTS as usize) {
        let asked = first..ranks.end.min(first.saturating_add(OPEN_REQUESTS));
        let sent: Vec<_> =
            asked.clone().map(|to| message::send(transport, to, &request_for(to))).collect();
        let mut outcome = Ok(());
        for (rank, sent) in asked.zip(sent) {
            outcome = outcome.and(sent.and_then(|()| hear(transport, rank)));
        }
        outcome?;
    }
    Ok(())
}

/// Lets each rank `answer` the question that the writer has for it. On the writer, hands `take` the
/// answers in the order of the ranks.
pub fn interview<Question: Serialize + DeserializeOwned, Answer: Serialize + DeserializeOwned>(
    transport: &mut dyn Transport,
    question_for: impl Fn(u32) -> Question,
    answer: impl FnOnce(Question) -> Answer,
    mut take: impl FnMut(Answer),
) -> Result<(), TransportError> {
    let outcome = if transport.rank() == WRITER {
        take(answer(question_for(WRITER)));
        let others = WRITER + 1..transport.size();
        ask(transport, others, question_for, |transport, rank| {
            message::receive(transport, rank).map(&mut take)
        })
    } else {
        let question = message::receive(transport, WRITER);
        question.and_then(|question| message::send(transport, WRITER, &answer(question)))
    };
    outcome.inspect_err(|_| transport.give_up())
}

/// On the writer, hands `take` the `own` of each rank in their order.
pub fn gather<T: Serialize + DeserializeOwned>(
    transport: &mut dyn Transport,
    own: T,
    take: impl FnMut(T),
) -> Result<(), TransportError> {
    interview(transport, |_| (), |()| own, take)
}

/// Gives each rank what `share_of` returns for it on the writer.
pub fn scatter<T: Serialize + DeserializeOwned>(
    transport: &mut dyn Transport,
    share_of: impl Fn(u32) -> T,
) -> Result<T, TransportError> {
    let outcome = if transport.rank() == WRITER {
        let mut others = WRITER + 1..transport.size();
        let sent = others.try_for_each(|rank| message::send(transport, rank, &share_of(rank)));
        sent.map(|()| share_of(WRITER))
    } else {
        message::receive(transport, WRITER)
    };
    outcome.inspect_err(|_| transport.give_up())
}
