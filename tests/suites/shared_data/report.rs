//! `scorep-report` on Score-P's and Scalasca's own results.

use std::fs;
use std::path::Path;

use serde_json::Value;
use xtask::process;

fn report(path: &Path, flags: &[&str]) -> String {
    process::read(scorep_tests::command("scorep-report").args(flags).arg(path)).unwrap()
}

#[test]
fn every_sample_has_a_report_that_adds_up() {
    let Some(samples) = scorep_tests::shared_data("samples") else { return };
    let entries =
        ["cubex", "otf2"].into_iter().flat_map(|it| fs::read_dir(samples.join(it)).unwrap());
    for path in entries.map(|it| it.unwrap().path()) {
        assert!(report(&path, &[]).lines().count() <= 50, "{path:?}");
        assert!(report(&path, &["--flat", "--tree", "--mpi"]).contains("Call tree"), "{path:?}");
        let json: Value = serde_json::from_str(&report(&path, &["--json"])).unwrap();
        let number = |value: &Value| value.as_f64().unwrap();
        let spent = json["split"].as_object().unwrap().iter().filter(|it| it.0 != "idle");
        let functions = json["functions"].as_array().unwrap().iter();
        let on_cpus =
            functions.filter(|it| it["category"] != "kernel" && it["category"] != "gpu_idle");
        let by_function: f64 = on_cpus.map(|it| number(&it["exclusive"]["sum"])).sum();
        let by_part: f64 = spent.map(|it| number(it.1)).sum();
        assert!(
            (by_function - by_part).abs() <= 1e-6 * by_part,
            "{path:?}: {by_function}, {by_part}"
        );
    }
}

#[test]
fn the_flat_profile_has_the_times_and_visits_of_score_p_s_scorep_score() {
    let Some(data) = scorep_tests::shared_data("") else { return };
    let json = report(&data.join("samples/cubex/mpi-big-endian-1.4.cubex"), &["--json"]);
    let json: Value = serde_json::from_str(&json).unwrap();
    let reference = data.join("reference/tool-output/mpi-big-endian-1.4.score.txt");
    let reference = fs::read_to_string(reference).unwrap();
    let rows: Vec<Vec<_>> = reference.lines().map(|it| it.split_whitespace().collect()).collect();
    for function in json["functions"].as_array().unwrap().iter().take(10) {
        let row =
            rows.iter().rfind(|row| row.last().copied() == function["name"].as_str()).unwrap();
        let time = function["exclusive"]["sum"].as_f64().unwrap();
        let found = (function["visits"].to_string(), format!("{time:.2}"));
        assert_eq!(found, (row[2].replace(',', ""), row[3].into()), "{row:?}");
    }
}
