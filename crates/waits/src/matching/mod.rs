//! Brings together the records of all who took part in an operation, and judges who waited.

mod collectives;
mod messages;
mod overlaps;
mod requests;
mod threads;
mod windows;

use std::sync::Arc;

pub(crate) use messages::Flow;
pub(crate) use requests::{number_collectives, pair_requests};

use crate::Error;
use crate::clocks::Passage;
use crate::pipeline::Job;
use crate::records::*;
use crate::spill::{Cluster, Exchange, Sender};
use crate::tally::{Ledger, Tally};

macro_rules! operations {
    ($($name:ident: $record:ty,)*) => {
        /// What the scan finds.
        pub(crate) struct Operations {
            $(pub $name: Exchange<$record>,)*
            pub amounts: Exchange<Amount>,
            /// Whether the two that follow are filled. Only the search for causes needs them.
            pub keeps_history: bool,
            pub stretches: Exchange<Stretch>,
            pub meetings: Exchange<Meeting>,
        }

        impl Operations {
            pub fn new(cluster: &Arc<Cluster>, keeps_history: bool) -> Self {
                Self {
                    $($name: Exchange::new(cluster),)*
                    amounts: Exchange::new(cluster),
                    keeps_history,
                    stretches: Exchange::new(cluster),
                    meetings: Exchange::new(cluster),
                }
            }
        }

        /// One shard's way into [`Operations`].
        pub(crate) struct Posts<'a> {
            $(pub $name: Sender<'a, $record>,)*
            pub tally: Tally<'a>,
            meetings: Option<Sender<'a, Meeting>>,
        }

        impl<'a> Posts<'a> {
            pub fn new(operations: &'a Operations) -> Self {
                Self {
                    $($name: operations.$name.sender(),)*
                    tally: Tally::new(operations.amounts.sender()),
                    meetings: operations.keeps_history.then(|| operations.meetings.sender()),
                }
            }
        }
    };
}

operations! {
    halves: Half,
    unnumbered: Unnumbered,
    transfers: Transfer,
    members: Member,
    locks: LockUse,
    lives: Life,
    epochs: Epoch,
    overlaps: Overlap,
}

impl Posts<'_> {
    pub fn meet(&mut self, meeting: &Meeting) {
        self.meetings.iter_mut().for_each(|meetings| meetings.send(meeting));
    }
}

/// What the matching finds.
pub(crate) struct Verdicts {
    pub waits: Exchange<Verdict>,
    pub arrivals: Exchange<Arrival>,
    pub flows: Exchange<Flow>,
    /// When and where the last rank entered `MPI_Finalize`, if this rank found that out.
    pub finalize: Option<(u64, Place)>,
}

struct Judge<'a> {
    job: &'a Job<'a>,
    posts: Posts<'a>,
    ledger: Ledger<'a>,
    verdicts: Sender<'a, Verdict>,
    arrivals: Sender<'a, Arrival>,
    flows: Sender<'a, Flow>,
    /// Present in the pass that only looks for what must follow what.
    passages: Option<Sender<'a, Passage>>,
    finalize: Option<(u64, Place)>,
}

impl Judge<'_> {
    fn rule(&mut self, verdict: &Verdict) {
        if verdict.ticks > 0 || verdict.extra.1 > 0 {
            self.verdicts.send(verdict);
        }
    }
}

pub(crate) fn judge(
    job: &Job,
    operations: &Operations,
    passages: Option<&Exchange<Passage>>,
) -> Result<Verdicts, Error> {
    operations.transfers.seal()?;
    operations.members.seal()?;
    operations.locks.seal()?;
    operations.lives.seal()?;
    operations.epochs.seal()?;
    operations.overlaps.seal()?;
    let cluster = job.cluster;
    let (waits, arrivals, flows) =
        (Exchange::new(cluster), Exchange::new(cluster), Exchange::new(cluster));
    let finalize = job.stage("Matching", |shard| {
        let mut judge = Judge {
            job,
            posts: Posts::new(operations),
            ledger: Ledger::new(job),
            verdicts: waits.sender(),
            arrivals: arrivals.sender(),
            flows: flows.sender(),
            passages: passages.map(Exchange::sender),
            finalize: None,
        };
        judge.messages(operations.transfers.stream(shard));
        judge.collectives(operations.members.stream(shard));
        judge.locks(operations.locks.stream(shard));
        judge.lives(operations.lives.stream(shard));
        judge.epochs(operations.epochs.stream(shard));
        judge.overlaps(operations.overlaps.stream(shard));
        judge.finalize
    })?;
    Ok(Verdicts { waits, arrivals, flows, finalize: finalize.into_iter().flatten().max() })
}
