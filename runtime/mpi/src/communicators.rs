//! What we know of the program's communicators.

use std::sync::{LazyLock, Mutex};

use rustc_hash::FxHashMap;

use crate::library::Library;
use crate::{Handle, lock};

#[derive(Clone, Copy)]
pub struct Communicator {
    pub rank: usize,
    pub size: usize,
    /// The size of an inter-communicator's other group.
    pub remote_size: Option<usize>,
}

static KNOWN: LazyLock<Mutex<FxHashMap<Handle, Communicator>>> = LazyLock::new(Mutex::default);

impl Communicator {
    pub fn get(mpi: &Library, handle: Handle) -> Option<Self> {
        let known = lock(&KNOWN).get(&handle).copied();
        known.or_else(|| {
            let communicator = Self::ask(mpi, handle)?;
            lock(&KNOWN).insert(handle, communicator);
            Some(communicator)
        })
    }

    fn ask(mpi: &Library, handle: Handle) -> Option<Self> {
        let is_inter = mpi.comm_test_inter.ask(handle)? != 0;
        Some(Self {
            rank: mpi.comm_rank.ask(handle)? as usize,
            size: mpi.comm_size.ask(handle)? as usize,
            remote_size: if is_inter { Some(mpi.comm_remote_size.ask(handle)? as _) } else { None },
        })
    }

    /// The number of processes that a rank argument can name.
    pub fn peers(&self) -> usize {
        self.remote_size.unwrap_or(self.size)
    }
}

pub fn forget(handle: Handle) {
    lock(&KNOWN).remove(&handle);
}
