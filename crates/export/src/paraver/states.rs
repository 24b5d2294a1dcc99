//! What a thread is doing, in the numbers that Paraver's stock views expect.

use otf2::{Paradigm, RegionRef, RegionRole};
use rustc_hash::FxHashMap;

use crate::timeline::{Step, Steps};
use crate::{Error, Trace};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum State {
    Idle = 0,
    Running = 1,
    Receive = 3,
    Send = 4,
    Synchronization = 5,
    Probe = 6,
    ForkJoin = 7,
    Wait = 8,
    ImmediateSend = 10,
    ImmediateReceive = 11,
    Io = 12,
    Collective = 13,
    Unrecorded = 14,
    Other = 15,
    SendReceive = 16,
    Transfer = 17,
}

use State::*;

pub const LABELS: [(State, &str); 16] = [
    (Idle, "Idle"),
    (Running, "Running"),
    (Receive, "Waiting a message"),
    (Send, "Blocking Send"),
    (Synchronization, "Synchronization"),
    (Probe, "Test/Probe"),
    (ForkJoin, "Scheduling and Fork/Join"),
    (Wait, "Wait/WaitAll"),
    (ImmediateSend, "Immediate Send"),
    (ImmediateReceive, "Immediate Receive"),
    (Io, "I/O"),
    (Collective, "Group Communication"),
    (Unrecorded, "Tracing Disabled"),
    (Other, "Others"),
    (SendReceive, "Send Receive"),
    (Transfer, "Memory transfer"),
];

/// By how the name goes on after `MPI_`. The first match counts.
const MPI_CALLS: [(State, &[&str]); 9] = [
    (Other, &["Send_init", "Bsend_init", "Ssend_init", "Rsend_init", "Recv_init"]),
    (SendReceive, &["Sendrecv"]),
    (Send, &["Send", "Bsend", "Ssend", "Rsend"]),
    (Receive, &["Recv", "Mrecv"]),
    (ImmediateSend, &["Isend", "Ibsend", "Issend", "Irsend"]),
    (ImmediateReceive, &["Irecv", "Imrecv"]),
    (Wait, &["Wait"]),
    (Probe, &["Test", "Probe", "Iprobe", "Mprobe", "Improbe"]),
    (Io, &["File_"]),
];

fn state_in(trace: &Trace, id: RegionRef) -> State {
    use {Paradigm as P, RegionRole as R};
    let Some(region) = trace.definitions.get(id) else { return Running };
    let name = trace.region_name(id);
    let call = name.strip_prefix("MPI_").filter(|_| region.paradigm == P::MPI).unwrap_or_default();
    if let Some((state, _)) = MPI_CALLS.iter().find(|it| it.1.iter().any(|it| call.starts_with(it)))
    {
        return *state;
    }
    match (region.paradigm, region.role) {
        _ if name == "MEASUREMENT OFF" => Unrecorded,
        (_, R::BARRIER | R::IMPLICIT_BARRIER | R::TASK_WAIT | R::THREAD_WAIT) => Synchronization,
        (_, R::CRITICAL | R::ORDERED) => Synchronization,
        (_, R::COLL_ONE2ALL | R::COLL_ALL2ONE | R::COLL_ALL2ALL | R::COLL_OTHER) => Collective,
        (_, R::FILE_IO | R::FILE_IO_METADATA) => Io,
        (_, R::THREAD_CREATE | R::TASK_CREATE) => ForkJoin,
        (_, R::DATA_TRANSFER) => Transfer,
        (P::OPENMP | P::PTHREAD, R::WRAPPER) => Synchronization,
        (P::CUDA | P::HIP | P::OPENCL, R::WRAPPER) if name.contains("Synchronize") => {
            Synchronization
        }
        (P::CUDA | P::HIP | P::OPENCL, R::WRAPPER) | (P::MPI, _) => Other,
        _ => Running,
    }
}

pub fn by_region(trace: &Trace) -> FxHashMap<RegionRef, State> {
    trace.definitions.regions.iter().map(|it| (it.id, state_in(trace, it.id))).collect()
}

/// A lane's stretches of one state. A record has its end but is sorted by its start, so this reads
/// ahead of the events, with a reader of its own.
pub struct Stretches<'a> {
    steps: Steps<'a>,
    states: &'a FxHashMap<RegionRef, State>,
    open: Vec<State>,
    /// Outside all regions.
    outside: State,
    /// The start and state of the stretch under way.
    current: Option<(u64, State)>,
    now: u64,
}

impl<'a> Stretches<'a> {
    pub fn new(
        trace: &'a Trace,
        lane: usize,
        states: &'a FxHashMap<RegionRef, State>,
    ) -> Result<Self, Error> {
        let outside = if trace.lanes[lane].index == 0 { Running } else { Idle };
        Ok(Self {
            steps: Steps::new(trace, lane)?,
            states,
            open: Vec::new(),
            outside,
            current: None,
            now: 0,
        })
    }

    /// Start, end and state.
    pub fn read(&mut self) -> Result<Option<(u64, u64, State)>, Error> {
        while let Some((time, step)) = self.steps.read()? {
            self.now = time;
            match step {
                Step::Enter(region) => {
                    self.open.push(*self.states.get(&region).unwrap_or(&Running))
                }
                Step::Leave => drop(self.open.pop()),
                Step::Bound => {}
                Step::Reading(..) | Step::Transfer => continue,
            }
            let state = *self.open.last().unwrap_or(&self.outside);
            if self.current.is_none_or(|(_, before)| before != state)
                && let Some((start, before)) = self.current.replace((time, state))
                && start < time
            {
                return Ok(Some((start, time, before)));
            }
        }
        let last = self.current.take().filter(|&(start, _)| start < self.now);
        Ok(last.map(|(start, state)| (start, self.now, state)))
    }
}
