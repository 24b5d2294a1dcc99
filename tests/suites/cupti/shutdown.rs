//! Records that are still with CUPTI when a context or the program ends. The stand-in aborts if it
//! is called after its own exit handler.

use scorep_tests::project::assert_has;

use crate::lab::Lab;

#[test]
fn running_kernels_survive_the_end_of_their_context_or_program() {
    let lab = Lab::new();
    let run = lab.clean_run("./scenes reset");
    run.assert_tree("CUDA Context 1", "KERNELS\n  main\n    reset\n      before visits=1");
    run.assert_tree("CUDA Context 2", "KERNELS\n  main\n    reset\n      after visits=1");
    lab.clean_run("./scenes exit_handler").assert_totals(&["early visits=1", "late visits=1"]);
    lab.clean_run("./scenes forks").assert_totals(&["parent visits=1"]);
}

#[test]
fn a_thread_that_keeps_launching_does_not_hold_up_the_exit() {
    let run = Lab::new().run("SCOREP_ENABLE_TRACING=no ./scenes busy_exit");
    run.assert_totals(&["early visits=1"]);
}

#[test]
fn what_is_lost_is_reported() {
    let lab = Lab::new();
    let run = lab.run("./scenes losses");
    assert_has(&run.stderr, "lack 12 GPU activities, which CUPTI dropped");
    assert_has(&run.stderr, "lack at least 1 GPU activities, which had not ended");
    assert_eq!([run.visits("short"), run.visits("endless")], [1.0, 0.0]);

    assert_has(&lab.run("./scenes fatal").stderr, "CUPTI met a fatal error");

    let run = lab.run("SCOREP_CUDA_ENABLE=yes,dontflushatexit ./scenes basic");
    assert_has(&run.stderr, "may be missing, as SCOREP_CUDA_ENABLE has dontflushatexit");
    assert_eq!(run.visits("plain"), 0.0);
}
