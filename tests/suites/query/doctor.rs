//! `scorep-info doctor` on a sound host, and on hosts with the usual troubles.

use scorep_tests::project::{Project, assert_has, assert_lacks};

use crate::{fail, run};

#[test]
fn it_finds_and_tries_the_compilers_and_both_mpis() {
    let project = Project::new();
    // The host may have more compilers, and broken ones, which are not this test's business.
    let report = run(&project, "scorep-info doctor || true");
    for compiler in ["gcc", "g++", "gfortran", "clang", "clang++"] {
        assert_has(&report, &format!("ok      {compiler}: "));
        assert_has(&report, &format!("ok      {compiler} with OpenMP: "));
    }
    for compiler in ["mpicc", "mpicxx", "mpif90"] {
        assert_has(&report, &format!("ok      {compiler}.openmpi: 2 ranks"));
        assert_has(&report, &format!("ok      {compiler}.mpich: 2 ranks"));
    }
    assert_lacks(&run(&project, "ls"), "scorep-");
}

#[test]
fn all_is_well_means_status_0() {
    let report = run(&Project::new(), "SCOREP_ENABLE_PROFILING=no scorep-info doctor gcc");
    assert_lacks(&report, "FAILED");
}

#[test]
fn it_tells_the_hosts_faults_from_ours() {
    let project = Project::new();
    project.script("unlicensed", "echo 'no licence today' >&2; exit 3");
    project.script("plain", "case \"$*\" in *instrument*) exit 1 ;; esac; exec gcc \"$@\"");
    let (report, errors) = fail(&project, "scorep-info doctor ./unlicensed ./plain absent");
    for part in [
        "FAILED  ./unlicensed: a program does not build, even without scorep",
        "no licence today",
        "FAILED  ./plain: a program does not build with scorep",
        "FAILED  absent: not found",
    ] {
        assert_has(&report, part);
    }
    assert_has(&errors, "3 of 6 checks failed");
}

#[test]
fn it_notices_a_launcher_of_another_mpi() {
    let project = Project::new();
    project.script("mixed/mpicc", "exec mpicc.mpich \"$@\"");
    project.script("mixed/mpiexec", "exec mpiexec.openmpi \"$@\"");
    let (report, _) = fail(&project, "scorep-info doctor mixed/mpicc");
    assert_has(&report, "FAILED  mixed/mpicc: ");
    assert_has(&report, "belong to one MPI library");
}

#[test]
fn it_checks_the_environment() {
    let project = Project::new();
    project.script("other/scorep", "true");
    let script = "info=$(command -v scorep-info); PATH=$PWD/other SCOREP_THROTLE=off $info doctor";
    let (report, _) = fail(&project, script);
    for part in ["another installation", "did you mean SCOREP_THROTTLE?", "compiler: not found"] {
        assert_has(&report, part);
    }
}
