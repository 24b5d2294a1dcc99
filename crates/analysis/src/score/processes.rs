//! Which process buffers the events of which location.

use std::collections::HashMap;

use cubex::Definitions;

/// On an accelerator's location group, the name of the process that drives it.
const CREATOR_ATTRIBUTE: &str = "Creating location group";

/// Processes are numbered as location groups are. An accelerator's number stays unused.
pub struct Processes {
    pub count: usize,
    pub by_location: Vec<usize>,
}

impl Processes {
    pub fn new(definitions: &Definitions) -> Self {
        let groups = &definitions.location_groups;
        let by_name: HashMap<&str, usize> =
            groups.iter().enumerate().map(|(index, group)| (group.name.as_str(), index)).collect();
        let process_of = |group: usize| {
            let creator = groups[group].attribute(CREATOR_ATTRIBUTE);
            creator.and_then(|name| by_name.get(name).copied()).unwrap_or(group)
        };
        let by_location = definitions.locations.iter().map(|it| process_of(it.group)).collect();
        Self { count: groups.len(), by_location }
    }

    pub fn most_locations(&self) -> usize {
        let mut counts = vec![0; self.count];
        self.by_location.iter().for_each(|&process| counts[process] += 1);
        counts.into_iter().max().unwrap_or(0)
    }

    /// Adds a row of values, each times `factor`, to the sums by process.
    pub fn add_row(&self, row: &[u64], factor: u64, sums: &mut [u64]) {
        for (&value, &process) in row.iter().zip(&self.by_location) {
            sums[process] = sums[process].saturating_add(value.saturating_mul(factor));
        }
    }
}
