//! Measures MPI calls under any supported ABI. The stub library exports the names in
//! `scorep-mpi-table` and hands each call to `entry` as an array of machine words. `calls` has a
//! decoder for each shape of function; `library` is the real MPI. Decoders run the program's own
//! callbacks, so they are outside `contain` and must not panic.

// The lint takes `&raw mut`, with which we pass output arguments, for a needless borrow.
#![allow(clippy::needless_borrows_for_generic_args)]

mod absent;
mod adapter;
mod bindings;
mod call;
mod calls;
mod communicators;
mod entry;
mod job;
mod keys;
mod launcher;
mod library;
mod loader;
mod requests;
mod roll_call;
mod status;
mod transport;
mod windows;

use scorep_core::lock;

/// An MPI handle. One of 32 bits has its upper half cleared.
type Handle = usize;

/// What an MPI function returns.
type Code = std::ffi::c_int;

const SUCCESS: Code = 0;
