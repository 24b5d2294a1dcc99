//! CMake, autotools, Meson and pkg-config.

use scorep_tests::project::{Project, assert_has, assert_lacks, succeed};

use crate::{TREE, excluding, with_projects};

const MIXED: &str = "\
main visits=1 file=main.c
  area visits=2 file=shapes.cpp
    shapes::square(int) visits=2
  total visits=1 file=sums.f90";

const WRAPPERS: &str = "CC=scorep-gcc CXX=scorep-g++ FC=scorep-gfortran";

/// Configures without `SCOREP_WRAPPER=OFF`, with compilers that note each call.
fn configure_harmlessly(project: &Project, line: &str) {
    for compiler in ["gcc", "g++", "gfortran"] {
        let (real, calls) = (which::which(compiler).unwrap(), project.path("calls"));
        let body = format!(r#"echo "$*" >> {calls:?}; exec {real:?} "$@""#);
        project.script(&format!("bin/{compiler}"), &body);
    }
    let mut command = project.command(line);
    command.env("SCOREP_EXPERIMENT_DIRECTORY", project.path("unwanted"));
    succeed(command.env("SCOREP_WRAPPER_COMPILER_FLAGS", "-DUNWANTED"));
    let calls = project.read("calls");
    assert_has(&calls, " -o ");
    let is_changed = |call: &&str| call.contains("-fprofile") || call.contains("libscorep");
    assert_eq!(calls.lines().find(is_changed), None);
    assert!(!project.path("unwanted").exists());
}

#[test]
fn cmake_with_make() {
    let project = with_projects();
    configure_harmlessly(&project, &format!("env {WRAPPERS} cmake -S mixed -B build"));
    assert_lacks(&project.read("calls"), "-DUNWANTED");
    project.build("make -C build -j2");
    project.assert_tree("./build/app", MIXED);
}

#[test]
fn cmake_with_ninja_and_link_time_optimisation() {
    let project = with_projects();
    let flags = "-DCMAKE_INTERPROCEDURAL_OPTIMIZATION=ON -DCMAKE_NINJA_FORCE_RESPONSE_FILE=ON";
    configure_harmlessly(
        &project,
        &format!("env {WRAPPERS} cmake -G Ninja {flags} -S mixed -B build"),
    );
    project.build("ninja -C build");
    project.assert_tree("./build/app", MIXED);
}

#[test]
fn cmake_with_launchers() {
    let project = with_projects();
    let launchers = "CMAKE_C_COMPILER_LAUNCHER='scorep;ccache' \
        CMAKE_CXX_COMPILER_LAUNCHER='ccache;scorep' CMAKE_Fortran_COMPILER_LAUNCHER=scorep \
        CMAKE_C_LINKER_LAUNCHER=scorep CMAKE_CXX_LINKER_LAUNCHER=scorep";
    let compilers = "CC=gcc CXX=g++ FC=gfortran";
    configure_harmlessly(
        &project,
        &format!("env {launchers} {compilers} cmake -G Ninja -S mixed -B build"),
    );
    project.build("ninja -C build");
    project.assert_tree("./build/app", MIXED);
}

#[test]
fn a_link_launcher_leaves_the_archiver_alone() {
    let project = Project::new();
    project.build("scorep gcc -c lib.c");
    project.build("scorep ar qc libanswer.a lib.o");
    project.build("scorep ranlib libanswer.a");
    project.build("scorep gcc main.c libanswer.a");
    project.assert_tree("./a.out", TREE);
}

#[test]
fn autotools_with_libtool() {
    let project = with_projects();
    project.run("autoreconf --install mixed");
    let prefix = project.path("installed");
    // Both forms that users write: a wrapper, and two words.
    let compilers = "CC='scorep gcc' CXX=scorep-g++ FC=scorep-gfortran";
    configure_harmlessly(&project, &format!("./mixed/configure --prefix={prefix:?} {compilers}"));
    // The scratch project has a main.c of its own, which make would prefer.
    std::fs::remove_file(project.path("main.c")).unwrap();
    project.run("make -j2 install");
    project.assert_tree("./installed/bin/app", MIXED);
}

#[test]
fn meson() {
    let project = with_projects();
    configure_harmlessly(&project, &format!("env {WRAPPERS} meson setup --werror build mixed"));
    project.build("ninja -C build");
    project.assert_tree("./build/app", MIXED);
}

#[test]
fn the_cmake_package_instruments_the_targets_that_it_is_given() {
    for generator in ["Ninja", "'Unix Makefiles'"] {
        let project = with_projects();
        project.write("package/it's $5.filter", excluding("shapes::*"));
        project.build(&format!("cmake -G {generator} -S package -B build"));
        project.build("cmake --build build");
        project
            .assert_tree("./build/app", &MIXED.replace("    shapes::square(int) visits=2\n", ""));
        assert_lacks(&project.needed("build/plain").join(" "), "scorep");

        project.write("package/it's $5.filter", excluding("nothing"));
        project.build("cmake --build build");
        project.assert_tree("./build/app", MIXED);
    }
}

#[test]
fn what_cargo_installs_is_completed_by_its_first_use() {
    let project = with_projects();
    for name in ["scorep", "scorep-wrapper"] {
        let file = scorep_tests::installation().path(name);
        project.copy_program(&file, &format!("cargo/bin/{name}"));
    }
    project.run("./cargo/bin/scorep --version");
    project.build("./cargo/bin/scorep-g++ app.cpp");
    project.assert_tree("./a.out", "main visits=1");

    let lists = "cmake_minimum_required(VERSION 3.21)\nproject(p NONE)\n\
        find_package(ScoreP REQUIRED)\nmessage(STATUS ${ScoreP_EXECUTABLE})";
    project.write("CMakeLists.txt", lists);
    let line = r#"sh -c 'PATH=$PWD/cargo/bin:$PATH cmake -B build'"#;
    assert_has(&project.run(line), "/cargo/bin/scorep\n");
}

fn pkg_config(project: &Project, request: &str) -> String {
    let directory = scorep_tests::installation().prefix.join("lib/pkgconfig");
    let mut command = project.command(&format!("pkg-config {request} scorep"));
    succeed(command.env("PKG_CONFIG_PATH", directory)).0.trim().to_owned()
}

#[test]
fn pkg_config_gives_flags_for_a_plain_compiler() {
    let project = Project::new();
    let libraries = pkg_config(&project, "--libs");
    for (compiler, request) in [
        ("gcc", "--cflags"),
        ("clang", "--cflags"),
        ("gcc", "--variable=gcc_cflags"),
        ("clang", "--variable=clang_cflags"),
    ] {
        let flags = pkg_config(&project, request);
        // Build systems repeat the libraries of a static library.
        project.build(&format!("{compiler} {flags} main.c lib.c {libraries} {libraries}"));
        project.assert_tree("./a.out", TREE);
    }
}

#[test]
fn the_pkg_config_file_says_what_the_driver_does() {
    let project = Project::new();
    for compiler in ["gcc", "clang"] {
        let flags = pkg_config(&project, &format!("--variable={compiler}_cflags"));
        let (debug, probes) = flags.split_once(' ').unwrap();
        assert_has(
            &project.dry_run(&format!("{compiler} app.c")),
            &format!("app.c {probes} -Wl,--wrap"),
        );
        assert_has(&project.dry_run(&format!("{compiler} -c app.c")), debug);
    }
    let link = project.dry_run("gcc app.c");
    let wraps = link.split(' ').find(|word| word.contains("--wrap")).unwrap();
    assert_has(&pkg_config(&project, "--libs"), wraps);

    let adapters =
        ["mpi", "openmp"].map(|it| pkg_config(&project, &format!("--variable={it}_libs")));
    project.build(&format!("gcc app.c {}", adapters.join(" ")));
    assert_eq!(
        project.needed("a.out")[..2],
        ["mpi", "openmp"].map(|it| format!("libscorep_adapter_{it}_event.so"))
    );
}
