//! No rank waits for ever.

use std::path::Path;

use scorep_model::{RegionId, Transport};

use super::job::{merge, merge_to, run, tiling};
use super::parts::{call_path, function, job, matrix, one_visit, part};
use crate::{Error, broadcast};

#[test]
fn broadcast_reaches_every_rank() {
    for size in 1..20 {
        let received = run(size, |rank| {
            let message = (rank.rank() == 0).then(|| b"run-42".to_vec());
            broadcast(rank, message).unwrap()
        });
        assert_eq!(received, vec![b"run-42"; size]);
    }
}

#[test]
fn all_ranks_return_when_the_file_cannot_be_created() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("gone/profile.cubex");
    let error = merge_to(&job(6, &[]), &path, tiling(100, 2)).unwrap_err().to_string();
    assert!(error.starts_with(&format!("cannot write '{}': No such", path.display())), "{error}");
}

#[test]
fn a_failed_write_leaves_no_file() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("profile.cubex");
    std::fs::create_dir(&path).unwrap();
    assert!(matches!(merge_to(&job(3, &[]), &path, tiling(100, 2)), Err(Error::Write { .. })));
    assert_eq!(directory.path().read_dir().unwrap().count(), 1);
}

#[test]
fn rank_0_reports_an_unusable_part_of_any_rank() {
    for rank in 0..9 {
        let mut parts = job(9, &[]);
        parts[rank].notes.throttled.push(RegionId(1));
        let error = merge_to(&parts, Path::new("unused"), tiling(100, 2)).unwrap_err().to_string();
        assert!(error.starts_with(&format!("the result of rank {rank} is unusable")), "{error}");
    }
}

#[test]
fn a_deep_tree_needs_no_deep_stack() {
    const DEPTH: u32 = 50_000;
    let mut part = part(None, &[function("recurse", "")]);
    let deeper = (1..DEPTH).map(|parent| call_path(Some(parent), 1, one_visit(1)));
    part.locations[0].call_paths.extend(deeper);
    let (profile, _) = merge(&[part]);
    assert_eq!(matrix(&profile, "visits"), vec![[1.0]; DEPTH as usize + 1]);
}
