//! Where CUPTI is found, and what the user is told when it cannot be used.

use scorep_tests::profile::Profile;
use scorep_tests::project::{Project, assert_has, succeed};
use xtask::cupti::RELEASES;

use crate::lab::Lab;

#[track_caller]
fn assert_one_line(stderr: &str, cause: &str) {
    assert_has(stderr, "scorep: warning: no GPU activity was recorded: ");
    assert_has(stderr, cause);
    assert_eq!(stderr.lines().count(), 1, "{stderr}");
}

#[test]
fn cupti_is_found_by_each_means() {
    let lab = Lab::new();
    for means in [
        "CUDA_HOME=nowhere CUDA_PATH=cuda",
        "CUDA_HOME= LD_LIBRARY_PATH=cuda/extras/CUPTI/lib64",
        "CUDA_HOME= SCOREP_CUPTI_LIBRARY=./libcuda.so.1",
    ] {
        assert_eq!(lab.clean_run(&format!("{means} ./scenes basic")).visits("plain"), 1.0);
    }
}

#[test]
fn without_a_usable_cupti_the_host_is_still_measured() {
    let lab = Lab::new();
    for (setting, cause) in [
        ("STAND_IN=held", "another tool"),
        ("STAND_IN=old", "its version is 17"),
        ("STAND_IN=no-memset", "cuptiActivityEnable gave CUPTI_ERROR_NOT_COMPATIBLE"),
        ("SCOREP_CUPTI_LIBRARY=./absent.so", "absent.so: cannot open"),
        ("SCOREP_CUPTI_LIBRARY=libm.so.6", "undefined symbol: cuptiGetVersion"),
    ] {
        let run = lab.run(&format!("{setting} ./scenes basic"));
        assert_one_line(&run.stderr, cause);
        run.assert_tree("", "main\n  basic\n    upload\n    solve\n    download");
    }
    let run = lab.clean_run("SCOREP_CUDA_ENABLE=no STAND_IN=held ./scenes basic");
    assert_eq!(run.locations(), ["Process/Master thread"]);
}

#[test]
fn the_real_cupti_says_that_there_is_no_driver() {
    let project = Project::new();
    project.build("scorep --cuda gcc app.c -o app");
    // Hides the driver of a machine that has one.
    project.write("libcuda.so.1", "");
    for release in &RELEASES {
        let mut run = project.command("timeout 90 env SCOREP_QUIET=1 LD_LIBRARY_PATH=. ./app");
        run.env("CUDA_HOME", &release.install().unwrap()[0]);
        let (stdout, stderr) = succeed(run.env("SCOREP_EXPERIMENT_DIRECTORY", release.name));
        assert_eq!(stdout, "42\n");
        assert_one_line(&stderr, "there is no NVIDIA driver, libcuda.so.1 (cupti");
        let profile = Profile::read(&project.path(release.name).join("profile.cubex")).unwrap();
        assert_eq!((profile.total("visits", "main"), profile.locations().len()), (1.0, 1));
    }
}

#[test]
fn cuptis_threads_take_no_signal() {
    assert_eq!(Lab::new().clean_run("./scenes signals").visits("signals"), 1.0);
}

#[test]
fn scorep_run_finds_cuda_in_a_plain_program() {
    let lab = Lab::new();
    lab.build_scenes("gcc");
    let run = lab.clean_run("scorep-run ./scenes basic");
    assert_eq!((run.visits("plain"), run.visits("main")), (1.0, 0.0));

    // nvcc links the CUDA runtime statically, and that opens the driver later.
    lab.0.write("kernels.c", "__attribute__((section(\".nv_fatbin\"))) const char code[] = \"x\";");
    lab.0.build("gcc app.c kernels.c");
    let run = lab.run("SCOREP_CUPTI_LIBRARY=./absent.so scorep-run sh -c ./a.out");
    assert_one_line(&run.stderr, "absent.so: cannot open");
}
