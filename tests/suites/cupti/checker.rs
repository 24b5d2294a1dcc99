//! The GPU suite's checker, with the stand-in in place of the GPU.

use scorep_tests::project::{Project, assert_has, succeed};

use crate::lab::Lab;

/// Lays a suite out in the project's directory.
fn imitated_suite() -> Project {
    let Lab(project) = Lab::new();
    project.copy_program(env!("CARGO_BIN_EXE_gpu-check").as_ref(), "check");
    project.copy_program(&scorep_tests::installation().path("otf2-print"), "bin/otf2-print");
    project.script("bin/plain", "echo microseconds=3");
    project.run("mkdir lib");
    for name in ["libcupti.so", "libcuda.so.1"] {
        project.run(&format!("ln -s ../libcuda.so.1 lib/{name}"));
    }
    let sources = xtask::checkout::root().join("tests/suites/cupti");
    let mut build = project.command("scorep --cuda gcc -o bin/measured -I");
    succeed(
        build.arg(sources.join("stand_in")).arg(sources.join("workloads.c")).arg("libcuda.so.1"),
    );
    project
}

#[test]
fn right_recordings_pass_and_each_fault_is_found() {
    let project = imitated_suite();
    let report = project.run("./check right");
    assert_eq!(report.matches("passed  ").count(), 6, "{report}");
    assert_eq!(project.read("right/report.txt"), report);

    let output = project.command("env FAULTY=1 ./check wrong").output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    for fault in [
        "FAILED  counts: first_caller launched 100 kernels, but has 99",
        "FAILED  copies: COPY ON DEVICE moved [524288] bytes; the trace has [524287]",
        "FAILED  overlap: the kernels of two streams overlap by 0.0%",
        "FAILED  times: ",
        "FAILED  order: of 200 kernels, 0 start before their launch and 1 end after their wait",
        "FAILED  overhead: 2.50 µs",
    ] {
        assert_has(&String::from_utf8_lossy(&output.stdout), fault);
    }

    let output = project.command("env STAND_IN=early ./check early order").output().unwrap();
    let report = String::from_utf8_lossy(&output.stdout);
    assert!(report.contains("FAILED  order") && !report.contains(" 0 start before"), "{report}");
}
