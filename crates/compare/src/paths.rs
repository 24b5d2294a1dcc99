//! One call tree for several runs.
//!
//! Unlike Cube's algebra, which keeps every node, this leaves out throttled functions and forgives
//! the lines that an edit has moved.

use std::collections::{BTreeSet, HashMap};

use cubex::{Definitions, Region};
use scorep_analysis::{CallTree, node_label};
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
}

pub(crate) struct CommonTree {
    pub paths: Vec<CallPath>,
    /// By path and run.
    pub members: Vec<Vec<Members>>,
    /// The names of the functions that were throttled in any run, sorted.
    pub folded: Vec<String>,
}

type Source<'a> = (&'a Definitions, &'a CallTree);

impl CommonTree {
    pub fn new(runs: &[Source]) -> Self {
        let regions = runs.iter().flat_map(|(definitions, _)| &definitions.regions);
        let throttled: BTreeSet<_> =
            regions.filter(|it| it.is_throttled()).map(|it| it.name.as_str()).collect();
        let programs = runs.iter().map(|run| Members {
            nodes: run
                .1
                .roots()
                .iter()
                .copied()
                .take(1)
                .filter(|&it| is_program(run, it))
                .collect(),
            folded: Vec::new(),
        });
        let mut tree = Self {
            paths: Vec::new(),
            members: Vec::new(),
            folded: throttled.iter().map(|&name| name.into()).collect(),
        };
        tree.add(runs, None, programs.collect());
        let mut path = 0;
        while path < tree.paths.len() {
            let members = runs.iter().zip(&mut tree.members[path]);
            let callees: Vec<_> =
                members.map(|(run, own)| callees(run, own, path == 0, &throttled)).collect();
            for members in pair_up(runs, &callees) {
                tree.add(runs, Some(path), members);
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

/// Score-P before release 6 has no such root, and starts at `main`.
fn is_program(run: &Source, root: usize) -> bool {
    let region = region(run, root);
    region.paradigm == "measurement" && region.role == "artificial"
}

/// What a path calls once the throttled functions are gone. Those are added to `members`.
fn callees(
    run: &Source,
    members: &mut Members,
    is_root: bool,
    throttled: &BTreeSet<&str>,
) -> Vec<usize> {
    let tree = run.1;
    let other_roots = if is_root { &tree.roots()[members.nodes.len()..] } else { &[] };
    let direct = members.nodes.iter().flat_map(|&node| tree.children(node));
    let mut pending: Vec<_> = direct.chain(other_roots).rev().copied().collect();
    let mut kept = Vec::new();
    while let Some(node) = pending.pop() {
        if throttled.contains(region(run, node).name.as_str()) {
            members.folded.push(node);
            pending.extend(tree.children(node).iter().rev());
        } else {
            kept.push(node);
        }
    }
    kept
}

/// Groups each run's callees of one path into the paths that they share.
fn pair_up(runs: &[Source], callees: &[Vec<usize>]) -> Vec<Vec<Members>> {
    let labels_of = |(run, nodes): (&Source, &Vec<usize>)| -> Vec<_> {
        nodes.iter().map(|&node| node_label(run.0, node)).collect()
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
    for (run, (labels, nodes)) in labels.iter().zip(callees).enumerate() {
        for (label, &node) in labels.iter().zip(nodes) {
            let by_order = split_place(label).and_then(|(construct, place)| {
                Some((construct, places.get(construct)?[run].binary_search(&place).ok()))
            });
            let index = *indices.entry(by_order.unwrap_or((label, None))).or_insert_with(|| {
                groups.push(vec![Members::default(); runs.len()]);
                groups.len() - 1
            });
            groups[index][run].nodes.push(node);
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
