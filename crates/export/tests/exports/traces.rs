use std::fs::{self, File};
use std::path::PathBuf;

use otf2::{definitions as d, *};
use scorep_export::{Gaps, Trace, paraver, perfetto, write_file};
use tempfile::TempDir;

use crate::{python, read_by};

const START: u64 = 1000;
const TEXTS: [&str; 10] = [
    "main", "MPI_Send", "MPI_Recv", "a\nb é", "a.c", "host", "Rank 0", "Rank 1", "Master", "faults",
];
const MAIN: RegionRef = RegionRef(0);
const SEND: RegionRef = RegionRef(1);
const RECEIVE: RegionRef = RegionRef(2);
const ODD: RegionRef = RegionRef(3);
const WORLD: CommRef = CommRef(0);

type Events<'a> = &'a [(u64, Event<'a>)];

fn enter(region: RegionRef) -> Event<'static> {
    Event::Enter { region }
}

fn leave(region: RegionRef) -> Event<'static> {
    Event::Leave { region }
}

/// Two ranks, whose ticks are 10 ns. The calling contexts are `main`, `ODD` in it, `SEND` in that.
fn archive(ranks: [Events; 2]) -> (TempDir, PathBuf) {
    let directory = tempfile::tempdir().unwrap();
    let paths = ArchivePaths::new(directory.path().join("traces.otf2"));
    fs::create_dir(paths.locations()).unwrap();
    let file = File::create(paths.global_definitions()).unwrap();
    let mut writer =
        DefinitionWriter::new(file, Anchor::new(ChunkSize::MIN, ChunkSize::MIN)).unwrap();
    let mut define = |definition: Definition| writer.write(definition).unwrap();
    let none = StringRef::UNDEFINED;
    define(
        d::ClockProperties { ticks_per_second: 100_000_000, start: START, length: 0, date: 0 }
            .into(),
    );
    (0..)
        .zip(TEXTS)
        .for_each(|(id, text)| define(d::Text { id: StringRef(id), text: text.into() }.into()));
    let (host, parent) = (SystemTreeNodeRef(0), SystemTreeNodeRef::UNDEFINED);
    define(d::SystemTreeNode { id: host, name: StringRef(5), class: none, parent }.into());
    for id in [MAIN, SEND, RECEIVE, ODD] {
        let is_mpi = id == SEND || id == RECEIVE;
        let region = d::Region {
            id,
            name: StringRef(id.0),
            canonical_name: StringRef(id.0),
            description: none,
            file: StringRef(4),
            begin_line: if id == MAIN { 7 } else { 0 },
            end_line: 0,
            role: if is_mpi { RegionRole::POINT2POINT } else { RegionRole::FUNCTION },
            paradigm: if is_mpi { Paradigm::MPI } else { Paradigm::COMPILER },
            flags: RegionFlags::NONE,
        };
        define(region.into());
    }
    for (at, region) in (0_u32..).zip([MAIN, ODD, SEND]) {
        let (id, parent) = (CallingContextRef(at), CallingContextRef(at.wrapping_sub(1)));
        define(
            d::CallingContext { id, region, source: SourceCodeLocationRef::UNDEFINED, parent }
                .into(),
        );
    }
    for (rank, events) in (0..).zip(ranks) {
        let (group, id) = (LocationGroupRef(rank), LocationRef(rank.into()));
        let (kind, creator) = (LocationGroupType::PROCESS, LocationGroupRef::UNDEFINED);
        define(
            d::LocationGroup { id: group, name: StringRef(6 + rank), kind, parent: host, creator }
                .into(),
        );
        let (name, kind) = (StringRef(8), LocationType::CPU_THREAD);
        define(d::Location { id, name, kind, events: events.len() as u64, group }.into());
        let mut file = EventWriter::new(Vec::new(), ChunkSize::MIN);
        events.iter().for_each(|&(time, event)| file.write(START + time, event).unwrap());
        let _ = file.finish();
        fs::write(paths.events(id), file.into_sink()).unwrap();
    }
    for (id, kind) in
        [(GroupRef(0), GroupType::COMM_LOCATIONS), (GroupRef(1), GroupType::COMM_GROUP)]
    {
        let (paradigm, flags) = (Paradigm::MPI, GroupFlags::NONE);
        define(d::Group { id, name: none, members: vec![0, 1], kind, paradigm, flags }.into());
    }
    let (parent, flags) = (CommRef::UNDEFINED, CommFlags::NONE);
    define(d::Comm { id: WORLD, name: none, group: GroupRef(1), parent, flags }.into());
    let member = d::MetricMember {
        id: MetricMemberRef(0),
        name: StringRef(9),
        description: none,
        kind: MetricType::OTHER,
        mode: MetricMode::ACCUMULATED_START,
        value_type: Type::UINT64,
        base: Base::BINARY,
        exponent: 10,
        unit: none,
    };
    let (occurrence, recorder_kind) = (MetricOccurrence::SYNCHRONOUS, RecorderKind::CPU);
    define(
        d::MetricClass { id: MetricRef(0), members: vec![member.id], occurrence, recorder_kind }
            .into(),
    );
    define(member.into());
    writer.finish().unwrap().write(File::create(paths.anchor()).unwrap()).unwrap();
    (directory, paths.anchor().into())
}

