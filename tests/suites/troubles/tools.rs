//! Other tools that watch the same run.

use scorep_tests::project::assert_has;

use crate::{Run, STEPS, TRACED, built, run};

#[test]
fn valgrind_finds_no_fault() {
    let valgrind = "valgrind --quiet --error-exitcode=1";
    let run = Run::new(&format!("{TRACED} {valgrind} ./program none"));
    assert!(!run.stderr.contains("=="), "{}", run.stderr);
    assert_eq!(run.steps(), STEPS);
    // Valgrind may go on running a probe that has been switched off.
    let throttled = Run::new(&format!("SCOREP_THROTTLE=on {valgrind} ./program none"));
    assert_eq!(throttled.profile().total("visits", "work"), 1.0);
}

#[test]
fn address_sanitizer_finds_no_fault() {
    for compiler in ["gcc", "clang"] {
        let project = built(&format!("{compiler} -fsanitize=address"));
        let run = Run::of(project, &format!("{TRACED} ./program none"));
        run.assert_complaints(&[]);
        assert_eq!(run.steps(), STEPS);
    }
}

#[test]
fn gdb_stops_in_a_function_and_sees_its_callers() {
    let project = built("gcc -g");
    let script = "-ex 'break step' -ex run -ex backtrace -ex finish -ex delete -ex continue";
    let (stdout, stderr) =
        run(&project, &format!("gdb -nx -batch {script} --args ./program none"), 0);
    for words in ["in work ()", "in main (argc=2", "ended", "exited with code 07"] {
        assert_has(&stdout, words);
    }
    assert_eq!(Run { project, stderr }.steps(), STEPS);
}
