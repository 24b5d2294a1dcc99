//! The values in memory, with the two that `cube_remap2` would derive from the file.

use super::Analysis;
use crate::Metric;
use crate::regions::Kind;

/// A value that is not zero. Node and location index [`Analysis::definitions`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cell {
    pub node: usize,
    pub location: usize,
    /// In the metric's [`unit`](Metric::unit).
    pub value: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Values {
    by_metric: Vec<Vec<Cell>>,
}

impl Values {
    pub(super) fn load(analysis: &Analysis) -> Self {
        let inclusive_order = analysis.definitions.row_order(cubex::MetricKind::Inclusive);
        let mut values = Self { by_metric: vec![Vec::new(); Metric::ALL.len()] };
        for entry in analysis.table.entries() {
            let row = entry.row as usize;
            values.by_metric[entry.metric as usize].push(Cell {
                node: if entry.metric == Metric::InclusiveTime {
                    inclusive_order[row]
                } else {
                    row
                },
                location: entry.location as usize,
                value: analysis.in_unit(entry.metric, entry.value),
            });
        }
        values.by_metric[Metric::InclusiveTime as usize].sort_by_key(|cell| cell.node);
        values.by_metric[Metric::IdleThreads as usize] = values.idle_threads(analysis);
        values.by_metric[Metric::CriticalImbalance as usize] = values.critical_imbalance(analysis);
        values
    }

    /// Sorted by call node, then location.
    pub fn of(&self, metric: Metric) -> &[Cell] {
        &self.by_metric[metric as usize]
    }

    /// The cells of one call node.
    pub fn row(&self, metric: Metric, node: usize) -> &[Cell] {
        let cells = self.of(metric);
        let from = &cells[cells.partition_point(|cell| cell.node < node)..];
        &from[..from.partition_point(|cell| cell.node == node)]
    }

    pub fn get(&self, metric: Metric, node: usize, location: usize) -> f64 {
        let row = self.row(metric, node);
        row.binary_search_by_key(&location, |cell| cell.location).map_or(0.0, |at| row[at].value)
    }

    pub fn total(&self, metric: Metric) -> f64 {
        self.of(metric).iter().fold(0.0, |sum, cell| sum + cell.value)
    }

    /// An OpenMP worker idles while its process's main thread runs outside a team, or in a team
    /// that leaves the worker out.
    fn idle_threads(&self, analysis: &Analysis) -> Vec<Cell> {
        let (catalogue, nodes) = (&analysis.catalogue, &analysis.table.tree.nodes);
        // For each node, the outermost parallel region above it. Tasks run within teams too.
        let mut teams: Vec<Option<usize>> = Vec::with_capacity(nodes.len());
        for (node, &(parent, region)) in nodes.iter().enumerate() {
            let is_team =
                catalogue.kind(region) == Kind::Parallel || region == crate::regions::TASKS;
            teams.push(parent.and_then(|it| teams[it]).or(is_team.then_some(node)));
        }
        let mut cells = Vec::new();
        for &Cell { node, location: main, value } in self.of(Metric::Time) {
            if !catalogue.locations[main].is_main {
                continue;
            }
            let threads =
                catalogue.processes[analysis.process(main)].locations.iter().map(|&it| it as usize);
            for location in threads.filter(|&it| it != main && catalogue.locations[it].is_worker) {
                let absent = teams[node].map_or(1.0, |team| {
                    1.0 - self.get(Metric::Visits, team, location)
                        / self.get(Metric::Visits, team, main)
                });
                cells.extend((absent > 0.0).then_some(Cell {
                    node,
                    location,
                    value: value * absent,
                }));
            }
        }
        cells.sort_by_key(|cell| (cell.node, cell.location));
        cells
    }

    /// The critical path's excess over the average location's time without waiting. A call path
    /// is judged together with its callees.
    fn critical_imbalance(&self, analysis: &Analysis) -> Vec<Cell> {
        let nodes = &analysis.table.tree.nodes;
        let inclusive = |metrics: &[Metric]| {
            let mut sums = vec![0.0; nodes.len()];
            metrics.iter().flat_map(|&it| self.of(it)).for_each(|it| sums[it.node] += it.value);
            for (node, &(parent, _)) in nodes.iter().enumerate().rev() {
                parent.into_iter().for_each(|parent| sums[parent] += sums[node]);
            }
            sums
        };
        let (critical, time) = (inclusive(&[Metric::CriticalPath]), inclusive(&[Metric::Time]));
        let lost = inclusive(&[Metric::WAITS, &[Metric::ThreadManagement]].concat());
        let locations = analysis.location_ids.len() as f64;
        let excess = |&cell: &Cell| {
            let average = (time[cell.node] - lost[cell.node]) / locations;
            let share = 1.0 - average / critical[cell.node];
            (share > 0.0).then_some(Cell { value: cell.value * share, ..cell })
        };
        self.of(Metric::CriticalPath).iter().filter_map(excess).collect()
    }
}
