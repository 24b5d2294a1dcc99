//! Writes traces with known times. A tick is a microsecond, and the tests speak in ticks.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::PathBuf;

use otf2::{definitions as d, *};
use scorep_waits::{Analysis, Metric, Options, Unit, Values, analyse};
use tempfile::TempDir;

pub const WORLD: CommRef = CommRef(0);
pub const WINDOW: RmaWinRef = RmaWinRef(0);
const NO_TEXT: StringRef = StringRef::UNDEFINED;

type Events = Vec<(u64, Event<'static>)>;

/// Location `rank` is the main thread of that process.
pub struct Trace {
    ranks: usize,
    /// Process, kind and events.
    locations: Vec<(usize, LocationType, Events)>,
    regions: Vec<String>,
    /// Region and parent.
    contexts: Vec<(RegionRef, CallingContextRef)>,
    groups: Vec<(Paradigm, Vec<u64>)>,
    inter_comms: Vec<(CommRef, CommRef)>,
    has_window: bool,
    /// The location that is being written.
    current: usize,
}

impl Trace {
    pub fn new(ranks: usize) -> Self {
        Self {
            ranks,
            locations: (0..ranks)
                .map(|rank| (rank, LocationType::CPU_THREAD, Vec::new()))
                .collect(),
            regions: Vec::new(),
            contexts: Vec::new(),
            groups: vec![(Paradigm::MPI, (0..ranks as u64).collect())],
            inter_comms: Vec::new(),
            has_window: false,
            current: 0,
        }
    }

    pub fn with_window(self) -> Self {
        Self { has_window: true, ..self }
    }

    pub fn location(&mut self, rank: usize, kind: LocationType) -> usize {
        self.locations.push((rank, kind, Vec::new()));
        self.locations.len() - 1
    }

    pub fn thread(&mut self, rank: usize) -> usize {
        self.location(rank, LocationType::CPU_THREAD)
    }

    /// Its group has the same number.
    pub fn comm(&mut self, paradigm: Paradigm, locations: &[usize]) -> CommRef {
        self.groups.push((paradigm, locations.iter().map(|&it| it as u64).collect()));
        CommRef(self.groups.len() as u32 - 1)
    }

    pub fn inter_comm(&mut self, first: &[usize], second: &[usize]) -> CommRef {
        let sides = (self.comm(Paradigm::MPI, first), self.comm(Paradigm::MPI, second));
        self.inter_comms.push(sides);
        CommRef(1_000_000 + self.inter_comms.len() as u32 - 1)
    }

    pub fn on(&mut self, location: usize) -> &mut Self {
        self.current = location;
        self
    }

    pub fn at(&mut self, time: u64, event: Event<'static>) -> &mut Self {
        self.locations[self.current].2.push((time, event));
        self
    }

    pub fn region(&mut self, name: &str) -> RegionRef {
        let index = self.regions.iter().position(|it| it == name).unwrap_or_else(|| {
            self.regions.push(name.into());
            self.regions.len() - 1
        });
        RegionRef(index as u32)
    }

    /// For a path such as `~main/MPI_Recv`, in which `~` marks a sampled function.
    pub fn context(&mut self, path: &str) -> CallingContextRef {
        path.split('/').fold(CallingContextRef::UNDEFINED, |parent, name| {
            let key = (self.region(name), parent);
            let index = self.contexts.iter().position(|&it| it == key).unwrap_or_else(|| {
                self.contexts.push(key);
                self.contexts.len() - 1
            });
            CallingContextRef(index as u32)
        })
    }

    pub fn enter(&mut self, name: &str, time: u64) -> &mut Self {
        let region = self.region(name);
        self.at(time, Event::Enter { region })
    }

    pub fn leave(&mut self, name: &str, time: u64) -> &mut Self {
        let region = self.region(name);
        self.at(time, Event::Leave { region })
    }

    /// Events that start something lie at the call's start, and all others at its end.
    pub fn call(
        &mut self,
        name: &str,
        enter: u64,
        leave: u64,
        events: &[Event<'static>],
    ) -> &mut Self {
        self.enter(name, enter);
        for &event in events {
            let starts = matches!(event.name(), "MPI_SEND" | "MPI_ISEND" | "RMA_PUT")
                || event.name().ends_with("_BEGIN");
            self.at(if starts { enter } else { leave }, event);
        }
        self.leave(name, leave)
    }

    pub fn work(&mut self, name: &str, enter: u64, leave: u64) -> &mut Self {
        self.call(name, enter, leave, &[])
    }

    pub fn send(&mut self, receiver: usize, enter: u64, leave: u64) -> &mut Self {
        self.call(
            "MPI_Send",
            enter,
            leave,
            &[Event::MpiSend { receiver: receiver as u32, comm: WORLD, tag: 0, bytes: 8 }],
        )
    }

    pub fn receive(&mut self, sender: usize, enter: u64, leave: u64) -> &mut Self {
        self.call(
            "MPI_Recv",
            enter,
            leave,
            &[Event::MpiRecv { sender: sender as u32, comm: WORLD, tag: 0, bytes: 8 }],
        )
    }

    /// With root 0.
    pub fn collective(
        &mut self,
        operation: CollectiveOp,
        comm: CommRef,
        enter: u64,
        leave: u64,
    ) -> &mut Self {
        let bytes = if operation == CollectiveOp::BARRIER { 0 } else { 8 };
        let end =
            Event::MpiCollectiveEnd { operation, comm, root: 0, sent: bytes, received: bytes };
        self.call(&format!("MPI_{operation}"), enter, leave, &[Event::MpiCollectiveBegin {}, end])
    }

    pub fn barrier(&mut self, enter: u64, leave: u64) -> &mut Self {
        self.collective(CollectiveOp::BARRIER, WORLD, enter, leave)
    }

    pub fn write(&self) -> Written {
        let directory = tempfile::tempdir().unwrap();
        let paths = ArchivePaths::new(directory.path().join("traces.otf2"));
        fs::create_dir(paths.locations()).unwrap();
        for (id, (.., events)) in (0..).zip(&self.locations) {
            let file = File::create(paths.events(LocationRef(id))).unwrap();
            let mut writer = EventWriter::new(FileSink::new(file), ChunkSize::MIN);
            events.iter().for_each(|&(time, event)| writer.write(time, event).unwrap());
            writer.finish();
            writer.into_sink().into_file().unwrap();
        }
        let file = std::io::BufWriter::new(File::create(paths.global_definitions()).unwrap());
        let mut writer =
            DefinitionWriter::new(file, Anchor::new(ChunkSize::MIN, ChunkSize::MIN)).unwrap();
        self.definitions().into_iter().for_each(|it| writer.write(it).unwrap());
        writer.finish().unwrap().write(File::create(paths.anchor()).unwrap()).unwrap();
        Written { anchor: paths.anchor().into(), directory }
    }

    fn definitions(&self) -> Vec<Definition> {
        let clock =
            d::ClockProperties { ticks_per_second: 1_000_000, start: 0, length: 0, date: 0 };
        let mut all: Vec<Definition> = vec![clock.into()];
        for (id, name) in (0..).zip(&self.regions) {
            all.push(d::Text { id: StringRef(id), text: name.clone() }.into());
            let prefixes = [
                ("MPI_", Paradigm::MPI),
                ("!$omp", Paradigm::OPENMP),
                ("pthread", Paradigm::PTHREAD),
                ("cu", Paradigm::CUDA),
                ("~", Paradigm::SAMPLING),
            ];
            all.push(Definition::from(d::Region {
                id: RegionRef(id),
                name: StringRef(id),
                description: NO_TEXT,
                file: NO_TEXT,
                begin_line: 0,
                end_line: 0,
                canonical_name: StringRef(id),
                role: if name.starts_with("!$omp parallel") {
                    RegionRole::PARALLEL
                } else {
                    RegionRole::FUNCTION
                },
                paradigm: prefixes
                    .iter()
                    .find(|it| name.starts_with(it.0))
                    .map_or(Paradigm::COMPILER, |it| it.1),
                flags: RegionFlags::NONE,
            }));
        }
        for (id, &(region, parent)) in (0..).map(CallingContextRef).zip(&self.contexts) {
            let source = SourceCodeLocationRef::UNDEFINED;
            all.push(d::CallingContext { id, region, source, parent }.into());
        }
        for id in (0..self.ranks as u32).map(LocationGroupRef) {
            let (parent, creator) = (SystemTreeNodeRef::UNDEFINED, LocationGroupRef::UNDEFINED);
            all.push(
                d::LocationGroup {
                    id,
                    name: NO_TEXT,
                    kind: LocationGroupType::PROCESS,
                    parent,
                    creator,
                }
                .into(),
            );
        }
        for (id, &(rank, kind, ref events)) in (0..).map(LocationRef).zip(&self.locations) {
            let (events, group) = (events.len() as u64, LocationGroupRef(rank as u32));
            all.push(d::Location { id, name: NO_TEXT, kind, events, group }.into());
        }
        let group = |id, kind, paradigm, members| {
            d::Group {
                id: GroupRef(id),
                name: NO_TEXT,
                members,
                kind,
                paradigm,
                flags: GroupFlags::NONE,
            }
            .into()
        };
        for (id, paradigm, count) in [
            (1_000_000, Paradigm::MPI, self.ranks),
            (1_000_001, Paradigm::OPENMP, self.locations.len()),
        ] {
            all.push(group(id, GroupType::COMM_LOCATIONS, paradigm, (0..count as u64).collect()));
        }
        let (name, parent, flags) = (NO_TEXT, CommRef::UNDEFINED, CommFlags::NONE);
        for (id, (paradigm, members)) in (0..).zip(&self.groups) {
            all.push(group(id, GroupType::COMM_GROUP, *paradigm, members.clone()));
            all.push(d::Comm { id: CommRef(id), name, group: GroupRef(id), parent, flags }.into());
        }
        for (id, (first, second)) in (1_000_000..).map(CommRef).zip(&self.inter_comms) {
            let (group_a, group_b) = (GroupRef(first.0), GroupRef(second.0));
            all.push(d::InterComm { id, name, group_a, group_b, common: parent, flags }.into());
        }
        all.extend(
            self.has_window.then(|| {
                d::RmaWin { id: WINDOW, name, comm: WORLD, flags: RmaWinFlags::NONE }.into()
            }),
        );
        all
    }

    pub fn analyse(&self) -> Outcome {
        self.write().analyse(&Options::default())
    }
}

pub struct Written {
    pub anchor: PathBuf,
    pub directory: TempDir,
}

impl Written {
    pub fn analyse(&self, options: &Options) -> Outcome {
        Outcome::of(analyse(&self.anchor, options, &()).unwrap())
    }
}

pub struct Outcome {
    pub analysis: Analysis,
    pub values: Values,
}

impl Outcome {
    pub fn of(analysis: Analysis) -> Self {
        Self { values: analysis.values().unwrap(), analysis }
    }

    /// Compares all values of `metric`, each as call path below the root, location and ticks.
    #[track_caller]
    pub fn assert(&self, metric: Metric, expected: &[(&str, usize, u64)]) {
        let scale = if metric.unit() == Unit::Seconds { 1e6 } else { 1.0 };
        let found = self.values.of(metric).iter().map(|cell| {
            let path = self.analysis.path_name(cell.node);
            let path = path.trim_start_matches("/program").trim_start_matches('/').to_owned();
            (
                (path, self.analysis.location_ids[cell.location].0 as usize),
                (cell.value * scale).round() as u64,
            )
        });
        let expected =
            expected.iter().map(|&(path, location, ticks)| ((path.to_owned(), location), ticks));
        assert_eq!(found.collect::<BTreeMap<_, _>>(), expected.collect(), "{metric:?}");
    }
}
