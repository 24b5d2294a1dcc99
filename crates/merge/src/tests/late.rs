//! Late parts as files beside a profile.

use std::fs;
use std::path::PathBuf;

use scorep_model::{Dimension, RegionId, ThreadKind, Topology};
use tempfile::TempDir;

use super::parts::{function, job, part};
use crate::{open_profile, write_late_part, write_parts};

fn experiment() -> (TempDir, PathBuf) {
    let directory = tempfile::tempdir().unwrap();
    let profile = directory.path().join("profile.cubex");
    write_parts(&job(2, &[function("main", "")]), &profile).unwrap();
    (directory, profile)
}

#[test]
fn a_function_throttled_late_is_marked() {
    let (_directory, profile) = experiment();
    let mut late = part(Some(1), &[function("main", "")]);
    late.notes.throttled.push(RegionId(1));
    write_late_part(&profile, &late).unwrap();
    assert!(open_profile(&profile).unwrap().profile.definitions().regions[1].is_throttled());
}

#[test]
fn other_files_are_not_taken_for_late_parts() {
    let (directory, profile) = experiment();
    write_late_part(&profile, &part(Some(1), &[])).unwrap();
    fs::write(directory.path().join("profile.late/0.part.77.tmp"), "SCO").unwrap();
    assert_eq!(open_profile(&profile).unwrap().late_parts, 1);
    let other = directory.path().join("summary.cubex");
    fs::copy(&profile, &other).unwrap();
    assert_eq!(open_profile(&other).unwrap().late_parts, 0);
}

#[test]
fn a_foreign_or_cut_late_part_is_refused() {
    let (directory, profile) = experiment();
    let error = || open_profile(&profile).err().unwrap().to_string();
    write_late_part(&profile, &part(Some(5), &[])).unwrap();
    assert!(error().contains("the profile has no MPI Rank 5"), "{}", error());
    fs::write(directory.path().join("profile.late/5.part"), "SCO").unwrap();
    assert!(error().ends_with("5.part' is unreadable: it is cut short"), "{}", error());
}

#[test]
fn the_programs_topologies_stay() {
    let (_directory, profile) = experiment();
    let mut parts = job(1, &[]);
    parts[0].labels.topologies.push(Topology {
        name: "line".into(),
        dimensions: vec![Dimension { name: "x".into(), size: 4, is_periodic: false }],
        places: [(ThreadKind::Main, vec![3])].into(),
    });
    write_parts(&parts, &profile).unwrap();
    let stored = open_profile(&profile).unwrap().profile.definitions().topologies.clone();
    write_late_part(&profile, &part(Some(0), &[])).unwrap();
    assert_eq!(stored.len(), 2);
    assert_eq!(open_profile(&profile).unwrap().profile.definitions().topologies, stored);
}
