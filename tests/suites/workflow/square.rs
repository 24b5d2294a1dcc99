use scorep_tests::project::{assert_has, assert_lacks};

use crate::{ending_with, run, with_app};

#[test]
fn reports_are_written_when_they_are_out_of_date() {
    let project = with_app();
    project.script("bin/cube_remap2", "exit 1");
    run(&project, "scan -t -e run ./app.exe");
    let output = run(&project, "square -s run; ls run/summary.cubex run/trace.cubex").0;
    assert_eq!(output.matches("INFO: Post-processing").count(), 2, "{output}");
    assert_has(&output, "-r run/scout.cubex > ");
    assert_has(&output, "INFO: Score report written to run/scorep.score\n");
    assert_has(&project.read("run/scorep.score"), "  main\n");

    assert_lacks(&run(&project, "square -s run").0, "Post-processing");
    assert_has(&run(&project, "square -s -F run").0, "(profile.cubex)");
    let output = run(&project, "touch -d yesterday run/trace.cubex; square -s run").0;
    assert!(output.contains("(scout.cubex)") && !output.contains("(profile.cubex)"), "{output}");
}

#[test]
fn a_profile_gets_its_summary_and_a_filter_its_own_score() {
    let project = with_app();
    project.write("no.filt", "SCOREP_REGION_NAMES_BEGIN EXCLUDE main SCOREP_REGION_NAMES_END");
    let script = "scan -e run ./app.exe; cd run; square -s -f ../no.filt profile.cubex
        cube_calltree -m execution summary.cubex";
    assert_has(&run(&project, script).0, "+ main");
    assert_has(&project.read("run/scorep.score_no.filt"), "FLT");

    project.script("bin/cube", r#"echo "viewing $*""#);
    assert_has(&run(&project, "square run").0, "viewing run/summary.cubex\n");
}

#[test]
fn bad_input_is_named_and_leaves_no_score() {
    let project = with_app();
    run(&project, "mkdir empty cut; echo half > cut/profile.cubex; scan -e run ./app.exe");
    for (script, part) in [
        ("square -s missing", "it does not exist"),
        ("square -s empty", "it has no profile.cubex"),
        ("square -s cut", "cut/profile.cubex"),
        ("square -s -f missing run", "no filter file 'missing'"),
        ("square -s -f app.c run", "app.c"),
    ] {
        assert_has(&ending_with(&project, 1, script), part);
    }
    assert_eq!(run(&project, "find -name 'scorep.score*'").0, "");
}
