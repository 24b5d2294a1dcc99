//! The program must not notice.

use scorep_tests::project::assert_has;

use crate::{Run, project};

#[test]
fn no_system_call_fails_and_no_signal_shows() {
    let project = project();
    project.build("scorep --nocompiler gcc -O2 -pthread calls.c -o app");
    project.build("gcc -O2 -pthread calls.c -o plain");
    project.build("gcc no_perf.c -o no_perf");
    for (starter, least_hits) in [("", 100.0), ("./no_perf", 2.0)] {
        let run = Run::new(&project, &format!("SCOREP_SAMPLING_EVENTS=timer@100 {starter} ./app"));
        for path in ["/main/waits", "/main/after_closing", "/THREADS/last_thread"] {
            run.assert_within("hits", &format!("{path}.*"), least_hits, 8000.0);
        }
        run.assert_within("time", "/main/after_closing", 0.025, 0.08);
        match starter {
            "" => assert_eq!(run.stderr, ""),
            _ => assert_has(&run.stderr, "sampled by a timer"),
        }
    }
}

/// `SAMPLING_STRESS_SECONDS` makes it longer.
#[test]
fn stress() {
    let seconds: u64 = std::env::var("SAMPLING_STRESS_SECONDS").map_or(3, |it| it.parse().unwrap());
    let project = project();
    for name in ["red", "blue"] {
        project.build(&format!("gcc -O2 -shared -fPIC -DNAME={name} plugin.c -o lib{name}.so"));
    }
    project.build("scorep --nocompiler g++ -O2 -g -pthread stress.cpp -o app");
    let run = Run::within(
        seconds + 90,
        &project,
        &format!("SCOREP_SAMPLING_EVENTS=timer@200 ./app {seconds}"),
    );
    for path in
        ["loads_red/.*run/red", "loads_blue/.*run/blue", "throws.*", "allocates.*", "jumps.*"]
    {
        run.assert_within("hits", &format!(".*/rounds/{path}"), 1.0, f64::MAX);
    }
    for function in ["smashes", "loses_stack", "on_fiber"] {
        run.assert_within("hits", &format!("(/THREADS)?/UNKNOWN.*/{function}"), 1.0, f64::MAX);
    }
    // Another thread may load its library in the instant after one is unloaded.
    let right = run.sum("hits", ".*/(red|blue)");
    run.assert_within("hits", ".*/loads_red/.*/blue|.*/loads_blue/.*/red", 0.0, right / 100.0);
}
