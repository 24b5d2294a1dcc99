//! The ways in which the adapter meets an MPI library.

use std::path::PathBuf;

use scorep_tests::project::{assert_has, succeed};
use scorep_tests::trace::Trace;

use crate::job::{Job, Mpi, assert_totals, on_both, source};

const RING: &[&str] = &[
    "MPI_Init visits=2",
    "MPI_Send visits=2 bytes_sent=16",
    "MPI_Wait visits=2 bytes_received=16",
    "MPI_Allreduce visits=2 bytes_sent=16 bytes_received=16",
    "MPI_Finalize visits=2",
];

fn adapter() -> PathBuf {
    scorep_tests::installation().path("../lib/libscorep_adapter_mpi_event.so")
}

fn run_preloaded(job: &Job, program: &str) {
    let preload = format!("LD_PRELOAD={}", adapter().display());
    assert_eq!(succeed(job.launcher("-n 2 env").args([&preload, program])).0, "1\n");
    assert_totals(&job.profile(), RING);
}

#[test]
fn a_plain_program_is_measured_by_preloading() {
    on_both(|job| {
        job.build("env", "ring.c", "-o ring");
        run_preloaded(job, "./ring");
    });
}

#[test]
fn a_library_outside_the_global_scope_is_found() {
    on_both(|job| {
        job.build("env", "ring.c", "-shared -fPIC -o ring.so");
        succeed(job.project.command("gcc -o host").arg(source("host.c")));
        run_preloaded(job, "./host");
    });
}

#[test]
fn both_abis_of_mpich_5_are_decoded() {
    let Some((classic, standard)) = Mpi::mpich_5() else { return };
    for job in [classic, standard].map(Job::new) {
        for (name, total) in [
            ("point_to_point", "MPI_Mrecv bytes_received=12"),
            ("one_sided", "MPI_Fetch_and_op bytes_put=8 bytes_get=16"),
            ("files", "MPI_File_read io_bytes_read=40"),
            ("sessions", "MPI_Sendrecv bytes_sent=8"),
        ] {
            job.build("scorep", &format!("../../../programs/mpi/{name}.c"), "-o app");
            job.run("-n 2 env SCOREP_ENABLE_TRACING=yes ./app");
            let (profile, experiment) = (job.profile(), job.experiment());
            assert_totals(&profile, &[total]);
            Trace::read(&experiment.join("traces.otf2")).unwrap().compare(&profile).unwrap();
            std::fs::remove_dir_all(experiment).unwrap();
        }
    }
}

#[test]
fn an_unknown_abi_gets_a_warning_and_timing_only() {
    let job = Job::new(Mpi::mpich());
    let build = |line, flags: &str| {
        succeed(job.project.command(line).arg(source("unknown_mpi.c")).args(flags.split(' ')))
    };
    build("gcc -DLIBRARY -shared -fPIC", "-o libmpi.so");
    build("scorep gcc -o app", "-L. -lmpi -Wl,-rpath,$ORIGIN");
    let (output, messages) = succeed(&mut job.project.command("./app"));
    assert_eq!(output, "15\n");
    assert_has(&messages, "libmpi.so' has an unknown ABI");
    assert_totals(&job.profile(), &["MPI_Send visits=1 bytes_sent=0", "MPI_Finalize visits=1"]);
}
