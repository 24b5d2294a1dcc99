//! Kills a busy program at random moments. `KILL_RUNS` and `KILL_SEED` choose how often and when.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::os::unix::process::ExitStatusExt;
use std::time::Duration;

use scorep_tests::project::Project;

use crate::{Recovered, Running, built};

fn number(variable: &str, default: u64) -> u64 {
    std::env::var(variable).map_or(default, |text| text.parse().expect("a whole number"))
}

#[test]
fn a_run_that_is_killed_at_any_moment_is_recovered() {
    let (seed, runs) = (number("KILL_SEED", 1), number("KILL_RUNS", 6));
    for run in 0..runs {
        let mut hasher = DefaultHasher::new();
        (seed, run).hash(&mut hasher);
        let (delay, signal) = (hasher.finish() % 12_000, [9, 15, 9, 11][run as usize % 4]);
        let project = Project::new();
        let mut job = Running::start(&project, &mut built(&project, "faults", "spin"));
        std::thread::sleep(Duration::from_micros(delay));
        println!("run {run}: signal {signal} after {delay} µs");
        project.run(&format!("bash -c 'kill -{signal} {}'", job.0.id()));
        assert_eq!(job.0.wait().unwrap().signal(), Some(signal));
        let recovered = Recovered::of(&project);
        // A fault may strike inside the runtime, and then leaves only the last checkpoint.
        assert!(signal != 15 || recovered.said.contains("got SIGTERM"), "{}", recovered.said);
    }
    println!("{runs} of {runs} runs were recovered");
}
