//! Writes the trace of a stencil code: a ring of ranks that exchange halos, compute unevenly and
//! reduce. A quarter of its events are MPI operations that have to be matched, and most calls that
//! can wait do.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use otf2::{definitions as d, *};

const RANKS: u32 = 16;
const EVENTS_PER_STEP: u64 = 34;
const STEP_TICKS: u64 = 20_000;
const REGIONS: [&str; 7] =
    ["step", "compute", "kernel", "MPI_Irecv", "MPI_Isend", "MPI_Waitall", "MPI_Allreduce"];
const WORLD: CommRef = CommRef(0);

/// Returns how many events it wrote, which is about `events`.
pub fn write(anchor: &Path, events: u64) -> io::Result<u64> {
    let (paths, steps) = (ArchivePaths::new(anchor), events / EVENTS_PER_STEP / u64::from(RANKS));
    fs::create_dir_all(paths.locations())?;
    let mut written = 0;
    for rank in 0..RANKS {
        let file = File::create(paths.events(LocationRef(rank.into())))?;
        let mut writer = EventWriter::new(FileSink::new(file), ChunkSize::MIN);
        (0..steps).for_each(|step| write_step(&mut writer, rank, step));
        written += writer.events();
        writer.finish();
        writer.into_sink().into_file()?;
    }
    let file = File::create(paths.global_definitions())?;
    let mut writer = DefinitionWriter::new(file, Anchor::new(ChunkSize::MIN, ChunkSize::MIN))?;
    definitions(steps).into_iter().try_for_each(|definition| writer.write(definition))?;
    writer.finish()?.write(File::create(anchor)?)?;
    Ok(written)
}

fn write_step(writer: &mut EventWriter<FileSink>, rank: u32, step: u64) {
    let [whole, compute, kernel, irecv, isend, waitall, allreduce] =
        [0, 1, 2, 3, 4, 5, 6].map(RegionRef);
    let (start, comm) = (step * STEP_TICKS, WORLD);
    let computed = |rank: u32| start + 2000 + (u64::from(rank) * 7919 + step * 104_729) % 9973;
    let peers = [(rank + 1) % RANKS, (rank + RANKS - 1) % RANKS];
    let call = |writer: &mut EventWriter<_>, region, enter, leave, events: &[Event]| {
        writer.enter(enter, region);
        events.iter().for_each(|&event| writer.write(leave, event).expect("the event is small"));
        writer.leave(leave, region);
    };
    writer.enter(start, whole);
    for request in 0..2 {
        call(
            writer,
            irecv,
            start + 10 * request,
            start + 10 * request + 5,
            &[Event::MpiIrecvRequest { request }],
        );
    }
    writer.enter(start + 100, compute);
    (1..=4).for_each(|part| writer.visit(start + 400 * part, start + 400 * part + 300, kernel));
    writer.leave(computed(rank), compute);
    for (request, receiver) in (2..).zip(peers) {
        let (time, sent) = (
            computed(rank) + 10 * request,
            Event::MpiIsend { receiver, comm, tag: 0, bytes: 4096, request },
        );
        call(writer, isend, time, time + 5, &[sent]);
    }
    let arrived = computed(rank).max(computed(peers[0])).max(computed(peers[1])) + 100;
    let received = |side: usize| Event::MpiIrecv {
        sender: peers[side],
        comm,
        tag: 0,
        bytes: 4096,
        request: side as u64,
    };
    let completed = |request| Event::MpiIsendComplete { request };
    call(
        writer,
        waitall,
        computed(rank) + 50,
        arrived,
        &[received(0), received(1), completed(2), completed(3)],
    );
    let (operation, end) = (CollectiveOp::ALLREDUCE, start + 15_000 + u64::from(rank));
    writer.enter(arrived + 10, allreduce);
    writer.write(arrived + 10, Event::MpiCollectiveBegin {}).expect("the event is small");
    let reduced = Event::MpiCollectiveEnd { operation, comm, root: NO_ROOT, sent: 8, received: 8 };
    writer.write(end, reduced).expect("the event is small");
    writer.leave(end, allreduce);
    writer.leave(end + 10, whole);
}

fn definitions(steps: u64) -> Vec<Definition> {
    let (name, length) = (StringRef::UNDEFINED, steps * STEP_TICKS);
    let clock = d::ClockProperties { ticks_per_second: 1_000_000_000, start: 0, length, date: 0 };
    let mut all: Vec<Definition> = vec![clock.into()];
    for (id, text) in (0..).zip(REGIONS) {
        all.push(d::Text { id: StringRef(id), text: text.into() }.into());
        all.push(Definition::from(d::Region {
            id: RegionRef(id),
            name: StringRef(id),
            description: name,
            file: name,
            begin_line: 0,
            end_line: 0,
            canonical_name: name,
            role: RegionRole::FUNCTION,
            paradigm: if text.starts_with("MPI_") { Paradigm::MPI } else { Paradigm::COMPILER },
            flags: RegionFlags::NONE,
        }));
    }
    for group in (0..RANKS).map(LocationGroupRef) {
        let (parent, creator) = (SystemTreeNodeRef::UNDEFINED, LocationGroupRef::UNDEFINED);
        all.push(
            d::LocationGroup { id: group, name, kind: LocationGroupType::PROCESS, parent, creator }
                .into(),
        );
        let (id, events) = (LocationRef(group.0.into()), steps * EVENTS_PER_STEP);
        all.push(d::Location { id, name, kind: LocationType::CPU_THREAD, events, group }.into());
    }
    for (id, kind) in (0..).map(GroupRef).zip([GroupType::COMM_LOCATIONS, GroupType::COMM_GROUP]) {
        let (members, paradigm) = ((0..RANKS.into()).collect(), Paradigm::MPI);
        all.push(d::Group { id, name, members, kind, paradigm, flags: GroupFlags::NONE }.into());
    }
    let (parent, flags) = (CommRef::UNDEFINED, CommFlags::NONE);
    all.push(d::Comm { id: WORLD, name, group: GroupRef(1), parent, flags }.into());
    all
}