/// The message has the stamps of its calls' bounds. Rank 1 dies within two regions.
fn exchange() -> (TempDir, PathBuf) {
    archive([
        &[
            (0, enter(MAIN)),
            (20, enter(SEND)),
            (20, Event::MpiSend { receiver: 1, comm: WORLD, tag: 9, bytes: 300 }),
            (25, leave(SEND)),
            (40, Event::Metric { metric: MetricRef(0), values: &[MetricValue::U64(3)] }),
            (40, leave(MAIN)),
        ],
        &[
            (1, enter(MAIN)),
            (5, enter(RECEIVE)),
            (30, Event::MpiRecv { sender: 0, comm: WORLD, tag: 9, bytes: 300 }),
            (30, leave(RECEIVE)),
            (31, leave(SEND)),
            (50, enter(ODD)),
        ],
    ])
}

fn seen_by_perfetto((directory, anchor): &(TempDir, PathBuf)) -> (String, Gaps) {
    let (trace, path) = (Trace::open(anchor).unwrap(), directory.path().join("out.pftrace"));
    let gaps = write_file(&path, |out| perfetto::write(&trace, out)).unwrap();
    let mut reader = python(include_str!("read_perfetto.py"), &path);
    (read_by(reader.env("PYTHONPATH", xtask::python::perfetto().unwrap())), gaps)
}

#[test]
fn perfetto_gets_nested_slices_a_flow_and_a_counter() {
    let expected = "\
Rank 0/Master 0 SLICE_BEGIN main compiler a.c:7
Rank 0/Master 200 SLICE_BEGIN MPI_Send mpi
Rank 0/Master 200 INSTANT send out=1 to=Rank 1 tag=9 bytes=300
Rank 0/Master 250 SLICE_END
Rank 0/faults (Master) 400 COUNTER 3072.0
Rank 0/Master 400 SLICE_END
Rank 1/Master 10 SLICE_BEGIN main compiler a.c:7
Rank 1/Master 50 SLICE_BEGIN MPI_Recv mpi
Rank 1/Master 300 INSTANT receive in=1 from=Rank 0 tag=9 bytes=300
Rank 1/Master 300 SLICE_END
Rank 1/Master 500 SLICE_BEGIN a\nb é compiler
Rank 1/Master 500 SLICE_END
Rank 1/Master 500 SLICE_END
";
    assert_eq!(seen_by_perfetto(&exchange()), (expected.into(), Gaps::default()));
}

