//! Operations of a whole group: MPI's collectives, those on windows, and OpenMP's barriers.

use super::Judge;
use crate::Metric;
use crate::clocks::Gate;
use crate::records::*;
use crate::spill::Stream;

/// One operation. Its members are sorted by side and rank.
struct Operation<'a> {
    members: &'a [Member],
    pattern: Pattern,
    is_inter: bool,
    /// For each side, the last to enter of those that contribute.
    latest: [Option<&'a Member>; 2],
    earliest_end: u64,
}

impl<'a> Operation<'a> {
    fn new(members: &'a [Member]) -> Self {
        let Role { pattern, group, .. } = members[0].role;
        let mut operation = Self {
            members,
            pattern,
            is_inter: group == u32::MAX,
            latest: [None; 2],
            earliest_end: u64::MAX,
        };
        for member in members {
            let contributes = operation.contributes(member);
            let latest = &mut operation.latest[usize::from(member.role.second_side)];
            if contributes && latest.is_none_or(|it| it.begin < member.begin) {
                *latest = Some(member);
            }
            if pattern == Pattern::Reduce || (contributes && operation.depends(member)) {
                operation.earliest_end = operation.earliest_end.min(member.end);
            }
        }
        operation
    }

    fn contributes(&self, Member { role, .. }: &Member) -> bool {
        match self.pattern {
            Pattern::Unknown => false,
            Pattern::AllToAll | Pattern::Sparse | Pattern::Reduce => role.sends,
            Pattern::Broadcast => role.is_root,
            _ => true,
        }
    }

    /// Whether it needs something from others.
    fn depends(&self, Member { role, .. }: &Member) -> bool {
        match self.pattern {
            Pattern::AllToAll | Pattern::Sparse | Pattern::Scan => role.receives,
            Pattern::Broadcast => role.receives && !role.is_root,
            Pattern::Reduce => role.receives && role.is_root,
            _ => true,
        }
    }

    fn latest_for(&self, member: &Member) -> Option<&'a Member> {
        self.latest[usize::from(self.is_inter && !member.role.second_side)]
    }

    /// Whether all were inside at one moment.
    fn overlaps(&self) -> bool {
        self.latest.iter().flatten().all(|latest| latest.begin <= self.earliest_end)
    }

    /// For each member, the last of those that it has to wait for.
    fn awaited(&self) -> impl Iterator<Item = (&'a Member, Option<&'a Member>)> {
        // These need not hold anybody up. That they did shows only in that nobody left early.
        let may_pass = matches!(
            self.pattern,
            Pattern::Sparse | Pattern::Create | Pattern::Fence | Pattern::Free
        );
        let holds = !may_pass || self.overlaps();
        let mut latest_below = &self.members[0];
        self.members.iter().map(move |member| {
            if member.begin > latest_below.begin {
                latest_below = member;
            }
            let awaited = if self.pattern == Pattern::Scan {
                Some(latest_below)
            } else {
                self.latest_for(member)
            };
            (member, awaited.filter(|_| holds && self.depends(member)))
        })
    }

    /// The metrics of the wait, and of the time after the first has left.
    fn metrics(&self) -> (Option<Metric>, Option<Metric>) {
        let wait = match self.pattern {
            Pattern::Unknown => return (None, None),
            Pattern::Init => return (None, Some(Metric::InitCompletion)),
            Pattern::Barrier => {
                return (Some(Metric::BarrierWait), Some(Metric::BarrierCompletion));
            }
            Pattern::AllToAll | Pattern::Sparse => {
                return (Some(Metric::WaitAllToAll), Some(Metric::AllToAllCompletion));
            }
            Pattern::Broadcast => Metric::LateBroadcast,
            Pattern::Reduce => Metric::EarlyReduce,
            Pattern::Scan => Metric::EarlyScan,
            Pattern::Finalize => Metric::FinalizeWait,
            Pattern::Create => Metric::WaitAtCreate,
            Pattern::Fence => Metric::WaitAtFence,
            Pattern::Free => Metric::WaitAtFree,
            Pattern::ExplicitBarrier => Metric::ExplicitBarrierWait,
            Pattern::ImplicitBarrier => Metric::ImplicitBarrierWait,
        };
        (Some(wait), None)
    }

    /// Whether it is an error of the clocks if a member leaves before the awaited one enters.
    fn is_strict(&self) -> bool {
        matches!(
            self.pattern,
            Pattern::Barrier
                | Pattern::AllToAll
                | Pattern::Broadcast
                | Pattern::Reduce
                | Pattern::Scan
        )
    }

    /// For each rank, when the last access to it ended.
    fn last_accesses(&self) -> Vec<u64> {
        let mut last = vec![0; if self.pattern == Pattern::Fence { self.members.len() } else { 0 }];
        for &(rank, end) in self.members.iter().flat_map(|member| &member.accesses) {
            last.get_mut(rank as usize).into_iter().for_each(|it| *it = end.max(*it));
        }
        last
    }
}

