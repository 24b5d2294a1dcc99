//! The program's requests, from their creation to their completion.
//!
//! A handle does not identify a request. Libraries give one shared handle to all operations that
//! completed at once; and between a thread's `MPI_Wait` and our look-up, another thread may get
//! the freed handle again. So a handle has a list of requests, and each has a serial number.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{LazyLock, Mutex};

use rustc_hash::FxHashMap;

use crate::call::Call;
use crate::calls::Operation;
use crate::{Handle, lock};

#[derive(Clone, Copy)]
pub struct Request {
    pub operation: Operation,
    pub is_persistent: bool,
    pub is_active: bool,
    pub may_be_cancelled: bool,
    serial: u64,
    /// Where MPI stored the handle.
    address: usize,
}

/// How a call refers to a request.
#[derive(Clone, Copy)]
pub struct Reference {
    pub handle: Handle,
    pub address: usize,
}

impl Reference {
    /// An element of the array of requests at `position`.
    #[inline]
    pub fn of(call: &Call, position: usize, index: usize) -> Self {
        let address = call.word(position) + index * call.mpi.abi.handle_size;
        Self { handle: call.handle_in(position, index), address }
    }
}

/// Requests made after this moment cannot be those that a call was given.
#[derive(Clone, Copy)]
pub struct Moment(u64);

impl Moment {
    #[inline]
    pub fn now() -> Self {
        Self(SERIAL.load(Relaxed))
    }
}

/// Changes only under the table's lock.
static SERIAL: AtomicU64 = AtomicU64::new(0);
static TABLE: LazyLock<Mutex<Table>> = LazyLock::new(Mutex::default);

/// How far from either end of a handle's list we look for the matching address.
const SEARCH: usize = 32;
/// Empty lists stay for their handle's next use, up to this many beyond the requests alive.
const SPARE_LISTS: usize = 4096;

#[derive(Default)]
struct Table {
    lists: FxHashMap<Handle, VecDeque<Request>>,
    alive: usize,
}

/// Notes the request that `call` has stored at `position`.
pub fn add(call: &Call, position: usize, operation: Operation, is_persistent: bool) {
    let Reference { handle, address } = Reference::of(call, position, 0);
    let mut table = lock(&TABLE);
    let serial = SERIAL.load(Relaxed) + 1;
    SERIAL.store(serial, Relaxed);
    if table.lists.len() > 2 * table.alive + SPARE_LISTS {
        table.lists.retain(|_, list| !list.is_empty());
    }
    table.alive += 1;
    table.lists.entry(handle).or_default().push_back(Request {
        operation,
        is_persistent,
        is_active: !is_persistent,
        may_be_cancelled: false,
        serial,
        address,
    });
}

/// Gives the request as it was before `change`, which says whether it lives on.
pub fn update(
    reference: Reference,
    moment: Moment,
    change: impl FnOnce(&mut Request) -> bool,
) -> Option<Request> {
    let Table { lists, alive } = &mut *lock(&TABLE);
    let list = lists.get_mut(&reference.handle)?;
    let known = list.iter().rposition(|request| request.serial <= moment.0)? + 1;
    let mut near_the_ends = (0..known).rev().take(SEARCH).chain((0..known).take(SEARCH));
    let index =
        near_the_ends.find(|&index| list[index].address == reference.address).unwrap_or(known - 1);
    let before = list[index];
    if !change(&mut list[index]) {
        list.remove(index);
        *alive -= 1;
    }
    Some(before)
}
