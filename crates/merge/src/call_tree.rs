//! Step 3: one call tree for the whole job.

use cubex::{CallNode, Definitions, MetricKind};
use scorep_model::{Location, Parameter, ParameterValue, Part, RegionId, Transport};
use serde::{Deserialize, Serialize};

use crate::error::Stopped;
use crate::metrics::MetricSet;
use crate::reduce::{Numbering, Table, unify};
use crate::regions::RegionMap;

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

/// The rows of each call path of each location of one part.
pub type RowMap = Vec<Vec<Rows>>;

/// Returns the job's tree on rank 0, and on every rank one map per part.
pub fn unify_call_trees(
    parts: &[Part],
    region_maps: &[RegionMap],
    transport: &mut dyn Transport,
) -> Result<(Option<JobTree>, Vec<RowMap>), Stopped> {
    let mut table = TreeTable::new();
    let mut add_part = |(part, regions): (&Part, &RegionMap)| -> Vec<Vec<u32>> {
        part.locations.iter().map(|location| table.add_location(location, regions)).collect()
    };
    let nodes: Vec<_> = parts.iter().zip(region_maps).map(&mut add_part).collect();
    let unified = unify(transport, Ok(table), TreeTable::finish)?;
    let to_rows = |nodes: Vec<u32>| nodes.iter().map(|&node| unified.ids[node as usize]).collect();
    let maps = nodes.into_iter().map(|part| part.into_iter().map(to_rows).collect()).collect();
    Ok((unified.whole, maps))
}

#[derive(Clone, Serialize, Deserialize)]
struct Node {
    parent: Option<u32>,
    region: RegionId,
    parameters: Vec<Parameter>,
    metrics: MetricSet,
}

struct TreeTable {
    numbering: Numbering<(Option<u32>, RegionId, Vec<Parameter>)>,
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

    fn add_location(&mut self, location: &Location, regions: &RegionMap) -> Vec<u32> {
        self.add_tree(location.call_paths.iter().map(|path| Node {
            parent: path.parent,
            region: regions[path.region.index()].expect("regions on a call path are mapped"),
            parameters: path.parameters.clone(),
            metrics: MetricSet::not_zero(&path.values),
        }))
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
