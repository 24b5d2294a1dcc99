//! Seeded properties of the writer and the reader. The OTF2 library judges both in `tests/suites`.

use std::fs::{self, File};
use std::path::PathBuf;

use otf2::*;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};
use tempfile::TempDir;

type Written = (u64, Event<'static>, Vec<Attribute>);

/// Numbers of every encoded length, and the one that means "undefined".
fn number() -> impl Strategy<Value = u64> {
    prop_oneof![(any::<u64>(), 0..64).prop_map(|(bits, shift)| bits >> shift), Just(u64::MAX)]
}

fn event() -> impl Strategy<Value = Event<'static>> {
    (0..6, number(), number(), number()).prop_map(|(kind, a, b, c)| {
        let (region, comm) = (RegionRef(a as u32), CommRef(b as u32));
        match kind {
            0 => Event::Enter { region },
            1 => Event::Leave { region },
            2 => Event::MpiIsend { receiver: a as u32, comm, tag: c as u32, bytes: b, request: c },
            3 => Event::MpiIrecvRequest { request: a },
            4 => Event::ParameterInt { parameter: ParameterRef(b as u32), value: a as i64 },
            _ => Event::MpiCollectiveBegin {},
        }
    })
}

/// Long attribute lists need the long form of a record's length.
fn attributes() -> impl Strategy<Value = Vec<Attribute>> {
    let attribute = |(id, bits)| Attribute { id: AttributeRef(id), value: Value::U64(bits) };
    let values = prop_oneof![4 => Just(vec![]), 1 => prop::collection::vec(number(), 1..50)];
    values.prop_map(move |values| (0..).zip(values).map(attribute).collect())
}

/// Times rise or stay. A repeated history fills several chunks.
fn history(repeats: std::ops::Range<usize>) -> impl Strategy<Value = Vec<Written>> {
    let step = prop_oneof![Just(0), 1..1_u64 << 40];
    (prop::collection::vec((step, event(), attributes()), 0..60), repeats).prop_map(|(steps, n)| {
        let mut time = 0;
        let at_its_time = |(step, event, attributes): &Written| {
            time += step;
            (time, *event, attributes.clone())
        };
        steps.iter().cycle().take(steps.len() * n).map(at_its_time).collect()
    })
}

struct Stored {
    paths: ArchivePaths,
    _directory: TempDir,
}

impl Stored {
    fn new(histories: &[Vec<Written>]) -> Self {
        let directory = tempfile::tempdir().unwrap();
        let paths = ArchivePaths::new(directory.path().join("traces.otf2"));
        fs::create_dir(paths.locations()).unwrap();
        let file = File::create(paths.global_definitions()).unwrap();
        let anchor = Anchor::new(ChunkSize::MIN, ChunkSize::MIN);
        let mut global = DefinitionWriter::new(file, anchor).unwrap();
        let name = StringRef(0);
        global.write(definitions::Text { id: name, text: "thread".into() }).unwrap();
        for (id, history) in (0..).map(LocationRef).zip(histories) {
            let mut writer = EventWriter::new(Vec::new(), ChunkSize::MIN);
            for (time, event, attributes) in history {
                match *event {
                    Event::Enter { region } if attributes.is_empty() => writer.enter(*time, region),
                    Event::Leave { region } if attributes.is_empty() => writer.leave(*time, region),
                    other => writer.write_with(*time, other, attributes).unwrap(),
                }
            }
            let (events, kind) = (writer.finish().events, LocationType::CPU_THREAD);
            fs::write(paths.events(id), writer.sink()).unwrap();
            let group = LocationGroupRef(0);
            global.write(definitions::Location { id, name, kind, events, group }).unwrap();
        }
        global.finish().unwrap().write(File::create(paths.anchor()).unwrap()).unwrap();
        Self { paths, _directory: directory }
    }

    fn first_file(&self) -> PathBuf {
        self.paths.events(LocationRef(0))
    }

