//! The crate `scorep-region`.

use scorep_tests::manual::examples;
use scorep_tests::profile::Profile;
use scorep_tests::project::{assert_has, succeed};
use scorep_tests::tree::View;

use crate::{assert_no_experiment, project, run, shell, take_experiment};

/// Has no threads, so only the crate's section reveals it.
const ENDINGS: &str = r#"use scorep_region::region;
fn main() {
    std::panic::set_hook(Box::new(|_| {}));
    std::panic::catch_unwind(|| { region!("panics"); panic!() }).unwrap_err();
    region!("outer");
    region!(concat!("größe ", "<2>"));
}"#;

#[test]
fn regions_are_recorded_under_scorep_run_and_only_there() {
    let project = project();
    project.run("mkdir -p src/bin");
    project.write("Cargo.toml", "[package]\nname = \"app\"\nedition = \"2021\"\n[workspace]\n");
    project.write("src/main.rs", &examples("rust.md", "rust")[0]);
    project.write("src/bin/endings.rs", ENDINGS);
    let mut example = shell(&project, &examples("rust.md", "sh")[0]);
    example.env("SCOREP_SOURCE", xtask::checkout::root()).env("CARGO_NET_OFFLINE", "true");
    assert_has(&succeed(example.env("CARGO_TARGET_DIR", "target")).0, "solve");

    let check = |profile: &Profile, scope, tree| {
        View::new(profile, scope, &[]).and_then(|view| view.check(tree)).unwrap()
    };
    let profile = Profile::read(&project.path("results/profile.cubex")).unwrap();
    let master =
        "run visits=1\n  pthread_create\n  pthread_join\n  solve visits=1\n    step visits=3";
    check(&profile, "Master thread", master);
    check(
        &profile,
        "Pthread thread 1",
        "THREADS visits=0\n  solve\n    step visits=3 file=src/main.rs line=4 paradigm=user",
    );

    assert_eq!(run(&project, "target/release/app"), "42\n");
    assert_no_experiment(&project);

    run(&project, "strip target/release/endings; scorep-run sh -c target/release/endings");
    let tree = "panics visits=1\nouter visits=1\n  größe <2> visits=1";
    check(&take_experiment(&project, &[]), "", tree);
}
