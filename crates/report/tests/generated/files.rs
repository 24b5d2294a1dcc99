//! Which files a report is made from.

use std::fs::{self, File};
use std::path::Path;
use std::time::{Duration, SystemTime};

use cubex::MetricKind;
use scorep_report::{Experiment, Files};

use crate::profile;

fn touch(root: &Path, name: &str, age: u64) {
    let path = root.join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    let time = SystemTime::now() - Duration::from_secs(age);
    File::create(path).unwrap().set_modified(time).unwrap();
}

#[test]
fn the_newest_run_is_taken_whatever_tools_wrote_since() {
    let root = tempfile::tempdir().unwrap();
    let root = root.path();
    for (name, age) in [
        ("z/profile.cubex", 90),
        ("z/summary.cubex", 1),
        ("a/traces.otf2", 50),
        ("a/scout.cubex", 40),
        ("src/main.c", 0),
    ] {
        touch(root, name, age);
    }
    let newest = Files::find(Some(root)).unwrap();
    assert_eq!((newest.profile, newest.trace), (None, Some(root.join("a/traces.otf2"))));
    let named = Files::find(Some(&root.join("z"))).unwrap();
    assert_eq!(named.profile, Some(root.join("z/profile.cubex")));
    let file = Files::find(Some(&root.join("a/scout.cubex"))).unwrap();
    assert_eq!((file.profile, file.trace), (Some(root.join("a/scout.cubex")), None));
}

#[test]
fn what_is_no_experiment_gets_a_cause_and_a_remedy() {
    let root = tempfile::tempdir().unwrap();
    ["notes.txt", "empty.cubex", "empty.otf2"].iter().for_each(|it| touch(root.path(), it, 0));
    fs::create_dir(root.path().join("empty")).unwrap();
    for name in ["missing", "empty", "notes.txt", "empty.cubex", "empty.otf2"] {
        let opened = Files::find(Some(&root.path().join(name))).and_then(Experiment::open);
        let message = opened.err().unwrap().to_string();
        assert!([name, "cause: ", "help: "].iter().all(|it| message.contains(it)), "{message}");
    }
}

#[test]
fn a_damaged_trace_leaves_the_profile_s_report() {
    let root = tempfile::tempdir().unwrap();
    let path = root.path().join("profile.cubex");
    profile::write(&path, "m", &[("main", 1, &[2.0])], MetricKind::Inclusive);
    touch(root.path(), "traces.otf2", 0);
    let report = profile::read(root.path());
    assert_eq!(report.run.seconds, 2.0);
    assert!(report.trust.notes[0].starts_with("the trace is left out: "), "{:?}", report.trust);
}
