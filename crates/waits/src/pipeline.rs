//! The order of the stages. All ranks go through it in step.

use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use otf2::Archive;

use crate::catalogue::Catalogue;
use crate::causes::impact::Impact;
use crate::causes::{self, Past};
use crate::clocks::{self, Jump};
use crate::matching::{self, Operations};
use crate::records::Fork;
use crate::result::{self, Outline, Parts, Statistics};
use crate::scan::{self, Ports};
use crate::settle::settle;
use crate::spill::{Cluster, Exchange, lock};
use crate::tally::Blame;
use crate::throttled::Throttled;
use crate::{Analysis, Error, Options, Ranks, Visitor};

/// Deeper nesting of teams whose threads change roles is not resolved.
const MOST_REHEARSALS: usize = 16;

/// What every stage needs.
#[derive(Clone, Copy)]
pub(crate) struct Job<'a> {
    pub archive: &'a Archive,
    pub catalogue: &'a Catalogue,
    pub cluster: &'a Arc<Cluster>,
    pub options: &'a Options,
    pub visitor: &'a dyn Visitor,
    pub blames: &'a Exchange<Blame>,
}

impl Job<'_> {
    /// Does `work` for each shard of this rank. The results come in any order.
    pub fn stage<R: Send>(
        &self,
        name: &'static str,
        work: impl Fn(usize) -> R + Sync,
    ) -> Result<Vec<R>, Error> {
        let (results, total) = (Mutex::new(Vec::new()), self.cluster.own_shards().len() as u64);
        self.visitor.progress(name, 0, total);
        self.cluster.each_shard(|shard| {
            let result = work(shard);
            let mut results = lock(&results);
            results.push(result);
            self.visitor.progress(name, results.len() as u64, total);
        })?;
        Ok(std::mem::take(&mut lock(&results)))
    }
}

pub(crate) fn run(
    anchor: &Path,
    options: &Options,
    ranks: &Ranks,
    visitor: &dyn Visitor,
) -> Result<Option<Analysis>, Error> {
    let beside = anchor.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(".".as_ref());
    // Ranks meet before they open the trace, which rank 0 may have had to recover first.
    let mut cluster = Cluster::new(beside.into(), options, *ranks)?;
    let (archive, catalogue) = open(anchor).inspect_err(|error| cluster.fail(error))?;
    cluster.divide(catalogue.locations.len());
    let cluster = Arc::new(cluster);
    let blames = Exchange::new(&cluster);
    let job = Job {
        archive: &archive,
        catalogue: &catalogue,
        cluster: &cluster,
        options,
        visitor,
        blames: &blames,
    };
    let parts = run_stages(&job).inspect_err(|error| cluster.fail(error))?;
    if !cluster.is_leader() {
        return Ok(None);
    }
    Analysis::new(anchor, archive.anchor(), catalogue, parts, &blames, cluster.clone()).map(Some)
}

fn open(anchor: &Path) -> Result<(Archive, Catalogue), Error> {
    let archive = Archive::open(anchor)?;
    let unfit = |cause| Error::Unfit { anchor: anchor.into(), cause };
    let definitions = archive.definitions()?;
    let throttled = Throttled::find(anchor, &definitions);
    let catalogue = Catalogue::new(definitions, throttled).map_err(unfit)?;
    Ok((archive, catalogue))
}

fn run_stages(job: &Job) -> Result<Parts, Error> {
    let (cluster, options) = (job.cluster, job.options);
    let jumps = Exchange::new(cluster);
    let corrections = if options.time_correct { correct_clocks(job, &jumps)? } else { 0 };

    let seeks_causes = options.critical_path || options.delay_costs;
    let operations = Operations::new(cluster, seeks_causes);
    let outline = read(job, &operations, &jumps)?;
    let verdicts = matching::judge(job, &operations, None)?;
    // The block's end frees the space of all else.
    let Operations { amounts, stretches, meetings, .. } = { operations };

    verdicts.waits.seal()?;
    verdicts.arrivals.seal()?;
    let statistics = job.stage("Adding up waits", |shard| {
        settle(job, shard, &verdicts, &amounts, seeks_causes.then_some(&meetings))
    })?;
    let statistics = cluster.combine(Statistics::merge(statistics), Statistics::merge)?;
    let matching::Verdicts { flows, finalize, .. } = { verdicts };

    let mut profile = Vec::new();
    if seeks_causes {
        let finalize = cluster.combine(Vec::from_iter(finalize), |all| all.concat())?;
        let end = finalize.into_iter().max().unwrap_or(outline.end);
        profile = causes::find(
            job,
            &Past { stretches: &stretches, meetings: &meetings, amounts: &amounts },
            end,
        )?;
    }
    drop((stretches, meetings));

    amounts.seal()?;
    flows.seal()?;
    job.blames.seal()?;
    let impact = Impact::new(job, &amounts, &profile)?;
    let table = result::tabulate(job, &outline, &amounts, &impact)?;
    Ok(Parts { outline, statistics, flows, table, corrections })
}

