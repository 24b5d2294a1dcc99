use scorep_tests::profile::Profile;
use scorep_tests::project::{Project, assert_has};
use serde_json::{Value, json};

use crate::{ending_with, run};

const PROGRAM: &str = r#"#include <fcntl.h>
#include <mpi.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int main(int argc, char **argv) {
    int rank, data[3] = {0};
    MPI_Request request;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (rank == 0) MPI_Send(data, 3, MPI_INT, 1, 0, MPI_COMM_WORLD);
    else MPI_Recv(data, 3, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Ibcast(data, 1, MPI_INT, 0, MPI_COMM_WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    int file = open("a \"name\"", O_CREAT | O_WRONLY, 0600);
    if (write(file, data, 12) != 12) return 1;
    close(file);
    memset(malloc(4 << 20), 1, 4 << 20);
    MPI_Finalize();
}"#;

#[test]
fn the_totals_are_those_of_the_program() {
    let project = Project::new();
    project.write("job.c", PROGRAM);
    let script = "scorep mpicc.mpich -fno-builtin job.c -o job
        export SCOREP_ENABLE_TRACING=yes SCOREP_IO_POSIX=yes
        SCOREP_EXPERIMENT_DIRECTORY=run mpiexec.mpich -n 2 ./job
        otf-profiler -i run/traces.otf2 --json
        SCOREP_IO_POSIX=no SCOREP_METRIC_RUSAGE=ru_minflt scan -e faults mpiexec.mpich -n 2 ./job
        otf-profiler -i faults/traces.otf2 --json -o counted
        otf-profiler -i faults/traces.otf2 --json -nm -o bare
        mpiexec.mpich -n 3 otf-profiler-mpi -i run/traces.otf2 --json -o ranks -v 1";
    assert_eq!(run(&project, script).1.matches("wrote 'ranks.json'").count(), 1);
    assert_eq!(project.read("ranks.json"), project.read("result.json"));

    let read = |name| serde_json::from_str::<Value>(&project.read(name)).unwrap();
    let result = read("result.json");
    for (key, expected) in [
        ("/NodeCount", json!(1)),
        ("/ProcessCount", json!(2)),
        ("/Functions/COMPILER/Count", json!(2)),
        ("/Functions/MPI/Count", json!(12)),
        ("/Messages/COMPILER", json!({})),
        ("/Messages/MPI", json!({"Bytes": 24, "Count": 2})),
        ("/CollectiveOperations/MPI", json!({"Bytes": 16, "Count": 3})),
        ("/IOOperations/POSIX I~1O/Bytes", json!(24)),
        ("/IOOperations/POSIX I~1O/Count", json!(2)),
    ] {
        assert_eq!(result.pointer(key), Some(&expected), "{key} in {result:#}");
    }
    let is_written = |file: &&Value| file["FileName"].as_str().unwrap().ends_with("a \"name\"");
    let file = result["Files"].as_array().unwrap().iter().find(is_written).unwrap();
    assert_eq!((&file["AccessModes"], &file["ParentFile"]), (&json!("W"), &Value::Null));
    let profile = Profile::load(&project.path("faults/profile.cubex")).unwrap();
    let faults = profile.total("ru_minflt", "main") as u64;
    assert_eq!(read("counted.json")["HardwareCounters"], json!(["ru_minflt", faults]));
    assert_eq!(read("bare.json")["HardwareCounters"], json!([]));

    let script = "truncate -s 100 run/traces/1.evt; otf-profiler -i run --json -o cut";
    assert_has(&ending_with(&project, 1, script), "traces/1.evt");
    assert!(!project.path("cut.json").exists());
    assert!(project.run("otf-profiler --version").starts_with("OTF-Profiler version 2.0.0\n"));
}
