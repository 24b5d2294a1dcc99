//! Which process buffers the events of which location.

use cubex::Definitions;

/// Processes are numbered as location groups are. An accelerator's number stays unused.
pub struct Processes {
    pub count: usize,
    pub by_location: Vec<usize>,
}

impl Processes {
    pub fn new(definitions: &Definitions) -> Self {
        let groups = definitions.process_groups();
        let by_location = definitions.locations.iter().map(|it| groups[it.group]).collect();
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
