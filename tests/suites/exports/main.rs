//! The comparisons and exports of `scorep-report`, on real runs.

use scorep_tests::project::{Project, assert_has, fail, succeed};
use serde_json::Value;

/// Runs `ring.c` once for each directory, number of ranks and arguments.
fn measured(runs: &[(&str, u32, &str)]) -> Project {
    let project = Project::new();
    project.write("ring.c", include_str!("ring.c"));
    project.run("scorep mpicc.mpich -g -O1 ring.c -o ring");
    for (directory, ranks, arguments) in runs {
        let mut run =
            project.command(&format!("timeout 90 mpirun.mpich -n {ranks} ./ring {arguments}"));
        succeed(
            run.env("SCOREP_EXPERIMENT_DIRECTORY", directory).env("SCOREP_ENABLE_TRACING", "true"),
        );
    }
    project
}

/// The entry of `list` for the call path that ends in `name`.
fn entry<'a>(document: &'a Value, list: &str, name: &str) -> Option<&'a Value> {
    let path = document["paths"].as_array()?.iter().position(|it| it["name"] == name)?;
    document[list].as_array()?.iter().find(|it| it["path"] == path)
}

#[test]
fn a_slower_function_ranks_first_and_fails_the_gate() {
    let project = measured(&[("old", 1, "0 10"), ("new", 1, "3000 100000")]);
    let output =
        project.command("scorep-report --diff old new --fail-above 5% --json").output().unwrap();
    assert_eq!(output.status.code(), Some(3));
    let diff: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(entry(&diff, "changes", "solve"), Some(&diff["changes"][0]));
    assert_eq!((&diff["folded"][0], entry(&diff, "changes", "tiny")), (&"tiny".into(), None));
    assert_has(&project.run("scorep-report --diff new old --fail-above 5%"), "Passed");

    for flags in
        ["--diff old", "--fail-above 5%", "--diff old new --fail-above 5", "--diff old new --csv x"]
    {
        let output = project.command(&format!("scorep-report {flags}")).output().unwrap();
        assert_eq!(output.status.code(), Some(2), "{flags}");
    }
}

#[test]
fn a_serial_phase_loses_time_on_more_ranks() {
    let project = measured(&[("one", 1, "0 0"), ("two", 2, "0 0")]);
    let scaling: Value =
        serde_json::from_str(&project.run("scorep-report --scaling two one --json")).unwrap();
    assert_eq!(scaling["points"][1]["run"]["ranks"], 2);
    let serial = entry(&scaling, "trends", "read_input").unwrap();
    assert!(serial["seconds"][1].as_f64() >= Some(0.39), "{serial}");
    assert!(serial["lost_seconds"].as_f64() > Some(0.0), "{serial}");
}

#[test]
fn all_formats_hold_the_run() {
    let project = measured(&[("run", 2, "0 3")]);
    project.run("scorep-report run --perfetto a.pftrace --paraver a --callgrind a.out --folded a.folded --csv a.csv");
    assert_has(&project.read("a.folded"), "ring;main;read_input ");
    assert_has(&project.read("a.csv"), "\"ring > main > tiny\",\"tiny\",\"compiler\"");
    assert_has(
        &project.run("callgrind_annotate --auto=no --threshold=100 a.out"),
        "ring.c:read_input",
    );
    assert_eq!(project.read("a.prv").lines().filter(|it| it.starts_with("3:")).count(), 10);

    let mut reader = scorep_tests::python();
    reader.arg(xtask::checkout::root().join("crates/export/tests/exports/read_perfetto.py"));
    reader.arg(project.path("a.pftrace")).env("PYTHONPATH", xtask::python::perfetto().unwrap());
    let (events, _) = succeed(&mut reader);
    let counts =
        ["send out=", "receive in=", "SLICE_BEGIN tiny"].map(|it| events.matches(it).count());
    assert_eq!(counts, [10, 10, 6]);

    for (flags, cause) in [
        ("--csv run/profile.cubex", "a measurement's own file"),
        ("run/profile.cubex --perfetto b", "has no trace"),
        ("run --csv b --folded b", "two exports would write 'b'"),
        ("run --csv absent/b", "cannot write 'absent/b'"),
    ] {
        assert_has(&fail(&mut project.command(&format!("scorep-report {flags}"))), cause);
    }
}
