//! Events reach their files whatever the memory setting, and whenever they happen.

use scorep_tests::profile::experiment_directory;
use scorep_tests::project::Project;

use crate::{MPIS, built, run, trace_of};

/// These fill one chunk and a bit.
const CALLS: &str = "./calls 50000";

fn hidden_files(project: &Project) -> Vec<String> {
    let names = project.path("").read_dir().unwrap().map(|entry| entry.unwrap().file_name());
    names.map(|name| name.into_string().unwrap()).filter(|name| name.starts_with('.')).collect()
}

#[test]
fn memory_only_decides_when_writing_starts() {
    let project = built("scorep gcc -O2 calls.c -o calls");
    assert_eq!(trace_of(&project, CALLS).of_kind("BUFFER_FLUSH").count(), 0);

    let trace = trace_of(&project, &format!("SCOREP_TOTAL_MEMORY=1k {CALLS}"));
    let position = trace.events.iter().position(|event| event.kind == "BUFFER_FLUSH").unwrap();
    let (flush, next) = (&trace.events[position], &trace.events[position + 1]);
    let stop = flush.number("Stop Time: ");
    assert!(flush.time < stop && stop <= next.time, "{} {stop} {}", flush.time, next.time);
}

#[test]
fn events_stream_before_mpi_init() {
    for mpi in MPIS {
        let project = built(&format!("scorep mpicc.{mpi} -O2 -DWITH_MPI calls.c -o calls"));
        let trace =
            trace_of(&project, &format!("SCOREP_TOTAL_MEMORY=1k mpirun.{mpi} -n 2 {CALLS}"));
        let init = trace.of_kind("ENTER").find(|event| event.region() == "MPI_Init").unwrap();
        assert!(trace.of_kind("BUFFER_FLUSH").next().unwrap().time < init.time);
        assert_eq!(hidden_files(&project), [""; 0]);
    }
}

#[test]
fn a_program_that_never_starts_mpi_gets_a_serial_trace() {
    let project = built("scorep mpicc.mpich -O2 -DWITH_MPI calls.c -o calls");
    let trace = trace_of(&project, &format!("SCOREP_TOTAL_MEMORY=1k {CALLS} without-mpi"));
    assert!(trace.text.contains("Group: \"Process\""));
    assert_eq!(hidden_files(&project), [""; 0]);
}

#[test]
fn a_discarded_trace_leaves_no_file() {
    let project = built("scorep mpicc.mpich -O2 -DWITH_MPI calls.c -o calls");
    let ranks = format!("-n 1 env SCOREP_ENABLE_TRACING=no ./calls 1 : -n 1 {CALLS}");
    run(&project, &format!("SCOREP_TOTAL_MEMORY=1k mpirun.mpich {ranks}"));
    assert!(!experiment_directory(&project.path("")).unwrap().join("traces").exists());
    assert_eq!(hidden_files(&project), [""; 0]);
}
