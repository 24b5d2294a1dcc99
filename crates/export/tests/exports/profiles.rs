use std::process::Command;

use cubex::*;
use scorep_export::{callgrind, csv, folded};
use tempfile::NamedTempFile;

use crate::{python, read_by};

/// Parent, name, file, visits and own seconds on the first of two ranks. The second takes twice
/// as long. The rows are in pre-order.
type Row<'a> = (Option<usize>, &'a str, &'a str, u64, f64);

const PROGRAM: &[Row] = &[
    (None, "app", "", 1, 0.0),
    (Some(0), "main", "a.c", 1, 1.0),
    (Some(1), "walk", "b.c", 2, 2.0),
    (Some(2), "walk", "b.c", 4, 4.0),
    (Some(1), "(1) a;b\nstep 5", "a.c", 1, 0.5),
    (Some(0), "THREADS", "", 0, 0.0),
    (Some(5), "hot", "a.c", 10, 0.25),
];

fn export(
    rows: &[Row],
    write: fn(&Profile, &mut dyn std::io::Write) -> Result<(), scorep_export::Error>,
) -> NamedTempFile {
    let region = |&(_, name, file, ..): &Row| Region {
        name: name.into(),
        file: file.into(),
        first_line: (!file.is_empty()).then_some(7),
        attributes: Vec::from_iter(
            (name == "hot").then(|| Attribute::new(THROTTLED_ATTRIBUTE, "true")),
        ),
        ..Default::default()
    };
    let first = |row: &Row| rows.iter().position(|it| it.1 == row.1).unwrap();
    let group =
        |rank| LocationGroup { rank, name: format!("MPI Rank {rank}"), ..Default::default() };
    let thread = |group| Location { group, name: "Master thread".into(), ..Default::default() };
    let definitions = Definitions {
        metrics: vec![
            Metric::new("visits", MetricKind::Exclusive, ValueType::Uint64, "occ"),
            Metric::new("time", MetricKind::Exclusive, ValueType::Double, "sec"),
            Metric::new("max_time", MetricKind::Exclusive, ValueType::MaxDouble, "sec"),
        ],
        regions: rows.iter().map(region).collect(),
        call_nodes: rows.iter().map(|row| CallNode::new(row.0, first(row))).collect(),
        system_nodes: vec![SystemNode::default()],
        location_groups: (0..2).map(group).collect(),
        locations: (0..2).map(thread).collect(),
        ..Default::default()
    };
    let (stored, all) = (NamedTempFile::new().unwrap(), Vec::from_iter(0..rows.len()));
    let mut writer = Writer::new(stored.as_file(), &definitions).unwrap();
    writer.begin_metric(0, &all).unwrap();
    rows.iter().for_each(|row| writer.write_values(&[row.3; 2]).unwrap());
    for metric in [1, 2] {
        writer.begin_metric(metric, &all).unwrap();
        rows.iter().for_each(|row| writer.write_values(&[row.4, 2.0 * row.4]).unwrap());
    }
    writer.finish().unwrap();
    let mut exported = NamedTempFile::new().unwrap();
    write(&Profile::open(stored.path()).unwrap(), &mut exported).unwrap();
    exported
}

#[test]
fn folded_stacks_have_one_line_and_one_count_each() {
    let expected = "\
app;main 3000000
app;main;walk 6000000
app;main;walk;walk 12000000
app;main;(1) a,b step_5 1500000
app;THREADS;hot [throttled] 750000
";
    assert_eq!(std::fs::read_to_string(export(PROGRAM, folded::write)).unwrap(), expected);
}

#[test]
fn callgrind_annotate_finds_the_own_and_the_inclusive_costs() {
    let file = export(PROGRAM, callgrind::write);
    let annotated = |flag: &str| {
        let flags = ["--auto=no", "--threshold=100", "--show-percs=no", flag];
        let text = read_by(Command::new("callgrind_annotate").args(flags).arg(file.path()));
        text.lines()
            .map(|line| Vec::from_iter(line.split_whitespace()).join(" "))
            .collect::<Vec<_>>()
    };
    let (own, whole) = (annotated("--inclusive=no"), annotated("--inclusive=yes"));
    for (lines, line) in [
        (&own, "Events recorded: time_ns visits"),
        (&own, "23,250,000,000 38 PROGRAM TOTALS"),
        (&own, "12,000,000,000 8 b.c:walk'2"),
        (&own, "1,500,000,000 2 a.c:(1) a;b step 5"),
        (&own, "750,000,000 20 a.c:hot [throttled]"),
        (&own, "0 2 ???:app"),
        (&whole, "23,250,000,000 38 ???:app"),
        (&whole, "22,500,000,000 16 a.c:main"),
        (&whole, "18,000,000,000 12 b.c:walk"),
    ] {
        assert!(lines.iter().any(|it| it == line), "no '{line}' in {lines:#?}");
    }
}

/// The cells, as Python's `csv` finds them.
fn cells(rows: &[Row], delimiter: char) -> Vec<Vec<String>> {
    let script = format!(
        "import csv, sys\n\
         for row in csv.reader(open(sys.argv[1], newline=''), delimiter='{delimiter}'): print(*row, sep='|')"
    );
    let text = read_by(&mut python(&script, export(rows, csv::write).path()));
    text.lines().map(|line| line.split('|').map(String::from).collect()).collect()
}

#[test]
fn csv_has_a_row_per_call_path_and_thread() {
    let rows: Vec<_> = cells(PROGRAM, ',').iter().map(|row| row.join("|")).collect();
    let keys =
        "path_id|parent_id|call_path|region|paradigm|file|line|throttled|rank|process|thread";
    assert_eq!(rows[0], format!("{keys}|visits|time|time_inclusive|max_time"));
    assert_eq!(rows[6], "2|1|app > main > walk|walk||b.c|7|0|1|MPI Rank 1|Master thread|2|4|12|4");
    assert_eq!(
        rows[13],
        "6|5|app > THREADS > hot|hot||a.c|7|1|0|MPI Rank 0|Master thread|10|0.25|0.25|0.25"
    );
    assert_eq!(rows.len(), 1 + 2 * PROGRAM.len());
}

#[test]
fn csv_keeps_names_text_and_counts_exact() {
    let names = ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", "a;=1", "a\n=1", "＝1", "f(\"é\", 1)"];
    let rows: Vec<Row> = names
        .iter()
        .zip(0..)
        .map(|(&name, at)| ((at > 0).then_some(0), name, name, u64::MAX, 1.0))
        .collect();
    for delimiter in [',', ';'] {
        for cell in cells(&rows, delimiter).concat() {
            assert!(!cell.trim_start().starts_with(['=', '+', '-', '@', '＝']), "{cell}");
        }
    }
    let rows = cells(&rows, ',');
    assert_eq!(
        [&rows[1][3], &rows[1][11], &rows[17][3]],
        ["'=1+1", &u64::MAX.to_string(), names[8]]
    );
}
