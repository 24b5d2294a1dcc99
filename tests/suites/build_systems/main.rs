//! Whole builds, each of which must run and give the right call tree.

mod ccache;
mod command_lines;
mod filters;
mod generators;
mod libraries;
mod look_ups;
mod nvcc;
mod vendors;
mod wrappers;

use scorep_tests::project::Project;

/// Of the scratch project's `main.c` with `lib.c`.
const TREE: &str = "main visits=1\n  answer visits=1";

/// The same, where the debug information must have been found.
const TREE_WITH_LINES: &str =
    "main visits=1 file=main.c line=3\n  answer visits=1 file=lib.c line=1";

const C_COMPILERS: [&str; 2] = ["gcc", "clang"];

/// A scratch project that also holds a copy of `tests/projects`.
fn with_projects() -> Project {
    let project = Project::new();
    let projects = xtask::checkout::root().join("tests/projects/.");
    scorep_tests::project::succeed(project.command("cp -R").arg(projects).arg("."));
    project
}

/// A filter that drops the regions that `patterns` match.
fn excluding(patterns: &str) -> String {
    format!("SCOREP_REGION_NAMES_BEGIN EXCLUDE {patterns} SCOREP_REGION_NAMES_END\n")
}
