//! The split, the efficiencies, the tables and the schema.

use cubex::MetricKind;
use scorep_report::terminal::{Flat, Mpi, Summary, Tree};
use scorep_report::{Function, Report};
use serde_json::Value;

use crate::profile::{self, Row, assert_near, report};

const HYBRID: &[Row] = &[
    ("main", 1, &[1.0, 0.0, 1.0, 0.0]),
    ("main/MPI_Init", 1, &[2.0, 0.0, 2.0, 0.0]),
    ("main/!$omp parallel @app.c:9", 1, &[8.0, 6.0, 4.0, 4.0]),
    ("main/!$omp parallel @app.c:9/!$omp implicit barrier @app.c:9", 1, &[0.0, 2.0, 0.0, 0.0]),
    ("main/MPI_Allreduce", 2, &[0.5, 0.0, 5.0, 0.0]),
    ("main/fwrite", 1, &[0.5, 0.0, 0.0, 0.0]),
];

/// Rank 1 throttled `tiny` early, so it has `work` below `main`.
const THROTTLED: &[Row] = &[
    ("main", 1, &[1.0, 3.0]),
    ("main/tiny*", 10_000, &[2.5, 0.5]),
    ("main/tiny*/work", 3, &[4.0, 1.0]),
    ("main/work", 5, &[0.0, 3.0]),
    ("main/MPI_Barrier", 1, &[0.01, 0.01]),
];

fn function<'a>(report: &'a Report, name: &str) -> &'a Function {
    report.functions.iter().find(|it| it.name == name).unwrap()
}

#[test]
fn the_split_and_the_efficiencies_follow_their_definitions() {
    let report = report("mw mw", HYBRID);
    assert_near(&[report.run.seconds, report.run.working_seconds], &[12.0, 10.0]);
    assert_near(&report.split.parts().map(|it| it.1), &[24.0, 9.5, 2.0, 0.0, 0.0, 0.5, 0.0, 12.0]);
    let it = report.efficiencies.unwrap();
    assert_near(&[it.parallel, it.load_balance, it.communication], &[0.6, 6.0 / 9.0, 0.9]);
    assert_near(&[it.mpi.unwrap(), it.threads.unwrap()], &[0.725, 0.6 / 0.725]);
    let own = function(&report, "!$omp parallel @app.c:9").exclusive;
    assert_near(&[own.sum, own.min, own.mean, own.max], &[22.0, 8.0, 11.0, 14.0]);
}

#[test]
fn a_posix_thread_counts_only_while_it_lives() {
    let report = report("mpp", &[("main", 1, &[4.0, 0.0, 0.0]), ("main/job", 1, &[0.0, 1.0, 1.0])]);
    assert_near(&[report.split.idle, report.efficiencies.unwrap().parallel], &[0.0, 1.0]);
}

#[test]
fn a_function_that_one_rank_throttled_is_folded_on_all() {
    let report = report("m m", THROTTLED);
    let (main, work) = (function(&report, "main"), function(&report, "work"));
    assert_near(&[main.exclusive.min, main.exclusive.max], &[3.5, 3.5]);
    assert_near(&[work.exclusive.min, work.exclusive.max, work.visits as f64], &[4.0, 4.0, 11.0]);
    let paths: Vec<_> = report.call_paths.iter().map(|it| (it.id, it.parent)).collect();
    assert_eq!(paths, [(0, None), (3, Some(0)), (4, Some(0))]);
    assert_eq!(report.findings, []);
    assert_eq!(report.trust.throttled, ["tiny"]);
    assert!(Flat(&report).to_string().contains(">=20,000"));
    assert!(Summary(&report).to_string().contains("1 function throttled"));
    assert_near(&[report.trust.overhead_seconds], &[10_009.0 * 100e-9 + 120e-9]);
}

