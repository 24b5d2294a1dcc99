//! One instrumented function and the state of its probes.

use std::ops::Range;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use scorep_model::RegionId;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Probe {
    /// A call that one byte switches off: GCC's `-mfentry` or an XRay sled.
    Patchable,
    /// `-finstrument-functions`, which a table look-up switches off.
    Portable,
}

/// A function only ever moves down this list.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
pub enum State {
    Throttleable,
    /// Recorded for good.
    Pinned,
    /// Entries are off and ignored; returns stay on for the frames that are still open.
    Closing,
    Off,
}

pub struct Function {
    state: AtomicU8,
    /// Meaningless for a function that was off from the start.
    pub region: RegionId,
    /// A split-off `.part`, which adds no visit when its own function calls it.
    pub is_part: bool,
    pub stack_bias: usize,
    pub probe: Probe,
    /// What the entry probe reports.
    pub site: usize,
    /// The end of the code, if a symbol tells it.
    pub end: Option<usize>,
    /// The stubs that the probes call.
    pub stubs: Range<usize>,
    pub linker_name: Option<Box<str>>,
}

impl Function {
    pub fn new(site: usize, probe: Probe, state: State) -> Self {
        Self {
            state: AtomicU8::new(state as u8),
            region: RegionId::PROGRAM,
            is_part: false,
            stack_bias: 0,
            probe,
            site,
            end: None,
            stubs: 0..0,
            linker_name: None,
        }
    }

    #[inline(always)]
    pub fn is_recorded(&self) -> bool {
        self.state.load(Relaxed) <= State::Pinned as u8
    }

    pub fn is(&self, state: State) -> bool {
        self.state.load(Relaxed) == state as u8
    }

    /// Tells whether this call made the move.
    pub fn advance(&self, from: State, to: State) -> bool {
        self.is(from) && self.state.compare_exchange(from as u8, to as u8, Relaxed, Relaxed).is_ok()
    }

    /// Protects a caller of MPI or OpenMP, without which their call paths would say little.
    pub fn pin(&self) {
        self.advance(State::Throttleable, State::Pinned);
    }
}
