//! How the program itself arranges its regions and threads.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{RegionId, ThreadKind};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Labels {
    /// Such as a Python function's module.
    pub groups: BTreeMap<RegionId, String>,
    pub topologies: Vec<Topology>,
}

impl Labels {
    pub const fn new() -> Self {
        Self { groups: BTreeMap::new(), topologies: Vec::new() }
    }
}

/// A Cartesian grid. Those of one name and shape are one in the job.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Topology {
    pub name: String,
    pub dimensions: Vec<Dimension>,
    /// One number per dimension, for some of the process's threads.
    pub places: BTreeMap<ThreadKind, Vec<u32>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Dimension {
    pub name: String,
    pub size: u32,
    pub is_periodic: bool,
}

impl Topology {
    pub fn holds(&self, position: &[u32]) -> bool {
        position.len() == self.dimensions.len()
            && position.iter().zip(&self.dimensions).all(|(&at, dimension)| at < dimension.size)
    }
}
