//! Comparisons of profiles whose every value is known.

use cubex::*;
use scorep_compare::{Change, Diff, Error, Input, Law, Scaling, Threshold, names_along};

/// A call path and its own seconds by location. `~` marks a throttled function.
type Row<'a> = (&'a str, &'a [f64]);

fn profile(rows: &[Row]) -> Profile {
    adjusted(rows, |_| {})
}

/// Each location is a rank, and each node has one visit on each.
fn adjusted(rows: &[Row], adjust: impl FnOnce(&mut Definitions)) -> Profile {
    let ranks = rows[0].1.len();
    let group = |rank| LocationGroup { rank, kind: "process".into(), ..Default::default() };
    let thread = |group| Location { group, kind: "thread".into(), ..Default::default() };
    let mut definitions = Definitions {
        metrics: vec![
            Metric::new("time", MetricKind::Inclusive, ValueType::Double, "sec"),
            Metric::new("visits", MetricKind::Exclusive, ValueType::Uint64, "occ"),
        ],
        system_nodes: vec![SystemNode::default()],
        location_groups: (0..ranks as i64).map(group).collect(),
        locations: (0..ranks).map(thread).collect(),
        ..Default::default()
    };
    for (node, (path, _)) in rows.iter().enumerate() {
        let (caller, name) = path.rsplit_once('/').unwrap_or(("", path));
        let is_program = node == 0 && name != "main";
        let (paradigm, role) =
            if is_program { ("measurement", "artificial") } else { ("compiler", "function") };
        let throttled = name.starts_with('~').then(|| Attribute::new(THROTTLED_ATTRIBUTE, "true"));
        definitions.regions.push(Region {
            name: name.trim_start_matches('~').into(),
            paradigm: paradigm.into(),
            role: role.into(),
            attributes: Vec::from_iter(throttled),
            ..Default::default()
        });
        definitions.call_nodes.push(CallNode::new(rows.iter().position(|it| it.0 == caller), node));
    }
    adjust(&mut definitions);

    let file = tempfile::NamedTempFile::new().unwrap();
    let mut writer = Writer::new(file.as_file(), &definitions).unwrap();
    let all: Vec<_> = (0..rows.len()).collect();
    writer.begin_metric(0, &all).unwrap();
    for node in definitions.row_order(MetricKind::Inclusive) {
        let below = || {
            rows.iter().filter(|it| format!("{}/", it.0).starts_with(&format!("{}/", rows[node].0)))
        };
        let row: Vec<f64> = (0..ranks).map(|rank| below().map(|it| it.1[rank]).sum()).collect();
        writer.write_values(&row).unwrap();
    }
    writer.begin_metric(1, &all).unwrap();
    writer.write_values(&vec![1_u64; ranks * rows.len()]).unwrap();
    writer.finish().unwrap();
    Profile::open(file.path()).unwrap()
}

fn judged(old: &Profile, new: &Profile, limit: Option<&str>) -> Result<Diff, Error> {
    let (old, new) = (Input { name: "a", profile: old }, Input { name: "b", profile: new });
    Diff::new(old, new, limit.map(|it| it.parse().unwrap()))
}

fn diff(old: &[Row], new: &[Row]) -> Diff {
    judged(&profile(old), &profile(new), None).unwrap()
}

fn changed(diff: &Diff) -> Vec<(String, f64)> {
    let named = |it: &Change| (names_along(&diff.paths, it.path).join("/"), it.seconds);
    diff.changes.iter().filter(|it| it.size() > 0.0).map(named).collect()
}

fn scaling(runs: &[Profile], law: Law) -> Result<Scaling, Error> {
    Scaling::new(&Vec::from_iter(runs.iter().map(|profile| Input { name: "run", profile })), law)
}

