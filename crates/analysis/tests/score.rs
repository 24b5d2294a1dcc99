//! Scores of small made-up profiles, whose figures can be worked out by hand.

use cubex::*;
use scorep_analysis::score::{self, GeneratedFilter, Layout, Score, Table};
use scorep_filter::Filter;

/// Parent, name, paradigm, visits by location, and inclusive seconds on each location.
type Node = (Option<usize>, &'static str, &'static str, [u64; 3], f64);

/// The first two locations belong to one process.
const RUN: [Node; 7] = [
    (None, "app", "measurement", [1, 0, 1], 10.0),
    (Some(0), "main", "compiler", [1, 0, 1], 10.0),
    (Some(1), "tiny(int*)", "compiler", [4000, 3000, 5000], 0.001),
    (Some(1), "slow", "compiler", [100, 0, 100], 6.0),
    (Some(1), "halo", "compiler", [10, 0, 2000], 1.0),
    (Some(4), "MPI_Sendrecv", "mpi", [10, 0, 2000], 1.0),
    (Some(1), "!$omp parallel @a.c:3", "openmp", [1, 1, 0], 2.0),
];

fn profile(nodes: &[Node], edit: impl FnOnce(&mut Definitions)) -> Profile {
    let region = |&(_, name, paradigm, ..): &Node| Region {
        name: name.into(),
        paradigm: paradigm.into(),
        file: format!("/src/{name}.c"),
        ..Region::default()
    };
    let group = |name: &str| LocationGroup { name: name.into(), ..LocationGroup::default() };
    let mut all = Definitions {
        metrics: vec![
            Metric::new("visits", MetricKind::Exclusive, ValueType::Uint64, "occ"),
            Metric::new("time", MetricKind::Inclusive, ValueType::Double, "sec"),
        ],
        regions: nodes.iter().map(region).collect(),
        call_nodes: nodes.iter().enumerate().map(|(at, node)| CallNode::new(node.0, at)).collect(),
        system_nodes: vec![SystemNode::default()],
        location_groups: vec![group("first"), group("second")],
        locations: [0, 0, 1].map(|group| Location { group, ..Location::default() }).into(),
        ..Definitions::default()
    };
    edit(&mut all);
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut writer = Writer::new(file.as_file(), &all).unwrap();
    let positions: Vec<_> = (0..nodes.len()).collect();
    writer.begin_metric(0, &positions).unwrap();
    for node in all.row_order(MetricKind::Exclusive) {
        writer.write_values(&nodes[node].3).unwrap();
    }
    writer.begin_metric(1, &positions).unwrap();
    for node in all.row_order(MetricKind::Inclusive) {
        writer.write_values(&[nodes[node].4; 3]).unwrap();
    }
    writer.finish().unwrap();
    Profile::open(file.path()).unwrap()
}

fn plain_score(profile: &Profile) -> Score<'_> {
    score::score(profile, None, 0).unwrap()
}

fn filter(rules: &str) -> Filter {
    Filter::parse(rules.as_bytes(), "test").unwrap()
}

fn table(score: &Score, sort_key: &str) -> String {
    let sort_key = sort_key.parse().unwrap();
    Table { score, layout: Layout { shows_regions: true, sort_key, ..Layout::default() } }
        .to_string()
}

fn dropped<'a>(score: &'a Score) -> Vec<&'a str> {
    score.regions.iter().filter(|it| it.is_dropped).map(|it| it.region.name.as_str()).collect()
}

/// Of a region that is visited once, below a root that costs nothing.
fn visit_bytes(name: &'static str, paradigm: &'static str, creator: &str, counters: u32) -> u64 {
    let nodes =
        [(None, "app", "measurement", [0; 3], 0.0), (Some(0), name, paradigm, [1, 0, 0], 0.0)];
    let profile = profile(&nodes, |all| all.attributes.push(Attribute::new("Creator", creator)));
    score::score(&profile, None, counters).unwrap().unfiltered.all.bytes
}

