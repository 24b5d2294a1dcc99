//! The flags of `scorep` itself.

use scorep_tests::project::{Project, assert_has, assert_lacks};

#[test]
fn the_version_is_what_site_checks_parse() {
    let project = Project::new();
    let version = project.run("scorep --version");
    assert!(version.starts_with("Score-P 9.0 "), "{version}");
    assert_has(&version, "scorep-rs");
    assert_has(&project.run("scorep --revision"), "runtime ");
}

#[test]
fn help_lists_flags_and_values() {
    let project = Project::new();
    assert_has(&project.run("scorep --help"), "--keep-tail-calls");
    let values = project.run("scorep --mpp=help");
    assert_has(&values, "--mpp=mpi");
    assert_lacks(&values, "--thread");
}

#[test]
fn mistakes_are_explained() {
    let project = Project::new();
    for (line, expected) in [
        ("", "no compiler given"),
        ("-O2 gcc app.c", "unknown parameter '-O2'"),
        ("--mpp=MPI gcc app.c", "--mpp=mpi, --mpp=none"),
        ("--mpp gcc app.c", "--mpp=mpi, --mpp=none"),
        ("--io=none,mpi gcc app.c", "'--io=mpi'"),
        ("--verbose=loud gcc app.c", "no verbosity level"),
        ("--mpp=mpi --nompi gcc app.c", "contradict"),
        ("--thread=omp --thread=none gcc app.c", "contradict"),
        ("no-such-compiler app.c", "cannot run the compiler 'no-such-compiler'"),
        ("no-such-compiler --version", "cannot run the compiler 'no-such-compiler'"),
    ] {
        assert_has(&project.refusal(line), expected);
    }
}

#[test]
fn a_missing_feature_is_refused_unless_switched_off_again() {
    let project = Project::new();
    let plain = project.dry_run("gcc app.c");
    for name in ["hip", "pomp"] {
        assert_has(
            &project.refusal(&format!("--no{name} --{name} gcc app.c")),
            "this build has no",
        );
        assert_eq!(project.dry_run(&format!("--{name} --no{name} gcc app.c")), plain);
    }
    for flag in ["--mpp=shmem", "--libwrap=runtime:x"] {
        assert_has(&project.refusal(&format!("{flag} gcc app.c")), "this build has no");
    }
}

#[test]
fn old_flags_change_nothing() {
    let project = Project::new();
    let plain = project.dry_run("gcc app.c");
    let noted = "--static --dynamic --mutex=pthread:wrap --pdt --pdt=-x --nopdt --online-access \
        --noonline-access --io=runtime:posix --io=posix --opencl --opencl=runtime --memory --cobi \
        --nocobi --config=f --opari --opari=--nosrc --preprocess --build-check --nompi --noopenmp \
        --compiler-plugin-arg=exception-handling=false";
    for flag in noted.split_whitespace() {
        let output = project.dry_run(&format!("{flag} gcc app.c"));
        let (note, command) = output.split_once('\n').unwrap();
        assert!(note.starts_with(&format!("scorep: note: '{flag}' ")), "{output}");
        assert_eq!(command, plain);
    }
    let silent = "--keep-files --no-as-needed --noopari --nopreprocess --disable-preprocessing \
        --nomemory --noopencl --io=none --mpp=none --mpp=none --nocompiler --compiler";
    assert_eq!(project.dry_run(&format!("{silent} gcc app.c")), plain);
}

#[test]
fn a_dry_run_shows_a_command_that_works_in_a_shell() {
    let project = Project::new();
    let shown = project.dry_run(r#"gcc '-DX="a $b"' app.c -o 'my app'"#);
    assert!(!project.path("my app").exists());
    project.write("build.sh", shown);
    project.build("sh build.sh");
    assert_eq!(project.run("'./my app'"), "42\n");
}
