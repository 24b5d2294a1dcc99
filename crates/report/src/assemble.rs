//! Puts a report together.

use std::collections::BTreeSet;

use cubex::ReadError;

use crate::activity::Activity;
use crate::budget::Budget;
use crate::paths::Paths;
use crate::survey::{FunctionSums, Survey, TIME};
use crate::system::System;
use crate::{
    CallPath, Category, Error, Experiment, Function, Report, Run, SCHEMA_VERSION, findings,
    polling, sources, text, trust, untimed,
};

impl Report {
    pub fn new(experiment: &Experiment) -> Result<Self, Error> {
        let files = experiment.files();
        let path = files.profile.clone().or(files.trace.clone()).unwrap_or_default();
        let has_time = TIME.iter().any(|name| experiment.definitions().find_metric(name).is_some());
        let report = if has_time { assemble(experiment) } else { untimed::report(experiment) };
        report.map_err(|cause| Error::Profile { path, cause: cause.into() })
    }
}

fn assemble(experiment: &Experiment) -> Result<Report, ReadError> {
    let tree = Paths::new(experiment.definitions());
    let is_traced = experiment.files().trace.is_some();
    let mut survey = Survey::new(experiment.profile(), &tree, is_traced)?;
    let costs = trust::VisitCosts::new(experiment.definitions(), is_traced);
    let loops = polling::rebook(&mut survey, &costs)?;
    let budget = Budget::new(&survey);
    let threads = survey.system.processes.iter().flat_map(|it| it.threads.iter().copied());
    let order = tree.preorder(tree.roots());
    let (functions, positions) = functions(&survey, &order);
    let call_sites = sources::call_sites(&survey, experiment.files());
    let waits = experiment.waits().and_then(Result::ok);
    let call_path = |&at: &usize| {
        let sums = &survey.paths[at];
        CallPath {
            id: tree.all[at].node,
            parent: tree.all[at].parent.map(|parent| tree.all[parent].node),
            function: positions[sums.function],
            call_site: call_sites.get(&at).cloned(),
            visits: sums.visits as u64,
            exclusive: sums.exclusive,
            inclusive: sums.inclusive,
            bytes_sent: sums.bytes_sent as u64,
            bytes_received: sums.bytes_received as u64,
        }
    };
    Ok(Report {
        version: SCHEMA_VERSION,
        run: run(experiment, &survey, &budget),
        split: budget.split(&survey, threads),
        efficiencies: budget.efficiencies(&survey),
        findings: findings::find(&survey, &budget, &loops, &call_sites, waits)?,
        functions,
        call_paths: order.iter().map(call_path).collect(),
        ranks: budget.ranks(&survey),
        trust: trust::assess(experiment, &survey, &budget, &loops),
    })
}

fn run(experiment: &Experiment, survey: &Survey, budget: &Budget) -> Run {
    let is_gap = |&at: &usize| {
        let gaps = survey.spent_in(&[Activity::GpuIdle], at);
        gaps > 0.0
            && gaps == survey.lifetime(at)
            && survey.definitions.locations[at].name.ends_with(":0]")
    };
    Run {
        seconds: budget.seconds,
        working_seconds: budget.working,
        gpu_streams: survey.system.streams().filter(|at| !is_gap(at)).count(),
        ..describe(experiment, &survey.system)
    }
}

/// What the definitions alone say of a run.
pub fn describe(experiment: &Experiment, system: &System) -> Run {
    let (files, definitions) = (experiment.files(), experiment.definitions());
    let shown = |path: &std::path::PathBuf| path.display().to_string();
    let roots = definitions.call_nodes.iter().filter(|it| it.parent.is_none());
    let root =
        roots.map(|it| &definitions.regions[it.region]).find(|it| it.paradigm == "measurement");
    let program =
        root.map(|it| if it.mangled_name.is_empty() { &it.name } else { &it.mangled_name });
    Run {
        experiment: files.to_string(),
        profile: files.profile.as_ref().map(shown),
        trace: files.trace.as_ref().map(shown),
        program: program.cloned().unwrap_or_default(),
        creator: definitions.attribute("Creator").unwrap_or("").into(),
        hosts: system.processes.iter().map(|it| &it.host).collect::<BTreeSet<_>>().len(),
        processes: system.processes.len(),
        threads: system.processes.iter().map(|it| it.threads.len()).sum(),
        gpu_streams: system.streams().count(),
        ..Run::default()
    }
}

/// Sorted, and for each of the survey's functions its position.
fn functions(survey: &Survey, preorder: &[usize]) -> (Vec<Function>, Vec<usize>) {
    let mut inclusive = vec![0.0; survey.functions.len()];
    let (mut open, mut depths) = (Vec::<usize>::new(), vec![0_usize; survey.functions.len()]);
    for &path in preorder {
        while let Some(left) = open.pop_if(|top| Some(*top) != survey.tree.all[path].parent) {
            depths[survey.paths[left].function] -= 1;
        }
        let sums = &survey.paths[path];
        inclusive[sums.function] +=
            if depths[sums.function] == 0 { sums.inclusive.sum } else { 0.0 };
        depths[sums.function] += 1;
        open.push(path);
    }
    let mut order: Vec<_> = (0..survey.functions.len()).collect();
    let own = |at: usize| survey.functions[at].exclusive.sum;
    order.sort_by(|&a, &b| own(b).total_cmp(&own(a)));
    let mut positions = vec![0; order.len()];
    order.iter().enumerate().for_each(|(position, &at)| positions[at] = position);
    let sorted = order.iter().map(|&at| function(survey, &survey.functions[at], inclusive[at]));
    (sorted.collect(), positions)
}

fn function(survey: &Survey, sums: &FunctionSums, inclusive: f64) -> Function {
    let region = &survey.definitions.regions[sums.region];
    let (file, line) = text::source(region);
    Function {
        name: region.name.clone(),
        file,
        line,
        category: match survey.activities[sums.main_path] {
            _ if sums.paths.is_empty() => Category::Computation,
            Activity::GpuIdle => Category::GpuIdle,
            _ if sums.is_on_gpu => Category::Kernel,
            activity => activity.category(),
        },
        throttled: sums.paths.is_empty(),
        visits: sums.visits as u64,
        exclusive: sums.exclusive,
        inclusive,
        call_path: survey.tree.all[sums.main_path].node,
    }
}
