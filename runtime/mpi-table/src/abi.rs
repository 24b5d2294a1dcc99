//! The values that each ABI's `mpi.h` compiles into a program.

/// A predefined handle.
#[derive(Clone, Copy, Debug)]
pub enum Handle {
    Value(usize),
    /// The address of this data symbol.
    Address(&'static str),
}

#[derive(Debug)]
pub struct Abi {
    /// The size of every kind of handle but `MPI_File`, which is always a pointer.
    pub handle_size: usize,
    /// The size of `MPI_Status`, and the offsets of its public fields.
    pub status_size: usize,
    pub status_source: usize,
    pub status_tag: usize,
    pub status_error: usize,
    /// Also `MPI_STATUSES_IGNORE`.
    pub status_ignore: usize,
    /// Whether `MPI_Isendrecv` fills its status. MPICH, under either of its ABIs, leaves junk there.
    pub has_exchange_status: bool,
    pub in_place: usize,
    pub any_source: i32,
    pub any_tag: i32,
    pub proc_null: i32,
    pub root: i32,
    pub err_in_status: i32,
    pub err_pending: i32,
    pub cart: i32,
    pub graph: i32,
    pub dist_graph: i32,
    pub lock_exclusive: i32,
    pub mode_rdonly: i32,
    pub mode_wronly: i32,
    pub mode_create: i32,
    pub mode_excl: i32,
    pub mode_append: i32,
    pub mode_delete_on_close: i32,
    pub handles: Handles<Handle>,
}

#[derive(Debug)]
pub struct Handles<T> {
    pub comm_world: T,
    pub comm_self: T,
    pub comm_null: T,
    pub byte: T,
    pub datatype_null: T,
    pub request_null: T,
    pub info_null: T,
    pub errors_return: T,
    pub no_op: T,
}

impl<T: Copy> Handles<T> {
    pub fn try_map<U>(&self, convert: impl Fn(T) -> Option<U>) -> Option<Handles<U>> {
        Some(Handles {
            comm_world: convert(self.comm_world)?,
            comm_self: convert(self.comm_self)?,
            comm_null: convert(self.comm_null)?,
            byte: convert(self.byte)?,
            datatype_null: convert(self.datatype_null)?,
            request_null: convert(self.request_null)?,
            info_null: convert(self.info_null)?,
            errors_return: convert(self.errors_return)?,
            no_op: convert(self.no_op)?,
        })
    }
}

use Handle::{Address, Value};

pub const OPEN_MPI: Abi = Abi {
    handle_size: 8,
    status_size: 24,
    status_source: 0,
    status_tag: 4,
    status_error: 8,
    status_ignore: 0,
    has_exchange_status: true,
    in_place: 1,
    any_source: -1,
    any_tag: -1,
    proc_null: -2,
    root: -4,
    err_in_status: 18,
    err_pending: 19,
    cart: 1,
    graph: 2,
    dist_graph: 3,
    lock_exclusive: 1,
    mode_rdonly: 2,
    mode_wronly: 4,
    mode_create: 1,
    mode_excl: 64,
    mode_append: 128,
    mode_delete_on_close: 16,
    handles: Handles {
        comm_world: Address("ompi_mpi_comm_world"),
        comm_self: Address("ompi_mpi_comm_self"),
        comm_null: Address("ompi_mpi_comm_null"),
        byte: Address("ompi_mpi_byte"),
        datatype_null: Address("ompi_mpi_datatype_null"),
        request_null: Address("ompi_request_null"),
        info_null: Address("ompi_mpi_info_null"),
        errors_return: Address("ompi_mpi_errors_return"),
        no_op: Address("ompi_mpi_op_no_op"),
    },
};

/// Also Intel MPI, Cray MPICH, MVAPICH and ParaStation MPI.
pub const MPICH: Abi = Abi {
    handle_size: 4,
    status_size: 20,
    status_source: 8,
    status_tag: 12,
    status_error: 16,
    status_ignore: 1,
    has_exchange_status: false,
    in_place: usize::MAX,
    any_source: -2,
    any_tag: -1,
    proc_null: -1,
    root: -3,
    err_in_status: 17,
    err_pending: 18,
    cart: 2,
    graph: 1,
    dist_graph: 3,
    lock_exclusive: 234,
    mode_rdonly: 2,
    mode_wronly: 4,
    mode_create: 1,
    mode_excl: 64,
    mode_append: 128,
    mode_delete_on_close: 16,
    handles: Handles {
        comm_world: Value(0x4400_0000),
        comm_self: Value(0x4400_0001),
        comm_null: Value(0x0400_0000),
        byte: Value(0x4c00_010d),
        datatype_null: Value(0x0c00_0000),
        request_null: Value(0x2c00_0000),
        info_null: Value(0x1c00_0000),
        errors_return: Value(0x5400_0001),
        no_op: Value(0x5800_000e),
    },
};

/// The ABI of the MPI 5.0 standard, version 1.
pub const STANDARD: Abi = Abi {
    handle_size: 8,
    status_size: 32,
    status_source: 0,
    status_tag: 4,
    status_error: 8,
    status_ignore: 0,
    has_exchange_status: false,
    in_place: 1,
    any_source: -1,
    any_tag: -2,
    proc_null: -3,
    root: -4,
    err_in_status: 19,
    err_pending: 18,
    cart: 211,
    graph: 212,
    dist_graph: 213,
    lock_exclusive: 301,
    mode_rdonly: 16,
    mode_wronly: 256,
    mode_create: 2,
    mode_excl: 8,
    mode_append: 1,
    mode_delete_on_close: 4,
    handles: Handles {
        comm_world: Value(0x101),
        comm_self: Value(0x102),
        comm_null: Value(0x100),
        byte: Value(0x247),
        datatype_null: Value(0x200),
        request_null: Value(0x180),
        info_null: Value(0x130),
        errors_return: Value(0x143),
        no_op: Value(0x3d),
    },
};
