//! The report on a profile that stores no time: its call paths, and their visits if it has those.

use cubex::ReadError;
use rustc_hash::FxHashMap;
use scorep_analysis::CallTree;
use scorep_analysis::values::Totals;

use crate::system::System;
use crate::{CallPath, Experiment, Function, Report, SCHEMA_VERSION, Trust, assemble, text};

pub fn report(experiment: &Experiment) -> Result<Report, ReadError> {
    let definitions = experiment.definitions();
    let tree = CallTree::new(definitions);
    let totals = |metric| Totals::new(experiment.profile(), &tree, metric);
    let visits = definitions.find_metric("visits").map(totals).transpose()?;
    let (mut functions, mut positions) = (Vec::new(), FxHashMap::default());
    let (mut call_paths, mut pending) = (Vec::new(), Vec::from_iter(tree.roots().iter().rev()));
    while let Some(&id) = pending.pop() {
        pending.extend(tree.children(id).iter().rev());
        let node = &definitions.call_nodes[id];
        let function = *positions.entry(node.region).or_insert_with(|| {
            let region = &definitions.regions[node.region];
            let (name, (file, line)) = (region.name.clone(), text::source(region));
            functions.push(Function { name, file, line, call_path: id, ..Function::default() });
            functions.len() - 1
        });
        let visits = visits.as_ref().map_or(0, |it| it.exclusive[id] as u64);
        functions[function].visits = visits.saturating_add(functions[function].visits);
        call_paths.push(CallPath {
            id,
            parent: node.parent,
            function,
            visits,
            ..CallPath::default()
        });
    }
    let names: Vec<_> = definitions.metrics.iter().map(|it| it.unique_name.as_str()).collect();
    let note = format!(
        "the profile has no metric \"time\"; --html, --csv and `cube_dump` show those it has: {}",
        names.join(", ")
    );
    let partial = definitions.attribute(cubex::PARTIAL_ATTRIBUTE).map(Into::into);
    Ok(Report {
        version: SCHEMA_VERSION,
        run: assemble::describe(experiment, &System::new(definitions)),
        functions,
        call_paths,
        trust: Trust { partial, notes: vec![note], ..Trust::default() },
        ..Report::default()
    })
}
