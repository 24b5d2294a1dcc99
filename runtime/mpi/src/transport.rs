//! Our own messages, on a communicator that the program never sees.
//!
//! A rank that cannot go on tells all others, whose sends and receives then fail at once. All meet
//! again in [`PrivateCommunicator::settle`], where they take whatever is still on its way to them.

use std::ffi::c_int;

use scorep_model::{Transport, TransportError};

use crate::library::Library;
use crate::status::{Room, Status};
use crate::{Code, Handle};

/// Counts are `int`s, so a message travels in pieces. The last is shorter than this.
const PIECE: usize = 1 << 30;
const TAG: c_int = 0;
const GIVING_UP: c_int = 1;

pub struct PrivateCommunicator {
    pub mpi: &'static Library,
    handle: Handle,
    rank: u32,
    size: u32,
    /// The first rank that is known to have given up.
    lost: Option<u32>,
    /// The requests by which this rank says that it has.
    farewells: Vec<Handle>,
}

impl PrivateCommunicator {
    pub fn new(mpi: &'static Library, handle: Handle) -> Result<Self, Code> {
        mpi.comm_set_errhandler.call(handle, mpi.handles.errors_return)?;
        let (mut rank, mut size) = (0, 0);
        mpi.comm_rank.call(handle, &raw mut rank)?;
        mpi.comm_size.call(handle, &raw mut size)?;
        Ok(Self { mpi, handle, rank, size, lost: None, farewells: Vec::new() })
    }

    pub fn barrier(&self) {
        // If it fails, so does the next message, and that is reported.
        self.mpi.barrier.call(self.handle).ok();
    }

    pub fn abort(&self) -> Result<(), Code> {
        self.mpi.abort.call(self.handle, 1)
    }

    pub fn free(mut self) {
        self.mpi.comm_free.call(&raw mut self.handle).ok();
    }

    /// Ends a series of steps that all ranks take. Tells whether none of them gave up.
    pub fn settle(&mut self) -> bool {
        // They complete once they are received, so all know of them when the barrier does.
        for request in std::mem::take(&mut self.farewells) {
            self.discard_messages_until(request).ok();
        }
        let mut barrier: Handle = 0;
        if self.mpi.ibarrier.call(self.handle, &raw mut barrier).is_ok() {
            self.discard_messages_until(barrier).ok();
        }
        self.lost.is_none()
    }

    fn discard_messages_until(&mut self, mut request: Handle) -> Result<(), Code> {
        let (mut is_complete, mut room) = (0 as c_int, Room::default());
        while is_complete == 0 {
            self.try_receive(self.mpi.abi.any_source, GIVING_UP, &mut Vec::new())?;
            // Without a failure, a message belongs to the next series.
            if self.lost.is_some() {
                self.try_receive(self.mpi.abi.any_source, TAG, &mut Vec::new())?;
            }
            self.mpi.test.call(&raw mut request, &raw mut is_complete, &raw mut room)?;
        }
        Ok(())
    }

    /// Appends a piece if one has arrived, and gives its length.
    fn try_receive(
        &mut self,
        from: c_int,
        tag: c_int,
        message: &mut Vec<u8>,
    ) -> Result<Option<usize>, Code> {
        let (mut has_arrived, mut room) = (0 as c_int, Room::default());
        self.mpi.iprobe.call(from, tag, self.handle, &raw mut has_arrived, &raw mut room)?;
        if has_arrived == 0 {
            return Ok(None);
        }
        let status = Status::in_room(&mut room, self.mpi);
        let (from, start, length) = (status.source(), message.len(), status.bytes() as usize);
        message.resize(start + length, 0);
        let (piece, byte) = (message[start..].as_mut_ptr(), self.mpi.handles.byte);
        self.mpi.recv.call(piece, length, byte, from, tag, self.handle, &raw mut room)?;
        if tag == GIVING_UP {
            self.lost.get_or_insert(from as u32);
        }
        Ok(Some(length))
    }

    fn check_none_is_lost(&self) -> Result<(), TransportError> {
        let cause = "it has given up";
        self.lost.map_or(Ok(()), |peer| Err(TransportError { peer, cause: cause.into() }))
    }

    fn fail(&mut self, peer: u32, code: Code) -> TransportError {
        self.give_up();
        TransportError { peer, cause: format!("MPI reports the error {code}") }
    }
}

impl Transport for PrivateCommunicator {
    fn rank(&self) -> u32 {
        self.rank
    }

    fn size(&self) -> u32 {
        self.size
    }

    fn send(&mut self, to: u32, message: &[u8]) -> Result<(), TransportError> {
        self.check_none_is_lost()?;
        let (mpi, byte) = (self.mpi, self.mpi.handles.byte);
        let empty_end = message.len().is_multiple_of(PIECE).then_some(&message[..0]);
        (message.chunks(PIECE).chain(empty_end))
            .try_for_each(|it| {
                mpi.send.call(it.as_ptr(), it.len(), byte, to as c_int, TAG, self.handle)
            })
            .map_err(|code| self.fail(to, code))
    }

    fn receive(&mut self, from: u32) -> Result<Vec<u8>, TransportError> {
        let mut message = Vec::new();
        loop {
            self.check_none_is_lost()?;
            match self.try_receive(from as c_int, TAG, &mut message) {
                Ok(Some(PIECE)) => Ok(None),
                Ok(Some(_)) => return Ok(message),
                Ok(None) => self.try_receive(self.mpi.abi.any_source, GIVING_UP, &mut Vec::new()),
                Err(code) => Err(code),
            }
            .map_err(|code| self.fail(from, code))?;
        }
    }

    fn give_up(&mut self) {
        if self.lost.is_some() {
            return;
        }
        self.lost = Some(self.rank);
        let (mpi, nothing) = (self.mpi, std::ptr::null::<u8>());
        for to in (0..self.size).filter(|&to| to != self.rank) {
            let (to, byte, mut request) = (to as c_int, mpi.handles.byte, 0);
            let sent =
                mpi.issend.call(nothing, 0, byte, to, GIVING_UP, self.handle, &raw mut request);
            self.farewells.extend(sent.ok().map(|()| request));
        }
    }
}
