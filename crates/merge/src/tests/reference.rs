//! Random jobs, compared with a merge that knows call paths only by their names.

use std::collections::BTreeMap;

use cubex::Profile;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use scorep_model::{Alone, Location, Part, ThreadKind, Values};

use super::job::merge_to;
use super::parts::{call_path, function, matrix, part, path_names};
use crate::profile::Tiling;
use crate::{Merge, open_profile, write_late_part, write_parts};

const METRICS: [&str; 6] =
    ["visits", "time", "min_time", "max_time", "bytes_sent", "bytes_received"];
/// Linker names and shown names. Two constructors are one region.
const FUNCTIONS: [(&str, &str); 5] =
    [("a", "a"), ("b", "b"), ("c", "c"), ("_ZN1TC1Ev", "T::T()"), ("_ZN1TC2Ev", "T::T()")];

/// By call path, process and thread; without cells that are all zero.
type Cells = BTreeMap<(String, String, String), [f64; 6]>;

fn values() -> impl Strategy<Value = Values> {
    let bytes = || prop_oneof![9 => Just(0), 1 => 1..1000_u64];
    (0..3_u64, 0..500_u64, 1..50_u64, bytes(), bytes()).prop_map(
        |(visits, ticks, shortest, bytes_sent, bytes_received)| {
            let (min_ticks, max_ticks) =
                if visits == 0 { (u64::MAX, 0) } else { (shortest, shortest + ticks) };
            Values { visits, ticks, min_ticks, max_ticks, bytes_sent, bytes_received }
        },
    )
}

fn process() -> impl Strategy<Value = Part> {
    let tree = (values(), vec((any::<Index>(), 1..=FUNCTIONS.len() as u32, values()), 0..10));
    (Just(FUNCTIONS.to_vec()).prop_shuffle(), vec(tree, 1..4), 0..3, 8..12).prop_map(
        |(functions, trees, host, clock)| {
            let regions: Vec<_> = functions.iter().map(|(name, _)| function(name, "")).collect();
            let mut part = part(None, &regions);
            part.process.host = format!("n{host}");
            part.process.ticks_per_second = 2_f64.powi(clock);
            part.locations.clear();
            for (thread, (root, paths)) in (0..).zip(trees) {
                let mut call_paths = vec![call_path(None, 0, root)];
                for (parent, region, values) in paths {
                    let parent = parent.index(call_paths.len()) as u32;
                    call_paths.push(call_path(Some(parent), region, values));
                }
                let kind =
                    if thread == 0 { ThreadKind::Main } else { ThreadKind::Pthread(9 - thread) };
                part.locations.push(Location { kind, call_paths });
            }
            part
        },
    )
}

fn job(sizes: std::ops::Range<usize>) -> impl Strategy<Value = Vec<Part>> {
    vec(process(), sizes).prop_map(|mut parts| {
        (0..).zip(&mut parts).for_each(|(rank, part)| part.process.rank = Some(rank));
        parts
    })
}

fn tiling() -> impl Strategy<Value = Tiling> {
    (1..2000_usize, 1..60_usize, 1..200_usize).prop_map(
        |(tile_values, strip_columns, strip_call_paths)| Tiling {
            tile_values,
            strip_columns,
            strip_call_paths,
        },
    )
}

fn shown_name(part: &Part, region: usize) -> &'static str {
    let is_it = |(symbol, _): &&(&str, &str)| part.regions[region] == function(symbol, "");
    FUNCTIONS.iter().find(is_it).map_or("app", |(_, name)| name)
}

