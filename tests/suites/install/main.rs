//! Each way of installing, tried as a user would and away from the checkout.

#[cfg(feature = "cargo-install")]
mod cargo;
mod tarball;

use std::path::Path;

use scorep_tests::project::{self, Project, assert_has, succeed};
use scorep_tests::trace::Trace;

/// Builds, runs and reads an MPI program in the directory `job`, with the commands on `PATH`.
const JOB: &str = r#"cd job
    scorep --version
    seq 4 | xargs -P4 -I% scorep-g++ -c app.cpp -o app%.o
    scorep-mpicc -O2 ring.c -o ring
    SCOREP_ENABLE_TRACING=yes SCOREP_EXPERIMENT_DIRECTORY=run mpirun -n 2 ./ring
    scorep-score -r run/profile.cubex
    OTF2_PRINT_BUILTIN=1 otf2-print run/traces.otf2
    scorep-info doctor gcc
    ldd ring"#;

fn with_job() -> Project {
    let project = Project::new();
    project.run("mkdir job");
    project.run("cp app.cpp job");
    project.write("job/ring.c", include_str!("../tracing/ring.c"));
    project.write("job.sh", JOB);
    project
}

/// Standard output of a script that sees none of our commands unless it adds them to `PATH`.
fn run(project: &Project, script: &str) -> String {
    succeed(&mut project::shell(&project.path(""), &project.path("bin"), script)).0
}

/// `output` is that of [`JOB`], whose program must have loaded the runtime from below `prefix`.
fn check_job(project: &Project, output: &str, prefix: &Path) {
    for part in ["Score-P 9.0", "  MPI_Finalize\n", "\nPROGRAM_END ", "ok      gcc with OpenMP"] {
        assert_has(output, part);
    }
    assert_has(output, &format!("libscorep_measurement.so => {}/lib/", prefix.display()));
    let trace = Trace::read(&project.path("job/run/traces.otf2")).unwrap();
    assert_eq!(trace.of_kind("ENTER").filter(|event| event.region() == "MPI_Recv").count(), 20);
}
