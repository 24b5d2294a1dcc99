//! Too little memory, and too many call paths.

use crate::{Run, STEPS, TRACED};

/// Gives the number of call paths.
fn assert_all_visits_are_kept(run: &Run) -> usize {
    let profile = run.profile();
    let visits =
        ["left", "right", "step", "work", "COLLAPSE"].map(|it| profile.total("visits", it));
    assert_eq!(visits.iter().sum::<f64>(), f64::from(1 << 20) + STEPS);
    profile.nodes().len()
}

#[test]
fn a_program_may_take_all_memory() {
    let run = Run::new("SCOREP_ENABLE_TRACING=yes ./program memory");
    run.assert_complaints(&[]);
    run.assert_trace_is_valid();
    assert_eq!(run.steps(), STEPS);
}

#[test]
fn call_paths_without_memory_are_folded() {
    let run = Run::new(&format!("{TRACED} ./program memory-and-paths"));
    run.assert_complaints(&["memory ran short"]);
    assert!(assert_all_visits_are_kept(&run) > 10_000);
}

#[test]
fn results_that_no_longer_fit_are_given_up() {
    Run::new("./program paths-then-memory").assert_complaints(&["too little memory"]);
}

#[test]
fn a_million_call_paths_are_folded() {
    let run = Run::new("./program paths");
    run.assert_complaints(&["more than 250000 call paths"]);
    assert!((250_000..250_100).contains(&assert_all_visits_are_kept(&run)));
}
