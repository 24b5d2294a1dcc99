//! Score-P's traces as timelines.

use scorep_tests::listing::{quiet_output, their_print};
use scorep_tests::project::Project;

#[test]
fn paraver_gets_every_visit_and_message_that_otf2_print_lists() {
    let Some(samples) = scorep_tests::shared_data("samples/otf2") else { return };
    for name in ["hybrid-7.0", "mpi-papi-7.1", "mpi-thread-multiple-8.1", "openmp-nested-8.1"] {
        let (project, anchor) = (Project::new(), samples.join(name).join("traces.otf2"));
        let said =
            project.command("scorep-report --paraver a").arg(&anchor).output().unwrap().stderr;
        let said = String::from_utf8_lossy(&said);
        assert!(said.starts_with("scorep-report: wrote"), "{name}: {said}");

        let (theirs, ours) = (quiet_output(their_print().arg(&anchor)), project.read("a.prv"));
        let count =
            |text: &str, start: &str| text.lines().filter(|it| it.starts_with(start)).count();
        assert_eq!(count(&ours, "2:"), 2 * count(&theirs, "ENTER "), "{name}");
        assert_eq!(
            count(&ours, "3:"),
            count(&theirs, "MPI_SEND ") + count(&theirs, "MPI_ISEND "),
            "{name}"
        );
    }
}
