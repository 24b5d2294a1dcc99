//! The totals under the keys of `result.json`.

use std::collections::BTreeMap;
use std::path::Path;

use otf2::{Definitions, Paradigm};
use serde::Serialize;
use serde_json::Value;

use crate::files::{self, File};
use crate::totals::{Sum, Totals, Traffic};

/// Figures by name, for each paradigm.
type ByParadigm = BTreeMap<String, BTreeMap<&'static str, Sum>>;

#[derive(Default, Serialize)]
#[serde(rename_all = "PascalCase")]
pub struct Report {
    trace: Trace,
    /// No trace records one.
    job_id: u64,
    node_count: usize,
    process_count: usize,
    thread_count: usize,
    timer_resolution: u64,
    /// Names and totals in turn.
    hardware_counters: Vec<Value>,
    functions: ByParadigm,
    messages: ByParadigm,
    collective_operations: ByParadigm,
    #[serde(rename = "IOOperations", skip_serializing_if = "BTreeMap::is_empty")]
    io_operations: ByParadigm,
    files: Vec<File>,
    parallel_region_time: Sum,
    serial_region_time: Sum,
    total_functions: usize,
    total_calls: u64,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "PascalCase")]
struct Trace {
    file_name: String,
    id: u64,
}

impl Report {
    pub(crate) fn new(anchor: &Path, id: u64, definitions: &Definitions, totals: &Totals) -> Self {
        let classes = definitions.system_tree_nodes.iter().map(|it| definitions.text(it.class));
        let mut report = Self {
            trace: Trace { file_name: anchor.to_string_lossy().into(), id },
            node_count: classes.filter(|class| matches!(*class, "node" | "nodecard")).count(),
            process_count: definitions.location_groups.len(),
            thread_count: definitions.locations.len(),
            timer_resolution: definitions.clock().map_or(0, |clock| clock.ticks_per_second),
            hardware_counters: counters(definitions, totals),
            io_operations: io_operations(definitions, totals),
            files: files::list(definitions, totals),
            total_functions: totals.paths.len(),
            ..Self::default()
        };
        report.add_call_paths(definitions, totals);
        report.messages = report.traffic(definitions, totals.messages);
        report.collective_operations = report.traffic(definitions, totals.collectives);
        report
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("all keys are strings") + "\n"
    }

    fn add_call_paths(&mut self, definitions: &Definitions, totals: &Totals) {
        for path in &totals.paths {
            let paradigm = definitions.get(path.region).map_or(Paradigm::UNKNOWN, |it| it.paradigm);
            let figures = self.functions.entry(key(definitions, paradigm)).or_default();
            *figures.entry("Count").or_default() += path.visits;
            *figures.entry("Time").or_default() += path.time;
            self.total_calls += path.visits;
            match path.locations {
                1 => self.serial_region_time += path.time,
                _ => self.parallel_region_time += path.time,
            }
        }
    }

    /// Scripts index this by any paradigm of `functions`, and compare with `{}`.
    fn traffic(&self, definitions: &Definitions, Traffic { count, bytes }: Traffic) -> ByParadigm {
        let mut all: ByParadigm =
            self.functions.keys().map(|key| (key.clone(), BTreeMap::new())).collect();
        if count.0 > 0 {
            all.insert(
                key(definitions, Paradigm::MPI),
                [("Bytes", bytes), ("Count", count)].into(),
            );
        }
        all
    }
}

fn key(definitions: &Definitions, paradigm: Paradigm) -> String {
    let defined = definitions.paradigms.iter().find(|it| it.paradigm == paradigm);
    defined.map_or_else(|| paradigm.to_string(), |it| definitions.text(it.name).into())
}

fn counters(definitions: &Definitions, totals: &Totals) -> Vec<Value> {
    let mut by_name = BTreeMap::<_, i128>::new();
    for (&member, growth) in &totals.counters {
        if let Some(member) = definitions.get(member) {
            *by_name.entry(definitions.text(member.name)).or_default() += growth;
        }
    }
    let number = |total: i128| match u64::try_from(total) {
        Ok(total) => Value::from(total),
        Err(_) => Value::from(total as f64),
    };
    by_name.into_iter().flat_map(|(name, total)| [name.into(), number(total)]).collect()
}

fn io_operations(definitions: &Definitions, totals: &Totals) -> ByParadigm {
    let mut all = ByParadigm::new();
    for (&paradigm, io) in &totals.io {
        let figures = all.entry(files::paradigm_name(definitions, paradigm).into()).or_default();
        for (name, value) in [
            ("Bytes", io.traffic.bytes),
            ("Count", io.traffic.count),
            ("MetaOperationTime", io.other_time),
            ("TransferOperationTime", io.transfer_time),
        ] {
            *figures.entry(name).or_default() += value;
        }
    }
    all
}
