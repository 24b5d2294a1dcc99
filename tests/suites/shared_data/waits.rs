//! The trace analysis against Scalasca's, and on traces that Scalasca refuses.

use std::collections::BTreeMap;
use std::fs;

use scorep_waits::{Metric, Options, analyse};

/// Without launching anything, and without writing beside the shared files.
fn options() -> Options {
    Options { scratch: Some(std::env::temp_dir()), ..Options::default() }
}

#[test]
fn every_value_is_scalascas() {
    let Some(folder) = scorep_tests::shared_data("reference/patterns") else { return };
    let analysis = analyse(&folder.join("traces.otf2"), &options(), &()).unwrap();
    let values = analysis.values().unwrap();
    let not_theirs = [Metric::InclusiveTime, Metric::DelayOther, Metric::DelayOtherLong];
    let compared: Vec<_> = Metric::ALL.iter().filter(|it| !not_theirs.contains(it)).collect();

    let mut pairs = BTreeMap::<(&str, String, usize), (f64, f64)>::new();
    for &&metric in &compared {
        // After remapping, `time` includes idle threads, and `execution` is the time itself.
        let name = if metric == Metric::Time { "execution" } else { metric.unique_name() };
        for cell in values.of(metric) {
            pairs.entry((name, analysis.path_name(cell.node), cell.location)).or_default().0 =
                cell.value;
        }
    }
    let reference = fs::read_to_string(folder.join("analysis.csv")).unwrap();
    let mut found = 0;
    for line in reference.lines().skip(1) {
        let [name, path, location, value] = line.split(',').collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        if name == "execution"
            || (name != "time" && compared.iter().any(|it| it.unique_name() == name))
        {
            pairs.entry((name, path.into(), location.parse().unwrap())).or_default().1 =
                value.parse().unwrap();
            found += 1;
        }
    }
    assert!(found > 1300, "{found}");
    pairs.retain(|_, (ours, theirs)| (*ours - *theirs).abs() > (1e-3 * *theirs).max(1e-7));
    assert!(pairs.is_empty(), "{pairs:#?}");
}

#[test]
fn the_statistics_have_scalascas_rows_but_for_the_estimated_quartiles() {
    let Some(folder) = scorep_tests::shared_data("reference/patterns") else { return };
    let ours = analyse(&folder.join("traces.otf2"), &options(), &()).unwrap().statistics();
    let theirs = fs::read_to_string(folder.join("trace.stat")).unwrap();
    let rows = |text: &str| -> Vec<Vec<String>> {
        let lines = text.lines().filter(|line| !line.starts_with('-') && !line.is_empty());
        let exact = |line: &str| {
            let words = line.split_whitespace().enumerate();
            words
                .map(|(at, word)| if matches!(at, 3 | 8 | 9) { String::new() } else { word.into() })
                .collect()
        };
        lines.map(exact).collect()
    };
    assert_eq!(rows(&ours), rows(&theirs));
    assert_eq!(ours.lines().next(), theirs.lines().next());
}

#[test]
fn every_sample_trace_is_analysed() {
    let Some(samples) = scorep_tests::shared_data("samples/otf2") else { return };
    let expected = BTreeMap::from([
        ("hip-metrics-9.0", Metric::DeviceWait),
        ("hybrid-7.0", Metric::ImplicitBarrierWait),
        ("mpi-papi-7.1", Metric::LateSender),
        ("mpi-thread-multiple-8.1", Metric::BarrierWait),
        ("openmp-nested-8.1", Metric::ImplicitBarrierWait),
    ]);
    for sample in fs::read_dir(samples).unwrap().map(Result::unwrap) {
        let name = sample.file_name().into_string().unwrap();
        let options = Options { time_correct: true, ..options() };
        let analysis = analyse(&sample.path().join("traces.otf2"), &options, &()).unwrap();
        assert_eq!(analysis.warnings(), [""; 0], "{name}");
        let values = analysis.values().unwrap();
        assert!(values.total(expected[&*name]) > 0.0, "{name}");
        assert!(values.total(Metric::CriticalPath) > 0.0, "{name}");
        for cell in Metric::WAITS.iter().flat_map(|&it| values.of(it)) {
            assert!(
                cell.value <= values.get(Metric::Time, cell.node, cell.location),
                "{name}: {cell:?}"
            );
        }
    }
}
