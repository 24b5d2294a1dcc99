//! Locks, and threads that create and join others.

use super::Judge;
use crate::Metric;
use crate::records::*;
use crate::spill::Stream;

impl Judge<'_> {
    pub(super) fn locks(&mut self, uses: Stream<LockUse>) {
        let mut released: Option<LockUse> = None;
        for usage in uses {
            if usage.is_release {
                released = Some(usage);
            } else if let Some(holder) = &released
                && (holder.process, holder.lock, holder.order.wrapping_add(1))
                    == (usage.process, usage.lock, usage.order)
                && holder.call.place.location() != usage.call.place.location()
            {
                self.rule(&Verdict::new(
                    usage.metric,
                    &usage.call,
                    holder.call.leave,
                    Link::Holder,
                    &holder.call,
                ));
            }
        }
    }

    pub(super) fn lives(&mut self, mut lives: Stream<Life>) {
        let mut life = Vec::new();
        while lives
            .next_group(&mut life, |a, b| (a.contingent, a.sequence) == (b.contingent, b.sequence))
        {
            let at = |moment| life.iter().find(|it| it.moment == moment).map(|it| &it.call);
            if let (Some(create), Some(begin)) = (at(Moment::Create), at(Moment::Begin)) {
                let meeting = |own: &Call, other: &Call| {
                    Meeting::at(own, Scope::Location, other.place.location(), 0)
                };
                self.posts.meet(&meeting(create, begin));
                let until = create.enter.min(begin.enter);
                self.posts.meet(&Meeting {
                    cause: create.place,
                    diverts: true,
                    until,
                    ..meeting(begin, create)
                });
            }
            if let (Some(end), Some(join)) = (at(Moment::End), at(Moment::Join)) {
                self.rule(&Verdict::new(Metric::JoinWait, join, end.enter, Link::Meeting, end));
            }
        }
    }
}
