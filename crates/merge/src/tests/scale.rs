//! In a larger job, a rank has more to do only by its further children in the tree of ranks.

use std::borrow::Cow;
use std::cell::RefCell;
use std::fs;
use std::path::Path;

use otf2::ArchivePaths;
use scorep_model::*;

use super::job::{Traffic, own_part, run, tiling};
use super::parts::{function, job, matrix};
use crate::{Error, Merge, Parts, measure_clock_offset};

const RANKS_PER_HOST: u32 = 3;

/// Every rank has a file of its own, and shares a communicator with its neighbour.
fn traced_job(size: u32) -> Vec<Part> {
    let regions: Vec<_> = (0..20).map(|index| function(&format!("f{index}"), "")).collect();
    let mut parts = job(size, &regions);
    for (rank, part) in (0..).zip(&mut parts) {
        let members = Members::Group([rank & !1, rank | 1].into_iter().collect());
        let pair =
            Communicator { key: (rank / 2).into(), parent: None, name: "pair".into(), members };
        part.trace = Some(Trace {
            locations: vec![TracedLocation { index: 0, kind: ThreadKind::Main, events: 0 }],
            definitions: vec![
                Definition::File(format!("out.{rank:03}")),
                Definition::CallingContext { region: RegionId(1), parent: None },
                Definition::Communicator(pair),
                Definition::CallingContext { region: RegionId(2), parent: Some(DefinitionId(1)) },
            ],
            ..Trace::default()
        });
    }
    parts
}

fn traffic(size: u32) -> Vec<Traffic> {
    traffic_of(&traced_job(size), tempfile::tempdir().unwrap().path())
}

/// By rank, for all steps of a job with a profile and a trace.
fn traffic_of(parts: &[Part], directory: &Path) -> Vec<Traffic> {
    let paths = ArchivePaths::new(directory.join("traces.otf2"));
    fs::create_dir(paths.locations()).unwrap();
    run(parts.len(), |rank| {
        let host = format!("host {:03}", rank.rank() / RANKS_PER_HOST);
        measure_clock_offset(rank, &host, || 7).unwrap();
        let own = own_part(parts, rank);
        let mut merge = Merge::begin(&own, rank).unwrap().unwrap();
        merge.tiling = tiling(40, 4);
        merge.write_profile(&directory.join("profile.cubex")).unwrap();
        merge.write_trace(paths.anchor()).unwrap();
        rank.traffic
    })
}

#[test]
fn traffic_grows_with_the_logarithm_of_the_job_on_all_but_the_writer() {
    // In each, the rank in the middle has the most children, and is not the first of its host.
    let jobs = [8, 32, 128].map(traffic);
    for measure in [|it: &Traffic| it.messages, |it: &Traffic| it.bytes] {
        let [small, medium, large] = jobs.each_ref().map(|job| measure(&job[job.len() / 2]));
        // Ids and ranks take another byte now and then.
        assert!(large - medium <= medium - small + 4, "{small}, {medium}, {large}");
        let [small, medium, large] = jobs.each_ref().map(|job| measure(&job[job.len() - 1]));
        assert!(medium.max(large) <= small + 4, "a leaf has {small}, {medium}, {large}");
        let [_, medium, large] = jobs.each_ref().map(|job| measure(&job[0]));
        assert!(large <= medium * 9 / 2, "the writer has {medium}, {large}");
    }
    assert_eq!(jobs[2][0].longest_received, jobs[0][0].longest_received);
}

#[test]
fn the_members_of_a_communicator_reach_the_writer_once() {
    const SIZE: u32 = 64;
    let shuffled: Vec<u32> = (0..SIZE).map(|rank| rank.reverse_bits() >> 26).collect();
    let bytes_with = |ranks: &[u32]| {
        let (mut parts, directory) = (traced_job(SIZE), tempfile::tempdir().unwrap());
        let members = Members::Group(ranks.iter().copied().collect());
        let all = Communicator { key: 99, parent: None, name: "all".into(), members };
        // Rank 0 is no member, as far as its trace knows.
        for trace in parts[1..].iter_mut().flat_map(|part| &mut part.trace) {
            trace.definitions.push(Definition::Communicator(all.clone()));
        }
        let bytes = traffic_of(&parts, directory.path())[0].bytes;
        let mut groups = Vec::new();
        let archive = otf2::Archive::open(directory.path().join("traces.otf2")).unwrap();
        let note = |definition| {
            if let otf2::Definition::Group(group) = definition {
                groups.push(group.members);
            }
        };
        archive.each_definition(note).unwrap();
        assert!(groups.contains(&ranks.iter().copied().map(u64::from).collect()));
        assert!(groups.contains(&vec![62, 63]));
        bytes
    };
    let growth = bytes_with(&shuffled) - bytes_with(&Vec::from_iter(1..SIZE));
    assert!(growth < 4 * SIZE as usize, "{growth}");
}

#[test]
fn every_rank_gets_the_offset_of_its_clock() {
    let placements: [fn(u32) -> u32; 4] = [|_| 0, |rank| rank, |rank| rank % 3, |rank| rank / 5];
    for (size, host_of) in [1, 2, 7, 16, 23].into_iter().flat_map(|n| placements.map(|it| (n, it)))
    {
        let offsets = run(size, |rank| {
            let host = u64::from(host_of(rank.rank()));
            measure_clock_offset(rank, &host.to_string(), || 5000 + 10 * host).unwrap().offset
        });
        let expected = (0..size as u32).map(|rank| -10 * i64::from(host_of(rank)));
        assert_eq!(offsets, expected.collect::<Vec<_>>());
    }
}

/// Notes which parts are fetched.
struct Watched(Vec<Part>, RefCell<Vec<usize>>);

impl Parts for Watched {
    fn count(&self) -> usize {
        self.0.len()
    }

    fn part(&self, index: usize) -> Result<Cow<'_, Part>, Error> {
        self.1.borrow_mut().push(index);
        Ok(Cow::Owned(self.0[index].clone()))
    }
}

#[test]
fn parts_on_disk_are_read_once_a_step_however_many_tiles_there_are() {
    let (parts, mut alone) = (Watched(traced_job(30), RefCell::default()), Alone);
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("profile.cubex");
    let mut merge = Merge::begin(&parts, &mut alone).unwrap().unwrap();
    merge.tiling = tiling(10, 4);
    merge.write_profile(&path).unwrap();
    assert_eq!(matrix(&cubex::Profile::open(&path).unwrap(), "visits"), [[1.0; 30]; 21]);
    // Regions, call paths, the first process's program, and values.
    let all = || 0..30;
    assert_eq!(parts.1.take(), all().chain(all()).chain([0]).chain(all()).collect::<Vec<_>>());
}
