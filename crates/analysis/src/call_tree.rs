//! Finds the way around a call tree.

use cubex::tree::{Step, Tree};
use cubex::{Definitions, ParameterValue};

/// The shape of a call tree. Nodes are indices in [`Definitions::call_nodes`], so a parent always
/// has a lower one than its children.
pub struct CallTree {
    shape: Tree,
    parents: Vec<Option<usize>>,
    depths: Vec<usize>,
}

impl CallTree {
    pub fn new(definitions: &Definitions) -> Self {
        let parents: Vec<_> = definitions.call_nodes.iter().map(|node| node.parent).collect();
        let mut depths = Vec::with_capacity(parents.len());
        for parent in &parents {
            depths.push(parent.map_or(0, |parent| depths[parent] + 1));
        }
        Self { shape: definitions.call_tree(), parents, depths }
    }

    /// Callers come before their callees.
    pub fn nodes(&self) -> std::ops::Range<usize> {
        0..self.parents.len()
    }

    /// Each node that has a parent, with that parent. Callees come before their callers.
    pub fn calls_upwards(&self) -> impl Iterator<Item = (usize, usize)> {
        self.nodes().rev().filter_map(|node| Some((node, self.parents[node]?)))
    }

    pub fn roots(&self) -> &[usize] {
        self.shape.roots()
    }

    pub fn parent(&self, node: usize) -> Option<usize> {
        self.parents[node]
    }

    pub fn children(&self, node: usize) -> &[usize] {
        self.shape.children(node)
    }

    /// The node and all that it calls, directly or not.
    pub fn subtree(&self, node: usize) -> Vec<usize> {
        self.shape.subtrees(&[node])
    }

    /// 0 for a root.
    pub fn depth(&self, node: usize) -> usize {
        self.depths[node]
    }

    /// Per node, whether `is_marked` holds for it or for one of its callers.
    pub fn below(&self, is_marked: impl Fn(usize) -> bool) -> Vec<bool> {
        let mut marks = Vec::with_capacity(self.parents.len());
        for (node, parent) in self.parents.iter().enumerate() {
            marks.push(parent.is_some_and(|parent| marks[parent]) || is_marked(node));
        }
        marks
    }

    /// Per node, whether `is_marked` holds for it or for anything that it calls.
    pub fn above(&self, is_marked: impl Fn(usize) -> bool) -> Vec<bool> {
        let mut marks: Vec<_> = self.nodes().map(is_marked).collect();
        self.calls_upwards().for_each(|(node, parent)| marks[parent] |= marks[node]);
        marks
    }

    /// Per node, whether no caller is of the same region. A recursive function's inclusive value
    /// is the sum over these nodes.
    pub fn outermost(&self, definitions: &Definitions) -> Vec<bool> {
        let mut marks = vec![false; self.parents.len()];
        let mut open_visits = vec![0_usize; definitions.regions.len()];
        let region = |node: usize| definitions.call_nodes[node].region;
        for step in self.shape.walk() {
            match step {
                Step::Enter(node) => {
                    marks[node] = open_visits[region(node)] == 0;
                    open_visits[region(node)] += 1;
                }
                Step::Leave(node) => open_visits[region(node)] -= 1,
            }
        }
        marks
    }
}

/// The name of a call node's region.
pub fn node_name(definitions: &Definitions, node: usize) -> &str {
    &definitions.regions[definitions.call_nodes[node].region].name
}

/// The name with the values of the node's parameters, such as `step [level=2]`.
pub fn node_label(definitions: &Definitions, node: usize) -> String {
    let parameters = definitions.call_nodes[node].parameters.iter().map(|it| match &it.value {
        ParameterValue::Number(number) => format!(" [{}={number}]", it.key),
        ParameterValue::Text(text) => format!(" [{}={text}]", it.key),
    });
    std::iter::once(node_name(definitions, node).into()).chain(parameters).collect()
}

/// Such as `/main/solve/MPI_Send`.
pub fn call_path(definitions: &Definitions, node: usize) -> String {
    let upwards = std::iter::successors(Some(node), |&at| definitions.call_nodes[at].parent);
    let names: Vec<_> = upwards.map(|at| node_name(definitions, at)).collect();
    names.iter().rev().flat_map(|name| ["/", name]).collect()
}
