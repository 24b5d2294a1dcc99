//! One list of named regions for the whole job.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use scorep_model::{Part, Region, RegionId, Transport};
use serde::{Deserialize, Serialize};

use crate::error::Stopped;
use crate::naming::{NamedRegion, name_all};
use crate::numbering::Numbering;
use crate::ranks::reduce::{Table, unify};
use crate::{Error, Parts, Summary, ThrottledFunction};

/// What rank 0 knows after the regions are unified.
pub struct JobRegions {
    /// The first is the program.
    pub regions: Vec<JobRegion>,
    pub summary: Summary,
}

pub struct JobRegion {
    pub named: NamedRegion,
    pub throttled: bool,
    pub group: Option<String>,
}

/// The job-wide id of each region that one rank's parts use.
pub struct RegionIds(FxHashMap<Region, RegionId>);

/// The job-wide id of each region of one part. Those that it never used may lack one.
pub type RegionMap = Vec<Option<RegionId>>;

impl RegionIds {
    pub fn of(&self, part: &Part) -> RegionMap {
        let others = part.regions[1..].iter().map(|region| self.0.get(region).copied());
        [Some(RegionId::PROGRAM)].into_iter().chain(others).collect()
    }
}

/// Returns the job's regions on rank 0.
pub fn unify_regions(
    parts: &dyn Parts,
    transport: &mut dyn Transport,
) -> Result<(Option<JobRegions>, RegionIds), Stopped> {
    let own = RegionTable::of(parts);
    let numbered = own.iter().flat_map(|table| table.numbering.iter());
    let numbered: Vec<_> =
        numbered.filter_map(|(key, index)| Some((key.clone()?, index))).collect();
    let unified = unify(transport, own, RegionTable::finish)?;
    let ids = numbered.into_iter().map(|(region, index)| (region, unified.ids[index as usize]));
    Ok((unified.whole, RegionIds(ids.collect())))
}

pub fn validate(part: &Part) -> Result<(), Error> {
    let rank = part.process.rank.unwrap_or(0);
    let unusable = |fault| Error::Rank(format!("the result of rank {rank} is unusable: {fault}"));
    part.validate().map_err(unusable)
}

struct RegionTable {
    /// The lowest rank's program stands for all.
    program: Region,
    /// The key of the program is `None`.
    numbering: Numbering<Option<Region>>,
    throttled: Vec<bool>,
    /// By the region's number. The lowest rank decides.
    groups: BTreeMap<u32, String>,
    summary: Summary,
}

#[derive(Serialize, Deserialize)]
struct RegionMessage {
    regions: Vec<(Option<Region>, bool)>,
    groups: BTreeMap<u32, String>,
    summary: Summary,
}

impl RegionTable {
    fn of(parts: &dyn Parts) -> Result<Self, Error> {
        let mut table = None;
        crate::parts::for_each(parts, |part| {
            validate(part)?;
            table.iter_mut().for_each(|it: &mut Self| it.summary.add(&Summary::of(&part.notes)));
            table.get_or_insert_with(|| Self::new(part)).add_part(part);
            Ok(())
        })?;
        table.ok_or_else(|| Error::Rank("there is no part to merge".into()))
    }

    fn new(first: &Part) -> Self {
        let mut table = Self {
            program: first.regions[RegionId::PROGRAM.index()].clone(),
            numbering: Numbering::default(),
            throttled: Vec::new(),
            groups: BTreeMap::new(),
            summary: Summary::of(&first.notes),
        };
        table.insert(None, false);
        table
    }

    fn insert(&mut self, key: Option<Region>, throttled: bool) -> u32 {
        let (index, is_new) = self.numbering.number(key);
        if is_new {
            self.throttled.push(false);
        }
        self.throttled[index as usize] |= throttled;
        index
    }

    fn add_part(&mut self, part: &Part) {
        let key =
            |id: RegionId| (id != RegionId::PROGRAM).then(|| part.regions[id.index()].clone());
        let mut indices = vec![None; part.regions.len()];
        for id in part.used_regions() {
            indices[id.index()].get_or_insert_with(|| self.insert(key(id), false));
        }
        for &id in &part.notes.throttled {
            self.insert(key(id), true);
        }
        for (id, group) in &part.labels.groups {
            if let Some(&Some(index)) = indices.get(id.index()) {
                self.groups.entry(index).or_insert_with(|| group.clone());
            }
        }
    }

    /// Names the regions, and joins those that turn out to be the same.
    fn finish(self) -> (JobRegions, Vec<RegionId>) {
        let Self { program, numbering, throttled, mut groups, mut summary } = self;
        let unnamed: Vec<Region> =
            [program].into_iter().chain(numbering.into_keys().into_iter().flatten()).collect();
        let all_named = name_all(&unnamed);

        let mut identities = Numbering::default();
        let mut regions: Vec<JobRegion> = Vec::new();
        let mut ids = Vec::with_capacity(all_named.len());
        for (index, (named, throttled)) in all_named.iter().zip(throttled).enumerate() {
            let is_program = index == RegionId::PROGRAM.index();
            let (id, is_new) = identities.number((!is_program).then(|| named.identity()));
            if is_new {
                let group = groups.remove(&(index as u32));
                regions.push(JobRegion { named: named.clone(), throttled: false, group });
            }
            if throttled {
                regions[id as usize].throttled = true;
                let (name, linker_name) = (named.name.clone(), named.linker_name.clone());
                summary.throttled.push(ThrottledFunction { name, linker_name });
            }
            ids.push(RegionId(id));
        }
        summary.throttled.sort_unstable();
        summary.throttled.dedup();
        (JobRegions { regions, summary }, ids)
    }
}

impl Table for RegionTable {
    type Message = RegionMessage;

    fn into_message(self) -> RegionMessage {
        let regions = self.numbering.into_keys().into_iter().zip(self.throttled).collect();
        RegionMessage { regions, groups: self.groups, summary: self.summary }
    }

    fn absorb(&mut self, other: RegionMessage) -> Vec<u32> {
        self.summary.add(&other.summary);
        let indices: Vec<_> =
            other.regions.into_iter().map(|(key, throttled)| self.insert(key, throttled)).collect();
        for (index, group) in other.groups {
            self.groups.entry(indices[index as usize]).or_insert(group);
        }
        indices
    }
}
