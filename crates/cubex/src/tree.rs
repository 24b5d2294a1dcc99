//! Walks, without recursion, a forest that is given as a list of parents.

pub struct Tree {
    roots: Vec<usize>,
    children: Vec<Vec<usize>>,
}

#[derive(Clone, Copy)]
pub enum Step {
    Enter(usize),
    Leave(usize),
}

impl Tree {
    /// A node whose parent does not exist is left out of all walks.
    pub fn new(parents: impl ExactSizeIterator<Item = Option<usize>>) -> Self {
        let mut tree = Self { roots: Vec::new(), children: vec![Vec::new(); parents.len()] };
        for (node, parent) in parents.enumerate() {
            let siblings = parent.map_or(Some(&mut tree.roots), |at| tree.children.get_mut(at));
            if let Some(siblings) = siblings {
                siblings.push(node);
            }
        }
        tree
    }

    pub fn roots(&self) -> &[usize] {
        &self.roots
    }

    pub(crate) fn root_count(&self) -> usize {
        self.roots.len()
    }

    pub fn children(&self, node: usize) -> &[usize] {
        &self.children[node]
    }

    /// Depth first, as is the next.
    pub fn walk(&self) -> impl Iterator<Item = Step> {
        self.walk_from(&self.roots)
    }

    fn walk_from(&self, tops: &[usize]) -> impl Iterator<Item = Step> + use<'_> {
        let mut pending: Vec<Step> = tops.iter().rev().copied().map(Step::Enter).collect();
        std::iter::from_fn(move || {
            let step = pending.pop()?;
            if let Step::Enter(node) = step {
                pending.push(Step::Leave(node));
                pending.extend(self.children[node].iter().rev().copied().map(Step::Enter));
            }
            Some(step)
        })
    }

    pub fn preorder(&self) -> Vec<usize> {
        self.subtrees(&self.roots)
    }

    /// These nodes and all below them, in pre-order.
    pub fn subtrees(&self, tops: &[usize]) -> Vec<usize> {
        let entered = |step| match step {
            Step::Enter(node) => Some(node),
            Step::Leave(_) => None,
        };
        self.walk_from(tops).filter_map(entered).collect()
    }

    /// Per root: the root, then the children of each of its nodes, with the nodes in pre-order.
    pub(crate) fn sibling_order(&self) -> Vec<usize> {
        let mut order = Vec::with_capacity(self.children.len());
        let mut roots = self.roots.iter().peekable();
        for node in self.preorder() {
            order.extend(roots.next_if_eq(&&node));
            order.extend(&self.children[node]);
        }
        order
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spell(order: Vec<usize>) -> String {
        order.into_iter().map(|node| char::from(b"RABCDESF"[node])).collect()
    }

    #[test]
    fn inclusive_order_is_neither_depth_first_nor_breadth_first() {
        let parents = [None, Some(0), Some(0), Some(1), Some(3), Some(2), None, Some(6)];
        let tree = Tree::new(parents.into_iter());
        assert_eq!(spell(tree.preorder()), "RACDBESF");
        assert_eq!(spell(tree.subtrees(&[6, 1])), "SFACD");
        assert_eq!(spell(tree.sibling_order()), "RABCDESF");
    }
}
