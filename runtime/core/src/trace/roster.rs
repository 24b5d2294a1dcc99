//! Which locations make up a team. The trace must say so at the team's first event, but no
//! runtime tells in advance which of its threads it will pick.
//!
//! Members meet only under the mutex, which is a leaf. A batch may wait here with its location
//! locked, but nobody needs that lock to arrive. The first batch to settle the team does so for
//! all, so they agree even if it lost patience.

use std::sync::{Mutex, OnceLock};
use std::time::{Duration, Instant};

use otf2::CommRef;
use scorep_model::{Definition, Paradigm};

use crate::lock;

/// Members are about to arrive whenever somebody waits. This only guards against a stuck one.
const PATIENCE: Duration = Duration::from_secs(2);

#[derive(Default)]
pub struct Roster {
    arrivals: Mutex<Arrivals>,
    settled: OnceLock<Settled>,
}

#[derive(Default)]
struct Arrivals {
    /// Thread number and location, which a thread that is not measured lacks.
    members: Vec<(u32, Option<u32>)>,
    is_complete: bool,
}

#[derive(Clone, Copy)]
pub struct Settled {
    pub team: CommRef,
    pub size: u32,
}

impl Roster {
    pub fn arrive(&self, number: u32, size: u32, location: Option<u32>) {
        let mut arrivals = lock(&self.arrivals);
        arrivals.members.push((number, location));
        arrivals.is_complete |= arrivals.members.len() >= size as usize;
    }

    /// Nobody arrives once the team has ended.
    pub fn close(&self) {
        lock(&self.arrivals).is_complete = true;
    }

    /// Waits for the members that have not started yet. Few batches come that early in a team.
    pub fn settle(&self) -> Settled {
        *self.settled.get_or_init(|| {
            let mut since = None;
            while !lock(&self.arrivals).is_complete
                && since.get_or_insert_with(Instant::now).elapsed() < PATIENCE
            {
                std::thread::yield_now();
            }
            let mut members = std::mem::take(&mut lock(&self.arrivals).members);
            members.sort_unstable();
            let locations = members.iter().filter_map(|&(_, location)| location).collect();
            let id = super::define(Definition::Team { paradigm: Paradigm::OpenMp, locations });
            Settled { team: CommRef(id.0), size: members.len() as u32 }
        })
    }
}
