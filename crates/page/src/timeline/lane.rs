//! Turns one location's events into stretches.

use otf2::definitions::Location;
use otf2::{CallingContextRef, Definitions, Event, LocationRef, RegionRef};
use rustc_hash::FxHashMap;
use scorep_waits::Listener;

use super::stretches::Stretches;
use super::{Recorder, lock};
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
    /// In nanoseconds since the start of the trace: its last event.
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
        let chain: Vec<_> = self.definitions.unwind(context).collect();
        self.frames.clear();
        chain.iter().rev().for_each(|&region| self.enter(region));
    }

    fn apply(&mut self, event: &Event) {
        match *event {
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

pub(super) struct Builder<'a> {
    recorder: &'a Recorder,
    id: LocationRef,
    position: usize,
    stack: Stack<'a>,
    stretches: Stretches,
    /// In nanoseconds since the start of the trace, as is `now`.
    drawn: u64,
    now: u64,
}

impl<'a> Builder<'a> {
    pub fn new(recorder: &'a Recorder, location: &Location, position: usize) -> Self {
        let nothing = Path { parent: NOTHING, region: RegionRef::UNDEFINED, kind: Kind::Idle };
        let stack = Stack {
            definitions: &recorder.definitions,
            is_stream: location.kind == otf2::LocationType::ACCELERATOR_STREAM,
            paths: vec![nothing],
            indices: FxHashMap::default(),
            frames: Vec::new(),
        };
        let (stretches, drawn) = (Stretches::new(recorder.room_per_lane), recorder.clock.from);
        Self { recorder, id: location.id, position, stack, stretches, drawn, now: 0 }
    }

    fn innermost(&self) -> u32 {
        self.stack.frames.last().map_or(NOTHING, |it| *it)
    }

    /// Up to now.
    fn draw(&mut self, path: u32) {
        let (kind, end) =
            (self.stack.paths[path as usize].kind, self.now.min(self.recorder.clock.to));
        self.stretches.push(end.saturating_sub(self.drawn), path, kind);
        self.drawn = self.drawn.max(end);
    }
}

impl Listener for Builder<'_> {
    fn event(&mut self, ticks: u64, event: &Event) {
        let clock = &self.recorder.clock;
        self.now = self.now.max(clock.nanoseconds(ticks));
        if self.now < clock.to && moves_the_stack(event) {
            let before = self.innermost();
            self.stack.apply(event);
            // Samples of one function make one bar, which has room for its name.
            if self.innermost() != before {
                self.draw(before);
            }
        }
    }

    fn finish(mut self: Box<Self>) {
        self.draw(self.innermost());
        self.stretches.close_block();
        let Self { recorder, id, position, stack, stretches, now, .. } = *self;
        lock(&recorder.lanes)[position] =
            Some(Lane { id, stretches, paths: stack.paths, end: now });
    }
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