#[test]
fn the_table_with_a_filter() {
    let profile = profile(&RUN, |_| {});
    let filter = filter("SCOREP_REGION_NAMES_BEGIN EXCLUDE * INCLUDE main slow");
    let expected = "
Estimated aggregate size of event trace:                   190kB
Estimated requirements for largest trace buffer (max_buf): 186kB
Estimated memory requirements (SCOREP_TOTAL_MEMORY):       7MB
(hint: When tracing set SCOREP_TOTAL_MEMORY=7MB to avoid intermediate flushes
 or reduce requirements using USR regions filters.)

flt     type max_buf[B] visits time[s] time[%] time/visit[us]  region
 -       ALL    358,424 16,226   30.00   100.0        1848.88  ALL
 -       MPI    188,000  2,010    3.00    10.0        1492.54  MPI
 -       USR    170,400 12,200   18.00    60.0        1475.66  USR
 -       COM     48,024  2,012    3.00    10.0        1489.56  COM
 -       OMP        170      2    6.00    20.0     3000000.00  OMP

 *       ALL    190,424  2,216   30.00   100.0       13536.55  ALL-FLT
 -       MPI    188,000  2,010    3.00    10.0        1492.54  MPI-FLT
 +       FLT    168,240 14,010    0.00     0.0           0.21  FLT
 *       USR      2,400    200   18.00    60.0       90000.00  USR-FLT
 -       OMP        170      2    6.00    20.0     3000000.00  OMP-FLT
 *       COM         24      2    3.00    10.0     1498500.00  COM-FLT

 -       MPI    188,000  2,010    3.00    10.0        1492.54  MPI_Sendrecv
 +       USR    168,000 12,000    0.00     0.0           0.25  tiny(int*)
 +       COM     48,000  2,010    0.00     0.0           0.00  halo
 -       USR      2,400    200   18.00    60.0       90000.00  slow
 -       OMP        170      2    6.00    20.0     3000000.00  !$omp parallel @a.c:3
 -       COM         24      2    3.00    10.0     1498500.00  main
";
    assert_eq!(table(&score::score(&profile, Some(&filter), 0).unwrap(), "maxbuffer"), expected);
}

#[test]
fn each_sort_key_has_its_first_region() {
    let profile = profile(&RUN, |_| {});
    for (key, first) in [
        ("maxbuffer", "MPI_Sendrecv"),
        ("totaltime", "slow"),
        ("visits", "tiny(int*)"),
        ("timepervisit", "halo"),
        ("name", "@a.c:3"),
    ] {
        let table = table(&plain_score(&profile), key);
        let regions = table.rsplit("\n\n").next().unwrap();
        assert!(regions.lines().next().unwrap().ends_with(first), "{key}: {table}");
        assert!(table.contains("region\n         ALL"), "{key}: {table}");
    }
}

#[test]
fn a_visit_costs_its_records() {
    for (name, paradigm, bytes) in [
        ("solve", "compiler", 24),
        ("MPI_Send", "compiler", 24),
        ("MPI_Send", "mpi", 24 + 35),
        ("MPI_Recv_c", "mpi", 24 + 35),
        ("MPI_Irecv", "mpi", 24 + 63),
        ("MPI_Alltoallv", "mpi", 24 + 42),
        ("MPI_Reduce_local", "mpi", 24),
        ("MPI_Init", "mpi", 24),
        ("!$omp parallel @a.c:3", "openmp", 24 + 61),
        ("!$omp implicit barrier @a.c:3", "openmp", 24),
        ("solve", "sampling", 0),
    ] {
        assert_eq!(visit_bytes(name, paradigm, "Score-P 9.0", 0), bytes, "{name}");
    }
    assert_eq!(visit_bytes("solve", "compiler", "Score-P 9.0", 3), 24 + 2 * (5 + 30) + 9);
    let ours = "Score-P 9.0 (scorep-rs 1)";
    assert_eq!(visit_bytes("solve", "compiler", ours, 0), 26);
    assert_eq!(visit_bytes("MPI_Start", "mpi", ours, 0), 26 + 63);
}

