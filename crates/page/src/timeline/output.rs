//! The timeline as the page holds it.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use otf2::{Definitions, RegionRef};
use rustc_hash::FxHashMap;
use scorep_waits::{Analysis, Metric};
use serde::Serialize;

use super::lane::{Lane, NOTHING};
use super::selection::IntervalData;
use super::{Arrow, Recorder};
use crate::Error;
use crate::regions::{Kind, Regions};
use crate::tree::{Place, process_name};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Timeline {
    from: f64,
    length: u64,
    omitted_lanes: usize,
    processes: Vec<String>,
    lanes: Vec<LaneData>,
    /// Parent, region and kind.
    paths: Vec<(u32, usize, Kind)>,
    wait_names: BTreeMap<u8, &'static str>,
    waits: IntervalData,
    critical: IntervalData,
    total_messages: u64,
    messages: Vec<Arrow>,
}

#[derive(Serialize)]
struct LaneData {
    #[serde(flatten)]
    place: Place,
    stretches: Vec<u64>,
    resolution: u64,
}

/// The call paths that any lane shows.
struct Paths<'a, 'r> {
    definitions: &'a Definitions,
    regions: &'a mut Regions<'r>,
    list: Vec<(u32, usize, Kind)>,
    indices: FxHashMap<(u32, RegionRef), u32>,
}

impl Paths<'_, '_> {
    /// `known` holds the answers so far, by the lane's own path.
    fn index(&mut self, lane: &Lane, path: u32, known: &mut [Option<u32>]) -> u32 {
        if let Some(index) = known[path as usize] {
            return index;
        }
        let own = lane.paths[path as usize];
        let parent = self.index(lane, own.parent, known);
        let index = *self.indices.entry((parent, own.region)).or_insert_with(|| {
            let region = self.regions.index(&describe(self.definitions, own.region));
            self.list.push((parent, region, own.kind));
            self.list.len() as u32 - 1
        });
        *known[path as usize].insert(index)
    }

    fn lane(&mut self, lane: &Lane) -> LaneData {
        let definitions = self.definitions;
        let location = definitions.get(lane.id).expect("lanes are made from locations");
        let groups = &definitions.location_groups;
        let process = groups.binary_search_by_key(&location.group, |it| it.id).unwrap_or(0);
        let mut known = vec![None; lane.paths.len()];
        known[NOTHING as usize] = Some(NOTHING);
        let stretches = lane.stretches.list.iter().flat_map(|it| {
            [it.length, 3 * u64::from(self.index(lane, it.path, &mut known)) + it.role as u64]
        });
        LaneData {
            stretches: stretches.collect(),
            place: Place { process, name: definitions.text(location.name).into() },
            resolution: lane.stretches.resolution,
        }
    }
}

fn describe(definitions: &Definitions, id: RegionRef) -> cubex::Region {
    let Some(region) = definitions.get(id) else {
        return cubex::Region { name: format!("undefined region {}", id.0), ..Default::default() };
    };
    let is_throttled = definitions.text(region.description) == cubex::THROTTLED_ATTRIBUTE;
    let mark = is_throttled.then(|| cubex::Attribute::new(cubex::THROTTLED_ATTRIBUTE, "true"));
    cubex::Region {
        attributes: Vec::from_iter(mark),
        name: definitions.text(region.name).into(),
        paradigm: region.paradigm.to_string(),
        file: definitions.text(region.file).into(),
        first_line: Some(region.begin_line),
        ..Default::default()
    }
}

fn unlocked<T>(mutex: Mutex<T>) -> T {
    mutex.into_inner().unwrap_or_else(PoisonError::into_inner)
}

impl Recorder {
    pub(crate) fn finish(
        mut self,
        analysis: &Analysis,
        regions: &mut Regions,
    ) -> Result<Timeline, Error> {
        self.clock.check(self.overlay().end)?;
        let length = self.length();
        let overlay = self.overlay.take().expect("it was just used");
        let lanes: Vec<_> = unlocked(self.lanes).into_iter().flatten().collect();
        let definitions = &self.definitions;
        let by_id: FxHashMap<_, _> = lanes.iter().map(|lane| lane.id).zip(0..).collect();
        let lane_of = |location: usize| by_id.get(analysis.location_ids.get(location)?).copied();
        let (list, indices) = (vec![(NOTHING, 0, Kind::Idle)], FxHashMap::default());
        let mut paths = Paths { definitions, regions, list, indices };
        let messages = unlocked(overlay.messages);
        let placed = |(_, (sent, received, sender, receiver, bytes, tag)): (u64, Arrow)| {
            Some((sent, received, lane_of(sender)?, lane_of(receiver)?, bytes, tag))
        };
        let groups = definitions.location_groups.iter().enumerate();
        Ok(Timeline {
            from: self.clock.from as f64 / 1e9,
            length,
            omitted_lanes: self.omitted_lanes,
            processes: groups.map(|(at, it)| process_name(definitions.text(it.name), at)).collect(),
            lanes: lanes.iter().map(|lane| paths.lane(lane)).collect(),
            paths: paths.list,
            wait_names: Metric::WAITS.iter().map(|&it| (it as u8, it.title())).collect(),
            waits: unlocked(overlay.waits).finish(lane_of),
            critical: unlocked(overlay.critical).finish(lane_of),
            total_messages: messages.seen,
            messages: messages.into_sorted().filter_map(placed).collect(),
        })
    }
}
