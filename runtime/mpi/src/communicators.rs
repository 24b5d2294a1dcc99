//! What we know of the program's communicators.

use std::ffi::c_int;
use std::sync::{LazyLock, Mutex, OnceLock};

use otf2::CommRef;
use rustc_hash::FxHashMap;
use scorep_core::{contain, trace};
use scorep_model::{Definition, Members, Ranks, SharedKey};

use crate::library::Library;
use crate::{Handle, keys, lock};

#[derive(Clone, Copy)]
pub struct Communicator {
    pub rank: usize,
    pub size: usize,
    /// The size of an inter-communicator's other group.
    pub remote_size: Option<usize>,
    /// `None` without a trace, or if a member belongs to another job.
    pub traced: Option<Traced>,
}

#[derive(Clone, Copy)]
pub struct Traced {
    pub id: CommRef,
    pub key: SharedKey,
}

static KNOWN: LazyLock<Mutex<FxHashMap<Handle, Communicator>>> = LazyLock::new(Mutex::default);

/// The group of all processes of the job.
pub static WORLD_GROUP: OnceLock<Handle> = OnceLock::new();

impl Communicator {
    /// `None` for a null handle, about which MPI must not be asked.
    #[inline]
    pub fn get(mpi: &Library, handle: Handle) -> Option<Self> {
        let known = lock(&KNOWN).get(&handle).copied();
        known.or_else(|| Self::adopt(mpi, handle))
    }

    #[inline]
    pub fn traced(mpi: &Library, handle: Handle) -> Option<Traced> {
        trace::is_on().then(|| Self::get(mpi, handle)?.traced)?
    }

    /// Takes in a communicator whose making we have not seen.
    #[cold]
    fn adopt(mpi: &Library, handle: Handle) -> Option<Self> {
        let name = match handle {
            _ if handle == mpi.handles.comm_world => "MPI_COMM_WORLD",
            _ if handle == mpi.handles.comm_self => "MPI_COMM_SELF",
            _ => "",
        };
        Self::add(mpi, handle, handle, None, name, |members| keys::fixed((name, members)))
    }

    /// Takes in the communicator `handle`, which has the members of `model`.
    pub fn add(
        mpi: &Library,
        handle: Handle,
        model: Handle,
        parent: Option<SharedKey>,
        name: &str,
        key: impl FnOnce(&Members) -> SharedKey,
    ) -> Option<Self> {
        if handle == 0 || handle == mpi.handles.comm_null {
            return None;
        }
        let is_inter = mpi.comm_test_inter.ask(model)? != 0;
        let define = || {
            let members = match handle == mpi.handles.comm_self {
                true => Members::Each,
                false => members(mpi, model, is_inter)?,
            };
            let key = key(&members);
            let defined = scorep_model::Communicator { key, parent, name: name.into(), members };
            Some(Traced { id: CommRef(trace::define(Definition::Communicator(defined)).0), key })
        };
        let communicator = Self {
            rank: mpi.comm_rank.ask(model)? as usize,
            size: mpi.comm_size.ask(model)? as usize,
            remote_size: if is_inter { Some(mpi.comm_remote_size.ask(model)? as _) } else { None },
            traced: trace::is_on().then(|| contain(define)?).flatten(),
        };
        if communicator.traced.is_none() {
            trace::note_lost_events();
        }
        lock(&KNOWN).insert(handle, communicator);
        Some(communicator)
    }

    /// The number of processes that a rank argument can name.
    pub fn peers(&self) -> usize {
        self.remote_size.unwrap_or(self.size)
    }
}

/// What the trace calls `handle`, without asking MPI.
pub fn known_id(handle: Handle) -> Option<CommRef> {
    Some(lock(&KNOWN).get(&handle)?.traced?.id)
}

/// Keeps the entry if it has another id by now: MPI has given the handle to another thread.
pub fn forget(handle: Handle, id: Option<CommRef>) {
    let mut known = lock(&KNOWN);
    if known.get(&handle).is_some_and(|it| it.traced.map(|traced| traced.id) == id) {
        known.remove(&handle);
    }
}

fn members(mpi: &Library, handle: Handle, is_inter: bool) -> Option<Members> {
    let of = |mut group: Handle| {
        let ranks = world_ranks(mpi, group);
        mpi.group_free.call(&raw mut group).ok();
        ranks
    };
    let own = of(mpi.comm_group.group(handle)?)?;
    if !is_inter {
        return Some(Members::Group(own));
    }
    let other = of(mpi.comm_remote_group.group(handle)?)?;
    // Both sides must come to the same order.
    let is_first = own.iter().next() < other.iter().next();
    Some(if is_first { Members::Groups(own, other) } else { Members::Groups(other, own) })
}

/// `None` if a member belongs to another job.
pub fn world_ranks(mpi: &Library, group: Handle) -> Option<Ranks> {
    let ranks: Vec<c_int> = (0..mpi.group_size.ask(group)?).collect();
    let mut in_world = ranks.clone();
    if !ranks.is_empty() {
        let (from, to) = (ranks.as_ptr(), in_world.as_mut_ptr());
        mpi.group_translate_ranks.call(group, ranks.len(), from, *WORLD_GROUP.get()?, to).ok()?;
    }
    in_world.into_iter().map(|rank| u32::try_from(rank).ok()).collect()
}