#[test]
fn an_accelerator_shares_the_buffer_of_its_process() {
    let profile = profile(&RUN, |all| {
        all.location_groups[1].attributes.push(Attribute::new("Creating location group", "first"));
    });
    let score = plain_score(&profile);
    assert_eq!(score.unfiltered.all.max_buffer, score.unfiltered.all.bytes);
    assert_eq!(score.most_locations, 3);
}

#[test]
fn instances_count_as_their_dynamic_region() {
    let nodes = [
        (None, "step", "user", [0; 3], 3.0),
        (Some(0), "instance=1", "user", [1, 0, 0], 1.0),
        (Some(0), "instance=2", "user", [1, 0, 0], 2.0),
    ];
    let profile = profile(&nodes, |_| {});
    let [step] = &plain_score(&profile).regions[..] else { panic!("there is one region") };
    assert_eq!((step.region.name.as_str(), step.figures.visits), ("step", 2));
    assert_eq!(step.figures.seconds, 9.0);
}

#[test]
fn file_rules_spare_what_cannot_be_filtered() {
    let profile = profile(&RUN, |all| all.regions[3].paradigm = "sampling".into());
    let filter = filter("SCOREP_FILE_NAMES_BEGIN EXCLUDE * INCLUDE */main.c */other.c");
    assert_eq!(dropped(&score::score(&profile, Some(&filter), 0).unwrap()), ["tiny(int*)", "halo"]);
    assert_eq!(filter.unmatched_patterns(), ["*/other.c"]);
}

#[test]
fn generated_filters_drop_what_the_criteria_name() {
    let profile = profile(&RUN, |all| all.regions[3].name = "slow #1\nINCLUDE * \\".into());
    let slow = profile.definitions().regions[3].name.as_str();
    for (list, expected) in [
        ("", &["tiny(int*)"][..]),
        ("type=both", &["tiny(int*)", "halo"]),
        ("Type=COM", &["halo"]),
        ("bufferpercent=50", &[]),
        ("visits=12001", &[]),
        ("bufferabsolute=0.2", &[]),
        ("bufferpercent=0, timepervisit=1e5", &["tiny(int*)", slow]),
        ("all", &["main", "tiny(int*)", slow, "halo"]),
    ] {
        let generated = GeneratedFilter::new(&plain_score(&profile), &list.parse().unwrap());
        let filtered = score::score(&profile, Some(&filter(&generated.text)), 0).unwrap();
        assert_eq!(dropped(&filtered), expected, "{list}");
        let extended = GeneratedFilter::new(&filtered, &"visits=1e9".parse().unwrap());
        assert_eq!(extended.region_count, expected.len(), "{list}");
    }
}

#[test]
fn bad_criteria_are_quoted() {
    for item in
        ["visit=3", "visits", "visits=-1", "timepervisit=nan", "bufferpercent=101", "type=x"]
    {
        let message = item.parse::<score::Criteria>().unwrap_err();
        assert!(message.contains(&format!("'{item}'")), "{message}");
    }
}

#[test]
fn absurd_values_neither_overflow_nor_pass_for_times() {
    let huge = profile(&[(None, "main", "compiler", [u64::MAX; 3], 1.0)], |_| {});
    assert!(table(&plain_score(&huge), "name").contains("(warning: The memory requirements"));
    let timeless = profile(&[(None, "main", "compiler", [1; 3], f64::NAN)], |_| {});
    let error = score::score(&timeless, None, 0).err().unwrap();
    assert_eq!(error.to_string(), "the file is damaged: a time is not a finite number");
}

/// With a region id of two bytes, a visit uses up its bound.
#[test]
fn a_large_trace_has_room_for_the_header_and_the_flush_of_each_chunk() {
    const VISITS: u64 = 1 << 32;
    let nodes = [(None, "hot", "compiler", [VISITS, 0, 0], 1.0)];
    let profile =
        profile(&nodes, |all| all.attributes.push(Attribute::new("Creator", "scorep-rs")));
    let (events, header, padding, flush) = (26 * VISITS, 18, 23, 28);
    let least = events + (events >> 20) * (header + padding + flush);
    assert!((least..least + least / 1000).contains(&plain_score(&profile).trace_bytes));
}
