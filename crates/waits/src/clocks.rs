//! Repairs receives that are stamped before their sends, by a controlled logical clock.
//!
//! A process's clock jumps forward where it has to, which lengthens the receive, and then runs a
//! little slow until it is back on time. Its threads and GPU streams share that clock.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use crate::catalogue::Catalogue;
use crate::records::{Place, sorted};
use crate::spill::{Route, Sender, Stream, wire};

/// A clock that is ahead loses one tick in so many.
const RECOVERY: u64 = 100_000;

wire! {
    /// A process comes to a gate, or goes on from it.
    struct Passage {
        time: u64,
        departs: bool,
        gate: Place,
        process: u32,
        arrivals: u32,
        departures: u32,
    }

    /// From `time` on, the location's clock is `shift` ticks ahead of its stamps.
    #[derive(Copy)]
    struct Jump {
        location: u32,
        time: u64,
        shift: u64,
    }
}

sorted! {
    Passage: |it| -> (u64, bool, Place, u32) { (it.time, it.departs, it.gate, it.process) } to Route::Leader;
    Jump: |it| -> (u32, u64, u64) { (it.location, it.time, it.shift) } to Route::Location(it.location);
}

/// No departure may come before any arrival. Each is a process and a time.
pub(crate) struct Gate<'a> {
    pub id: Place,
    pub arrivals: &'a [(u32, u64)],
    pub departures: &'a [(u32, u64)],
}

impl Gate<'_> {
    pub fn send(&self, passages: &mut Sender<Passage>) {
        let (arrivals, departures) = (self.arrivals.len() as u32, self.departures.len() as u32);
        if arrivals > 0 && departures > 0 {
            for (departs, all) in [(false, self.arrivals), (true, self.departures)] {
                for &(process, time) in all {
                    passages.send(&Passage {
                        time,
                        departs,
                        gate: self.id,
                        process,
                        arrivals,
                        departures,
                    });
                }
            }
        }
    }
}

impl Jump {
    #[inline(always)]
    fn apply(&self, time: u64) -> u64 {
        time.saturating_add(self.shift.saturating_sub(time.saturating_sub(self.time) / RECOVERY))
    }
}

/// Applies one location's jumps to its stamps, which come in order.
pub(crate) struct Clock {
    latest: Jump,
    next: u64,
}

impl Clock {
    pub fn new(location: u32, jumps: &mut Stream<Jump>) -> Self {
        let mut clock = Self { latest: Jump { location, time: 0, shift: 0 }, next: 0 };
        while jumps.next_if(|it| it.location < location).is_some() {}
        clock.advance(0, jumps);
        clock
    }

    #[inline(always)]
    pub fn correct(&mut self, time: u64, jumps: &mut Stream<Jump>) -> u64 {
        if time >= self.next {
            self.advance(time, jumps);
        }
        if self.latest.shift == 0 { time } else { self.latest.apply(time) }
    }

    #[cold]
    fn advance(&mut self, time: u64, jumps: &mut Stream<Jump>) {
        let location = self.latest.location;
        while let Some(jump) = jumps.next_if(|it| it.location == location && it.time <= time) {
            self.latest = jump;
        }
        self.next =
            jumps.peek().filter(|it| it.location == location).map_or(u64::MAX, |it| it.time);
    }
}

#[derive(Default)]
struct OpenGate {
    arrived: u32,
    departed: u32,
    latest: u64,
    held: Vec<u32>,
}

#[derive(Default)]
struct Process {
    clock: Jump,
    /// Its passages from the first that a gate holds up. They span no more than the clocks' error.
    queue: VecDeque<Passage>,
}

struct Replay<'a> {
    catalogue: &'a Catalogue,
    processes: Vec<Process>,
    gates: FxHashMap<Place, OpenGate>,
    jumps: Sender<'a, Jump>,
    count: u64,
}

/// Replays all passages in an order of cause and effect. Returns how often a clock had to jump.
pub(crate) fn find_jumps(
    catalogue: &Catalogue,
    passages: Stream<Passage>,
    jumps: Sender<Jump>,
) -> u64 {
    let processes = catalogue.processes.iter().map(|_| Process::default()).collect();
    let mut replay = Replay { catalogue, processes, gates: FxHashMap::default(), jumps, count: 0 };
    let mut ready = Vec::new();
    for passage in passages {
        let queue = &mut replay.processes[passage.process as usize].queue;
        ready.extend(queue.is_empty().then_some(passage.process));
        queue.push_back(passage);
        while let Some(process) = ready.pop() {
            replay.go_on(process, &mut ready);
        }
    }
    // Processes that still hold each other up were matched wrongly, as records are missing.
    replay.count
}

impl Replay<'_> {
    fn go_on(&mut self, index: u32, ready: &mut Vec<u32>) {
        let process = &mut self.processes[index as usize];
        while let Some(passage) = process.queue.front() {
            let gate = self.gates.entry(passage.gate).or_default();
            let time = process.clock.apply(passage.time);
            if !passage.departs {
                gate.latest = gate.latest.max(time);
                gate.arrived += 1;
                if gate.arrived == passage.arrivals {
                    ready.append(&mut gate.held);
                }
            } else if gate.arrived < passage.arrivals {
                return gate.held.push(index);
            } else {
                if gate.latest > time {
                    process.clock =
                        Jump { location: 0, time: passage.time, shift: gate.latest - passage.time };
                    self.count += 1;
                    for &location in &self.catalogue.processes[index as usize].locations {
                        self.jumps.send(&Jump { location, ..process.clock });
                    }
                }
                gate.departed += 1;
                if gate.departed == passage.departures {
                    self.gates.remove(&passage.gate);
                }
            }
            process.queue.pop_front();
        }
    }
}
