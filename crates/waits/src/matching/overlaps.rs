//! Waits that no record links to their cause, so that only the times can tell.

use super::Judge;
use crate::Metric;
use crate::records::*;
use crate::spill::Stream;

impl Judge<'_> {
    pub(super) fn overlaps(&mut self, mut overlaps: Stream<Overlap>) {
        while let Some(subject) = overlaps.peek().map(|it| (it.process, it.on_device)) {
            let same =
                std::iter::from_fn(|| overlaps.next_if(|it| (it.process, it.on_device) == subject));
            if subject.1 { self.device(same) } else { self.progress(same) }
        }
    }

    /// A call waits for progress if its target is outside MPI, and comes back before it ends.
    fn progress(&mut self, overlaps: impl Iterator<Item = Overlap>) {
        let mut outside = Call::default();
        for Overlap { is_waiter, metric, call, .. } in overlaps {
            if !is_waiter {
                outside = call;
            } else if outside.leave <= call.leave {
                self.rule(&Verdict::new(metric, &call, outside.leave, Link::Holder, &outside));
            }
        }
    }

    /// A host waits until the last kernel or copy that ends during its call. Each of them is
    /// charged with the time since the end of the one before.
    fn device(&mut self, overlaps: impl Iterator<Item = Overlap>) {
        let mut open: Vec<Verdict> = Vec::new();
        for overlap in overlaps {
            open.extract_if(.., |it| it.call.leave < overlap.time()).for_each(|it| self.rule(&it));
            let work = &overlap.call;
            if overlap.is_waiter {
                open.push(Verdict { call: overlap.call, ..Verdict::default() });
                continue;
            }
            for verdict in &mut open {
                let longer = Verdict::new(
                    Metric::DeviceWait,
                    &verdict.call,
                    work.leave,
                    Link::Settled,
                    work,
                );
                self.ledger.charge(
                    &mut self.posts.tally,
                    longer.metric,
                    &longer.call,
                    work,
                    longer.ticks - verdict.ticks,
                );
                *verdict = longer;
            }
        }
        open.iter().for_each(|it| self.rule(it));
    }
}
