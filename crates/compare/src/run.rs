//! What each run spent on the common call paths.

use cubex::{Profile, ReadError};
use scorep_analysis::values::{Fold, Scope, Totals, Values};
use scorep_analysis::{CallTree, node_name};
use scorep_report::system::{Role, System};
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::paths::{CommonTree, Members};

/// What is left when callees are subtracted from a caller that has no time of its own.
const ROUNDING: f64 = 1e-10;

#[derive(Clone, Copy)]
pub struct Input<'a> {
    /// As the user gave it.
    pub name: &'a str,
    pub profile: &'a Profile,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Run {
    pub name: String,
    pub ranks: usize,
    /// The main threads and OpenMP workers of all ranks.
    pub cores: usize,
    /// The wall-clock time of the slowest rank.
    pub seconds: f64,
    /// Why the run did not end normally.
    pub partial: Option<String>,
}

/// One call path in one run. A rank's time is that of its thread or stream with the most.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Usage {
    /// Without callees; the mean over ranks.
    pub seconds: f64,
    /// Without callees, on the rank with the most.
    pub max_seconds: f64,
    pub max_rank: i64,
    /// With callees; the mean over ranks.
    pub inclusive_seconds: f64,
    /// Over all ranks and threads.
    pub visits: u64,
}

pub(crate) struct Measured {
    pub run: Run,
    /// By common path. Absent where the run lacks it.
    pub usage: Vec<Option<Usage>>,
}

pub(crate) fn measure(inputs: &[Input]) -> Result<(CommonTree, Vec<Measured>), Error> {
    let definitions = || inputs.iter().map(|input| input.profile.definitions());
    let trees: Vec<_> = definitions().map(CallTree::new).collect();
    let common = CommonTree::new(&definitions().collect::<Vec<_>>());
    let mut runs = Vec::new();
    for (index, (input, tree)) in inputs.iter().zip(&trees).enumerate() {
        let no_time = || Error::NoTime { run: input.name.into() };
        let time = input.profile.definitions().find_metric("time").ok_or_else(no_time)?;
        let members = common.members.iter().map(|all| &all[index]);
        let measured = read(input, tree, time, members)
            .map_err(|cause| Error::Read { run: input.name.into(), cause })?;
        if !(measured.run.seconds.is_finite() && measured.run.seconds > 0.0) {
            return Err(no_time());
        }
        runs.push(measured);
    }
    Ok((common, runs))
}

fn read<'a>(
    input: &Input,
    tree: &CallTree,
    time: usize,
    paths: impl Iterator<Item = &'a Members>,
) -> Result<Measured, ReadError> {
    let definitions = input.profile.definitions();
    let system = System::new(definitions);
    if system.processes.is_empty() {
        return Err(ReadError::Unsupported("it has no threads".into()));
    }
    let visits = definitions.find_metric("visits").map(|it| Totals::new(input.profile, tree, it));
    let visits = visits.transpose()?;
    let (mut values, mut row) = (Values::<f64>::new(input.profile, tree, time)?, Vec::new());
    let mut sum = |nodes: &[usize], scope| -> Result<Vec<f64>, ReadError> {
        let mut sum = vec![0.0; definitions.locations.len()];
        for &node in nodes {
            values.read(node, scope, &mut row)?;
            Fold::Sum.rows(&mut sum, &row);
        }
        Ok(sum)
    };

    // Where these are roots of their own, their time runs beside that of `main`.
    let is_aside = |root| matches!(node_name(definitions, root), "TASKS" | "THREADS" | "KERNELS");
    let roots: Vec<_> = tree.roots().iter().copied().filter(|&root| !is_aside(root)).collect();
    let whole = sum(&roots, Scope::Inclusive)?;
    // Threads that the program creates itself come and go, so their number says little.
    let is_core = |role: &Role| matches!(role, Role::Master | Role::Worker);
    let cores = system.roles.iter().zip(whole).filter(|(role, _)| is_core(role));
    let run = Run {
        name: input.name.into(),
        ranks: system.processes.len(),
        cores: cores.clone().count(),
        seconds: cores.map(|(_, seconds)| seconds).fold(0.0, f64::max),
        partial: definitions.attribute(cubex::PARTIAL_ATTRIBUTE).map(Into::into),
    };

    let mut usage = Vec::new();
    for (path, members) in paths.enumerate() {
        if path > 0 && members.nodes.is_empty() {
            usage.push(None);
            continue;
        }
        let own = [&members.nodes[..], &members.folded].concat();
        let own = busiest(&system, &sum(&own, Scope::Exclusive)?);
        let tops = if path == 0 { &roots } else { &members.nodes };
        let inclusive = busiest(&system, &sum(tops, Scope::Inclusive)?);
        let slowest = (0..own.len()).rev().max_by(|&a, &b| own[a].total_cmp(&own[b])).unwrap_or(0);
        let visits_of = |it: &Totals| members.nodes.iter().map(|&at| it.exclusive[at]).sum::<f64>();
        usage.push(Some(Usage {
            seconds: mean(&own),
            max_seconds: own[slowest],
            max_rank: system.processes[slowest].rank.into(),
            inclusive_seconds: mean(&inclusive),
            visits: visits.as_ref().map_or(0.0, visits_of) as u64,
        }));
    }
    Ok(Measured { run, usage })
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// By process: the most that one of its locations has.
fn busiest(system: &System, row: &[f64]) -> Vec<f64> {
    let mut most = vec![0.0_f64; system.processes.len()];
    for (owner, &seconds) in system.owners.iter().zip(row).filter(|it| *it.1 > ROUNDING) {
        let most = &mut most[owner.unwrap_or(0)];
        *most = most.max(seconds);
    }
    most
}