#[test]
fn it_makes_no_difference_whether_the_file_stores_time_with_callees() {
    for (locations, rows) in [("mw mw", HYBRID), ("m m", THROTTLED)] {
        let directory = tempfile::tempdir().unwrap();
        let path = directory.path().join("profile.cubex");
        let [with, without] = [MetricKind::Inclusive, MetricKind::Exclusive].map(|kind| {
            profile::write(&path, locations, rows, kind);
            let report = profile::read(&path);
            format!("{}{}", Summary(&report), Tree(&report))
        });
        assert_eq!(with, without);
    }
}

#[test]
fn a_recursion_counts_once() {
    let rows: &[Row] = &[("main", 1, &[1.0]), ("main/f", 1, &[2.0]), ("main/f/f", 4, &[3.0])];
    let report = report("m", rows);
    assert_eq!(report.efficiencies, None);
    assert_eq!(
        Flat(&report).to_string(),
        "Flat profile, summed over all threads
  % time  cumulative s    self s  calls  self ms/call  total ms/call  name
   83.33      5.000000  5.000000      5     1000.0000      1000.0000  f  app.c:1
   16.67      6.000000  1.000000      1     1000.0000      6000.0000  main  app.c:4
"
    );
    assert_eq!(
        Tree(&report).to_string(),
        "Call tree, summed over all threads
  % total   total s    self s  calls  name
   100.00  6.000000  1.000000      1  main  app.c:4
    83.33  5.000000  2.000000      1    f  app.c:1
    50.00  3.000000  3.000000      4      f  app.c:1
"
    );
}

#[test]
fn the_mpi_table_has_ranks_functions_and_sites() {
    let text = Mpi(&report("mw mw", HYBRID)).to_string();
    let lines: Vec<_> =
        text.lines().map(|it| Vec::from_iter(it.split_whitespace()).join(" ")).collect();
    for line in [
        "1 12.000000 7.000000 58.33 a",
        "* 24.000000 9.500000 39.58 *",
        "5.500000 22.92 57.89 4 0 B 0 B 0 MPI_Allreduce",
        "5.500000 22.92 57.89 4 0 B 0 B 0 0.500000 5.000000 1 MPI_Allreduce < main after app.c:4",
    ] {
        assert!(lines.iter().any(|it| it == line), "{line}\n{text}");
    }
}

#[test]
fn a_run_without_time_and_values_that_are_no_numbers_give_valid_json() {
    for times in [[0.0, 0.0], [f64::NAN, f64::INFINITY], [-1.0, 1e-300]] {
        let report = report("m m", &[("main", 1, &times), ("main/MPI_Recv", 1, &times)]);
        let json = serde_json::to_string(&report).unwrap();
        assert_eq!(serde_json::from_str::<Report>(&json).unwrap().findings, []);
        assert!(!Summary(&report).to_string().contains("NaN"));
    }
}

#[test]
fn a_profile_without_time_is_ranked_by_visits() {
    let directory = tempfile::tempdir().unwrap();
    let (path, rows) = (directory.path().join("profile.cubex"), &HYBRID[..5]);
    profile::write_as(&path, "mw mw", rows, "energy", MetricKind::Inclusive);
    let report = profile::read(&path);
    assert_eq!((report.run.processes, report.call_paths.len()), (2, 5));
    let text = Summary(&report).to_string();
    assert!(text.contains("no metric \"time\"") && text.contains("energy"), "{text}");
    assert!(text.contains("function\n       4  !$omp parallel @app.c:9\n"), "{text}");
}

#[test]
fn the_manual_names_every_field() {
    let mut report = report("mw mw", HYBRID);
    report.trust.standstill.push(Default::default());
    let manual = include_str!("../../../../docs/report.md");
    let mut pending = vec![serde_json::to_value(&report).unwrap()];
    while let Some(value) = pending.pop() {
        match value {
            Value::Array(items) => pending.extend(items),
            Value::Object(fields) => {
                for (name, value) in fields {
                    assert!(manual.contains(&format!("`{name}`")), "{name}");
                    pending.push(value);
                }
            }
            _ => {}
        }
    }
}
