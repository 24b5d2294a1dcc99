//! What can be tested of the GPU suite without a GPU.

use std::fs;

use scorep_tests::project::{Project, assert_has};

const CHECKER: &str = env!("CARGO_BIN_EXE_gpu-check");

#[test]
fn the_packed_suite_can_be_moved_and_says_that_there_is_no_gpu() {
    let project = Project::new();
    let packed = project.path("packed");
    fs::create_dir(&packed).unwrap();
    let installation = scorep_tests::installation();
    xtask::gpu_suite::pack(&packed, installation, CHECKER.as_ref(), "sm_75").unwrap();
    project.run("mv packed moved");

    let libraries = project.run("env LD_LIBRARY_PATH=moved/lib ldd moved/bin/measured");
    let ours: Vec<_> = libraries.lines().filter(|line| line.contains("libscorep")).collect();
    assert!(ours.len() == 2 && ours.iter().all(|it| it.contains("=> moved/lib/")), "{libraries}");

    let mut check = project.command("./moved/check results");
    let output = check.env("CUDA_VISIBLE_DEVICES", "").output().unwrap();
    assert_has(&String::from_utf8_lossy(&output.stdout), "NO GPU, so nothing was checked");
    assert_eq!(output.status.code(), Some(77));
    assert!(!project.path("results").exists());
}
