//! Reads one location's events into stretches.

use otf2::{Archive, CallingContextRef, Definitions, Event, LocationRef, Problem, RegionRef};
use rustc_hash::FxHashMap;

use super::Clock;
use super::stretches::Stretches;
use crate::regions::Kind;

/// A deeper call counts as made from this depth.
const DEEPEST: usize = 63;

/// The path of a location that is in no region.
pub(super) const NOTHING: u32 = 0;

#[derive(Clone, Copy)]
pub(super) struct Path {
    pub parent: u32,
    pub region: RegionRef,
    pub kind: Kind,
}

pub(super) struct Lane {
    pub id: LocationRef,
    pub stretches: Stretches,
    /// A parent comes before its children.
    pub paths: Vec<Path>,
    /// In nanoseconds since the start of the trace: its last event, or the first after the window.
    pub end: u64,
}

struct Stack<'a> {
    definitions: &'a Definitions,
    is_stream: bool,
    paths: Vec<Path>,
    indices: FxHashMap<(u32, RegionRef), u32>,
    frames: Vec<u32>,
}

impl Stack<'_> {
    fn enter(&mut self, region: RegionRef) {
        let parent = self.frames[..self.frames.len().min(DEEPEST)].last().map_or(NOTHING, |it| *it);
        let path = *self.indices.entry((parent, region)).or_insert_with(|| {
            let kind = kind_of(self.definitions, region, self.is_stream);
            self.paths.push(Path { parent, region, kind });
            self.paths.len() as u32 - 1
        });
        self.frames.push(path);
    }

    fn leave(&mut self, region: RegionRef) {
        if let Some(at) =
            self.frames.iter().rposition(|&it| self.paths[it as usize].region == region)
        {
            self.frames.truncate(at);
        }
    }

    /// A sampled program names its whole stack with each event.
    fn become_context(&mut self, context: CallingContextRef) {
        let definitions = self.definitions;
        let upwards =
            std::iter::successors(definitions.get(context), |it| definitions.get(it.parent));
        let chain: Vec<_> = upwards.take(definitions.calling_contexts.len()).collect();
        self.frames.clear();
        chain.iter().rev().for_each(|context| self.enter(context.region));
    }

    fn apply(&mut self, event: Event) {
        match event {
            Event::Enter { region } => self.enter(region),
            Event::Leave { region } => self.leave(region),
            Event::CallingContextEnter { context, .. }
            | Event::CallingContextSample { context, .. } => self.become_context(context),
            Event::CallingContextLeave { context } => {
                self.become_context(context);
                self.frames.pop();
            }
            _ => {}
        }
    }
}

/// The body of an OpenMP construct is computation; only its management and its waiting are not.
fn kind_of(definitions: &Definitions, region: RegionRef, is_stream: bool) -> Kind {
    use otf2::RegionRole as Role;
    let Some(region) = definitions.get(region) else { return Kind::Computation };
    let by_paradigm = Kind::of_paradigm(&region.paradigm.to_string());
    match region.role {
        Role::ARTIFICIAL if is_stream => Kind::Idle,
        Role::ARTIFICIAL => Kind::Measurement,
        _ if is_stream => Kind::Gpu,
        Role::FILE_IO | Role::FILE_IO_METADATA => Kind::Io,
        Role::PARALLEL
        | Role::LOOP
        | Role::SECTION
        | Role::TASK
        | Role::TASK_UNTIED
        | Role::MASTER
        | Role::SINGLE_SBLOCK
        | Role::CRITICAL_SBLOCK
        | Role::ORDERED_SBLOCK
        | Role::WORKSHARE
            if by_paradigm == Kind::Threads =>
        {
            Kind::Computation
        }
        _ => by_paradigm,
    }
}

pub(super) fn read(
    archive: &Archive,
    definitions: &Definitions,
    location: &otf2::definitions::Location,
    clock: &Clock,
    room: usize,
) -> Result<Lane, otf2::Error> {
    let nothing = Path { parent: NOTHING, region: RegionRef::UNDEFINED, kind: Kind::Idle };
    let mut stack = Stack {
        definitions,
        is_stream: location.kind == otf2::LocationType::ACCELERATOR_STREAM,
        paths: vec![nothing],
        indices: FxHashMap::default(),
        frames: Vec::new(),
    };
    let (mut stretches, mut drawn, mut now) = (Stretches::new(room), clock.from, 0);
    let mut draw = |stack: &Stack, now: u64| {
        let (path, end) = (stack.frames.last().map_or(NOTHING, |it| *it), now.min(clock.to));
        stretches.push(end.saturating_sub(drawn), path, stack.paths[path as usize].kind);
        drawn = drawn.max(end);
    };
    let mut scan = || {
        let mut events = archive.events(location.id)?;
        while let Some(record) = events.read()? {
            now = now.max(clock.nanoseconds(record.time));
            if now >= clock.to {
                break;
            }
            if moves_the_stack(&record.event) {
                draw(&stack, now);
                stack.apply(record.event);
            }
        }
        Ok::<_, otf2::Error>(())
    };
    if let Err(error) = scan() {
        // What a crash has left is shown; the report says that it is cut off.
        match error.problem() {
            Problem::Cut { .. } => {}
            Problem::Io(cause) if cause.kind() == std::io::ErrorKind::NotFound => {}
            _ => return Err(error),
        }
    }
    draw(&stack, now);
    stretches.close_block();
    Ok(Lane { id: location.id, stretches, paths: stack.paths, end: now })
}

fn moves_the_stack(event: &Event) -> bool {
    matches!(
        event,
        Event::Enter { .. }
            | Event::Leave { .. }
            | Event::CallingContextEnter { .. }
            | Event::CallingContextLeave { .. }
            | Event::CallingContextSample { .. }
    )
}
