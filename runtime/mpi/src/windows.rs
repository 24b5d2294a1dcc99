//! The program's windows and their unfinished operations. Only a trace needs them.

use std::collections::BTreeMap;
use std::sync::{LazyLock, Mutex};

use otf2::{GroupRef, RmaWinRef};
use rustc_hash::FxHashMap;

use crate::{Handle, lock};

pub struct Window {
    pub id: RmaWinRef,
    /// MPI allocated its memory.
    pub owns_memory: bool,
    /// The groups of `MPI_Win_start` and of `MPI_Win_post`.
    pub targets: Option<GroupRef>,
    pub origins: Option<GroupRef>,
    /// The ids of the operations, by their target.
    pub unfinished: BTreeMap<u32, Vec<u64>>,
}

static KNOWN: LazyLock<Mutex<FxHashMap<Handle, Window>>> = LazyLock::new(Mutex::default);

pub fn add(handle: Handle, id: RmaWinRef, owns_memory: bool) {
    let unfinished = BTreeMap::new();
    lock(&KNOWN)
        .insert(handle, Window { id, owns_memory, targets: None, origins: None, unfinished });
}

pub fn with<R>(handle: Handle, work: impl FnOnce(&mut Window) -> R) -> Option<R> {
    lock(&KNOWN).get_mut(&handle).map(work)
}

pub fn forget(handle: Handle) -> Option<Window> {
    lock(&KNOWN).remove(&handle)
}
