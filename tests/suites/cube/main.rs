//! The Cube commands on the profiles of real runs, with pycubexr and Hatchet as judges.

use scorep_tests::judge;
use scorep_tests::project::{Project, assert_has, fail, succeed};

fn built() -> Project {
    let project = Project::new();
    project.write("idle.c", include_str!("program.c"));
    project.build("scorep gcc -fopenmp idle.c -o idle");
    project
}

#[test]
fn outside_readers_take_all_that_is_written() {
    let project = built();
    succeed(project.command("./idle").env("SCOREP_EXPERIMENT_DIRECTORY", "run"));
    let specification = project.run("scorep-config --remap-specfile");
    succeed(project.command("cube_remap2 -d -s run -r").arg(specification));
    for line in ["cube_diff remap run", "cube_merge remap run", "cube_mean run remap"] {
        assert_has(&project.run(line), "operation ends successfully");
    }
    let files = ["remap", "diff", "merge", "mean"].map(|it| project.path(format!("{it}.cubex")));

    let [remap, diff, merge, mean] = files.each_ref().map(|file| judge::read(file).unwrap());
    let alone = remap.regions.iter().position(|name| name == "alone").unwrap();
    let time = remap.metrics["comp"][alone][0];
    assert!(time >= 0.019);
    assert_eq!(remap.metrics["omp_idle_threads"][alone], [0.0, time]);
    assert_eq!(diff.metrics["time"][alone], [0.0, time]);
    assert_eq!(merge.metrics["time"][alone], [time, 0.0]);
    assert_eq!(mean.metrics["time"][alone], [time, time / 2.0]);

    let script = xtask::checkout::root().join("tests/suites/cube/visits_by_hatchet.py");
    assert_eq!(succeed(scorep_tests::python().arg(script).args(files)).0, "1.0\n0.0\n1.0\n1.0\n");
    assert_has(&project.run("scorep-score -r remap.cubex"), "alone");
}

#[test]
fn a_run_that_was_ended_stays_marked_as_partial() {
    let project = built();
    let mut run = project.command("./idle end");
    assert!(!run.env("SCOREP_EXPERIMENT_DIRECTORY", "run").output().unwrap().status.success());
    let lines = ["cube_remap2 run", "cube_mean remap", "cube_calltree -m time mean.cubex"];
    for line in lines {
        assert_has(&succeed(&mut project.command(line)).1, "is partial");
    }
}

#[test]
fn mistakes_get_an_error_and_a_status() {
    let project = Project::new();
    for name in ["calltree", "dump -w", "remap2", "stat", "info", "diff a", "merge", "mean"] {
        let error = fail(&mut project.command(&format!("cube_{name} absent.cubex")));
        assert_has(&error, "cannot read the profile");
        assert_has(&project.run(&format!("cube_{name} -h")), "Usage");
    }
    assert_has(&project.run("cube_diff --version"), "scorep-rs");
}
