//! What only a whole process can tell: with `MPI_THREAD_MULTIPLE`, one thread may start a request
//! and another complete it, and any thread may make a communicator's next collective call.

use super::{Operations, Posts};
use crate::Metric;
use crate::records::*;

impl Posts<'_> {
    pub fn request(&mut self, start: &Half, end: Option<&Half>) {
        if end.is_none() {
            self.tally.add_at(&start.call, Metric::OpenRequests, 1);
        }
        let transfer = |details: &Half, end: &Half| Transfer {
            channel: details.channel,
            is_send: start.step == Step::Send,
            blocks: end.blocks,
            posted: start.time,
            done: end.time,
            bytes: details.bytes,
            start: start.call,
            end: end.call,
        };
        match (start.step, end) {
            (_, Some(end)) if end.step == Step::Cancelled => {}
            // The message leaves even if its request is never completed.
            (Step::Send, _) => self.transfers.send(&transfer(start, end.unwrap_or(start))),
            (Step::Receive, Some(end)) => self.transfers.send(&transfer(end, end)),
            (Step::Collective, Some(end)) if end.role.size > 1 => {
                let member = Member {
                    series: Series::NonBlocking,
                    role: end.role,
                    begin: start.time,
                    end: end.time,
                    blocks: end.blocks,
                    start: start.call,
                    call: end.call,
                    ..Member::default()
                };
                self.unnumbered.send(&Unnumbered { process: start.process, member });
            }
            _ => {}
        }
    }
}

pub(crate) fn pair_requests(operations: &Operations, shard: usize) {
    let mut posts = Posts::new(operations);
    let mut halves = operations.halves.stream(shard);
    while let Some(half) = halves.next() {
        if half.step < Step::Done {
            let ends_it = |it: &Half| {
                (it.process, it.request) == (half.process, half.request) && it.step >= Step::Done
            };
            posts.request(&half, halves.next_if(ends_it).as_ref());
        } else if half.channel != Channel::default() || half.bytes > 0 {
            // A receive that was posted while recording was off still uses up its message.
            posts
                .request(&Half { step: Step::Receive, time: half.call.enter, ..half }, Some(&half));
        }
    }
}

pub(crate) fn number_collectives(operations: &Operations, shard: usize) {
    let mut members = operations.members.sender();
    let (mut counted, mut sequence) = (None, 0);
    for Unnumbered { process, member } in operations.unnumbered.stream(shard) {
        let subject = Some((process, member.series, member.role.subject));
        sequence =
            if std::mem::replace(&mut counted, subject) == subject { sequence + 1 } else { 0 };
        members.send(&Member { sequence, ..member });
    }
}
