//! One location's call paths and their values.

mod balances;
mod splits;
#[cfg(test)]
mod tests;
mod walk;

use rustc_hash::FxHashMap;
use scorep_model::{CallPath, MetricId, RegionId, Values};

pub use self::splits::Split;
use self::splits::Splits;
use crate::metrics::{Balance, MetricHandle};
use crate::regions::{self, COLLAPSE};
use crate::variants::{self, Variant};
use crate::{memory, remark};

pub type NodeId = u32;

const ROOT: NodeId = 0;

#[derive(Clone)]
struct Node {
    region: RegionId,
    parent: NodeId,
    /// The child that was entered first on the last visit.
    likely_child: NodeId,
    /// The sibling that was entered after the last visit.
    likely_sibling: NodeId,
    values: Values,
}

impl Node {
    fn new(region: RegionId, parent: NodeId) -> Self {
        Self { region, parent, likely_child: ROOT, likely_sibling: ROOT, values: Values::default() }
    }

    #[inline(always)]
    fn add_time(&mut self, ticks: u64) {
        self.values.ticks += ticks;
        // The extremes soon settle, and then branches spare the stores that `min` and `max` make.
        if ticks < self.values.min_ticks {
            self.values.min_ticks = ticks;
        }
        if ticks > self.values.max_ticks {
            self.values.max_ticks = ticks;
        }
    }
}

/// Where a thread stood before it took up work under a path that it did not enter itself.
#[derive(Clone)]
struct Graft {
    resume_at: NodeId,
    resume_after: NodeId,
    resume_depth: usize,
    outer_anchor_depth: usize,
    outer_depth_limit: usize,
}

#[derive(Clone)]
pub struct CallTree {
    nodes: Vec<Node>,
    children: FxHashMap<(NodeId, RegionId), NodeId>,
    current: NodeId,
    /// The child of `current` that was left last, or the root just after entering.
    previous: NodeId,
    /// Of the innermost open region; the root has 1. It goes on counting inside `COLLAPSE`.
    depth: usize,
    /// Deeper calls are folded. It is below `max_depth` while the tree, for want of room, folds a
    /// new path, and until the next call at that depth.
    depth_limit: usize,
    max_depth: usize,
    max_paths: usize,
    is_full: bool,
    deepest_collapsed: Option<usize>,
    grafts: Vec<Graft>,
    /// The depth of the innermost node that is on the current path without being open.
    anchor_depth: usize,
    /// Time spent under nodes while they were not open, which their ancestors lack too.
    grafted_ticks: Vec<u64>,
    amounts: FxHashMap<(NodeId, MetricId), u64>,
    balances: FxHashMap<(NodeId, MetricId), Balance>,
    splits: Splits,
}

impl CallTree {
    pub fn new(max_depth: usize, max_paths: usize) -> Self {
        Self {
            nodes: vec![Node::new(RegionId::PROGRAM, ROOT)],
            children: FxHashMap::default(),
            current: ROOT,
            previous: ROOT,
            depth: 1,
            depth_limit: max_depth.max(1),
            max_depth: max_depth.max(1),
            max_paths,
            is_full: false,
            deepest_collapsed: None,
            grafts: Vec::new(),
            anchor_depth: 0,
            grafted_ticks: Vec::new(),
            amounts: FxHashMap::default(),
            balances: FxHashMap::default(),
            splits: Splits::default(),
        }
    }

    /// A tree that folds everything, and can leave any number of regions that it never entered.
    pub fn discarding() -> Self {
        Self { depth: usize::MAX / 2, ..Self::new(1, 1) }
    }

    #[inline(always)]
    pub fn enter(&mut self, region: RegionId) {
        self.descend(region);
        self.current_values().visits += 1;
    }

    #[inline(always)]
    fn descend(&mut self, mut region: RegionId) {
        if self.depth >= self.depth_limit {
            if self.depth >= self.max_depth {
                self.deepest_collapsed = self.deepest_collapsed.max(Some(self.depth + 1));
                region = COLLAPSE.id();
            }
            if self.depth > self.depth_limit {
                self.depth += 1;
                return;
            }
            self.depth_limit = self.max_depth;
        }
        self.current = self.child(region);
        self.previous = ROOT;
        self.depth += 1;
    }

