//! One call tree for several runs.
//!
//! Unlike Cube's algebra, which keeps every node, this leaves out throttled functions and forgives
//! the lines that an edit has moved.

use std::collections::{BTreeSet, HashMap};

use cubex::{Definitions, Region};
use scorep_analysis::node_label;
use scorep_report::paths::Paths;
use serde::{Deserialize, Serialize};

/// As the last run that has it defines it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CallPath {
    /// A lower index in the same list. Only the first path, the program, has none.
    pub parent: Option<usize>,
    /// With the values of its parameters, if it has any.
    pub name: String,
    pub paradigm: String,
    pub file: String,
    pub line: Option<u32>,
}

/// From the program down to `path`.
pub fn names_along(paths: &[CallPath], path: usize) -> Vec<&str> {
    let upwards = std::iter::successors(Some(path), |&at| paths[at].parent);
    let mut names: Vec<_> = upwards.map(|at| paths[at].name.as_str()).collect();
    names.reverse();
    names
}

/// The call nodes of one run that a common path stands for.
#[derive(Clone, Default)]
pub(crate) struct Members {
    pub nodes: Vec<usize>,
    /// The throttled functions below these, whose own time counts as the path's.
    pub folded: Vec<usize>,
    /// The paths that these call, in the run's own folded tree.
    callees: Vec<usize>,
}

impl Members {
    fn add(&mut self, run: &Source, path: usize) {
        let path = &run.1.all[path];
        self.nodes.extend(&path.members);
        self.folded.extend(&path.absorbed);
        self.callees.extend(&path.children);
    }
}

pub(crate) struct CommonTree {
    pub paths: Vec<CallPath>,
    /// By path and run.
    pub members: Vec<Vec<Members>>,
    /// The names of the functions that were throttled in any run, sorted.
    pub folded: Vec<String>,
}

type Source<'a> = (&'a Definitions, Paths);

impl CommonTree {
    pub fn new(runs: &[&Definitions]) -> Self {
        let regions = runs.iter().flat_map(|definitions| &definitions.regions);
        let throttled: BTreeSet<_> =
            regions.filter(|it| it.is_throttled()).map(|it| it.name.as_str()).collect();
        let is_folded = |region: &Region| throttled.contains(region.name.as_str());
        let runs: Vec<_> = runs.iter().map(|&it| (it, Paths::folding(it, is_folded))).collect();
        let mut tree = Self {
            paths: Vec::new(),
            members: Vec::new(),
            folded: throttled.iter().map(|&name| name.into()).collect(),
        };
        tree.add(&runs, None, runs.iter().map(program).collect());
        let mut path = 0;
        while path < tree.paths.len() {
            let members = tree.members[path].iter_mut();
            let callees: Vec<_> = members.map(|own| std::mem::take(&mut own.callees)).collect();
            for members in pair_up(&runs, &callees) {
                tree.add(&runs, Some(path), members);
            }
            path += 1;
        }
        tree
    }

    fn add(&mut self, runs: &[Source], parent: Option<usize>, members: Vec<Members>) {
        let mut latest_first = runs.iter().zip(&members).rev();
        let path = match latest_first.find_map(|(run, own)| Some((run, *own.nodes.first()?))) {
            Some((run, node)) => CallPath {
                parent,
                name: node_label(run.0, node),
                paradigm: region(run, node).paradigm.clone(),
                file: region(run, node).file.clone(),
                line: region(run, node).first_line,
            },
            None => CallPath { name: "program".into(), ..CallPath::default() },
        };
        self.paths.push(path);
        self.members.push(members);
    }
}

fn region<'a>(run: &Source<'a>, node: usize) -> &'a Region {
    &run.0.regions[run.0.call_nodes[node].region]
}

/// All other roots count as its callees. Score-P before release 6 has no such root, and starts at
/// `main`.
fn program(run: &Source) -> Members {
    let is_program = |&root: &usize| {
        let region = region(run, run.1.all[root].node);
        region.paradigm == "measurement" && region.role == "artificial"
    };
    let (mut members, mut roots) = (Members::default(), run.1.roots().peekable());
    if let Some(root) = roots.next_if(is_program) {
        members.add(run, root);
    }
    members.callees.extend(roots);
    members
}

/// Groups each run's callees of one path into the paths that they share.
fn pair_up(runs: &[Source], callees: &[Vec<usize>]) -> Vec<Vec<Members>> {
    let labels_of = |(run, paths): (&Source, &Vec<usize>)| -> Vec<_> {
        paths.iter().map(|&path| node_label(run.0, run.1.all[path].node)).collect()
    };
    let labels: Vec<_> = runs.iter().zip(callees).map(labels_of).collect();
    // By construct and run: the places where it stands.
    let mut places = HashMap::<&str, Vec<Vec<u64>>>::new();
    for (run, labels) in labels.iter().enumerate() {
        for (construct, place) in labels.iter().filter_map(|it| split_place(it)) {
            places.entry(construct).or_insert_with(|| vec![Vec::new(); runs.len()])[run]
                .push(place);
        }
    }
    for own in places.values_mut().flatten() {
        own.sort_unstable();
        own.dedup();
    }
    // The n-th of one run is the n-th of the others only if none was added or removed.
    places.retain(|_, all| all.iter().all(|own| own.len() == all[0].len()));

    let (mut indices, mut groups) = (HashMap::new(), Vec::new());
    for (run, (labels, paths)) in labels.iter().zip(callees).enumerate() {
        for (label, &path) in labels.iter().zip(paths) {
            let by_order = split_place(label).and_then(|(construct, place)| {
                Some((construct, places.get(construct)?[run].binary_search(&place).ok()))
            });
            let index = *indices.entry(by_order.unwrap_or((label, None))).or_insert_with(|| {
                groups.push(vec![Members::default(); runs.len()]);
                groups.len() - 1
            });
            groups[index][run].add(&runs[run], path);
        }
    }
    groups
}

/// Takes the line off `!$omp parallel @grid.c:12`, or the address off `!$omp parallel @0x11a9`.
fn split_place(name: &str) -> Option<(&str, u64)> {
    if !name.starts_with("!$") {
        return None;
    }
    if let Some((construct, address)) = name.rsplit_once("@0x") {
        return Some((construct, u64::from_str_radix(address, 16).ok()?));
    }
    let (construct, line) = name.rsplit_once(':')?;
    Some((construct, line.parse().ok()?))
}
