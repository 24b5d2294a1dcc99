//! `MPI_Status`, which we need even where the program ignores it.

use std::ffi::c_int;

use smallvec::SmallVec;

use crate::call::Call;
use crate::library::Library;

/// Room for one status of any ABI.
pub type Room = [u64; 4];
pub type Rooms = SmallVec<[Room; 16]>;

/// A status, or the first of an array.
#[derive(Clone, Copy)]
pub struct Status<'a> {
    address: usize,
    mpi: &'a Library,
}

impl<'a> Status<'a> {
    pub fn in_room(room: &'a mut Room, mpi: &'a Library) -> Self {
        Self { address: room.as_mut_ptr() as usize, mpi }
    }

    /// The argument at `position`. If the program ignores it, `room` takes its place.
    #[inline]
    pub fn of(call: &mut Call, position: usize, room: impl FnOnce() -> &'a mut [Room]) -> Self {
        if call.word(position) == call.mpi.abi.status_ignore {
            call.replace(position, room().as_mut_ptr() as usize);
        }
        Self { address: call.word(position), mpi: call.mpi }
    }

    #[inline]
    pub fn nth(self, index: usize) -> Self {
        Self { address: self.address + index * self.mpi.abi.status_size, ..self }
    }

    #[inline]
    fn field(self, offset: usize) -> c_int {
        // SAFETY: MPI has filled in a status here, and the offset is that ABI's.
        unsafe { ((self.address + offset) as *const c_int).read() }
    }

    #[inline]
    pub fn source(self) -> c_int {
        self.field(self.mpi.abi.status_source)
    }

    #[inline]
    pub fn tag(self) -> c_int {
        self.field(self.mpi.abi.status_tag)
    }

    /// Valid only after `MPI_ERR_IN_STATUS`.
    pub fn error(self) -> c_int {
        self.field(self.mpi.abi.status_error)
    }

    pub fn is_cancelled(self) -> bool {
        self.mpi.test_cancelled.ask(self.address).is_some_and(|flag| flag != 0)
    }

    /// Needs no datatype, which the program may have freed by now.
    #[inline]
    pub fn bytes(self) -> u64 {
        let (byte, mut count, mut large_count) = (self.mpi.handles.byte, 0, 0_i64);
        self.mpi.get_count.call(self.address, byte, &raw mut count).ok();
        u64::try_from(count as c_int).unwrap_or_else(|_| {
            self.mpi.get_elements_x.call(self.address, byte, &raw mut large_count).ok();
            large_count.max(0) as u64
        })
    }
}
