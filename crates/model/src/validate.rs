//! The rules that a part obeys, so that its consumers can index without checking.

use crate::{Definition, Location, Part, RegionId};

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum InvalidPart {
    #[error("it has no region for the program")]
    NoProgram,
    #[error("it has no thread")]
    NoThread,
    #[error("its clock runs at {0} ticks per second")]
    ClockRate(f64),
    #[error("it refers to region {0}, which it does not define")]
    UnknownRegion(u32),
    #[error("it refers to metric {0}, which it does not define")]
    UnknownMetric(u32),
    #[error("the call tree of location {location} does not start at the program")]
    Root { location: usize },
    #[error("call path {call_path} of location {location} does not follow its parent")]
    Parent { location: usize, call_path: usize },
    #[error("it claims to be rank {rank} of {size}")]
    Rank { rank: u32, size: u32 },
    #[error("its trace has another number of locations than of event files")]
    Tails,
    #[error("calling context {0} has no region, or does not follow its parent")]
    CallingContext(usize),
    #[error("a thread lies outside the topology '{0}'")]
    Topology(String),
}

impl Part {
    /// Checks the clock rate and every index.
    pub fn validate(&self) -> Result<(), InvalidPart> {
        if self.regions.is_empty() {
            return Err(InvalidPart::NoProgram);
        }
        if self.locations.is_empty() {
            return Err(InvalidPart::NoThread);
        }
        let rate = self.process.ticks_per_second;
        if !(rate.is_finite() && rate >= 1.0) {
            return Err(InvalidPart::ClockRate(rate));
        }
        if let Some(unknown) = self.used_regions().find(|id| id.index() >= self.regions.len()) {
            return Err(InvalidPart::UnknownRegion(unknown.0));
        }
        let call_paths = self.locations.iter().flat_map(|location| &location.call_paths);
        let mut metrics = call_paths.flat_map(|path| &path.amounts).map(|(id, _)| id.0);
        if let Some(unknown) = metrics.find(|&id| id as usize >= self.metrics.len()) {
            return Err(InvalidPart::UnknownMetric(unknown));
        }
        let definitions = self.trace.as_ref().map_or(&[][..], |trace| &trace.definitions);
        for (index, definition) in definitions.iter().enumerate() {
            let is_context = |it: &Definition| matches!(it, Definition::CallingContext { .. });
            if let Definition::CallingContext { region, parent } = definition
                && (region.index() >= self.regions.len()
                    || parent.is_some_and(|it| {
                        !definitions[..index].get(it.0 as usize).is_some_and(is_context)
                    }))
            {
                return Err(InvalidPart::CallingContext(index));
            }
        }
        let mut topologies = self.labels.topologies.iter();
        if let Some(grid) = topologies.find(|grid| !grid.places.values().all(|at| grid.holds(at))) {
            return Err(InvalidPart::Topology(grid.name.clone()));
        }
        self.locations.iter().enumerate().try_for_each(|(index, tree)| validate_tree(index, tree))
    }

    /// The regions that a call path, a note or an event may refer to, with repeats.
    pub fn used_regions(&self) -> impl Iterator<Item = RegionId> + '_ {
        let call_paths = self.locations.iter().flat_map(|location| &location.call_paths);
        let traced = self.trace.iter().flat_map(|_| 0..self.regions.len() as u32).map(RegionId);
        call_paths.map(|path| path.region).chain(self.notes.throttled.iter().copied()).chain(traced)
    }
}

fn validate_tree(location: usize, tree: &Location) -> Result<(), InvalidPart> {
    let Some(root) = tree.call_paths.first() else { return Ok(()) };
    if root.parent.is_some() || root.region != RegionId::PROGRAM {
        return Err(InvalidPart::Root { location });
    }
    for (call_path, path) in tree.call_paths.iter().enumerate().skip(1) {
        if path.parent.is_none_or(|parent| parent as usize >= call_path) {
            return Err(InvalidPart::Parent { location, call_path });
        }
    }
    Ok(())
}
