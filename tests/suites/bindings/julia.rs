//! Julia, with a module of our own that takes ScoreP.jl's start-up steps and makes its calls.

use std::os::unix::process::ExitStatusExt;
use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

use scorep_tests::manual::examples;
use scorep_tests::project::{Project, assert_has, succeed};

use crate::{MPIS, assert_no_warning, assert_tree, project_with, results, traced};

static PREFIX: LazyLock<PathBuf> = LazyLock::new(|| xtask::bindings::julia().unwrap());

const USE_BINDING: &str = "include(\"binding.jl\"); using .ScoreP\n";
const CALL_LIBRARY: &str =
    r#"include("faults.jl"); fault(() -> @ccall "./libanswer.so".answer()::Cint)"#;

/// `line`, in which `JULIA` stands for the interpreter.
fn julia(project: &Project, line: &str) -> Command {
    let program = PREFIX.join("bin/julia");
    let program = format!("{} -O0", shell_words::quote(program.to_str().unwrap()));
    let mut command = traced(project, &line.replace("JULIA", &program));
    // The empty entry stands for the depots that come with Julia.
    command.env("JULIA_DEPOT_PATH", format!("{}:", project.path("depot").display()));
    command.env("JULIA_NUM_THREADS", "2").env("OPENBLAS_NUM_THREADS", "1");
    command
}

#[test]
fn the_manuals_example_is_measured_on_every_thread() {
    let project = project_with(&["julia/binding.jl"]);
    project
        .write("sums.jl", examples("julia.md", "julia")[0].replace("using ScoreP\n", USE_BINDING));
    let (output, messages) = succeed(&mut julia(&project, "JULIA sums.jl"));
    assert_eq!(output, "171700\n");
    assert_no_warning(&messages);
    let profile = results(&project, &["all sums visits=1", "one sum visits=100 file=sums.jl"]);
    let is_working = |&location: &usize| {
        let mut sums = profile.nodes().filter(|&node| profile.region(node).name == "one sum");
        sums.any(|node| profile.value("visits", node, location) == 50.0)
    };
    assert_eq!(profile.locations().filter(is_working).count(), 2);
    assert_eq!(profile.definitions.regions.iter().filter(|it| it.name == "one sum").count(), 1);
}

#[test]
fn mpi_is_measured_when_julia_opens_it() {
    for (mpi, library) in MPIS {
        let project = project_with(&["julia/binding.jl", "julia/ranks.jl"]);
        let mut command = julia(&project, &format!("mpirun.{mpi} -n 2 JULIA ranks.jl --mpp=mpi"));
        let (output, messages) = succeed(command.env("MPI_LIBRARY", library));
        assert_eq!(output, "3.0\n");
        assert_no_warning(&messages);
        let tree = "\
MPI_Init visits=2
MPI_Comm_rank visits=2
sum visits=2
  MPI_Allreduce visits=2 bytes_sent=32 bytes_received=32
MPI_Finalize visits=2";
        assert_tree(&results(&project, &[]), "", tree);
    }
}

#[test]
fn julias_handlers_work_under_the_binding_and_a_time_limit_keeps_the_results() {
    let project = project_with(&["julia/binding.jl", "julia/faults.jl"]);
    let script = r#"ScoreP.init()
        include("faults.jl")
        fault(() -> @scorep_user_region "visit" nothing)
        flush(stdout)
        @ccall kill(getpid()::Cint, 15::Cint)::Cint
        sleep(90)"#;
    project.write("script.jl", [USE_BINDING, script].concat());
    let output = julia(&project, "JULIA script.jl").output().unwrap();
    let messages = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.stdout, b"[2, 2]\n", "{messages}");
    assert_eq!(output.status.signal(), Some(15), "{messages}");
    assert_has(&project.run("scorep-recover results"), "SIGTERM");
    results(&project, &["visit visits=4002"]);
}

#[test]
fn julias_handlers_work_with_an_instrumented_library_or_host() {
    let project = project_with(&["julia/faults.jl", "julia/host.c"]);
    project.build("scorep gcc -shared -fPIC lib.c -o libanswer.so");
    let libraries = PREFIX.join("lib");
    let mut link = project.command("scorep gcc host.c -o host -Xlinker -rpath -Xlinker");
    succeed(link.arg(&libraries).arg(libraries.join("libjulia.so")));
    // Our handlers come after Julia's, then before them.
    for line in ["JULIA -e", "./host"] {
        assert_eq!(succeed(julia(&project, line).arg(CALL_LIBRARY)).0, "[2, 2]\n", "{line}");
        results(&project, &["answer visits=4002"]);
    }
}
