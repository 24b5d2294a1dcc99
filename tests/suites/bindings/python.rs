//! PyPI's `scorep` package, unmodified and built against our installation.

use std::os::unix::process::ExitStatusExt;
use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

use scorep_tests::manual::examples;
use scorep_tests::project::{Project, assert_has, succeed};

use crate::{MPIS, assert_no_warning, assert_tree, project_with, results, traced};

/// `line`, in which `PYTHON` stands for an interpreter that has the binding and mpi4py.
fn python(project: &Project, line: &str) -> Command {
    static PACKAGES: LazyLock<PathBuf> =
        LazyLock::new(|| xtask::bindings::python_packages(scorep_tests::installation()).unwrap());
    let interpreter = scorep_tests::python();
    let interpreter = shell_words::quote(interpreter.get_program().to_str().unwrap());
    let mut command = traced(project, &line.replace("PYTHON", &interpreter));
    command.env("PYTHONPATH", &*PACKAGES);
    command
}

#[test]
fn the_manuals_example_is_measured_on_every_thread() {
    let project = Project::new();
    project.write("primes.py", &examples("python.md", "python")[0]);
    let (output, messages) =
        succeed(&mut python(&project, "PYTHON -m scorep --thread=pthread primes.py"));
    assert_eq!(output, "[25, 46]\n");
    assert_no_warning(&messages);
    let totals = ["__main__:is_prime visits=296 file=primes.py", "__main__:count visits=2"];
    let profile = results(&project, &totals);
    assert_eq!(profile.locations().len(), 3);
    assert_tree(
        &profile,
        "Master thread",
        "__main__:<module> visits=1\n  user:search visits=1\n    ...\n  ...\n...",
    );
}

#[test]
fn a_script_can_end_the_measurement_early() {
    let project = Project::new();
    let script = "import scorep.user\ndef f(): pass\nf()\nscorep.user.force_finalize()\nf()\n";
    project.write("early.py", script);
    assert_no_warning(&succeed(&mut python(&project, "PYTHON -m scorep early.py")).1);
    results(&project, &["__main__:f visits=1"]);
}

#[test]
fn file_operations_and_allocations_are_recorded() {
    let project = Project::new();
    project
        .write("save.py", "import os\nos.pwrite(os.open('/dev/null', os.O_WRONLY), b'abc', 0)\n");
    let mut command = python(&project, "PYTHON -m scorep save.py");
    command.env("SCOREP_IO_POSIX", "true").env("SCOREP_MEMORY_RECORDING", "true");
    assert_no_warning(&succeed(&mut command).1);
    results(&project, &["pwrite visits=1 io_bytes_written=3", "malloc allocation_size=1.."]);
}

#[test]
fn mpi4py_finds_its_library_and_is_measured() {
    for (mpi, library) in MPIS {
        let project = project_with(&["python/ranks.py"]);
        // The wheel looks for these names, which Debian's MPICH does not have.
        let file = project.run(&format!("gcc -print-file-name={library}"));
        project.run("mkdir lib");
        for name in ["libmpi.so", "libmpi.so.12"] {
            std::os::unix::fs::symlink(file.trim(), project.path("lib").join(name)).unwrap();
        }
        let run = |flags| {
            let line = format!("mpirun.{mpi} -n 2 PYTHON {flags} ranks.py");
            succeed(python(&project, &line).env("LD_LIBRARY_PATH", project.path("lib")))
        };
        let (output, messages) = run("-m scorep --mpp=mpi");
        assert_eq!(output, run("").0, "{mpi}");
        assert_no_warning(&messages);
        // Open MPI 4 has no large counts, and mpi4py must not take our stubs for them.
        let count = if output.starts_with("MPI 3") { "" } else { "_c" };
        let profile = results(&project, &["MPI_Init_thread visits=2", "MPI_Finalize visits=2"]);
        let tree = format!(
            "__main__:<module> visits=2
  __main__:exchange visits=2
    MPI_Sendrecv{count} visits=2 bytes_sent=48 bytes_received=48
    MPI_Allreduce{count} visits=2 bytes_sent=96 bytes_received=96
    ...
  ...
..."
        );
        assert_tree(&profile, "", &tree);
    }
}

#[test]
fn pythons_signal_handlers_work_whether_they_come_before_or_after_ours() {
    let project = project_with(&["python/signals.py"]);
    project.build("scorep gcc -shared -fPIC lib.c -o libanswer.so");
    let outcome = |line: &str| {
        let output = python(&project, &format!("{line} signals.py")).output().unwrap();
        assert_has(&String::from_utf8_lossy(&output.stderr), "Fatal Python error: Segmentation");
        assert_eq!(output.status.signal(), Some(11), "{line}");
        assert_eq!(output.stdout, b"defaults\ninterrupted\nhandled\n42\n", "{line}");
    };
    let with_python = "__main__:<module>\n  answer visits=1\n  __main__:crash\n    ...\n  ...\n...";
    for (line, tree) in [
        // Ours come first, and Python calls our `sigaction`.
        ("PYTHON -m scorep", with_python),
        // Ours come first, and it calls libc's.
        ("env LD_PRELOAD=./libanswer.so PYTHON", "answer visits=1"),
        // Ours come with the library, after Python's for SIGINT and before faulthandler's.
        ("PYTHON", "answer visits=1"),
    ] {
        outcome(line);
        assert_has(&project.run("scorep-recover results"), "SIGSEGV");
        assert_tree(&results(&project, &[]), "", tree);
    }
    // Ours come last. faulthandler passes the signal to the default action, past us.
    outcome("PYTHON -X faulthandler");
}