    #[inline(always)]
    fn child(&mut self, region: RegionId) -> NodeId {
        // Programs repeat themselves, so the last time's successor mostly spares the hash table.
        let likely = *self.likely_next();
        if self.nodes[likely as usize].region == region { likely } else { self.find_child(region) }
    }

    /// Enters and leaves `region`.
    #[inline(always)]
    pub fn visit(&mut self, region: RegionId, ticks: u64) {
        if self.depth >= self.depth_limit || self.depth == self.anchor_depth {
            return self.visit_in_two_steps(region, ticks);
        }
        let child = self.child(region);
        let node = &mut self.nodes[child as usize];
        node.values.visits += 1;
        node.add_time(ticks);
        self.previous = child;
    }

    #[inline(never)]
    fn visit_in_two_steps(&mut self, region: RegionId, ticks: u64) {
        self.enter(region);
        self.leave(ticks);
    }

    #[inline(always)]
    fn is_inside_collapse(&self) -> bool {
        self.depth - 1 > self.depth_limit
    }

    #[inline(always)]
    fn likely_next(&mut self) -> &mut NodeId {
        match self.previous {
            ROOT => &mut self.nodes[self.current as usize].likely_child,
            sibling => &mut self.nodes[sibling as usize].likely_sibling,
        }
    }

    #[inline(never)]
    fn find_child(&mut self, region: RegionId) -> NodeId {
        let child = match self.children.get(&(self.current, region)).copied() {
            Some(known) => known,
            None if region == COLLAPSE.id() || self.has_room() => {
                let child = self.nodes.len() as NodeId;
                self.nodes.push(Node::new(region, self.current));
                self.children.insert((self.current, region), child);
                memory::count_call_path();
                child
            }
            None => {
                self.depth_limit = self.depth;
                return self.find_child(COLLAPSE.id());
            }
        };
        *self.likely_next() = child;
        child
    }

    fn has_room(&mut self) -> bool {
        const PATHS_PER_CHECK: usize = 1024;
        let (paths, limit) = (self.nodes.len(), self.max_paths);
        if self.is_full {
            return false;
        } else if paths >= limit {
            remark(
                &format!(
                    "a thread has more than {limit} call paths; calls on new ones are folded into \
                     COLLAPSE\n  help: filter functions out, or raise SCOREP_PROFILING_MAX_CALLPATHS"
                ),
                None,
            );
        // Each node may yet get a `COLLAPSE`.
        } else if paths % PATHS_PER_CHECK == 0 && !memory::suffices_with(paths + PATHS_PER_CHECK) {
            remark("memory ran short, so calls on new call paths are folded into COLLAPSE", None);
        } else {
            return true;
        }
        self.is_full = true;
        false
    }

    #[inline(always)]
    pub fn leave(&mut self, ticks: u64) {
        let is_folded = self.is_inside_collapse();
        self.depth -= 1;
        if !is_folded {
            let node = &mut self.nodes[self.current as usize];
            node.add_time(ticks);
            (self.previous, self.current) = (self.current, node.parent);
        }
        if self.depth == self.anchor_depth {
            self.add_grafted(ticks);
        }
    }

    /// Leaves the current node with the time, but not the visit: that goes on elsewhere.
    pub fn interrupt(&mut self, ticks: u64) {
        let (node, before) = (self.current, *self.current_values());
        self.leave(ticks);
        let values = &mut self.nodes[node as usize].values;
        *values = Values { ticks: values.ticks, visits: before.visits.saturating_sub(1), ..before };
    }

    #[inline(never)]
    fn add_grafted(&mut self, ticks: u64) {
        self.grafted_ticks.resize(self.grafted_ticks.len().max(self.current as usize + 1), 0);
        self.grafted_ticks[self.current as usize] += ticks;
    }

    #[inline(always)]
    pub fn current_values(&mut self) -> &mut Values {
        &mut self.nodes[self.current as usize].values
    }

    #[inline(always)]
    pub fn add_bytes(&mut self, (sent, received): (u64, u64)) {
        let values = self.current_values();
        values.bytes_sent = values.bytes_sent.saturating_add(sent);
        values.bytes_received = values.bytes_received.saturating_add(received);
    }

    pub fn add_amount(&mut self, metric: MetricHandle, bits: u64) {
        self.add_amount_above(0, metric, bits);
    }

