//! All values, sorted as `scout.cubex` holds them, so that no rank needs them all in memory.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;
use std::sync::Mutex;

use cubex::{Definitions, MetricKind, WriteError, Writer};
use rustc_hash::FxHashMap;

use super::outline::{CallTree, Outline};
use super::{Analysis, Finding};
use crate::catalogue::Catalogue;
use crate::causes::impact::Impact;
use crate::metric::Use;
use crate::pipeline::Job;
use crate::records::{Amount, sorted};
use crate::spill::{Exchange, Route, Stream, lock, wire};
use crate::{Error, Metric, Unit};

wire! {
    struct Entry {
        metric: Metric,
        /// The row's position in the file. But for inclusive time, that is the call node's index.
        row: u32,
        location: u32,
        value: u64,
    }
}

sorted! {
    Entry: |it| -> (Metric, u32, u32) { (it.metric, it.row, it.location) } to Route::Leader;
}

pub(crate) struct Table {
    pub tree: CallTree,
    entries: Exchange<Entry>,
    findings: Exchange<Entry>,
    /// The rows that are not all zero, sorted.
    rows: Vec<(Metric, u32)>,
    pub totals: Vec<(Metric, u64)>,
    /// The metrics of the file, in its order.
    pub stored: Vec<Metric>,
}

type Summary = (Vec<(Metric, u32)>, Vec<(Metric, u64)>);

fn merge(summaries: Vec<Summary>) -> Summary {
    let (mut rows, mut totals) = (BTreeSet::new(), BTreeMap::<Metric, u64>::new());
    for (more_rows, sums) in summaries {
        rows.extend(more_rows);
        for (metric, sum) in sums {
            let total = totals.entry(metric).or_default();
            *total = total.saturating_add(sum);
        }
    }
    (rows.into_iter().collect(), totals.into_iter().collect())
}

pub(crate) fn tabulate(
    job: &Job,
    outline: &Outline,
    amounts: &Exchange<Amount>,
    impact: &Impact,
) -> Result<Table, Error> {
    let tree = CallTree::new(outline);
    let shape = Definitions { call_nodes: tree.call_nodes(), ..Definitions::default() };
    let mut inclusive_rows = vec![0; tree.nodes.len()];
    (0..)
        .zip(shape.row_order(MetricKind::Inclusive))
        .for_each(|(row, node)| inclusive_rows[node] = row);

    let (entries, findings) = (Exchange::new(job.cluster), Exchange::new(job.cluster));
    let summary = Mutex::new(Summary::default());
    job.stage("Collecting values", |shard| {
        let (mut amounts, mut entries, mut findings) =
            (amounts.stream(shard), entries.sender(), findings.sender());
        let mut rows = FxHashMap::<(Metric, u32), u64>::default();
        for location in job.cluster.locations(shard) {
            for (metric, node, value) in values_of(location, &mut amounts, &tree, impact) {
                let row = if metric == Metric::InclusiveTime {
                    inclusive_rows[node]
                } else {
                    node as u32
                };
                let entry = Entry { metric, row, location, value };
                entries.send(&entry);
                if metric.usage() == Use::Finding {
                    findings.send(&entry);
                }
                let sum = rows.entry((metric, row)).or_default();
                *sum = sum.saturating_add(value);
            }
        }
        let own =
            rows.into_iter().map(|((metric, row), sum)| ((metric, row), (metric, sum))).unzip();
        let mut summary = lock(&summary);
        *summary = merge(vec![std::mem::take(&mut *summary), own]);
    })?;
    let (rows, totals) = job.cluster.combine(std::mem::take(&mut *lock(&summary)), merge)?;
    findings.seal()?;
    entries.seal_for_leader()?;

    let is_sought = |metric: &Metric| match metric {
        _ if (Metric::DelayLateSender..=Metric::IndirectLateReceiver).contains(metric) => {
            job.options.delay_costs
        }
        _ if (Metric::CriticalPath..=Metric::Busy).contains(metric) => job.options.critical_path,
        _ => metric.usage() != Use::Finding || totals.iter().any(|it| it.0 == *metric),
    };
    let stored = Metric::ALL
        .iter()
        .copied()
        .filter(|it| it.usage() != Use::Unstored)
        .filter(is_sought)
        .collect();
    Ok(Table { tree, entries, findings, rows, totals, stored })
}

/// Metric, call node and value of all that is not zero on one location.
fn values_of(
    location: u32,
    amounts: &mut Stream<Amount>,
    tree: &CallTree,
    impact: &Impact,
) -> Vec<(Metric, usize, u64)> {
    let mut sums = FxHashMap::<_, u64>::default();
    while let Some(amount) = amounts.next_if(|it| it.location == location) {
        let sum = sums.entry((amount.metric, amount.path)).or_default();
        *sum = sum.saturating_add(amount.value);
    }
    let (mut values, mut inclusive) = (Vec::new(), BTreeMap::new());
    for ((metric, path), value) in sums {
        let Some(&node) = tree.indices.get(&path) else { continue };
        let derived = impact.derive(metric, path, value).into_iter().flatten();
        let all = derived.chain((metric != Metric::Busy).then_some((metric, value)));
        values.extend(all.filter(|it| it.1 > 0).map(|(metric, value)| (metric, node, value)));
        if metric == Metric::Time {
            inclusive.insert(node, value);
        }
    }
    while let Some((node, ticks)) = inclusive.pop_last() {
        values.push((Metric::InclusiveTime, node, ticks));
        if let Some(parent) = tree.nodes[node].0 {
            let sum = inclusive.entry(parent).or_default();
            *sum = ticks.saturating_add(*sum);
        }
    }
    values
}

impl Table {
    pub fn entries(&self) -> Stream<'_, Entry> {
        self.entries.at_leader()
    }

    pub fn findings(&self, catalogue: &Catalogue) -> Vec<Finding> {
        let (mut stream, mut group, mut findings) =
            (self.findings.at_leader(), Vec::new(), Vec::new());
        while stream.next_group(&mut group, |a, b| (a.metric, a.row) == (b.metric, b.row)) {
            let processes: BTreeSet<_> =
                group.iter().map(|it| catalogue.process(it.location) as usize).collect();
            findings.push(Finding {
                metric: group[0].metric,
                node: group[0].row as usize,
                count: group.iter().map(|it| it.value).sum(),
                processes: processes.into_iter().collect(),
            });
        }
        findings
    }

    pub fn write(&self, analysis: &Analysis, file: &mut dyn Write) -> Result<(), WriteError> {
        let mut writer = Writer::new(file, &analysis.definitions)?;
        let mut entries = self.entries();
        let mut values = vec![0u64; analysis.definitions.locations.len()];
        for (index, &metric) in self.stored.iter().enumerate() {
            let rows = self.rows.iter().filter(|it| it.0 == metric);
            let rows: Vec<_> = rows.map(|it| it.1 as usize).collect();
            writer.begin_metric(index, &rows)?;
            while entries.next_if(|it| it.metric < metric).is_some() {}
            for row in rows {
                values.fill(0);
                while let Some(entry) =
                    entries.next_if(|it| (it.metric, it.row as usize) == (metric, row))
                {
                    values[entry.location as usize] = entry.value;
                }
                if metric.unit() == Unit::Seconds {
                    let seconds: Vec<_> =
                        values.iter().map(|&it| analysis.in_unit(metric, it)).collect();
                    writer.write_values(&seconds)?;
                } else {
                    writer.write_values(&values)?;
                }
            }
        }
        writer.finish().map(drop)
    }
}