/// Returns the call paths in pre-order, with siblings as first seen, and the cells.
fn naive_merge(parts: &[Part]) -> (Vec<String>, Cells) {
    let mut first_seen: BTreeMap<String, Vec<usize>> = BTreeMap::new();
    let mut cells = Cells::new();
    for (part, location) in parts.iter().flat_map(|it| it.locations.iter().map(move |at| (it, at)))
    {
        let process = format!("MPI Rank {}", part.process.rank.unwrap());
        let thread = match location.kind {
            ThreadKind::Pthread(number) => format!("Pthread thread {number}"),
            _ => "Master thread".into(),
        };
        let mut names: Vec<String> = Vec::new();
        for path in &location.call_paths {
            let parent = path.parent.map(|parent| &names[parent as usize]);
            let region = shown_name(part, path.region.index());
            let name = parent.map_or(region.into(), |parent| format!("{parent}/{region}"));
            let mut order = parent.map_or(Vec::new(), |parent| first_seen[parent].clone());
            order.push(first_seen.len());
            first_seen.entry(name.clone()).or_insert(order);
            let cell = cells.entry((name.clone(), process.clone(), thread.clone())).or_default();
            add(cell, &path.values, part.process.ticks_per_second);
            names.push(name);
        }
    }
    cells.retain(|_, cell| *cell != [0.0; 6]);
    let mut paths: Vec<String> = first_seen.keys().cloned().collect();
    paths.sort_by_key(|path| &first_seen[path]);
    (paths, cells)
}

fn add([visits, time, min, max, sent, received]: &mut [f64; 6], values: &Values, rate: f64) {
    if values.visits > 0 {
        let shortest = values.min_ticks as f64 / rate;
        *min = if *visits == 0.0 { shortest } else { min.min(shortest) };
        *max = max.max(values.max_ticks as f64 / rate);
    }
    *visits += values.visits as f64;
    *time += values.ticks as f64 / rate;
    *sent += values.bytes_sent as f64;
    *received += values.bytes_received as f64;
}

fn read(profile: &Profile) -> (Vec<String>, Cells) {
    let definitions = profile.definitions();
    let paths = path_names(definitions);
    let mut cells = Cells::new();
    for (id, metric) in METRICS.iter().enumerate() {
        for (path, row) in paths.iter().zip(matrix(profile, metric)) {
            for (thread, value) in definitions.locations.iter().zip(row).filter(|it| it.1 != 0.0) {
                let process = definitions.location_groups[thread.group].name.clone();
                cells.entry((path.clone(), process, thread.name.clone())).or_default()[id] = value;
            }
        }
    }
    (paths, cells)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 40,
        rng_seed: RngSeed::Fixed(2),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn ranks_agree_with_the_naive_merge(parts in job(1..40), tiling in tiling()) {
        let directory = tempfile::tempdir().unwrap();
        let path = directory.path().join("profile.cubex");
        merge_to(&parts, &path, tiling).unwrap();
        prop_assert_eq!(read(&Profile::open(&path).unwrap()), naive_merge(&parts));
    }

    #[test]
    fn one_holder_of_all_parts_agrees_too(parts in job(1..12), tiling in tiling()) {
        let (directory, mut alone) = (tempfile::tempdir().unwrap(), Alone);
        let path = directory.path().join("profile.cubex");
        let mut merge = Merge::begin(&parts, &mut alone).unwrap().unwrap();
        merge.tiling = tiling;
        merge.write_profile(&path).unwrap();
        prop_assert_eq!(read(&Profile::open(&path).unwrap()), naive_merge(&parts));
    }

    #[test]
    fn late_parts_add_up(parts in job(4..9), late in job(0..5)) {
        let directory = tempfile::tempdir().unwrap();
        let path = directory.path().join("profile.cubex");
        write_parts(&parts, &path).unwrap();
        late.iter().for_each(|part| write_late_part(&path, part).unwrap());
        let opened = open_profile(&path).unwrap();
        prop_assert_eq!(opened.late_parts, late.len());
        prop_assert_eq!(read(&Profile::open(&path).unwrap()), naive_merge(&parts));
        prop_assert_eq!(read(&opened.profile), naive_merge(&[parts, late].concat()));
    }
}
