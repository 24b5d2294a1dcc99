//! The lines that site checks and language bindings read, and advice on variables.

use regex::Regex;
use scorep_tests::project::{Project, assert_has, assert_lacks, succeed};

use crate::{fail, only_profile, run, shell};

fn count(pattern: &str, text: &str) -> usize {
    Regex::new(&format!("(?m){pattern}")).unwrap().find_iter(text).count()
}

#[test]
fn the_version_reads_as_score_p_9_and_then_says_what_it_is() {
    let version = run(&Project::new(), "scorep --version");
    assert_eq!(count(r"^Score-P\s\d.\d", &version), 1);
    assert_eq!(Regex::new("[0-9.]+").unwrap().find(&version).unwrap().as_str(), "9.0");
    assert_has(&version, "scorep-rs");
}

#[test]
fn the_summary_has_each_parsed_line_once() {
    let summary = run(&Project::new(), "scorep-info config-summary");
    for key in ["PAPI", "metric perf", "Unwinding", "CUDA"] {
        assert_eq!(count(&format!(r"^\s+{key} support:\s+(yes|no)$"), &summary), 1, "{summary}");
    }
    assert_eq!(count(r"^\s+Link mode:.*shared=yes", &summary), 1);
}

#[test]
fn support_does_not_depend_on_the_host() {
    let project = Project::new();
    let here = run(&project, "scorep-info config-summary");
    let bare = run(&project, "info=$(command -v scorep-info); PATH=/none $info config-summary");
    let [here, bare] = [&here, &bare].map(|it| it.split_once("This host:").unwrap());
    assert_eq!(here.0, bare.0);
    assert_eq!(count(r"^\s+(MPI|OpenMP) support:\s+yes", bare.0), 2);
    for name in ["gcc", "clang++", "gfortran", "mpicc.mpich", "mpif90.openmpi"] {
        assert_has(here.1, name);
        assert_lacks(bare.1, name);
    }
    assert_lacks(here.1, "support:");
}

#[test]
fn tracing_is_claimed_exactly_if_a_run_leaves_a_trace() {
    let project = Project::new();
    let summary = run(&project, "scorep-info config-summary");
    let files = run(&project, "scorep gcc app.c; SCOREP_ENABLE_TRACING=yes ./a.out; ls scorep-*");
    assert_eq!(count(r"^\s+Tracing support:\s+yes", &summary), count("^traces.otf2$", &files));
    assert_has(&run(&project, "scorep-info open-issues"), "  SHMEM\n");
}

#[test]
fn variables_are_listed_and_their_values_can_be_read_back() {
    let project = Project::new();
    for form in ["", "--full", "--doxygen"] {
        let text = run(&project, &format!("scorep-info config-vars {form}"));
        assert_has(&text, "SCOREP_FILTERING_FILE");
    }
    let script = r#"eval "$(SCOREP_MACHINE_NAME="it's \$HOME" scorep-info config-vars --values)"
                    echo "$SCOREP_MACHINE_NAME, $SCOREP_ENABLE_PROFILING""#;
    assert_eq!(run(&project, script), "it's $HOME, true\n");
    let (_, message) = fail(&project, "SCOREP_TIMER=sundial scorep-info config-vars --values");
    assert_has(&message, "SCOREP_TIMER='sundial'");
}

#[test]
fn a_near_miss_is_named_once_and_the_run_goes_on() {
    let project = Project::new();
    let script =
        "scorep gcc app.c; SCOREP_FILTER_FILE=f SCOREP_ENABLE_TRACNIG=1 SCOREP_ROOT=/ ./a.out";
    let (output, messages) = succeed(&mut shell(&project, script));
    assert_eq!(output, "42\n");
    assert_eq!(count("did you mean", &messages), 2, "{messages}");
    assert_eq!(count("SCOREP_FILTER_FILE .* mean SCOREP_FILTERING_FILE", &messages), 1);
    assert_eq!(count("SCOREP_ENABLE_TRACNIG .* mean SCOREP_ENABLE_TRACING", &messages), 1);
    assert_eq!(only_profile(&project).total("visits", "main"), 1.0);
}

#[test]
fn a_missing_or_unknown_subcommand_ends_with_status_1() {
    let project = Project::new();
    assert_has(&fail(&project, "scorep-info").1, "config-summary");
    assert_has(&fail(&project, "scorep-info config-sumary").1, "'config-summary'");
    assert_has(&run(&project, "scorep-info --help config-vars"), "config-vars");
    assert_has(&run(&project, "scorep-info license"), "the scorep-rs authors");
}
