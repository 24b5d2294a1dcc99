//! The only stage that reads events: it turns one location's into a call tree, and into records of
//! all that involves other locations.

mod messages;
mod samples;
mod teams;
mod threads;
mod tree;
mod windows;

use otf2::{Event, StringRef};

use crate::catalogue::{Catalogue, Location};
use crate::clocks::{Clock, Jump};
use crate::matching::{Operations, Posts};
use crate::pipeline::Job;
use crate::records::*;
use crate::regions::{self, Kind};
use crate::result::NodeDefinition;
use crate::spill::{Sender, Stream};
use crate::{Listener, Metric};
use tree::{Frame, Tree};

/// Progress is reported after so many events.
const STRIDE: u64 = 1 << 16;

/// What the scan of a shard reads and writes.
pub(crate) struct Ports<'a> {
    pub posts: Posts<'a>,
    pub stretches: Option<Sender<'a, Stretch>>,
    pub forks_made: Sender<'a, Fork>,
    pub forks: Stream<'a, Fork>,
    pub jumps: Stream<'a, Jump>,
}

impl<'a> Ports<'a> {
    pub fn new(
        operations: &'a Operations,
        forks: Stream<'a, Fork>,
        jumps: Stream<'a, Jump>,
        forks_made: Sender<'a, Fork>,
    ) -> Self {
        let stretches = operations.keeps_history.then(|| operations.stretches.sender());
        Self { posts: Posts::new(operations), stretches, forks_made, forks, jumps }
    }
}

/// What is left to say of a location.
#[derive(Default)]
pub(crate) struct Scanned {
    pub nodes: Vec<NodeDefinition>,
    pub program: Option<StringRef>,
    /// The time of its last event, and its last point.
    pub end: (u64, Place),
    pub events: u64,
    /// Changes whenever the call path of one of its forks does.
    pub fork_checksum: u64,
}

struct Scanner<'a, 'p> {
    catalogue: &'a Catalogue,
    location: &'a Location,
    ports: &'p mut Ports<'a>,
    tree: Tree<'a>,
    now: u64,
    /// Holds the latest point.
    stretch: Stretch,
    messages: messages::State,
    windows: windows::State,
    teams: teams::State,
    samples: samples::State,
    /// When the latest wait for the GPU ended.
    device_synced: u64,
    result: Scanned,
}

pub(crate) fn scan<'a>(
    job: &'a Job,
    index: u32,
    ports: &mut Ports<'a>,
    advance: &dyn Fn(u64),
) -> Scanned {
    let catalogue = job.catalogue;
    let location = &catalogue.locations[index as usize];
    let below_root = if location.is_stream { regions::KERNELS } else { regions::THREADS };
    let mut scanner = Scanner {
        catalogue,
        location,
        ports,
        tree: Tree::new(catalogue, (!location.is_main).then_some(below_root)),
        now: 0,
        stretch: Stretch { place: Place::start_of(index), times: Vec::new() },
        messages: Default::default(),
        windows: Default::default(),
        teams: Default::default(),
        samples: Default::default(),
        device_synced: 0,
        result: Scanned::default(),
    };
    let mut listener = job.visitor.listener(location.id);
    if let Err(error) = scanner.read(job.archive, listener.as_deref_mut(), advance) {
        if error.is_loss() {
            let lost = u64::from(location.events > 0 || !error.is_absent());
            scanner.ports.posts.tally.add(index, Metric::CutLocations, PathId::ROOT, lost);
        } else {
            job.cluster.report(error.into());
        }
    }
    if let Some(listener) = listener {
        listener.finish();
    }
    advance(scanner.result.events % STRIDE);
    scanner.finish()
}

impl Scanner<'_, '_> {
    fn index(&self) -> u32 {
        self.stretch.place.location()
    }

