//! The commands on small profiles whose right values are plain to see.

use std::fs::{self, File};

use cubex::*;
use scorep_analysis::hierarchy::Origin;
use scorep_cube_tools::{Console, Tool, algebra, calltree, dump, info, remap, stat};

/// Per call node in pre-order: its caller, `name|paradigm|role`, and its own time by location.
type Nodes<'a> = &'a [(Option<usize>, &'a str, &'a [f64])];

const PLAIN: Nodes = &[
    (None, "app|measurement|artificial", &[1.0, 1.0]),
    (Some(0), "f(int, int)", &[2.0, 4.0]),
    (Some(1), "f(int, int)", &[3.0, 0.0]),
    (Some(0), "MPI_Send|mpi|point2point", &[4.0, 5.0]),
];

struct Folder(tempfile::TempDir);

impl Folder {
    fn with(nodes: Nodes, threads: usize) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("a", nodes, threads);
        folder
    }

    /// A node has one visit where it has time. The role `throttled` marks a region as such.
    fn write(&self, name: &str, nodes: Nodes, threads: usize) {
        let metric = |name, value_type| Metric::new(name, MetricKind::Exclusive, value_type, "");
        let mut all = Definitions {
            metrics: vec![metric("visits", ValueType::Uint64), metric("time", ValueType::Double)],
            system_nodes: vec![SystemNode::default()],
            ..Definitions::default()
        };
        for (parent, text, _) in nodes {
            let mut parts = text.split('|').map(String::from);
            let [name, paradigm, role] = [(); 3].map(|()| parts.next().unwrap_or_default());
            let mark = (role == "throttled").then(|| Attribute::new(THROTTLED_ATTRIBUTE, "true"));
            let region =
                all.regions.iter().position(|it| it.name == name).unwrap_or(all.regions.len());
            all.regions.push(Region {
                name,
                paradigm,
                role,
                attributes: Vec::from_iter(mark),
                ..Region::default()
            });
            all.call_nodes.push(CallNode::new(*parent, region));
        }
        let width = nodes[0].2.len();
        let group = |rank| LocationGroup { rank: rank as i64, ..LocationGroup::default() };
        all.location_groups = (0..width / threads).map(group).collect();
        let thread = |at| Location {
            group: at / threads,
            rank: (at % threads) as i64,
            ..Location::default()
        };
        all.locations = (0..width).map(thread).collect();
        let file = File::create(self.0.path().join(format!("{name}.cubex"))).unwrap();
        let mut writer = Writer::new(file, &all).unwrap();
        let (rows, times) = (Vec::from_iter(0..nodes.len()), nodes.iter().flat_map(|it| it.2));
        writer.begin_metric(0, &rows).unwrap();
        writer.write_values(&Vec::from_iter(times.clone().map(|&it| u64::from(it > 0.0)))).unwrap();
        writer.begin_metric(1, &rows).unwrap();
        writer.write_values(&Vec::from_iter(times.copied())).unwrap();
        writer.finish().unwrap();
    }

    /// `@name` is a file of this folder. Gives the notes, then the output or the error.
    fn run<T: Tool>(&self, line: &str) -> String {
        let word = |it: &str| it.strip_prefix('@').map_or(it.into(), |it| self.0.path().join(it));
        let tool =
            T::try_parse_from(["command"].into_iter().chain(line.split(' ')).map(word)).unwrap();
        let (mut out, mut err) = (Vec::new(), Vec::new());
        if let Err(error) = tool.run(&mut Console { name: "", out: &mut out, err: &mut err }) {
            out = format!("error: {error}").into();
        }
        String::from_utf8([err, out].concat()).unwrap()
    }

    /// The last column of `cube_dump`'s table.
    fn values(&self, line: &str) -> Vec<f64> {
        let table = self.run::<dump::Arguments>(&format!("-s csv2 {line}"));
        assert!(!table.contains("error"), "{table}");
        table.lines().filter_map(|it| it.rsplit_once(',')?.1.parse().ok()).collect()
    }
}

#[test]
fn dump_picks_call_paths_threads_and_scopes() {
    let folder = Folder::with(PLAIN, 1);
    for (flags, expected) in [
        ("-c 1-2", &[2.0, 4.0, 3.0, 0.0][..]),
        ("-c leafs -t 1", &[0.0, 5.0]),
        ("-c level<2 -t aggr -z incl", &[20.0, 9.0, 9.0]),
        ("-c roots,name=/t,.i/ -t 0", &[1.0, 2.0, 3.0]),
        ("-r -t aggr", &[18.0, 0.0, 0.0]),
    ] {
        assert_eq!(folder.values(&format!("-m time {flags} @a")), expected, "{flags}");
    }
    for flags in
        ["-c 9", "-c level", "-c name=/(/", "-t 2", "-t x", "-m absent", "-f absent", "-o @a.cubex"]
    {
        let error = folder.run::<dump::Arguments>(&format!("-m time {flags} @a"));
        assert!(error.starts_with("error") && error.contains("help: "), "{flags}: {error}");
    }
}

