//! Parts on disk: old files stay readable, and bad ones are named as such.

use std::sync::Arc;

use scorep_model::*;

/// Written by format version 1. `UPDATE_EXPECT=1` rewrites it, which is right only until that
/// version is released.
const VERSION_1: &[u8] = include_bytes!("version-1.part");
const HEADER_SIZE: usize = 24;

fn sample() -> Part {
    let binary = Arc::new(Binary { path: "/opt/app".into(), build_id: vec![0xab, 0xcd] });
    let address = |offset| CodeAddress { binary: binary.clone(), offset };
    let source = Source { file: "größe.f90".into(), first_line: Some(3), last_line: Some(9) };
    let named = Name::Function { name: "grid::size".into(), linker_name: "__grid_MOD_size".into() };
    let region = |name, place, paradigm, role| Region { name, place, paradigm, role };
    let label = |label| Place::Source(Source::file(label));
    let path = |parent, region, visits| CallPath {
        parent,
        region: RegionId(region),
        parameters: vec![Parameter { name: "n".into(), value: ParameterValue::Signed(-1) }],
        values: Values { visits, ticks: 900, bytes_sent: 8, ..Values::default() },
        amounts: vec![(MetricId(0), 64)],
    };
    let (main, parallel) = (Place::Function(address(0x1040)), Place::Instruction(address(0x1100)));
    Part {
        labels: Default::default(),
        process: Process {
            rank: Some(3),
            machine: "Linux".into(),
            host: "n01".into(),
            program: Program { path: "/opt/app".into(), arguments: vec!["-n".into(), "5".into()] },
            ticks_per_second: 2.8e9,
        },
        regions: vec![
            region(Name::Given("app".into()), label(""), Paradigm::Measurement, Role::Artificial),
            region(Name::Symbol("main".into()), main, Paradigm::Compiler, Role::Function),
            region(
                Name::Construct("!$omp parallel".into()),
                parallel,
                Paradigm::OpenMp,
                Role::Parallel,
            ),
            region(named, Place::Source(source), Paradigm::Compiler, Role::Function),
            region(Name::Given("free".into()), label("LIBC"), Paradigm::Pthread, Role::Deallocate),
        ],
        metrics: vec![Metric {
            name: "bytes_put".into(),
            description: String::new(),
            unit: "bytes".into(),
            value_type: ValueType::Count,
        }],
        locations: vec![
            Location {
                kind: ThreadKind::Main,
                call_paths: vec![path(None, 0, 1), path(Some(0), 1, 1), path(Some(1), 3, 10_000)],
            },
            Location { kind: ThreadKind::OpenMp(vec![1, 2]), call_paths: vec![path(None, 0, 0)] },
            Location { kind: ThreadKind::Pthread(1), call_paths: Vec::new() },
        ],
        notes: Notes {
            throttled: vec![RegionId(3)],
            unmatched_patterns: vec!["solve*".into()],
            dropped_events: 7,
            collapsed_depth: Some(100_000),
            remarks: [("kept".into(), ["MPI_Send".into()].into())].into(),
        },
        trace: Some(Trace {
            start: 100,
            end: 1000,
            clock_offsets: vec![ClockOffset { time: 200, offset: -5 }],
            locations: vec![TracedLocation { index: 0, kind: ThreadKind::Main, events: 20_004 }],
            definitions: vec![
                Definition::Text("-n".into()),
                Definition::Communicator(Communicator {
                    key: 7,
                    parent: Some(1),
                    name: "rows".into(),
                    members: Members::Group((0..4).collect()),
                }),
                Definition::Team { paradigm: Paradigm::OpenMp, locations: vec![0, 1] },
                Definition::Attribute { name: "ThreadId".into(), description: String::new() },
                Definition::Window(Window { key: 8, communicator: 7, name: "halo".into() }),
                Definition::Group((1..3).collect()),
                Definition::File("old.dat".into()),
                Definition::FileHandle(FileHandle { key: 9, communicator: 7, path: "a".into() }),
            ],
            lacks_events: false,
            reuses_locations: true,
        }),
    }
}

fn to_bytes(part: &Part) -> Vec<u8> {
    let mut bytes = Vec::new();
    part.write_to(&mut bytes).unwrap();
    bytes
}

fn error(bytes: &[u8]) -> String {
    Part::read_from(bytes).unwrap_err().to_string()
}

#[test]
fn reads_what_it_wrote() {
    assert_eq!(Part::read_from(&to_bytes(&sample())[..]).unwrap(), sample());
}

#[test]
fn reads_version_1() {
    if std::env::var_os("UPDATE_EXPECT").is_some() {
        return std::fs::write("tests/version-1.part", to_bytes(&sample())).unwrap();
    }
    assert_eq!(Part::read_from(VERSION_1).unwrap(), sample());
}

#[test]
fn reads_the_labels_of_version_2() {
    let mut part = sample();
    part.labels.groups.insert(RegionId(1), "module".into());
    part.labels.topologies.push(Topology {
        name: "ring".into(),
        dimensions: vec![Dimension { name: "x".into(), size: 3, is_periodic: true }],
        places: [(ThreadKind::Main, vec![2])].into(),
    });
    assert_eq!(Part::read_from(&to_bytes(&part)[..]).unwrap(), part);
    assert_eq!(Part::read_from(&include_bytes!("version-2.part")[..]).unwrap(), part);

    part.labels.topologies[0].dimensions[0].size = 2;
    assert!(error(&to_bytes(&part)).contains("outside the topology 'ring'"));
}

