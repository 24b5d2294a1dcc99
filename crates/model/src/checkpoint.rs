//! What a process leaves on disk in case it never gets to the merge.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{InvalidPart, Part, RegionId, ThreadKind};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Checkpoint {
    /// Everything since the start, as if all open regions had been left.
    pub part: Part,
    pub ending: Ending,
    /// Of `MPI_COMM_WORLD`; 1 outside an MPI job.
    pub world_size: u32,
    /// The profile's file name, if the job wants one.
    pub profile_name: Option<String>,
    pub has_trace: bool,
    /// Since the start of the process.
    pub seconds: f64,
    /// Of the threads that were inside some region.
    pub positions: Vec<Position>,
    /// One for each of the trace's locations, in their order.
    pub tails: Vec<EventTail>,
}

/// Why a checkpoint was written.
///
/// Stored checkpoints hold the position of a variant: add new ones at the end.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ending {
    /// The interval had passed, and the process went on.
    Unknown,
    /// By its name, such as `SIGSEGV`.
    Signal(String),
    /// `_exit`, `_Exit` or `quick_exit`.
    ImmediateExit,
    /// Fortran's `error stop`, or an error of its runtime.
    ErrorStop,
    MpiAbort,
    NoFinalize,
}

impl fmt::Display for Ending {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Unknown => out.write_str("was killed or is still running"),
            Self::Signal(name) => write!(out, "got {name}"),
            Self::ImmediateExit => out.write_str("called _exit"),
            Self::ErrorStop => out.write_str("stopped with a Fortran error"),
            Self::MpiAbort => out.write_str("called MPI_Abort"),
            Self::NoFinalize => out.write_str("ended without calling MPI_Finalize"),
        }
    }
}

/// Where a thread stood.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Position {
    pub thread: ThreadKind,
    /// The [`Ending`] happened on this thread.
    pub met_ending: bool,
    /// Outermost first. Of more than [`Self::MAX_CALLS`], the middle is left out.
    pub calls: Vec<OpenCall>,
}

impl Position {
    pub const MAX_CALLS: usize = 100;
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct OpenCall {
    /// Counts from 0.
    pub depth: u64,
    pub region: RegionId,
    /// When it was entered, in seconds since the start of the process.
    pub since: f64,
}

/// What completes an event file. The bytes before `offset` are on disk, and never change.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct EventTail {
    pub offset: u64,
    pub bytes: Vec<u8>,
}

impl Checkpoint {
    /// Checks the part and every further index.
    pub fn validate(&self) -> Result<(), InvalidPart> {
        self.part.validate()?;
        let mut calls = self.positions.iter().flat_map(|position| &position.calls);
        if let Some(call) = calls.find(|call| call.region.index() >= self.part.regions.len()) {
            return Err(InvalidPart::UnknownRegion(call.region.0));
        }
        let rank = self.part.process.rank.unwrap_or(0);
        if rank >= self.world_size || self.world_size > Self::MAX_WORLD_SIZE {
            return Err(InvalidPart::Rank { rank, size: self.world_size });
        }
        let traced = self.part.trace.as_ref().map_or(0, |trace| trace.locations.len());
        if traced != self.tails.len() {
            return Err(InvalidPart::Tails);
        }
        Ok(())
    }

    /// Recovery lists the missing ranks, so a damaged size must not be believed.
    const MAX_WORLD_SIZE: u32 = 1 << 24;
}