#[test]
fn changes_are_ranked_by_their_size_whatever_the_programs_are_called() {
    let diff = diff(
        &[("v1", &[0.0]), ("v1/main", &[1.0]), ("v1/main/solve", &[4.0]), ("v1/main/old", &[3.0])],
        &[("v2", &[0.0]), ("v2/main", &[1.0]), ("v2/main/new", &[0.5]), ("v2/main/solve", &[8.5])],
    );
    let expected = "\
Old     8.00 s  a, 1 rank
New     10.0 s  b, 1 rank
       +2.00 s  +25.0%

Time without callees:
   change     old     new  visits  call path
  +4.50 s  4.00 s  8.50 s    same  main > solve
  -3.00 s  3.00 s       -    gone  main > old
  +500 ms       -  500 ms     new  main > new
";
    assert_eq!(diff.to_string(), expected);
    let json = serde_json::to_value(&diff).unwrap();
    assert_eq!((&json["schema"], &json["version"]), (&"scorep-report/diff".into(), &1.into()));
    assert_eq!(json["changes"][0]["new"]["seconds"], 8.5);
    assert!(json["changes"][1]["new"].is_null());
}

#[test]
fn a_function_that_either_run_throttled_is_its_caller_in_both() {
    let whole: &[Row] = &[
        ("p", &[0.0]),
        ("p/f", &[1.0]),
        ("p/f/hot", &[4.0]),
        ("p/f/hot/g", &[2.0]),
        ("p/f/g", &[1.0]),
    ];
    // Once `hot` is off, its time is that of `f`, and so are its calls of `g`.
    let throttled: &[Row] = &[
        ("p", &[0.0]),
        ("p/f", &[4.5]),
        ("p/f/~hot", &[0.5]),
        ("p/f/~hot/g", &[0.25]),
        ("p/f/g", &[2.75]),
    ];
    for diff in [diff(whole, throttled), diff(throttled, whole)] {
        assert_eq!(changed(&diff), []);
        assert_eq!(diff.folded, ["hot"]);
        assert_eq!(Vec::from_iter(diff.paths.iter().map(|it| &it.name)), ["p", "f", "g"]);
        let usage = |path: usize| diff.changes[path].new.unwrap();
        assert_eq!((usage(1).seconds, usage(1).inclusive_seconds, usage(1).visits), (5.0, 8.0, 1));
        assert_eq!((usage(2).seconds, usage(2).visits), (3.0, 2));
        assert!(diff.to_string().ends_with("counted as their callers in each: hot.\n"));
    }
}

#[test]
fn constructs_match_after_an_edit_has_moved_them() {
    let old: &[Row] =
        &[("p", &[0.0]), ("p/!$omp for @a.c:10", &[1.0]), ("p/!$omp for @a.c:20", &[5.0])];
    let moved: &[Row] =
        &[("p", &[0.0]), ("p/!$omp for @a.c:30", &[6.0]), ("p/!$omp for @a.c:20", &[1.0])];
    assert_eq!(changed(&diff(old, moved)), [("p/!$omp for @a.c:30".into(), 1.0)]);
    let fewer: &[Row] = &[("p", &[0.0]), ("p/!$omp for @a.c:20", &[5.0])];
    assert_eq!(changed(&diff(old, fewer)), [("p/!$omp for @a.c:10".into(), -1.0)]);
}

#[test]
fn a_profile_without_a_root_for_the_program_matches_one_with_it() {
    let diff = diff(
        &[("main", &[1.0]), ("main/f", &[1.0])],
        &[("p", &[0.0]), ("p/main", &[1.0]), ("p/main/f", &[3.0])],
    );
    assert_eq!((changed(&diff), diff.growth), (vec![("p/main/f".into(), 2.0)], 1.0));
}

#[test]
fn a_change_on_one_rank_is_not_lost_in_the_mean() {
    let diff = diff(
        &[("p", &[0.0; 4]), ("p/all", &[1.0; 4]), ("p/one", &[1.0; 4])],
        &[("p", &[0.0; 4]), ("p/all", &[2.0; 4]), ("p/one", &[1.0, 1.0, 3.0, 1.0])],
    );
    assert_eq!(changed(&diff), [("p/one".into(), 0.5), ("p/all".into(), 1.0)]);
    assert_eq!((diff.changes[0].max_seconds, diff.changes[0].new.unwrap().max_rank), (2.0, 2));
    assert_eq!(diff.new.seconds, 5.0);
}

#[test]
fn a_rank_takes_as_long_as_its_busiest_thread() {
    let threads = |rows| {
        adjusted(rows, |it| {
            it.location_groups.truncate(1);
            it.locations[1] = Location { group: 0, rank: 1, ..it.locations[1].clone() };
        })
    };
    let old = threads(&[("p", &[4.0, 0.0]), ("p/loop", &[1.0, 1.0])]);
    let new = threads(&[("p", &[4.0, 0.0]), ("p/loop", &[1.0, 3.0])]);
    let diff = judged(&old, &new, None).unwrap();
    assert_eq!(
        (changed(&diff), diff.new.ranks, diff.new.cores),
        (vec![("p/loop".into(), 2.0)], 1, 2)
    );
}

