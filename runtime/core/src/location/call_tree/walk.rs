//! A way through nodes that exist already, which needs none of the tree's special cases.

use scorep_model::RegionId;

use super::{CallTree, Node, NodeId, ROOT};

/// Its owner keeps the position, and hands it back with [`CallTree::end_walk`].
pub struct Walk<'a>(&'a mut [Node]);

impl Walk<'_> {
    #[inline(always)]
    pub fn add_visit(&mut self, node: NodeId, ticks: u64) {
        let node = &mut self.0[node as usize];
        node.values.visits += 1;
        node.add_time(ticks);
    }
}

impl CallTree {
    /// How many levels below the current node need neither folding nor grafting.
    #[inline(always)]
    pub fn plain_levels(&self) -> usize {
        if self.depth == self.anchor_depth {
            0
        } else {
            self.depth_limit.saturating_sub(self.depth)
        }
    }

    #[inline(always)]
    pub fn walk(&mut self) -> Walk<'_> {
        Walk(&mut self.nodes)
    }

    /// Enters the `open` nodes, each a child of the one before. `left` is the child of the last
    /// that was visited last.
    #[inline(always)]
    pub fn end_walk(&mut self, open: impl Iterator<Item = NodeId>, left: Option<NodeId>) {
        for node in open {
            (self.current, self.previous) = (node, ROOT);
            self.depth += 1;
            self.current_values().visits += 1;
        }
        self.previous = left.unwrap_or(self.previous);
    }

    pub fn known_child(&self, region: RegionId) -> Option<NodeId> {
        self.children.get(&(self.current, region)).copied()
    }
}
