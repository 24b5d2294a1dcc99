//! One call tree for the whole job.

use cubex::{CallNode, Definitions, MetricKind};
use scorep_model::{CallPath, Location, Parameter, ParameterValue, Part, RegionId, Transport};
use serde::{Deserialize, Serialize};

use super::metrics::MetricSet;
use crate::error::Stopped;
use crate::numbering::Numbering;
use crate::ranks::reduce::{Table, unify};
use crate::regions::{RegionIds, RegionMap};
use crate::{Parts, parts};

/// What rank 0 knows after the call trees are unified.
pub struct JobTree {
    /// In the order in which they were first seen, going through ranks and then threads.
    pub call_nodes: Vec<CallNode>,
    /// Per call node: its rows, and the metrics that are not zero there on some location.
    pub rows: Vec<(Rows, MetricSet)>,
}

/// The positions of a call path's rows, which depend on the kind of metric.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rows {
    exclusive: u32,
    inclusive: u32,
}

impl Rows {
    pub fn position(self, kind: MetricKind) -> usize {
        (if kind == MetricKind::Inclusive { self.inclusive } else { self.exclusive }) as usize
    }
}

/// The rows of each call path that one rank's parts have.
pub struct RowIds {
    numbering: Numbering<Key>,
    rows: Vec<Rows>,
}

impl RowIds {
    pub fn of(&self, location: &Location, regions: &RegionMap) -> Vec<Rows> {
        let mut indices: Vec<u32> = Vec::with_capacity(location.call_paths.len());
        for path in &location.call_paths {
            let parent = path.parent.map(|parent| indices[parent as usize]);
            let key = (parent, job_region(path, regions), path.parameters.clone());
            indices.push(self.numbering.get(&key).expect("own call paths are numbered"));
        }
        indices.into_iter().map(|index| self.rows[index as usize]).collect()
    }
}

/// Returns the job's tree on rank 0. Shows `visit` each part, which spares fetching it again.
pub fn unify_call_trees(
    parts: &dyn Parts,
    region_ids: &RegionIds,
    transport: &mut dyn Transport,
    mut visit: impl FnMut(&Part),
) -> Result<(Option<JobTree>, RowIds), Stopped> {
    let mut table = TreeTable::new();
    let added = parts::for_each(parts, |part| {
        let regions = region_ids.of(part);
        part.locations.iter().for_each(|location| table.add_location(location, &regions));
        visit(part);
        Ok(())
    });
    let numbering = table.numbering.clone();
    let unified = unify(transport, added.map(|()| table), TreeTable::finish)?;
    Ok((unified.whole, RowIds { numbering, rows: unified.ids }))
}

fn job_region(path: &CallPath, regions: &RegionMap) -> RegionId {
    regions[path.region.index()].expect("regions on a call path are mapped")
}

/// A call path's parent, region and parameters.
type Key = (Option<u32>, RegionId, Vec<Parameter>);

#[derive(Clone, Serialize, Deserialize)]
struct Node {
    parent: Option<u32>,
    region: RegionId,
    parameters: Vec<Parameter>,
    metrics: MetricSet,
}

struct TreeTable {
    numbering: Numbering<Key>,
    nodes: Vec<Node>,
}

impl TreeTable {
    fn new() -> Self {
        let mut table = Self { numbering: Numbering::default(), nodes: Vec::new() };
        table.insert(Node {
            parent: None,
            region: RegionId::PROGRAM,
            parameters: Vec::new(),
            metrics: MetricSet::EMPTY,
        });
        table
    }

    fn insert(&mut self, node: Node) -> u32 {
        let (index, is_new) =
            self.numbering.number((node.parent, node.region, node.parameters.clone()));
        if is_new {
            self.nodes.push(node);
        } else {
            self.nodes[index as usize].metrics.add(node.metrics);
        }
        index
    }

    /// Takes a tree whose parents precede their children. Equal siblings become one.
    fn add_tree(&mut self, tree: impl Iterator<Item = Node>) -> Vec<u32> {
        let mut indices: Vec<u32> = Vec::with_capacity(tree.size_hint().0);
        for node in tree {
            let parent = node.parent.map(|parent| indices[parent as usize]);
            indices.push(self.insert(Node { parent, ..node }));
        }
        indices
    }

    fn add_location(&mut self, location: &Location, regions: &RegionMap) {
        self.add_tree(location.call_paths.iter().map(|path| Node {
            parent: path.parent,
            region: job_region(path, regions),
            parameters: path.parameters.clone(),
            metrics: MetricSet::not_zero(&path.values),
        }));
    }

    fn finish(self) -> (JobTree, Vec<Rows>) {
        let to_call_node = |node: &Node| CallNode {
            parameters: node.parameters.iter().map(parameter).collect(),
            ..CallNode::new(node.parent.map(|it| it as usize), node.region.index())
        };
        let call_nodes = self.nodes.iter().map(to_call_node).collect();
        let tree = Definitions { call_nodes, ..Definitions::default() };
        let mut ids = vec![Rows::default(); self.nodes.len()];
        for (position, node) in (0..).zip(tree.row_order(MetricKind::Exclusive)) {
            ids[node].exclusive = position;
        }
        for (position, node) in (0..).zip(tree.row_order(MetricKind::Inclusive)) {
            ids[node].inclusive = position;
        }
        let rows = ids.iter().zip(&self.nodes).map(|(&rows, node)| (rows, node.metrics)).collect();
        (JobTree { call_nodes: tree.call_nodes, rows }, ids)
    }
}

fn parameter(Parameter { name, value }: &Parameter) -> cubex::Parameter {
    let value = match value {
        ParameterValue::Signed(number) => cubex::ParameterValue::Number(*number as f64),
        ParameterValue::Unsigned(number) => cubex::ParameterValue::Number(*number as f64),
        ParameterValue::Text(text) => cubex::ParameterValue::Text(text.clone()),
    };
    cubex::Parameter { key: name.clone(), value }
}

impl Table for TreeTable {
    type Message = Vec<Node>;

    fn into_message(self) -> Vec<Node> {
        self.nodes
    }

    fn absorb(&mut self, other: Vec<Node>) -> Vec<u32> {
        self.add_tree(other.into_iter())
    }
}