impl Judge<'_> {
    pub(super) fn collectives(&mut self, mut stream: Stream<Member>) {
        let id = |it: &Member| (it.series, it.role.subject, it.sequence);
        let mut members = Vec::new();
        while stream.next_group(&mut members, |a, b| id(a) == id(b)) {
            let (series, Role { size, pattern, .. }) = (members[0].series, members[0].role);
            let agrees = |member: &Member| series == Series::Team || member.role.pattern == pattern;
            if members.len() != size as usize || !members.iter().all(agrees) {
                for member in members.iter().filter(|_| series != Series::Team) {
                    self.posts.tally.add_at(&member.start, Metric::UnmatchedCollectives, 1);
                }
                continue;
            }
            members.sort_by_key(|member| (member.role.second_side, member.role.rank));
            let operation = Operation::new(&members);
            match series {
                _ if self.passages.is_some() => self.order(&operation),
                Series::NonBlocking => self.non_blocking(&operation),
                _ => self.blocking(&operation),
            }
        }
    }

    fn order(&mut self, operation: &Operation) {
        let Some(passages) = self.passages.as_mut().filter(|_| operation.is_strict()) else {
            return;
        };
        let process = |member: &Member| self.job.catalogue.process(member.call.place.location());
        let members = operation.members.iter();
        if operation.is_inter || operation.pattern == Pattern::Scan {
            for (member, awaited) in operation.awaited() {
                let Some(awaited) = awaited else { continue };
                let (arrivals, departures) =
                    (&[(process(awaited), awaited.begin)], &[(process(member), member.end)]);
                Gate { id: member.call.place, arrivals, departures }.send(passages);
            }
        } else {
            let arrivals: Vec<_> = members
                .clone()
                .filter(|it| operation.contributes(it))
                .map(|it| (process(it), it.begin))
                .collect();
            let departures: Vec<_> = members
                .filter(|it| operation.depends(it))
                .map(|it| (process(it), it.end))
                .collect();
            Gate {
                id: operation.members[0].call.place,
                arrivals: &arrivals,
                departures: &departures,
            }
            .send(passages);
        }
    }

    fn check_clocks(&mut self, operation: &Operation, member: &Member, awaited: &Member) {
        let is_violated = operation.is_strict() && awaited.begin > member.end;
        self.posts.tally.add_at(&member.call, Metric::ClockViolations, is_violated.into());
    }

    fn non_blocking(&mut self, operation: &Operation) {
        for (member, awaited) in operation.awaited() {
            let Some(awaited) = awaited else { continue };
            self.check_clocks(operation, member, awaited);
            if member.blocks {
                let metric = Metric::NonBlockingCollective;
                self.rule(&Verdict::new(
                    metric,
                    &member.call,
                    awaited.begin,
                    Link::Meeting,
                    &awaited.start,
                ));
            }
        }
    }

    fn blocking(&mut self, operation: &Operation) {
        let (wait, completion) = operation.metrics();
        let last_accesses = operation.last_accesses();
        let senders = operation.members.iter().filter(|it| it.role.sends && !it.role.is_root);
        let first_sender = senders.map(|it| it.begin).min();
        let scope = self.scope(operation);
        for (member, awaited) in operation.awaited() {
            let call = Call { enter: member.begin, leave: member.end, ..member.call };
            let mut verdict =
                Verdict { call, metric: wait.unwrap_or_default(), ..Verdict::default() };
            if let Some(awaited) = awaited {
                self.check_clocks(operation, member, awaited);
                // The root of a reduction has work as soon as the first contribution is there.
                let until = if operation.pattern == Pattern::Reduce {
                    first_sender.unwrap_or(0)
                } else {
                    awaited.begin
                };
                let link =
                    if operation.pattern == Pattern::Scan { Link::Aside } else { Link::Settled };
                if let Some(metric) = wait {
                    verdict = Verdict::new(metric, &call, until, link, &awaited.call);
                }
                if let Some(metric) = completion.filter(|_| operation.contributes(member)) {
                    verdict.extra = (
                        metric,
                        member.end.saturating_sub(operation.earliest_end.max(awaited.begin)),
                    );
                }
                if let Some(&last) = last_accesses.get(member.role.rank as usize) {
                    verdict.extra = (Metric::EarlyFence, verdict.ticks.min(call.before(last)));
                }
            }
            self.rule(&Verdict { ticks: verdict.ticks + member.idle, ..verdict });
            match (scope, awaited) {
                (Scope::Nobody, _) | (Scope::Location, None) => {}
                (Scope::Location, Some(awaited)) => {
                    self.meet_one(operation, member, awaited, &verdict)
                }
                _ => self.meet_all(operation, member, scope, &verdict),
            }
        }
        if operation.pattern == Pattern::Finalize {
            self.finalize = operation.latest[0].map(|latest| (latest.begin, latest.call.place));
        }
    }

    fn scope(&self, operation: &Operation) -> Scope {
        match operation.pattern {
            Pattern::Unknown | Pattern::Scan => Scope::Nobody,
            Pattern::Init | Pattern::Finalize => Scope::World,
            Pattern::ExplicitBarrier | Pattern::ImplicitBarrier => Scope::Team,
            Pattern::Broadcast => Scope::Location,
            _ if operation.is_inter || !operation.overlaps() => Scope::Location,
            _ if operation.members.len() == self.job.catalogue.world_size as usize => Scope::World,
            _ => Scope::Group,
        }
    }

    fn meet_one(
        &mut self,
        operation: &Operation,
        member: &Member,
        awaited: &Member,
        verdict: &Verdict,
    ) {
        let wait = verdict.call.before(awaited.begin);
        if wait == 0 {
            return;
        }
        let meeting = |own: &Call, other: &Call| {
            Meeting::at(own, Scope::Location, other.place.location(), own.ticks())
        };
        self.posts.meet(&Meeting {
            wait,
            claim: verdict.ticks,
            metric: verdict.metric,
            until: member.begin + wait,
            cause: awaited.call.place,
            diverts: true,
            ..meeting(&member.call, &awaited.call)
        });
        // As in Scalasca, the last sender of a reduction does not count as level with the root.
        if operation.pattern != Pattern::Reduce {
            self.posts.meet(&meeting(&awaited.call, &member.call));
        }
    }

    fn meet_all(
        &mut self,
        operation: &Operation,
        member: &Member,
        scope: Scope,
        verdict: &Verdict,
    ) {
        let Some(latest) = operation.latest[0] else { return };
        let before = match (scope, operation.pattern) {
            (Scope::Team, _) | (_, Pattern::Reduce) => member.call.ticks(),
            _ => member
                .call
                .ticks()
                .saturating_sub(member.end.saturating_sub(operation.earliest_end)),
        };
        let scope = if member.outermost { Scope::OutermostTeam } else { scope };
        let wait = verdict.call.before(latest.begin);
        let is_init = operation.pattern == Pattern::Init;
        self.posts.meet(&Meeting {
            wait,
            claim: verdict.ticks,
            metric: verdict.metric,
            until: member.begin + wait,
            cause: if wait > 0 && !is_init { latest.call.place } else { Place::NONE },
            diverts: wait > 0 || is_init,
            ..Meeting::at(&member.call, scope, member.role.group, before)
        });
    }
}