    /// To the region that is open so many `levels` above the innermost one.
    pub fn add_amount_above(&mut self, levels: usize, metric: MetricHandle, bits: u64) {
        let folded = (self.depth - 1).saturating_sub(self.depth_limit);
        let node = (folded..levels).fold(self.current, |id, _| self.nodes[id as usize].parent);
        let sum = self.amounts.entry((node, metric.id)).or_default();
        *sum = metric.value_type.combine(*sum, bits);
    }

    /// Continues under `path`, which starts below the root, without visiting it.
    pub fn begin_graft(&mut self, path: &[RegionId]) {
        let (resume_at, resume_depth) = (self.current, self.depth);
        let (outer_anchor_depth, outer_depth_limit) = (self.anchor_depth, self.depth_limit);
        self.grafts.push(Graft {
            resume_at,
            resume_after: self.previous,
            resume_depth,
            outer_anchor_depth,
            outer_depth_limit,
        });
        (self.current, self.previous, self.depth) = (ROOT, ROOT, 1);
        for &region in path {
            self.descend(region);
        }
        self.anchor_depth = self.depth;
    }

    pub fn end_graft(&mut self) {
        if let Some(graft) = self.grafts.pop() {
            (self.current, self.previous) = (graft.resume_at, graft.resume_after);
            (self.depth, self.anchor_depth) = (graft.resume_depth, graft.outer_anchor_depth);
            self.depth_limit = graft.outer_depth_limit;
        }
    }

    pub fn current(&self) -> NodeId {
        self.current
    }

    /// The regions from below the root to the current node.
    pub fn current_path(&self) -> Vec<RegionId> {
        let ancestors =
            std::iter::successors(Some(self.current), |&id| Some(self.nodes[id as usize].parent));
        let below_root = ancestors.take_while(|&id| id != ROOT);
        let mut path: Vec<_> = below_root.map(|id| self.nodes[id as usize].region).collect();
        path.reverse();
        path
    }

    pub fn deepest_collapsed(&self) -> Option<usize> {
        self.deepest_collapsed
    }

    /// Hands over the values and leaves them at zero. Paths without any are left out.
    fn take_call_paths(&mut self) -> Vec<CallPath> {
        let mut values: Vec<_> =
            self.nodes.iter_mut().map(|node| std::mem::take(&mut node.values)).collect();
        self.close_balances();
        let mut grafted = std::mem::take(&mut self.grafted_ticks);
        grafted.resize(values.len(), 0);
        let mut is_used = vec![false; values.len()];
        self.amounts.keys().for_each(|&(id, _)| is_used[id as usize] = true);
        for (id, node) in self.nodes.iter().enumerate().rev() {
            values[id].ticks += grafted[id];
            is_used[id] |= id == ROOT as usize || values[id].visits != 0 || values[id].ticks != 0;
            if id != ROOT as usize {
                grafted[node.parent as usize] += grafted[id];
                is_used[node.parent as usize] |= is_used[id];
            }
        }
        let mut positions = vec![0; values.len()];
        let mut paths = Vec::new();
        for (id, node) in self.nodes.iter().enumerate().filter(|&(id, _)| is_used[id]) {
            let mut parent = (id != ROOT as usize).then(|| positions[node.parent as usize]);
            let Variant { mut region, parameters, instance } = variants::resolve(node.region);
            if let Some(number) = instance {
                // The merge adds up the equal siblings that this makes.
                let values = Values { ticks: values[id].ticks, ..Values::default() };
                let (parameters, amounts) = (Vec::new(), Vec::new());
                paths.push(CallPath { parent, region, parameters, values, amounts });
                (parent, region) = (Some(paths.len() as u32 - 1), regions::instance(number));
            }
            positions[id] = paths.len() as u32;
            paths.push(CallPath {
                parent,
                region,
                parameters,
                values: values[id],
                amounts: Vec::new(),
            });
        }
        for ((id, metric), bits) in self.amounts.drain() {
            paths[positions[id as usize] as usize].amounts.push((metric, bits));
        }
        paths
    }

    /// Hands over the values as if `close` had been applied, and keeps the tree's position.
    pub fn take_call_paths_after(&mut self, close: impl FnOnce(&mut Self)) -> Vec<CallPath> {
        let position =
            (self.current, self.previous, self.depth, self.anchor_depth, self.grafts.clone());
        let depth_limit = self.depth_limit;
        close(self);
        self.depth_limit = depth_limit;
        (self.current, self.previous, self.depth, self.anchor_depth, self.grafts) = position;
        self.take_call_paths()
    }
}
