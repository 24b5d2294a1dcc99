//! Epochs of one-sided communication.

use std::collections::VecDeque;

use super::Judge;
use crate::Metric;
use crate::records::*;
use crate::spill::Stream;

impl Epoch {
    /// The calls in which an origin may block, and whether each is an access.
    fn calls(&self) -> [(&Call, bool); 3] {
        [(&self.open, false), (&self.longest, self.longest_is_access), (&self.close, false)]
    }
}

impl Judge<'_> {
    pub(super) fn epochs(&mut self, mut epochs: Stream<Epoch>) {
        let partners = |it: &Epoch| (it.window, it.target, it.origin);
        while let Some(subject) = epochs.peek().map(partners) {
            let same = std::iter::from_fn(|| epochs.next_if(|it| partners(it) == subject));
            if subject.2 == Epoch::ANY_ORIGIN { self.locked(same) } else { self.exposed(same) }
        }
    }

    /// An origin's n-th access epoch belongs to the target's n-th exposure to it.
    fn exposed(&mut self, epochs: impl Iterator<Item = Epoch>) {
        let mut ahead = VecDeque::<Epoch>::new();
        for epoch in epochs {
            if ahead.front().is_none_or(|it| it.is_exposure == epoch.is_exposure) {
                ahead.push_back(epoch);
            } else if let Some(partner) = ahead.pop_front() {
                let (exposure, access) =
                    if epoch.is_exposure { (epoch, partner) } else { (partner, epoch) };
                self.exposure(&exposure, &access);
            }
        }
    }

    fn exposure(&mut self, exposure: &Epoch, access: &Epoch) {
        let post = &exposure.open;
        if let Some((call, is_access)) =
            access.calls().into_iter().find(|(it, _)| (it.enter..it.leave).contains(&post.enter))
        {
            let metric = if is_access { Metric::AccessLatePost } else { Metric::SyncLatePost };
            self.rule(&Verdict::new(metric, call, post.enter, Link::Meeting, post));
        }
        let verdict = Verdict::new(
            Metric::EarlyWait,
            &exposure.close,
            access.close.enter,
            Link::Meeting,
            &access.close,
        );
        let after_last_access =
            verdict.ticks.saturating_sub(exposure.close.before(access.last_access));
        self.rule(&Verdict { extra: (Metric::LateComplete, after_last_access), ..verdict });
    }

    /// The epochs come in the order of their ends, which is the order in which they held the lock.
    /// MPI may take it in any call of an epoch, so the one that overlaps the holder's end counts.
    fn locked(&mut self, epochs: impl Iterator<Item = Epoch>) {
        let (mut last, mut last_exclusive) = (None::<Call>, None);
        for epoch in epochs {
            if let Some(holder) = if epoch.is_exclusive { &last } else { &last_exclusive } {
                let blocked =
                    epoch.calls().into_iter().filter(|(call, _)| call.leave >= holder.enter);
                if let Some((call, is_access)) =
                    blocked.max_by_key(|(call, _)| call.before(holder.leave))
                {
                    let metric = if is_access {
                        Metric::AccessLockContention
                    } else {
                        Metric::SyncLockContention
                    };
                    self.rule(&Verdict::new(metric, call, holder.leave, Link::Holder, holder));
                }
            }
            last = Some(epoch.close);
            if epoch.is_exclusive {
                last_exclusive = last;
            }
        }
    }
}
