//! How long `scorep-report` takes for a large profile.

use std::fs::File;
use std::path::Path;
use std::time::Instant;

use anyhow::{Result, ensure};
use cubex::{CallNode, Definitions, Location, LocationGroup, Metric, MetricKind, Region};
use cubex::{SystemNode, ValueType, Writer};
use xtask::install::Installation;
use xtask::process;

use super::lab::{Lab, Series, Tool};
use super::report::{Comparison, Figure};

const LOCATIONS: usize = 1_000;
const PATHS: usize = 5_000;
const CALLEES: usize = 8;
const ROUNDS: usize = 5;

pub fn measure(lab: &Lab) -> Result<Vec<Figure>> {
    // The compiler makes no difference to the profile.
    if lab.compiler.c != "gcc" {
        return Ok(Vec::new());
    }
    let path = lab.directory.join("large.cubex");
    write(&path)?;
    let command = Installation::optimised()?.path("scorep-report");
    let mut values = Vec::new();
    for _ in 0..ROUNDS {
        let start = Instant::now();
        let text = process::read(process::isolated(&command).arg(&path))?;
        values.push(start.elapsed().as_secs_f64());
        ensure!(text.contains("1. Load imbalance"), "the report misses the imbalance:\n{text}");
    }
    Ok(vec![Figure {
        title: "the terminal report of 1,000 locations and 5,000 call paths",
        unit: "s",
        comparison: Comparison::None,
        target: 1.0,
        series: vec![Series { tool: Tool::Ours(command), values }],
    }])
}

/// Every path has values on every rank. Odd ranks work longer in path 1 while even ones wait.
fn write(path: &Path) -> Result<()> {
    let definitions = definitions();
    let own_time = |node: usize, rank: usize| match node {
        1 => 1.0 + 5.0 * (rank % 2) as f64,
        _ if node == PATHS - 1 => 6.0 - 5.0 * (rank % 2) as f64,
        _ => 1e-3 + 1e-7 * ((node + rank) % 97) as f64,
    };
    let row = |node| (0..LOCATIONS).map(|rank| own_time(node, rank)).collect::<Vec<_>>();
    let mut times: Vec<_> = (0..PATHS).map(row).collect();
    for node in (1..PATHS).rev() {
        let (callers, rest) = times.split_at_mut(node);
        callers[(node - 1) / CALLEES].iter_mut().zip(&rest[0]).for_each(|(sum, it)| *sum += it);
    }
    let mut writer = Writer::new(File::create(path)?, &definitions)?;
    let all: Vec<_> = (0..PATHS).collect();
    for (index, metric) in definitions.metrics.iter().enumerate() {
        writer.begin_metric(index, &all)?;
        for node in definitions.row_order(metric.kind) {
            match metric.kind {
                MetricKind::Inclusive => writer.write_values(&times[node])?,
                _ => writer.write_values(&vec![10_u64; LOCATIONS])?,
            }
        }
    }
    Ok(writer.finish().map(drop)?)
}

fn definitions() -> Definitions {
    let count = |name| Metric::new(name, MetricKind::Exclusive, ValueType::Uint64, "occ");
    let time = Metric::new("time", MetricKind::Inclusive, ValueType::Double, "sec");
    let region = |node: usize| {
        let (name, paradigm) = match node {
            _ if node > PATHS / 2 && node % 4 == 3 => ("MPI_Allreduce".into(), "mpi"),
            _ => (format!("function_{node}"), "compiler"),
        };
        Region { name, paradigm: paradigm.into(), role: "function".into(), ..Region::default() }
    };
    let node = |node: usize| CallNode::new(node.checked_sub(1).map(|it| it / CALLEES), node);
    let group = |rank| LocationGroup {
        name: format!("MPI Rank {rank}"),
        rank: rank as i64,
        kind: "process".into(),
        ..LocationGroup::default()
    };
    let location = |group| Location {
        group,
        name: "Master thread".into(),
        kind: "thread".into(),
        ..Location::default()
    };
    Definitions {
        metrics: vec![count("visits"), time, count("bytes_sent"), count("bytes_received")],
        regions: (0..PATHS).map(region).collect(),
        call_nodes: (0..PATHS).map(node).collect(),
        system_nodes: vec![SystemNode { name: "machine".into(), ..SystemNode::default() }],
        location_groups: (0..LOCATIONS).map(group).collect(),
        locations: (0..LOCATIONS).map(location).collect(),
        ..Definitions::default()
    }
}