/// Reads all events, and leaves `operations` ready for matching.
fn read(job: &Job, operations: &Operations, jumps: &Exchange<Jump>) -> Result<Outline, Error> {
    let mut forks = Exchange::new(job.cluster);
    let mut outlines = Vec::new();
    let reading = Reading::new(job, jumps);
    if job.catalogue.has_team_cycles {
        // Each rehearsal learns the call paths of one more level of teams.
        let mut checksum = None;
        for round in 0..=MOST_REHEARSALS {
            let (discarded, learnt) =
                (Operations::new(job.cluster, false), Exchange::new(job.cluster));
            let is_final = round == MOST_REHEARSALS
                || checksum.is_some_and(|(before, now)| before == Some(now));
            let operations = if is_final { operations } else { &discarded };
            outlines = vec![Reading::new(job, jumps).wave(None, operations, &forks, &learnt)?];
            if is_final {
                break;
            }
            let add = |all: Vec<u64>| all.into_iter().fold(0, u64::wrapping_add);
            let now = job.cluster.combine(outlines[0].fork_checksum, add)?;
            checksum = Some((checksum.map(|(_, before)| before), now));
            forks = learnt;
        }
    } else {
        for wave in 0..=job.catalogue.locations.iter().map(|it| it.wave).max().unwrap_or(0) {
            outlines.push(reading.wave(Some(wave), operations, &forks, &forks)?);
        }
    }
    operations.halves.seal()?;
    job.stage("Pairing requests", |shard| matching::pair_requests(operations, shard))?;
    operations.unnumbered.seal()?;
    job.stage("Numbering collectives", |shard| matching::number_collectives(operations, shard))?;
    job.cluster.combine(Outline::merge(outlines), Outline::merge)
}

/// One pass over the events.
struct Reading<'a> {
    job: &'a Job<'a>,
    jumps: &'a Exchange<Jump>,
    done: AtomicU64,
    total: u64,
}

impl<'a> Reading<'a> {
    fn new(job: &'a Job, jumps: &'a Exchange<Jump>) -> Self {
        let own = job.cluster.own_shards().flat_map(|shard| job.cluster.locations(shard));
        let total =
            own.map(|it| job.catalogue.locations[it as usize].events).fold(0, u64::saturating_add);
        Self { job, jumps, done: AtomicU64::new(0), total }
    }

    fn wave(
        &self,
        wave: Option<u32>,
        operations: &Operations,
        forks: &Exchange<Fork>,
        forks_made: &Exchange<Fork>,
    ) -> Result<Outline, Error> {
        let (job, merged) = (self.job, Mutex::new(Outline::default()));
        let advance = |events| {
            let done = self.done.fetch_add(events, Ordering::Relaxed) + events;
            job.visitor.progress("Reading events", done.min(self.total), self.total);
        };
        job.cluster.each_shard(|shard| {
            let mut ports = Ports::new(
                operations,
                forks.stream(shard),
                self.jumps.stream(shard),
                forks_made.sender(),
            );
            let mut outline = Outline::default();
            for index in job.cluster.locations(shard) {
                let location = &job.catalogue.locations[index as usize];
                if wave.is_none_or(|wave| wave == location.wave) {
                    outline = Outline::merge(vec![
                        outline,
                        Outline::of(scan::scan(job, index, &mut ports, &advance), location),
                    ]);
                }
            }
            let mut merged = lock(&merged);
            *merged = Outline::merge(vec![std::mem::take(&mut *merged), outline]);
        })?;
        forks_made.seal()?;
        Ok(std::mem::take(&mut lock(&merged)))
    }
}

/// Fills `jumps` by a pass of its own. Returns how many stamps had to move.
fn correct_clocks(job: &Job, jumps: &Exchange<Jump>) -> Result<u64, Error> {
    let options = Options { delay_costs: false, details: false, ..job.options.clone() };
    let job = &Job { options: &options, ..*job };
    let (operations, passages) = (Operations::new(job.cluster, false), Exchange::new(job.cluster));
    read(job, &operations, jumps)?;
    matching::judge(job, &operations, Some(&passages))?;
    drop(operations);
    passages.seal()?;
    job.visitor.progress("Correcting clocks", 0, 1);
    let count = clocks::find_jumps(job.catalogue, passages.at_leader(), jumps.sender());
    jumps.seal()?;
    Ok(count)
}
