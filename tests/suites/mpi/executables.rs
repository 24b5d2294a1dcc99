//! Jobs whose ranks run different executables.

use scorep_tests::project::{assert_has, assert_lacks};
use scorep_tests::trace::Trace;

use crate::job::{Job, assert_totals, on_both};

const TRACED: &str = "env SCOREP_ENABLE_TRACING=yes";
const IMPATIENT: &str = "env SCOREP_ENABLE_TRACING=yes SCOREP_MPI_ROLL_CALL=2";

fn trace(job: &Job) -> Trace {
    let trace = Trace::read(&job.experiment().join("traces.otf2")).unwrap();
    trace.compare(&job.profile()).unwrap();
    assert_lacks(&job.project.run("ls -A"), "roll-call");
    trace
}

#[test]
fn executables_built_with_different_flags_share_one_result() {
    on_both(|job| {
        job.build("scorep", "ring.c", "-O2 -o first");
        job.build("scorep --nocompiler", "ring.c", "-fopenmp -o second");
        let (output, messages) =
            job.run(&format!("-n 1 {TRACED} ./first : -n 2 {TRACED} ./second"));
        assert_eq!(output, "3\n");
        assert_lacks(&messages, "warning");
        assert_totals(&job.profile(), &["main visits=1", "MPI_Send visits=3 bytes_sent=24"]);
        assert_has(&trace(job).text, "Name: \"second\"");
    });
}

#[test]
fn ranks_that_are_not_instrumented_are_left_out() {
    on_both(|job| {
        job.build("scorep", "ring.c", "-o measured");
        job.build("env", "ring.c", "-o plain");
        let (output, messages) =
            job.run(&format!("-n 1 ./plain : -n 2 {IMPATIENT} ./measured : -n 1 ./plain"));
        assert_eq!(output, "6\n");
        assert_eq!(messages.matches("only 2 of 4 ranks are measured").count(), 1, "{messages}");
        let profile = job.profile();
        let names = Vec::from_iter(profile.locations().map(|it| profile.location_name(it)));
        assert_eq!(names, ["MPI Rank 1/Master thread", "MPI Rank 2/Master thread"]);
        assert_has(&trace(job).text, "MPI_COMMUNICATION_COMPLETE\nProperty value false");
    });
}

#[test]
fn a_script_may_choose_one_rank_to_measure() {
    on_both(|job| {
        job.build("scorep", "ring.c", "-o ring0");
        job.build("env", "ring.c", "-o ring1");
        job.project.script("choose", "exec ./ring${PMI_RANK:-$OMPI_COMM_WORLD_RANK}");
        assert_eq!(job.run(&format!("-n 2 {IMPATIENT} ./choose")).0, "1\n");
        assert_totals(&job.profile(), &["MPI_Send visits=1"]);
    });
}
