//! Our own messages, on a communicator that the program never sees.

use std::ffi::c_int;

use scorep_model::{Transport, TransportError};

use crate::library::Library;
use crate::status::{Room, Status};
use crate::{Code, Handle};

/// Counts are `int`s, so a message travels in pieces. The last is shorter than this.
const PIECE: usize = 1 << 30;
const TAG: c_int = 0;

pub struct PrivateCommunicator {
    pub mpi: &'static Library,
    handle: Handle,
    rank: u32,
    size: u32,
}

impl PrivateCommunicator {
    pub fn new(mpi: &'static Library, handle: Handle) -> Result<Self, Code> {
        mpi.comm_set_errhandler.call(handle, mpi.handles.errors_return)?;
        let (mut rank, mut size) = (0, 0);
        mpi.comm_rank.call(handle, &raw mut rank)?;
        mpi.comm_size.call(handle, &raw mut size)?;
        Ok(Self { mpi, handle, rank, size })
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

    fn receive_piece(&self, from: c_int, message: &mut Vec<u8>) -> Result<usize, Code> {
        let mut room = Room::default();
        self.mpi.probe.call(from, TAG, self.handle, &raw mut room)?;
        let (start, length) =
            (message.len(), Status::in_room(&mut room, self.mpi).bytes() as usize);
        message.resize(start + length, 0);
        let (piece, byte) = (message[start..].as_mut_ptr(), self.mpi.handles.byte);
        self.mpi.recv.call(piece, length, byte, from, TAG, self.handle, &raw mut room)?;
        Ok(length)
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
        let (mpi, byte) = (self.mpi, self.mpi.handles.byte);
        let empty_end = message.len().is_multiple_of(PIECE).then_some(&message[..0]);
        (message.chunks(PIECE).chain(empty_end))
            .try_for_each(|it| {
                mpi.send.call(it.as_ptr(), it.len(), byte, to as c_int, TAG, self.handle)
            })
            .map_err(|code| failure(to, code))
    }

    fn receive(&mut self, from: u32) -> Result<Vec<u8>, TransportError> {
        let mut message = Vec::new();
        while self.receive_piece(from as c_int, &mut message).map_err(|it| failure(from, it))?
            == PIECE
        {}
        Ok(message)
    }
}

fn failure(peer: u32, code: Code) -> TransportError {
    TransportError { peer, cause: format!("MPI reports the error {code}") }
}
