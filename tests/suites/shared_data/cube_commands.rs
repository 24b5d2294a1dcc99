//! The Cube commands on others' profiles, against what CubeLib and Scalasca made of them.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use cubex::Profile;
use scorep_analysis::CallTree;
use scorep_analysis::values::{Scope, Values};
use scorep_tests::judge;
use xtask::process;

/// By metric, call path and location.
type Cells = BTreeMap<(String, String, usize), f64>;

fn run(line: &str, profile: &Path, directory: &Path) -> String {
    let mut words = line.split(' ');
    let mut command = scorep_tests::command(words.next().unwrap());
    process::read(command.args(words).arg(profile).current_dir(directory)).unwrap()
}

fn read_table(path: &Path) -> Cells {
    let cell = |line: &str| {
        let [metric, path, location, value] = line.split(',').collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        ((metric.into(), path.into(), location.parse().unwrap()), value.parse().unwrap())
    };
    fs::read_to_string(path).unwrap().lines().skip(1).map(cell).collect()
}

fn exclusive_cells(path: &Path) -> Cells {
    let profile = Profile::open(path).unwrap();
    let (all, tree) = (profile.definitions(), CallTree::new(profile.definitions()));
    let mut paths: Vec<String> = Vec::new();
    for node in &all.call_nodes {
        let caller = node.parent.map_or("", |parent| &paths[parent]);
        paths.push(format!("{caller}/{}", all.regions[node.region].name));
    }
    let (mut cells, mut row) = (Cells::new(), Vec::<f64>::new());
    for (at, metric) in all.metrics.iter().enumerate().filter(|(_, metric)| !metric.ghost) {
        let mut values = Values::new(&profile, &tree, at).unwrap();
        for (node, path) in paths.iter().enumerate() {
            values.read(node, Scope::Exclusive, &mut row).unwrap();
            let key = |location| (metric.unique_name.clone(), path.clone(), location);
            cells.extend(row.iter().enumerate().map(|(location, &value)| (key(location), value)));
        }
    }
    cells
}

/// The tables leave out zeros. `tolerance` is given their value.
fn assert_close(ours: &Cells, theirs: &Cells, tolerance: impl Fn(f64) -> f64) {
    let value = |cells: &Cells, key| cells.get(key).copied().unwrap_or(0.0);
    let pairs =
        ours.keys().chain(theirs.keys()).map(|key| (key, value(ours, key), value(theirs, key)));
    let wrong: Vec<_> = pairs.filter(|(_, a, b)| (a - b).abs() > tolerance(b.abs())).collect();
    assert!(
        wrong.is_empty(),
        "{} values differ, such as {:?}",
        wrong.len(),
        &wrong[..wrong.len().min(9)]
    );
}

#[test]
fn output_is_that_of_cubelib_byte_for_byte() {
    let Some(data) = scorep_tests::shared_data("") else { return };
    let old = "mpi-big-endian-1.4";
    let mut cases = vec![
        (old, "dump.csv", "cube_dump -m time,visits -c all -s csv2"),
        (old, "stat.txt", "cube_stat -p -t 10"),
    ];
    for sample in [old, "mpi-sampling-7.1", "serial-8.4"] {
        cases.push((sample, "calltree.txt", "cube_calltree -m time -p -t 1"));
        cases.push((sample, "calltree-i.txt", "cube_calltree -m time -p -t 1 -i"));
    }
    for (sample, ending, line) in cases {
        let expected = data.join(format!("reference/tool-output/{sample}.{ending}"));
        let output = run(line, &data.join(format!("samples/cubex/{sample}.cubex")), &data);
        assert_eq!(output, fs::read_to_string(expected).unwrap(), "{line} {sample}");
    }
}

#[test]
fn a_profile_is_remapped_as_by_score_ps_rules() {
    let Some(data) = scorep_tests::shared_data("") else { return };
    let scratch = tempfile::tempdir().unwrap();
    run("cube_remap2 -d", &data.join("samples/cubex/mpi-big-endian-1.4.cubex"), scratch.path());
    let expected = read_table(&data.join("reference/tool-output/mpi-big-endian-1.4.remap.csv"));
    let ours = exclusive_cells(&scratch.path().join("remap.cubex"));
    assert_close(&ours, &expected, |value| 1e-12 + 1e-5 * value);
}

#[test]
fn scout_and_the_remapping_give_scalascas_table() {
    let Some(folder) = scorep_tests::shared_data("reference/patterns") else { return };
    let scratch = tempfile::tempdir().unwrap();
    for name in ["traces.otf2", "traces.def", "traces"] {
        std::os::unix::fs::symlink(folder.join(name), scratch.path().join(name)).unwrap();
    }
    run("scout", Path::new("traces.otf2"), scratch.path());
    run("cube_remap2 -d -s -o trace", Path::new("scout.cubex"), scratch.path());
    let mut ours = exclusive_cells(&scratch.path().join("trace.cubex"));
    // Our total also has the costs that Scalasca drops.
    for ((_, path, location), other) in
        ours.clone().into_iter().filter(|it| it.0.0 == "delay_other_aggregate")
    {
        *ours.get_mut(&("delay".into(), path, location)).unwrap() -= other;
    }
    ours.retain(|key, _| !key.0.starts_with("delay_other"));
    let expected = read_table(&folder.join("analysis.csv"));
    // The table's six digits are right to 0.0005%.
    assert_close(&ours, &expected, |value| (1e-3 * value).max(1e-6) + 5e-6 * value);
}

#[test]
fn every_sample_passes_through_every_command() {
    let Some(folder) = scorep_tests::shared_data("samples/cubex") else { return };
    let scratch = tempfile::tempdir().unwrap();
    let directory = scratch.path();
    for sample in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        let root_values = |file: &Path| {
            run("cube_dump -m all -c roots -t aggr -z stored -s csv2", file, directory)
        };
        assert!(run("cube_dump -w", &sample, directory).contains("SYSTEM DIMENSION"));
        assert!(run("cube_stat -%", &sample, directory).contains("INCL("));
        run("cube_merge", &sample, directory);
        assert_eq!(root_values(Path::new("merge.cubex")), root_values(&sample), "{sample:?}");
        if !run("cube_info -l", &sample, directory).lines().any(|name| name == "time") {
            continue;
        }
        run("cube_remap2", &sample, directory);
        run("cube_diff -C remap.cubex", &sample, directory);
        let difference = judge::read(&directory.join("diff.cubex")).unwrap();
        let mut values =
            ["time", "visits"].iter().flat_map(|&it| &difference.metrics[it]).flatten();
        assert!(values.all(|value| value.abs() < 1e-9), "{sample:?}");
    }
}