/// Counters are further variants, and so need no version of their own.
#[test]
fn reads_counters() {
    let mut part = sample();
    let counter = Counter::total(Origin::Papi, "PAPI_TOT_INS", "Instructions");
    part.metrics.push(counter.in_profile());
    let trace = part.trace.as_mut().unwrap();
    trace.locations.push(TracedLocation { index: 1, kind: ThreadKind::Metrics, events: 2 });
    trace.definitions.push(Definition::Counters(CounterSet {
        members: vec![Counter { mode: Mode::Absolute(Span::UntilNext), ..counter }],
        timing: Timing::AnyTime,
        scope: Scope::Host,
        recorder: Some(1),
    }));
    assert_eq!(Part::read_from(std::fs::File::open("tests/counters.part").unwrap()).unwrap(), part);
}

#[test]
fn reads_a_checkpoint_of_version_1() {
    let calls = vec![OpenCall { depth: 0, region: RegionId(1), since: 0.5 }];
    let checkpoint = Checkpoint {
        part: sample(),
        ending: Ending::Signal("SIGTERM".into()),
        world_size: 4,
        profile_name: Some("profile.cubex".into()),
        has_trace: true,
        seconds: 2.0,
        positions: vec![Position { thread: ThreadKind::Main, met_ending: true, calls }],
        tails: vec![EventTail { offset: 1 << 20, bytes: vec![1, 2] }],
    };
    let path = "tests/version-1.checkpoint";
    if std::env::var_os("UPDATE_EXPECT").is_some() {
        checkpoint.write_to(std::fs::File::create(path).unwrap()).unwrap();
    }
    assert_eq!(Checkpoint::read_from(std::fs::File::open(path).unwrap()).unwrap(), checkpoint);
}

#[test]
fn notices_a_cut_anywhere() {
    for length in 0..VERSION_1.len() {
        assert_eq!(error(&VERSION_1[..length]), "it is cut short");
    }
}

#[test]
fn notices_any_flipped_bit() {
    for bit in 0..VERSION_1.len() * 8 {
        let mut bytes = VERSION_1.to_vec();
        bytes[bit / 8] ^= 1 << (bit % 8);
        let error = error(&bytes);
        assert!(bit / 8 < HEADER_SIZE || error.contains("checksum"), "{error}");
    }
}

#[test]
fn names_foreign_newer_and_overlong_files() {
    assert_eq!(error(b"SCOREP_REGION_NAMES_BEGIN"), "it is not a part file");
    assert!(error(b"SCOREPrs\x09\0\0\0").starts_with("it has format version 9,"));
    assert!(error(&[VERSION_1, b"\n"].concat()).contains("longer than its header says"));
}

#[test]
fn checks_every_index() {
    let check = |spoil: fn(&mut Part), expected| {
        let mut part = sample();
        spoil(&mut part);
        let read = Part::read_from(&to_bytes(&part)[..]);
        assert!(matches!(&read, Err(ReadError::Invalid(fault)) if *fault == expected), "{read:?}");
    };
    fn path(part: &mut Part, index: usize) -> &mut CallPath {
        &mut part.locations[0].call_paths[index]
    }
    let orphan = InvalidPart::Parent { location: 0, call_path: 1 };
    check(|part| part.regions.clear(), InvalidPart::NoProgram);
    check(|part| part.locations.clear(), InvalidPart::NoThread);
    check(|part| part.process.ticks_per_second = 0.0, InvalidPart::ClockRate(0.0));
    check(|part| part.notes.throttled.push(RegionId(5)), InvalidPart::UnknownRegion(5));
    check(|part| path(part, 2).region = RegionId(6), InvalidPart::UnknownRegion(6));
    check(|part| path(part, 0).region = RegionId(1), InvalidPart::Root { location: 0 });
    check(|part| path(part, 0).parent = Some(0), InvalidPart::Root { location: 0 });
    check(|part| path(part, 1).parent = Some(1), orphan.clone());
    check(|part| path(part, 1).parent = None, orphan);
}

#[test]
fn a_checkpoint_is_checked_like_a_part() {
    let calls = vec![OpenCall { depth: 0, region: RegionId(1), since: 0.5 }];
    let whole = Checkpoint {
        part: sample(),
        ending: Ending::Signal("SIGTERM".into()),
        world_size: 4,
        profile_name: Some("profile.cubex".into()),
        has_trace: true,
        seconds: 2.0,
        positions: vec![Position { thread: ThreadKind::Main, met_ending: true, calls }],
        tails: vec![EventTail { offset: 0, bytes: vec![1, 2] }],
    };
    let read = |spoil: fn(&mut Checkpoint)| {
        let (mut checkpoint, mut bytes) = (whole.clone(), Vec::new());
        spoil(&mut checkpoint);
        checkpoint.write_to(&mut bytes).unwrap();
        Checkpoint::read_from(&bytes[..]).map_err(|error| error.to_string())
    };
    assert_eq!(read(|_| {}).unwrap(), whole);
    assert!(read(|it| it.world_size = 3).unwrap_err().contains("rank 3 of 3"));
    assert!(read(|it| it.tails.clear()).unwrap_err().contains("event files"));
    assert!(read(|it| it.positions[0].calls[0].region.0 = 9).unwrap_err().contains("region 9"));
}
