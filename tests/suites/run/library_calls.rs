//! Memory and I/O recording need only their variables, however the runtime enters a program.

use scorep_tests::project::Project;

use crate::{run, take_experiment};

const BOTH: &str = "SCOREP_MEMORY_RECORDING=true SCOREP_IO_POSIX=true";
const RECORDED: &[&str] =
    &["calloc visits=1 bytes_leaked=1000", "write visits=1 io_bytes_written=5"];

fn project() -> Project {
    let project = Project::new();
    project.write("app.c", include_str!("library_calls.c"));
    project
}

#[test]
fn every_way_in_records_both() {
    let project = project();
    for script in [
        "gcc -w app.c; scorep-run --memory --io ./a.out",
        "BOTH LD_PRELOAD=$(scorep-preload-init --value-only --thread=none a.out) ./a.out",
        "gcc -w app.c $(scorep-config --ldflags) $(scorep-config --libs); BOTH ./a.out",
        "scorep --nocompiler --memory --io=posix gcc -w app.c 2>notes; BOTH ./a.out",
    ] {
        run(&project, &script.replace("BOTH", BOTH));
        take_experiment(&project, RECORDED);
    }
    run(&project, "./a.out");
    take_experiment(&project, &["calloc visits=0", "write visits=0"]);
}

#[test]
fn a_crash_inside_free_keeps_the_results() {
    let project = project();
    let script = "gcc -w app.c; scorep-run --memory --io ./a.out crash || scorep-recover scorep-*";
    scorep_tests::project::succeed(&mut crate::shell(&project, script));
    take_experiment(&project, &[RECORDED, &["free visits=1"]].concat());
}