#[test]
fn stat_counts_recursion_once_and_quotes_names() {
    let folder = Folder::with(PLAIN, 1);
    let top = folder.run::<stat::Arguments>("-t 1 @a");
    assert_eq!(top.lines().nth(1), Some("\"f(int, int)\",3,9.00000,9.00000"));
    let routines = "Routine,time\nINCL(app),20\nEXCL(app),2\n\"f(int, int)\",9\nMPI_Send,9\n\n";
    assert_eq!(folder.run::<stat::Arguments>("@a"), routines);
    folder.write("b", &[(None, "main", &[5.0, 1.0, 4.0, 2.0, 3.0])], 1);
    let spread =
        "time,LEAF(main),5,15.0000,3.00000,2.50000,1.00000,2.00000,3.00000,4.00000,5.00000";
    assert_eq!(folder.run::<stat::Arguments>("-% -r main @b").lines().nth(1), Some(spread));
}

#[test]
fn small_call_paths_join_their_caller_or_siblings() {
    let folder = Folder::with(PLAIN, 1);
    let words = |text: String| text.split_whitespace().collect::<Vec<_>>().join(" ");
    let tree = words(folder.run::<calltree::Arguments>("-m time -t 20 -c -a @a"));
    assert!(
        tree.ends_with(
            "2 app COM:/app 9 + f(int, int) USR:/app/f(int, int) 9 + MPI_Send MPI:/app/MPI_Send"
        ),
        "{tree}"
    );
    let table = words(folder.run::<info::Arguments>("-m time:incl:0 -w -r time,0.2 @a"));
    assert!(
        table.starts_with("| time (0) | Visitors | Diff-Calltree | 10.0000 | 2 | * app"),
        "{table}"
    );
    assert!(
        table.contains("| 3.0000 | N/A | | | * ***** Aggregated 1 siblings (+0 children)"),
        "{table}"
    );
}

#[test]
fn workers_are_idle_in_serial_code_but_not_in_tasks() {
    let folder = Folder::with(
        &[
            (None, "main", &[7.0, 0.0, 0.0]),
            (Some(0), "!$omp parallel|openmp|parallel", &[10.0, 6.0, 7.0]),
            (Some(0), "TASKS|openmp|artificial", &[0.0, 0.0, 0.0]),
            (Some(2), "!$omp task|openmp|task", &[0.0, 4.0, 0.0]),
        ],
        3,
    );
    folder.run::<remap::Arguments>("-s -o @once @a");
    folder.run::<remap::Arguments>("-s -o @twice @once");
    for file in ["once", "twice"] {
        assert_eq!(folder.values(&format!("-m time -c 0 -z incl @{file}")), [17.0; 3]);
        assert_eq!(
            folder.values(&format!("-m omp_idle_threads -t 2 @{file}")),
            [7.0, 3.0, 0.0, 0.0]
        );
        assert_eq!(folder.values(&format!("-m omp_idle_threads -x excl -c 1 @{file}")), [0.0; 3]);
        assert!(!folder.run::<info::Arguments>(&format!("-l @{file}")).contains("mpi"));
    }
}

#[test]
fn throttling_is_named_and_causes_no_imbalance() {
    let nodes: Nodes = &[(None, "main", &[1.0, 3.0]), (Some(0), "tiny||throttled", &[3.0, 1.0])];
    let folder = Folder::with(nodes, 1);
    let output = folder.run::<remap::Arguments>("-s -o @b @a");
    assert!(output.contains("lower bounds for the throttled tiny"), "{output}");
    assert_eq!(folder.values("-m imbalance @b"), [0.0; 4]);
}

#[test]
fn only_standard_specifications_are_accepted() {
    let folder = Folder::with(PLAIN, 1);
    let with = |text: String| {
        fs::write(folder.0.path().join("my.spec"), text).unwrap();
        folder.run::<remap::Arguments>("-r @my.spec -o @b @a")
    };
    let own = Origin::Profile.specification();
    assert!(
        with(own.replace(">comp<", ">solver<"))
            .contains("my.spec': it defines the custom metrics solver")
    );
    assert!(with(own.replace("MPI_Start|", "")).contains("my.spec': its rules are not"));
    assert!(with(String::new()).contains("is no remapping specification"));
    assert!(!folder.0.path().join("b.cubex").exists());
    assert!(with(format!("\u{feff}{}", own.replace('\n', "\r\n"))).contains("successfully"));
    assert!(with(Origin::Trace.specification()).contains("successfully"));
}

#[test]
fn profiles_combine_across_names_paths_and_sizes() {
    let folder = Folder::with(PLAIN, 1);
    let other: Nodes = &[
        (None, "renamed|measurement|artificial", &[1.0]),
        (Some(0), "new", &[6.0]),
        (Some(0), "MPI_Send|mpi|point2point", &[1.0]),
    ];
    folder.write("b", other, 1);
    assert!(folder.run::<algebra::Diff>("-o @c @a @b").contains("counts as zero"));
    assert_eq!(folder.values("-m time -t 0 @c"), [0.0, 2.0, 3.0, 3.0, -6.0]);
    assert_eq!(folder.values("-m visits -t 0 @c"), [0.0, 1.0, 1.0, 0.0, -1.0]);
    folder.run::<algebra::Mean>("-c -o @c @a @b");
    assert_eq!(folder.values("-m visits @c"), [1.5, 1.0, 0.5, 1.5, 0.5]);
    folder.run::<algebra::Merge>("-o @c @a @b");
    assert_eq!(folder.values("-m time -t aggr @c"), [1.0, 0.0, 0.0, 1.0, 6.0]);

    folder.write("b", &[(None, "main", &[8.0, 8.0])], 1);
    folder.run::<remap::Arguments>("-s -o @b @b");
    folder.run::<algebra::Diff>("-o @c @a @b");
    assert!(
        folder.run::<calltree::Arguments>("-m time -i @c").contains("\n4               ALL ROOTS")
    );
}