#[test]
fn a_lost_or_cut_file_is_reported_and_costs_only_its_own_events() {
    let trace = exchange();
    let events = trace.0.path().join("traces/1.evt");
    let bytes = fs::read(&events).unwrap();
    fs::write(&events, &bytes[..bytes.len() - 8]).unwrap();
    let (text, gaps) = seen_by_perfetto(&trace);
    assert_eq!(gaps, Gaps { cut_lanes: 1, ..Gaps::default() });
    assert_eq!([text.matches("SLICE_BEGIN").count(), text.matches("SLICE_END").count()], [4, 4]);

    fs::remove_file(events).unwrap();
    let (text, gaps) = seen_by_perfetto(&trace);
    assert_eq!(gaps, Gaps { cut_lanes: 1, unmatched: 1, ..Gaps::default() });
    assert_eq!((text.lines().count(), gaps.warnings().len()), (5, 2));
}

#[test]
fn a_message_that_arrives_before_it_leaves_is_reported() {
    let send = Event::MpiSend { receiver: 1, comm: WORLD, tag: 0, bytes: 1 };
    let receive = Event::MpiRecv { sender: 0, comm: WORLD, tag: 0, bytes: 1 };
    let (_directory, anchor) = archive([
        &[(7, enter(SEND)), (8, send), (9, leave(SEND))],
        &[(1, enter(RECEIVE)), (2, receive), (3, leave(RECEIVE))],
    ]);
    let gaps = perfetto::write(&Trace::open(&anchor).unwrap(), &mut Vec::new()).unwrap();
    assert_eq!(gaps, Gaps { backward: 1, ..Gaps::default() });
}

#[test]
fn samples_open_and_close_the_frames_of_their_contexts() {
    let generator = InterruptGeneratorRef::UNDEFINED;
    let sample = |at, unwind_distance| Event::CallingContextSample {
        context: CallingContextRef(at),
        unwind_distance,
        generator,
    };
    let context = CallingContextRef(2);
    let events = [
        (1, sample(1, 3)),
        (2, sample(1, 1)),
        (3, sample(1, 2)),
        (4, Event::CallingContextEnter { context, unwind_distance: 2 }),
        (5, Event::CallingContextLeave { context }),
        (6, sample(0, 1)),
        (7, sample(0, 0)),
    ];
    let (text, _) = seen_by_perfetto(&archive([&events, &[]]));
    let lines = text.lines().filter_map(|it| it.strip_prefix("Rank 0/Master "));
    let slices: Vec<_> = lines.map(|it| it[..10].replace(" SLICE_", "")).collect();
    assert_eq!(slices.join(" "), "10B 10B 30E 30B 40B 50E 60E 70E");
}

#[test]
fn paraver_gets_sorted_states_events_and_a_message() {
    let (directory, anchor) = exchange();
    let path = directory.path().join("out");
    assert_eq!(paraver::write(&Trace::open(&anchor).unwrap(), &path).unwrap(), Gaps::default());
    let [records, labels, rows] = paraver::files(&path).map(|it| fs::read_to_string(it).unwrap());
    let expected = "\
#Paraver (01/01/1970 at 00:00):500_ns:1(2):1:2(1:1,1:1)
1:1:1:1:1:0:200:1
2:1:1:1:1:0:60000019:1
1:2:1:2:1:10:50:1
2:2:1:2:1:10:60000019:1
1:2:1:2:1:50:300:3
2:2:1:2:1:50:60000019:3
3:1:1:1:1:200:200:2:1:2:1:300:300:300:9
1:1:1:1:1:200:250:4
2:1:1:1:1:200:60000019:2
1:1:1:1:1:250:400:1
2:1:1:1:1:250:60000019:0
1:2:1:2:1:300:500:1
2:2:1:2:1:300:60000019:0
2:1:1:1:1:400:60000019:0
2:2:1:2:1:500:60000019:4
2:2:1:2:1:500:60000019:0
2:2:1:2:1:500:60000019:0
";
    assert_eq!(records, expected);
    assert!(
        labels.ends_with(
            "0 60000019 Region\nVALUES\n0 End\n1 main\n2 MPI_Send\n3 MPI_Recv\n4 a b é\n"
        )
    );
    assert!(rows.ends_with("LEVEL THREAD SIZE 2\nRank 0, Master\nRank 1, Master\n\n"));
}
