//! The Cube commands on others' profiles, against what CubeLib and Scalasca made of them.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::Path;

use cubex::{CallNode, Definitions, Location, LocationGroup, Metric, MetricKind, Profile, Region};
use cubex::{SystemNode, ValueType, Writer};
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
    let all = profile.definitions();
    let mut paths: Vec<String> = Vec::new();
    for node in &all.call_nodes {
        let caller = node.parent.map_or("", |parent| &paths[parent]);
        paths.push(format!("{caller}/{}", all.regions[node.region].name));
    }
    let (mut cells, mut row) = (Cells::new(), Vec::<f64>::new());
    for (at, metric) in all.metrics.iter().enumerate().filter(|(_, metric)| !metric.ghost) {
        let mut rows = profile.rows(at).unwrap();
        for (node, path) in paths.iter().enumerate() {
            rows.read_exclusive(node, &mut row).unwrap();
            let key = |location| (metric.unique_name.clone(), path.clone(), location);
            cells.extend(row.iter().enumerate().map(|(location, &value)| (key(location), value)));
        }
    }
    cells
}

/// The tables have six digits, and leave out zeros.
fn assert_close(ours: &Cells, theirs: &Cells, absolute: f64) {
    let value = |cells: &Cells, key| cells.get(key).copied().unwrap_or(0.0);
    let pairs =
        ours.keys().chain(theirs.keys()).map(|key| (key, value(ours, key), value(theirs, key)));
    let wrong: Vec<_> =
        pairs.filter(|(_, a, b)| (a - b).abs() > absolute + 1e-5 * b.abs()).collect();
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
    assert_close(&exclusive_cells(&scratch.path().join("remap.cubex")), &expected, 1e-12);
}

/// Whether Scalasca's analyser writes this metric, instead of the remapping.
fn is_analysed(name: &str) -> bool {
    let pattern = "^(visits|mpi_(init_completion|.*_wait|.*r_completion|nxn_.*|late.*|lswo_.*|early.*|wait_nxn\
        |.*_count|wait_(propagating|indirect)_.*)|omp_(management|fork|.*_wait|lock_contention_.*)\
        |syncs_coll|comms_(send|recv|cxch|csrc|cdst)|bytes_(sent|rcvd|cout|cin)\
        |delay_(late[a-z]*|barrier|n2n|12n|omp[a-z]+)(_longterm)?|critical_path(_activities)?\
        |critical_imbalance_impact|inter_partition_imbalance|non_critical_path_activities)$";
    regex::Regex::new(pattern).unwrap().is_match(name)
}

fn region_of_patterns(name: &str) -> Region {
    let role = match name.split(" @").next().unwrap() {
        "MPI_Send" | "MPI_Ssend" | "MPI_Recv" | "MPI_Isend" | "MPI_Irecv" => "point2point",
        "MPI_Reduce" | "MPI_Bcast" | "MPI_Scan" | "MPI_Allreduce" => "other collective",
        "MPI_Barrier" => "barrier",
        other => other.strip_prefix("!$omp ").unwrap_or("function"),
    };
    let paradigms = [("MPI_", "mpi"), ("!$omp", "openmp"), ("", "compiler")];
    let paradigm = paradigms.iter().find(|(prefix, _)| name.starts_with(prefix)).unwrap().1;
    Region { name: name.into(), paradigm: paradigm.into(), role: role.into(), ..Region::default() }
}

/// Undoes the remapping, which gives what `scout` wrote for the 4 ranks of 2 threads.
fn write_analysis(result: &Cells, file: &Path) {
    let mut paths: Vec<_> = result.keys().map(|key| key.1.as_str()).collect();
    paths.sort_by_key(|path| path.split('/').collect::<Vec<_>>());
    paths.dedup();
    let mut names: Vec<_> = result.keys().map(|key| key.0.as_str()).collect();
    names.dedup();
    names.retain(|&name| name == "time" || is_analysed(name));
    let split = |at: usize| paths[at].rsplit_once('/').unwrap();
    let node = |at| CallNode::new(paths.iter().position(|&path| path == split(at).0), at);
    let thread = |at: usize| Location { group: at / 2, rank: at as i64 % 2, ..Location::default() };
    let metric = |name: &&str| Metric::new(name, MetricKind::Exclusive, ValueType::Double, "sec");
    let definitions = Definitions {
        metrics: names.iter().map(metric).collect(),
        regions: (0..paths.len()).map(|at| region_of_patterns(split(at).1)).collect(),
        call_nodes: (0..paths.len()).map(node).collect(),
        system_nodes: vec![SystemNode::default()],
        location_groups: vec![LocationGroup::default(); 4],
        locations: (0..8).map(thread).collect(),
        ..Definitions::default()
    };
    let mut writer = Writer::new(File::create(file).unwrap(), &definitions).unwrap();
    for (at, &name) in names.iter().enumerate() {
        writer.begin_metric(at, &Vec::from_iter(0..paths.len())).unwrap();
        let name = if name == "time" { "execution" } else { name };
        for (&path, location) in paths.iter().flat_map(|path| (0..8).map(move |it| (path, it))) {
            let value = result.get(&(name.into(), path.into(), location));
            writer.write_values(&[value.copied().unwrap_or(0.0)]).unwrap();
        }
    }
    writer.finish().unwrap();
}

#[test]
fn an_analysis_is_remapped_as_by_scalascas_rules() {
    let Some(table) = scorep_tests::shared_data("reference/patterns/analysis.csv") else { return };
    let (expected, scratch) = (read_table(&table), tempfile::tempdir().unwrap());
    write_analysis(&expected, &scratch.path().join("scout.cubex"));
    run("cube_remap2 -d -s -o trace", Path::new("scout.cubex"), scratch.path());
    // Differences of rounded values are less exact: those above 1 s have five decimals.
    assert_close(&exclusive_cells(&scratch.path().join("trace.cubex")), &expected, 1e-5);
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