    #[inline(never)]
    fn read(
        &mut self,
        archive: &otf2::Archive,
        mut listener: Option<&mut (dyn Listener + '_)>,
        advance: &dyn Fn(u64),
    ) -> Result<(), otf2::Error> {
        let mut events = archive.events(self.location.id)?;
        let mut clock = Clock::new(self.index(), &mut self.ports.jumps);
        loop {
            // Left where it is: a copy of a record that was just written stalls the processor.
            let read = events.read();
            let Ok(Some(record)) = &read else { return read.map(drop) };
            // Interpolated clock offsets can round a tick backwards.
            self.now = self.now.max(clock.correct(record.time, &mut self.ports.jumps));
            if self.result.events == 0 {
                self.tree.charged = self.now;
            }
            self.result.events += 1;
            if self.result.events.is_multiple_of(STRIDE) {
                advance(STRIDE);
            }
            if let Some(listener) = &mut listener {
                listener.event(record.time, &record.event);
            }
            match record.event {
                Event::Enter { region } => self.enter(region.0),
                Event::Leave { region } => self.leave(region.0),
                ref other => self.other_event(other),
            }
        }
    }

    #[inline(never)]
    fn other_event(&mut self, event: &Event) {
        match *event {
            _ if self.context_event(event) => {}
            Event::ProgramBegin { name, .. } => self.result.program = Some(name),
            _ if self.location.is_stream => {}
            _ => {
                let _known = self.message_event(event)
                    || self.team_event(*event)
                    || self.thread_event(*event)
                    || self.window_event(*event);
            }
        }
    }

    #[inline(always)]
    fn enter(&mut self, region: u32) {
        if self.catalogue.throttled.contains(region)
            || (self.teams.is_opening() && self.open_team(region))
        {
            return;
        }
        self.tree.charge(self.now);
        self.tree.push(region, self.now);
        if self.catalogue.has_windows && self.tree.top().kind.is_mpi() {
            self.enter_library();
        }
    }

    #[inline(always)]
    fn leave(&mut self, region: u32) {
        if self.catalogue.throttled.contains(region) {
            return;
        }
        for _ in 0..self.tree.frames_through(region) {
            self.pop();
        }
    }

    #[inline(always)]
    fn pop(&mut self) {
        if self.tree.top().kind != Kind::Plain || self.location.is_stream {
            self.end_special(*self.tree.top());
        }
        self.tree.charge(self.now);
        self.tree.stack.pop();
    }

    #[inline(never)]
    fn end_special(&mut self, frame: Frame) {
        match frame.kind {
            Kind::Artificial => {}
            _ if self.location.is_stream => self.overlap_on_device(&frame, false),
            Kind::Parallel => self.close_team(frame),
            Kind::ExplicitBarrier => self.team_barrier(&frame, Pattern::ExplicitBarrier),
            Kind::ImplicitBarrier => self.team_barrier(&frame, Pattern::ImplicitBarrier),
            // Of nested calls, such as the runtime's and the driver's, the innermost waits.
            Kind::DeviceSync if self.device_synced <= frame.enter => {
                self.device_synced = self.now;
                self.overlap_on_device(&frame, true);
            }
            kind if kind.is_mpi() => self.end_mpi_call(&frame),
            _ => {}
        }
    }

    fn overlap_on_device(&mut self, frame: &Frame, is_waiter: bool) {
        let process = self.location.process;
        if self.catalogue.processes[process as usize].has_streams {
            let call =
                Call { place: self.point(), path: frame.path, enter: frame.enter, leave: self.now };
            let metric = Metric::DeviceWait;
            self.ports.posts.overlaps.send(&Overlap {
                process,
                on_device: true,
                is_waiter,
                metric,
                call,
            });
        }
    }

    /// Starts the next point. It lies where time was last charged: at the start of the open call.
    fn point(&mut self) -> Place {
        self.stretch.place = self.stretch.place.next();
        if let Some(stretches) = &mut self.ports.stretches {
            self.tree.take_recent(&mut self.stretch.times);
            stretches.send(&self.stretch);
        }
        self.stretch.place
    }

    /// A new point, and the open call so far.
    fn call(&mut self) -> Call {
        let top = *self.tree.top();
        let enter = if top.is_floor() { self.now } else { top.enter };
        Call { place: self.point(), path: top.path, enter, leave: self.now }
    }

    /// A new point that takes no time.
    fn instant(&mut self) -> Call {
        self.tree.charge(self.now);
        Call { enter: self.now, ..self.call() }
    }

    fn count(&mut self, metric: Metric, value: u64) {
        let (location, path) = (self.index(), self.tree.top().path);
        self.ports.posts.tally.add(location, metric, path, value);
    }

    /// Closes what a crash has left open.
    fn finish(mut self) -> Scanned {
        self.teams.is_cut_short = true;
        self.end_teams();
        self.close_to_floor();
        self.hand_over_requests();
        let end = self.instant();
        self.end_serial_time(&end);
        let index = self.index();
        if self.location.is_main && self.result.events > 0 {
            self.ports.posts.tally.add(index, Metric::Visits, PathId::ROOT, 1);
        }
        let nodes = self.tree.finish(index, &mut self.ports.posts.tally);
        Scanned { nodes, end: (self.now, end.place), ..self.result }
    }

    fn close_to_floor(&mut self) {
        while !self.tree.top().is_floor() {
            self.pop();
        }
    }
}
