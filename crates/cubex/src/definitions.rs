//! What a profile's numbers refer to.
//!
//! Everything is a flat list, and one item refers to another by its index. In each tree a parent
//! comes before its children, and siblings keep the order of the list.

use std::collections::HashMap;

use crate::metric::{Metric, MetricKind};
use crate::tree::Tree;

/// The key of the region attribute, with value `true`, that marks a function whose probes were
/// switched off during the run. Its visits are a lower bound. In a trace it is the description.
pub const THROTTLED_ATTRIBUTE: &str = "scorep-rs::throttled";

/// The key of the attribute that marks the profile of a run without a normal end. Its value says why.
pub const PARTIAL_ATTRIBUTE: &str = "scorep-rs::partial";

/// On an accelerator's location group, the name of the process that drives it.
pub const CREATOR_ATTRIBUTE: &str = "Creating location group";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Definitions {
    /// Such as `Creator`. The writer adds those that state the format's version.
    pub attributes: Vec<Attribute>,
    /// Addresses that stand in for `@mirror@` in a `url`.
    pub mirrors: Vec<String>,
    pub metrics: Vec<Metric>,
    pub regions: Vec<Region>,
    pub call_nodes: Vec<CallNode>,
    pub system_nodes: Vec<SystemNode>,
    pub location_groups: Vec<LocationGroup>,
    /// In the order of the values within a row.
    pub locations: Vec<Location>,
    pub topologies: Vec<Topology>,
}

impl Definitions {
    /// The call node that each row position stands for, in a metric of this kind.
    pub fn row_order(&self, kind: MetricKind) -> Vec<usize> {
        match kind {
            MetricKind::Inclusive => self.call_tree().sibling_order(),
            _ => self.call_tree().preorder(),
        }
    }

    /// By location group: the group of its process. That is itself, but for an accelerator's.
    pub fn process_groups(&self) -> Vec<usize> {
        let groups = || self.location_groups.iter().zip(0..);
        let by_name: HashMap<_, _> =
            groups().map(|(group, at)| (group.name.as_str(), at)).collect();
        let creator =
            |group: &LocationGroup| by_name.get(group.attribute(CREATOR_ATTRIBUTE)?).copied();
        groups().map(|(group, at)| creator(group).unwrap_or(at)).collect()
    }

    /// The index of the metric with this unique name.
    pub fn find_metric(&self, unique_name: &str) -> Option<usize> {
        self.metrics.iter().position(|metric| metric.unique_name == unique_name)
    }

    pub fn attribute(&self, key: &str) -> Option<&str> {
        find_attribute(&self.attributes, key)
    }

    pub fn call_tree(&self) -> Tree {
        Tree::new(self.call_nodes.iter().map(|node| node.parent))
    }

    /// Names the first reference that points at nothing, or at a parent that comes too late.
    pub(crate) fn check_references(&self) -> Result<(), String> {
        check_parents("metric", self.metrics.iter().map(|metric| metric.parent))?;
        check_parents("call node", self.call_nodes.iter().map(|node| node.parent))?;
        check_parents("system node", self.system_nodes.iter().map(|node| node.parent))?;
        let regions = self.call_nodes.iter().map(|node| node.region);
        check_targets("region", regions, self.regions.len())?;
        let system_nodes = self.location_groups.iter().map(|group| group.system_node);
        check_targets("system node", system_nodes, self.system_nodes.len())?;
        let groups = self.locations.iter().map(|location| location.group);
        check_targets("location group", groups, self.location_groups.len())?;
        let coordinates = self.topologies.iter().flat_map(|topology| &topology.coordinates);
        check_targets("location", coordinates.map(|point| point.location), self.locations.len())
    }
}

fn check_parents(what: &str, parents: impl Iterator<Item = Option<usize>>) -> Result<(), String> {
    match parents.enumerate().find(|&(index, parent)| parent >= Some(index)) {
        Some((index, _)) => Err(format!("{what} {index} does not come after its parent")),
        None => Ok(()),
    }
}

fn check_targets(
    what: &str,
    mut targets: impl Iterator<Item = usize>,
    count: usize,
) -> Result<(), String> {
    match targets.find(|&target| target >= count) {
        Some(target) => Err(format!("{what} {target} is used but not defined")),
        None => Ok(()),
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Attribute {
    pub key: String,
    pub value: String,
}

impl Attribute {
    pub fn new(key: impl Into<String>, value: impl Into<String>) -> Self {
        Self { key: key.into(), value: value.into() }
    }
}

fn find_attribute<'a>(attributes: &'a [Attribute], key: &str) -> Option<&'a str> {
    attributes.iter().find(|attribute| attribute.key == key).map(|found| found.value.as_str())
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Region {
    pub name: String,
    /// When empty, the name stands in for it in the file.
    pub mangled_name: String,
    /// Such as `compiler` or `mpi`.
    pub paradigm: String,
    /// Such as `function` or `point2point`.
    pub role: String,
    /// A source file, or a label such as `MPI`.
    pub file: String,
    pub first_line: Option<u32>,
    pub last_line: Option<u32>,
    pub url: String,
    pub description: String,
    pub attributes: Vec<Attribute>,
}

impl Region {
    pub fn attribute(&self, key: &str) -> Option<&str> {
        find_attribute(&self.attributes, key)
    }

    /// See [`THROTTLED_ATTRIBUTE`].
    pub fn is_throttled(&self) -> bool {
        self.attribute(THROTTLED_ATTRIBUTE) == Some("true")
    }
}

/// One call path: a region, entered from the parent's call path.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct CallNode {
    pub parent: Option<usize>,
    pub region: usize,
    /// The file of the call site. Empty when unknown.
    pub file: String,
    pub line: Option<u32>,
    pub parameters: Vec<Parameter>,
    pub attributes: Vec<Attribute>,
}

impl CallNode {
    pub fn new(parent: Option<usize>, region: usize) -> Self {
        Self { parent, region, ..Self::default() }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Parameter {
    pub key: String,
    pub value: ParameterValue,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ParameterValue {
    Number(f64),
    Text(String),
}

/// A machine, a host or a level in between.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SystemNode {
    pub parent: Option<usize>,
    pub name: String,
    /// Such as `machine` or `node`.
    pub class: String,
    pub description: String,
    pub attributes: Vec<Attribute>,
}

/// A process, or the context of an accelerator.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LocationGroup {
    pub system_node: usize,
    pub name: String,
    pub rank: i64,
    /// Such as `process`.
    pub kind: String,
    pub attributes: Vec<Attribute>,
}

impl LocationGroup {
    pub fn attribute(&self, key: &str) -> Option<&str> {
        find_attribute(&self.attributes, key)
    }
}

/// A thread, or a stream of an accelerator.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Location {
    pub group: usize,
    pub name: String,
    /// Counts within the group.
    pub rank: i64,
    /// Such as `thread`.
    pub kind: String,
    pub attributes: Vec<Attribute>,
}

/// A Cartesian grid of locations.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Topology {
    pub name: String,
    pub dimensions: Vec<Dimension>,
    pub coordinates: Vec<Coordinate>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Dimension {
    pub name: String,
    pub size: u64,
    pub periodic: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Coordinate {
    pub location: usize,
    /// One number per dimension.
    pub position: Vec<i64>,
}
