//! What the scans of all locations add up to, and the call tree that follows from it.

use rustc_hash::FxHashMap;

use crate::catalogue::Location;
use crate::records::{PathId, Place};
use crate::regions;
use crate::scan::Scanned;
use crate::spill::wire;

wire! {
    #[derive(Copy)]
    struct NodeDefinition {
        path: PathId,
        parent: PathId,
        region: u32,
        /// The location, and the count of its nodes then. Siblings stand in this order.
        first_seen: (u32, u32),
    }

    struct Outline {
        /// Sorted by path.
        nodes: Vec<NodeDefinition>,
        /// The first location that names its program, and that string. At most one.
        program: Vec<(u32, u32)>,
        /// The last event of the main thread that ends last.
        end: (u64, Place),
        events: u64,
        fork_checksum: u64,
    }
}

impl Outline {
    pub fn of(scanned: Scanned, location: &Location) -> Self {
        let Scanned { nodes, program, end, events, fork_checksum } = scanned;
        let program = program.map(|name| (end.1.location(), name.0)).into_iter().collect();
        let end = if location.is_main { end } else { Default::default() };
        Self { nodes, program, end, events, fork_checksum }
    }

    pub fn merge(all: Vec<Self>) -> Self {
        let mut merged = Self::default();
        for outline in all {
            merged.nodes.extend(outline.nodes);
            merged.program.extend(outline.program);
            merged.end = merged.end.max(outline.end);
            merged.events += outline.events;
            merged.fork_checksum = merged.fork_checksum.wrapping_add(outline.fork_checksum);
        }
        merged.nodes.sort_by_key(|node| (node.path, node.first_seen));
        merged.nodes.dedup_by_key(|node| node.path);
        merged.program.sort_unstable();
        merged.program.truncate(1);
        merged
    }
}

pub(crate) struct CallTree {
    /// Parent and region, in pre-order.
    pub nodes: Vec<(Option<usize>, u32)>,
    pub indices: FxHashMap<PathId, usize>,
}

impl CallTree {
    pub fn new(outline: &Outline) -> Self {
        let mut siblings = outline.nodes.clone();
        siblings.sort_by_key(|node| (node.parent, node.first_seen));
        let mut tree = Self { nodes: Vec::new(), indices: FxHashMap::default() };
        let mut open = vec![(PathId::ROOT, None, regions::PROGRAM)];
        while let Some((path, parent, region)) = open.pop() {
            let index = tree.nodes.len();
            if *tree.indices.entry(path).or_insert(index) == index {
                tree.nodes.push((parent, region));
                let from = &siblings[siblings.partition_point(|node| node.parent < path)..];
                let children = &from[..from.partition_point(|node| node.parent == path)];
                open.extend(children.iter().rev().map(|it| (it.path, Some(index), it.region)));
            }
        }
        tree
    }

    /// Each of them with region 0.
    pub fn call_nodes(&self) -> Vec<cubex::CallNode> {
        self.nodes.iter().map(|&(parent, _)| cubex::CallNode::new(parent, 0)).collect()
    }
}