#[test]
fn the_gate_fails_only_above_its_limit() {
    for (seconds, fails) in [(50.0, false), (105.0, false), (105.5, true)] {
        let (old, new) = (profile(&[("p", &[100.0])]), profile(&[("p", &[seconds])]));
        let diff = judged(&old, &new, Some("5%")).unwrap();
        assert_eq!((diff.has_failed(), diff.to_string().contains("Failed")), (fails, fails));
    }
    assert_eq!(" 2.5 %".parse::<Threshold>(), "2.5%".parse());
    for bad in ["5", "0.05", "-1%", "nan%", "inf%", "%", "2,5%"] {
        assert!(bad.parse::<Threshold>().is_err(), "{bad}");
    }
}

#[test]
fn a_crashed_or_empty_run_never_passes_the_gate() {
    let whole = profile(&[("p", &[9.0])]);
    let crashed = adjusted(&[("p", &[1.0])], |it| {
        it.attributes.push(Attribute::new(PARTIAL_ATTRIBUTE, "SIGSEGV"))
    });
    assert!(matches!(judged(&whole, &crashed, Some("5%")), Err(Error::Partial { .. })));
    assert!(
        judged(&whole, &crashed, None)
            .unwrap()
            .to_string()
            .contains("'b' is only part of a run: SIGSEGV")
    );
    assert!(matches!(
        judged(&whole, &profile(&[("p", &[0.0])]), Some("5%")),
        Err(Error::NoTime { .. })
    ));
}

#[test]
fn names_cannot_steer_the_terminal() {
    let text = diff(&[("p", &[1.0])], &[("p", &[1.0]), ("p/a\u{9b}2J\nb", &[1.0])]).to_string();
    assert!(text.contains(r"a\u{9b}2J\nb"), "{text}");
}

#[test]
fn scaling_finds_the_serial_phase_and_the_path_that_levels_off() {
    let run = |ranks: usize| {
        let mut serial = vec![0.0; ranks];
        serial[0] = 4.0;
        let (solve, halo) =
            (vec![16.0 / ranks as f64; ranks], vec![4.0 / ranks.min(2) as f64; ranks]);
        profile(&[
            ("p", &vec![0.0; ranks]),
            ("p/solve", &solve),
            ("p/halo", &halo),
            ("p/read", &serial),
        ])
    };
    let expected = "\
Strong scaling (add --weak if the problem grows too):
  ranks  cores    time  speed-up  ideal  efficiency  run
      1      1  24.0 s      1.00   1.00        100%  run
      2      2  14.0 s      1.71   2.00         86%  run
      4      4  10.0 s      2.40   4.00         60%  run

Time lost on 4 cores, without callees and on the slowest rank:
    lost    on 1    on 2    on 4  stops after  call path
  3.00 s  4.00 s  4.00 s  4.00 s            1  read
  1.00 s  4.00 s  2.00 s  2.00 s            2  halo
";
    assert_eq!(scaling(&[4, 1, 2].map(run), Law::Strong).unwrap().to_string(), expected);
    assert!(matches!(scaling(&[run(2)], Law::Strong), Err(Error::TooFewRuns)));
    assert!(matches!(
        scaling(&[2, 1, 2].map(run), Law::Strong),
        Err(Error::SameSize { cores: 2, .. })
    ));
}

#[test]
fn weak_scaling_expects_the_time_to_stay() {
    let runs = [
        profile(&[("p", &[3.0; 2]), ("p/gather", &[1.0; 2])]),
        profile(&[("p", &[3.0; 8]), ("p/gather", &[5.0; 8])]),
    ];
    let weak = scaling(&runs, Law::Weak).unwrap();
    assert_eq!((weak.points[1].speedup, weak.points[1].efficiency), (2.0, 0.5));
    let trends: Vec<_> =
        weak.trends.iter().map(|it| (it.path, it.lost_seconds, it.stops_after)).collect();
    assert_eq!(trends, [(1, 4.0, Some(0)), (0, 0.0, None)]);
}
