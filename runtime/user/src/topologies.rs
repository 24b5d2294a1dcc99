//! Cartesian topologies. One reaches the results once it has all its dimensions.

use std::collections::BTreeMap;
use std::sync::Mutex;

use scorep_core::{Thread, lock, marks, remark};
use scorep_model::{Dimension, Topology};

use crate::prepare;
use crate::text::Text;

/// Also in `user.c`.
const MAX_DIMENSIONS: u32 = 32;

/// What a `SCOREP_User_CartesianTopologyHandle` points at.
struct Grid {
    topology: Topology,
    dimensions: u32,
    /// Among the process's labels.
    index: Option<usize>,
}

type Handle = Option<&'static Mutex<Grid>>;

impl Grid {
    fn complain(&self, text: &str) {
        remark(text, Some(&self.topology.name));
    }

    fn complete(&mut self) -> Option<usize> {
        if self.topology.dimensions.len() != self.dimensions as usize {
            self.complain("topologies that lack a dimension are left out");
        } else if self.index.is_none() {
            self.index = Some(marks::label(|labels| {
                labels.topologies.push(self.topology.clone());
                labels.topologies.len() - 1
            }));
        }
        self.index
    }
}

fn with(handle: Handle, work: impl FnOnce(&mut Grid)) {
    if let Some(grid) = handle {
        prepare(|| work(&mut lock(grid)));
    }
}

#[unsafe(no_mangle)]
extern "C" fn scorep_user_create_topology(name: Text, dimensions: u32) -> Handle {
    prepare(|| {
        scorep_core::settings().filter(|settings| settings.topology_user)?;
        let name = name.decoded();
        if !(1..=MAX_DIMENSIONS).contains(&dimensions) {
            let text = format!("topologies must have 1 to {MAX_DIMENSIONS} dimensions");
            remark(&text, Some(&name));
            return None;
        }
        let topology = Topology { name, dimensions: Vec::new(), places: BTreeMap::new() };
        Some(&*Box::leak(Box::new(Mutex::new(Grid { topology, dimensions, index: None }))))
    })?
}

#[unsafe(no_mangle)]
extern "C" fn scorep_user_add_dimension(handle: Handle, size: u32, is_periodic: bool, name: Text) {
    with(handle, |grid| {
        let dimension = Dimension { name: name.decoded(), size, is_periodic };
        if !(1..=i32::MAX as u32).contains(&size) {
            grid.complain("dimensions of topologies must have a positive size");
        } else if grid.topology.dimensions.len() < grid.dimensions as usize {
            grid.topology.dimensions.push(dimension);
        // The code that defines a topology may run again.
        } else if !grid.topology.dimensions.contains(&dimension) {
            grid.complain("topologies got more dimensions than they were created with");
        }
    });
}

#[unsafe(no_mangle)]
extern "C" fn scorep_user_complete_topology(handle: Handle) {
    with(handle, |grid| _ = grid.complete());
}

/// # Safety
/// There are `count` coordinates, if that is the number of the topology's dimensions.
#[unsafe(no_mangle)]
unsafe extern "C" fn scorep_user_set_coordinates(handle: Handle, count: u32, first: *const u32) {
    let Some(thread) = Thread::current() else { return };
    with(handle, |grid| {
        let Some(index) = grid.complete() else { return };
        // SAFETY: the caller's contract.
        let read = || unsafe { std::slice::from_raw_parts(first, count as usize) };
        match (count == grid.dimensions).then(read).filter(|it| grid.topology.holds(it)) {
            Some(position) => marks::place(thread, index, position.into()),
            None => grid.complain("coordinates that do not fit their topology are left out"),
        }
    });
}