    /// How many of `expected` the first location delivers, and the error that ended it, if any.
    fn delivered(&self, expected: &[Written]) -> (usize, Option<Error>) {
        let mut count = 0;
        let mut read = || {
            let archive = Archive::open(self.paths.anchor())?;
            let mut events = archive.events(LocationRef(0))?;
            while let Some(Record { time, event, attributes, .. }) = events.read()? {
                let (expected_time, expected_event, expected_attributes) = &expected[count];
                assert_eq!((time, event), (*expected_time, *expected_event), "event {count}");
                assert_eq!(attributes, expected_attributes, "event {count}");
                count += 1;
            }
            Ok(())
        };
        let error = read().err();
        (count, error)
    }

    fn read_everything(&self) -> Result<(), Error> {
        let archive = Archive::open(self.paths.anchor())?;
        let definitions = archive.definitions()?;
        let mut events = archive.merged_events(definitions.locations.iter().map(|it| it.id))?;
        while events.read()?.is_some() {}
        Ok(())
    }
}

proptest! {
    #![proptest_config(Config {
        cases: 48, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Config::default()
    })]

    #[test]
    fn events_come_back_as_written(history in history(1..400)) {
        let (count, error) = Stored::new(std::slice::from_ref(&history)).delivered(&history);
        prop_assert!(error.is_none(), "{error:?}");
        prop_assert_eq!(count, history.len());
    }

    #[test]
    fn merging_sorts_by_time_and_then_location(all in prop::collection::vec(history(1..3), 0..9)) {
        let stored = Stored::new(&all);
        let keys = |(location, history): (u64, &Vec<Written>)| -> Vec<_> {
            history.iter().map(|it| (it.0, location)).collect()
        };
        let mut expected: Vec<_> = (0..).zip(&all).flat_map(keys).collect();
        expected.sort_unstable();

        let archive = Archive::open(stored.paths.anchor()).unwrap();
        let mut events = archive.merged_events((0..all.len() as u64).map(LocationRef)).unwrap();
        let mut found = Vec::new();
        while let Some(record) = events.read().unwrap() {
            found.push((record.time, record.location.0));
        }
        prop_assert_eq!(found, expected);
    }

    #[test]
    fn a_cut_file_is_reported_and_a_repair_keeps_what_was_delivered(
        history in history(1..400), cut: Index,
    ) {
        let stored = Stored::new(std::slice::from_ref(&history));
        let file = File::options().read(true).write(true).open(stored.first_file()).unwrap();
        // The last byte follows the mark that ends the file.
        let length = cut.index(file.metadata().unwrap().len() as usize - 1) as u64;
        file.set_len(length).unwrap();
        let (before, error) = stored.delivered(&history);
        let problem = error.as_ref().map(Error::problem);
        prop_assert!(matches!(problem, Some(&Problem::Cut { at }) if at == length), "{error:?}");

        prop_assert_eq!(repair(file, ChunkSize::MIN).unwrap().events, before as u64);
        let (after, error) = stored.delivered(&history);
        prop_assert_eq!((after, error.is_none()), (before, true));
    }

    #[test]
    fn damage_is_read_or_refused_with_the_name_of_a_file(
        history in history(1..2), damage in prop::collection::vec(any::<(Index, Index, u8)>(), 30),
    ) {
        let stored = Stored::new(&[history]);
        let files =
            [stored.paths.anchor().into(), stored.paths.global_definitions(), stored.first_file()];
        for (file, position, byte) in damage {
            let path: &PathBuf = file.get(&files);
            let whole = fs::read(path).unwrap();
            let mut damaged = whole.clone();
            *position.get_mut(&mut damaged) = byte;
            fs::write(path, damaged).unwrap();
            if let Err(message) = stored.read_everything().map_err(|error| error.to_string()) {
                prop_assert!(["traces", "cause: ", "help: "].iter().all(|it| message.contains(it)));
            }
            fs::write(path, whole).unwrap();
        }
    }
}

#[test]
fn an_unknown_record_is_skipped() {
    let known = |time| (time, Event::Enter { region: RegionRef(7) }, vec![]);
    let stored = Stored::new(&[vec![known(1), (2, Event::OmpJoin {}, vec![]), known(3)]]);
    let mut bytes = fs::read(stored.first_file()).unwrap();
    let join = bytes.windows(2).position(|record| record == [25, 0]).unwrap();
    bytes[join] = 200;
    fs::write(stored.first_file(), bytes).unwrap();
    let (count, error) = stored.delivered(&[known(1), known(3)]);
    assert_eq!((count, error.is_none()), (2, true));
}
