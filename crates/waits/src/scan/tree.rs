//! One location's call stack, and the time that it spends in each call path.

use rustc_hash::FxHashMap;

use crate::Metric;
use crate::catalogue::Catalogue;
use crate::records::{PathId, Times, pair};
use crate::regions::Kind;
use crate::result::NodeDefinition;
use crate::tally::Tally;

/// The region of a frame that no event entered, and that none can leave.
const FLOOR: u32 = u32::MAX;

/// So many steps from a node to a child are remembered.
const SHORTCUTS: usize = 256;

struct Node {
    path: PathId,
    /// The parent and the region, unless another location has the path and this one only continues it.
    origin: Option<(PathId, u32)>,
    kind: Kind,
    visits: u64,
    time: u64,
    /// The part of `time` since the last point.
    recent: u64,
}

#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub path: PathId,
    pub kind: Kind,
    pub enter: u64,
    node: u32,
    region: u32,
    /// Whether time passes in it. It does not for a thread or a stream that has nothing to do.
    timed: bool,
    /// The node's time when it was entered.
    time_before: u64,
}

impl Frame {
    pub fn is_floor(&self) -> bool {
        self.region == FLOOR
    }
}

pub(super) struct Tree<'a> {
    catalogue: &'a Catalogue,
    nodes: Vec<Node>,
    indices: FxHashMap<PathId, u32>,
    /// The parent's node and the region, and the node that they lead to.
    shortcuts: [(u64, u32); SHORTCUTS],
    /// The nodes that have `recent` time.
    recent: Vec<u32>,
    /// Never empty: a floor lies at the bottom.
    pub stack: Vec<Frame>,
    /// Time up to here has been charged.
    pub charged: u64,
}

impl<'a> Tree<'a> {
    /// The stack starts at the root, or in the region `below_root`.
    pub fn new(catalogue: &'a Catalogue, below_root: Option<u32>) -> Self {
        let (nodes, indices, recent, stack) = Default::default();
        let shortcuts = [(u64::MAX, 0); SHORTCUTS];
        let mut tree = Self { catalogue, nodes, indices, shortcuts, recent, stack, charged: 0 };
        match below_root {
            Some(region) => tree.push_below_root(region),
            None => {
                tree.push_floor(PathId::ROOT);
                tree.stack[0].timed = true;
            }
        }
        tree
    }

    #[inline(always)]
    pub fn top(&self) -> &Frame {
        &self.stack[self.stack.len() - 1]
    }

    /// The call path that called the open region.
    pub fn caller(&self) -> PathId {
        self.stack.iter().nth_back(1).filter(|_| !self.top().is_floor()).unwrap_or(self.top()).path
    }

    #[inline(never)]
    fn node(&mut self, path: PathId, origin: Option<(PathId, u32)>) -> u32 {
        match self.indices.get(&path) {
            Some(&index) if origin.is_none() || self.nodes[index as usize].origin.is_some() => {
                index
            }
            _ => self.define(path, origin),
        }
    }

    #[cold]
    fn define(&mut self, path: PathId, origin: Option<(PathId, u32)>) -> u32 {
        let kind = origin.map_or(Kind::Plain, |(_, region)| self.catalogue.kind(region));
        let index = *self.indices.entry(path).or_insert_with(|| {
            self.nodes.push(Node { path, origin, kind, visits: 0, time: 0, recent: 0 });
            self.nodes.len() as u32 - 1
        });
        let node = &mut self.nodes[index as usize];
        (node.origin, node.kind) = (origin, kind);
        index
    }

    /// Continues under a call path of another location.
    pub fn push_floor(&mut self, path: PathId) {
        let (node, kind) = (self.node(path, None), Kind::Plain);
        self.stack.push(Frame {
            path,
            kind,
            enter: 0,
            node,
            region: FLOOR,
            timed: false,
            time_before: 0,
        });
    }

    pub fn push_below_root(&mut self, region: u32) {
        let path = PathId::ROOT.child(region);
        self.node(path, Some((PathId::ROOT, region)));
        self.push_floor(path);
    }

    /// Enters a region without charging the time before it to the caller.
    #[inline(always)]
    pub fn push(&mut self, region: u32, enter: u64) {
        let &Frame { path: parent, node: above, .. } = self.top();
        let step = pair(above, region);
        let slot = above.wrapping_mul(37).wrapping_add(region) as usize % SHORTCUTS;
        if self.shortcuts[slot].0 != step {
            self.shortcuts[slot] = (step, self.node(parent.child(region), Some((parent, region))));
        }
        let index = self.shortcuts[slot].1;
        let node = &mut self.nodes[index as usize];
        node.visits += 1;
        let (path, kind, time_before) = (node.path, node.kind, node.time);
        self.stack.push(Frame { path, kind, enter, node: index, region, timed: true, time_before });
    }

    /// Enters a function that a stack shows, in a visit that may have been counted already.
    pub fn push_sampled(&mut self, region: u32, is_new: bool) {
        self.push(region, self.charged);
        let index = self.top().node;
        let node = &mut self.nodes[index as usize];
        node.visits -= u64::from(!is_new && node.visits > 1);
    }

    /// How many frames a leave of `region` closes: none if it is not open.
    #[inline(always)]
    pub fn frames_through(&self, region: u32) -> usize {
        let mut open = self.stack.iter().rev().take_while(|frame| !frame.is_floor());
        open.position(|frame| frame.region == region).map_or(0, |above| above + 1)
    }

    /// Gives the time up to `now` to the open region.
    #[inline(always)]
    pub fn charge(&mut self, now: u64) {
        let (top, ticks) = (*self.top(), now.saturating_sub(self.charged));
        self.charged = now;
        if top.timed {
            self.add_time(&top, ticks);
        }
    }

    #[inline(always)]
    pub fn add_time(&mut self, frame: &Frame, ticks: u64) {
        let node = &mut self.nodes[frame.node as usize];
        if node.recent == 0 && ticks > 0 {
            self.recent.push(frame.node);
        }
        node.time += ticks;
        node.recent += ticks;
    }

    /// The exclusive time that has been charged to this visit.
    pub fn time_in(&self, frame: &Frame) -> u64 {
        self.nodes[frame.node as usize].time - frame.time_before
    }

    /// Moves the time since the last call into `times`.
    pub fn take_recent(&mut self, times: &mut Times) {
        times.clear();
        for index in self.recent.drain(..) {
            let node = &mut self.nodes[index as usize];
            times.push((node.path, std::mem::take(&mut node.recent)));
        }
    }

    /// Hands over the values, and returns the call paths that this location found.
    pub fn finish(&self, location: u32, tally: &mut Tally) -> Vec<NodeDefinition> {
        let parents: rustc_hash::FxHashSet<_> =
            self.nodes.iter().filter_map(|it| Some(it.origin?.0)).collect();
        let mut definitions = Vec::new();
        for (order, node) in (0..).zip(&self.nodes) {
            tally.add(location, Metric::Time, node.path, node.time);
            tally.add(location, Metric::Visits, node.path, node.visits);
            if let Some((parent, region)) = node.origin
                && (node.visits > 0 || parents.contains(&node.path))
            {
                definitions.push(NodeDefinition {
                    path: node.path,
                    parent,
                    region,
                    first_seen: (location, order),
                });
            }
        }
        definitions
    }
}
