//! Messages. On one channel, MPI gives the n-th send to the n-th receive that was posted.

use std::collections::VecDeque;

use super::Judge;
use crate::clocks::Gate;
use crate::records::*;
use crate::spill::{Route, Stream, wire};
use crate::{Message, Metric};

wire! {
    /// All matched messages from one process to another.
    struct Flow {
        sender: u32,
        receiver: u32,
        messages: u64,
        bytes: u64,
    }
}

sorted! {
    Flow: |it| -> (u32, u32) { (it.sender, it.receiver) } to Route::Leader;
}

impl Judge<'_> {
    pub(super) fn messages(&mut self, mut transfers: Stream<Transfer>) {
        // Either sends or receives: whichever are ahead.
        let mut ahead = VecDeque::<Transfer>::new();
        let mut flow = Flow::default();
        while let Some(transfer) = transfers.next() {
            if ahead.front().is_none_or(|it| it.is_send == transfer.is_send) {
                ahead.push_back(transfer);
            } else if let Some(partner) = ahead.pop_front() {
                let (send, receive) =
                    if transfer.is_send { (&transfer, &partner) } else { (&partner, &transfer) };
                self.message(send, receive);
                flow.messages += 1;
                flow.bytes = flow.bytes.saturating_add(send.bytes);
            }
            let next = transfers.peek().map(|it| it.channel);
            if next == Some(transfer.channel) {
                continue;
            }
            for left in ahead.drain(..) {
                match left.is_send {
                    true => self.posts.tally.add_at(&left.start, Metric::UnmatchedSends, 1),
                    false => self.posts.tally.add_at(&left.end, Metric::UnmatchedReceives, 1),
                }
            }
            let Channel { sender, receiver, .. } = transfer.channel;
            if next.is_none_or(|it| (it.sender, it.receiver) != (sender, receiver)) {
                let flow = Flow { sender, receiver, ..std::mem::take(&mut flow) };
                if self.job.options.details && flow.messages > 0 {
                    self.flows.send(&flow);
                }
            }
        }
    }

    fn message(&mut self, send: &Transfer, receive: &Transfer) {
        let Channel { sender, receiver, tag, .. } = send.channel;
        if let Some(passages) = &mut self.passages {
            return Gate {
                id: receive.end.place,
                arrivals: &[(sender, send.posted)],
                departures: &[(receiver, receive.done)],
            }
            .send(passages);
        }
        let (sent, is_empty) = (send.posted, send.bytes == 0);
        self.arrivals.send(&Arrival { place: receive.end.place, sent, sender });
        self.posts.tally.add_at(
            &receive.end,
            Metric::ClockViolations,
            u64::from(sent > receive.done),
        );
        if receive.blocks && send.start.enter > receive.end.enter {
            let verdict = Verdict::new(
                Metric::LateSender,
                &receive.end,
                send.start.enter,
                Link::Meeting,
                &send.start,
            );
            self.rule(&Verdict { sent, is_empty, ..verdict });
        }
        // A send that had returned by then was buffered, and did not wait.
        if send.blocks && (send.end.enter..send.end.leave).contains(&receive.start.enter) {
            let verdict = Verdict::new(
                Metric::LateReceiver,
                &send.end,
                receive.start.enter,
                Link::Meeting,
                &receive.start,
            );
            self.rule(&Verdict { is_empty, ..verdict });
        }
        self.job.visitor.message(&Message {
            sender: send.start.place.location() as usize,
            send_path: send.start.path,
            sent: self.job.catalogue.moment(sent),
            receiver: receive.end.place.location() as usize,
            receive_path: receive.end.path,
            received: self.job.catalogue.moment(receive.done),
            tag,
            bytes: send.bytes,
        });
    }
}
