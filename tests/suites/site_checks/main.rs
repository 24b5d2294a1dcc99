//! A site's regression checks, run by ReFrame as the site would.

use std::io::Write;

use scorep_tests::project::Project;
use serde_json::Value;

const CHECKS: usize = 7;
const NEEDS_COUNTERS: &str = "Trace %papi=real";

#[test]
fn the_sequences_of_cscs_pass_under_reframe() {
    let project = Project::new();
    project.run("mkdir src");
    for (name, text) in [
        ("checks.py", include_str!("checks.py")),
        ("settings.py", include_str!("settings.py")),
        ("src/sqpatch.cpp", include_str!("src/sqpatch.cpp")),
        ("src/momentumAndEnergyIAD.hpp", include_str!("src/momentumAndEnergyIAD.hpp")),
        ("src/papi.c", include_str!("../counters/papi.c")),
    ] {
        project.write(name, text);
    }
    let packages = xtask::python::reframe().unwrap();
    let mut reframe = project.command("env");
    reframe.arg(scorep_tests::python().get_program()).arg(packages.join("bin/reframe"));
    reframe
        .args("-C settings.py -c checks.py --report-file report.json --nocolor --run".split(' '));
    reframe
        .env("PYTHONPATH", packages)
        .env("HOME", project.path(""))
        .env("TMPDIR", project.path(""));
    let output = reframe.envs(xtask::mpi::LAUNCH_ANYWHERE).output().unwrap();
    let log = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(output.status.success(), "{log}");

    let report: Value = serde_json::from_str(&project.read("report.json")).unwrap();
    let cases = report["runs"][0]["testcases"].as_array().unwrap();
    assert_eq!(cases.len(), CHECKS, "{log}");
    for case in cases.iter().filter(|case| case["result"] != "pass") {
        assert!(case["result"] == "skip" && case["display_name"] == NEEDS_COUNTERS, "{log}");
        let notice = "SKIPPED the METRIC patterns with the real PAPI: [CPU lacks counters]";
        writeln!(std::io::stderr(), "{notice}").unwrap();
    }
}
