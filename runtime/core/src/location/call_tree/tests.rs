use super::*;

const A: RegionId = RegionId(101);
const B: RegionId = RegionId(102);
const C: RegionId = RegionId(103);

fn rows(tree: &mut CallTree) -> Vec<(Option<u32>, RegionId, u64, u64)> {
    let paths = tree.take_call_paths().into_iter();
    paths.map(|path| (path.parent, path.region, path.values.visits, path.values.ticks)).collect()
}

#[test]
fn a_region_has_one_node_per_caller() {
    let mut tree = CallTree::new(100, 100);
    for caller in [A, B, A] {
        tree.enter(caller);
        tree.enter(C);
        tree.leave(1);
        tree.leave(10);
    }
    let root = (None, RegionId::PROGRAM, 0, 0);
    assert_eq!(
        rows(&mut tree),
        [root, (Some(0), A, 2, 20), (Some(1), C, 2, 2), (Some(0), B, 1, 10), (Some(3), C, 1, 1)]
    );
}

#[test]
fn a_whole_visit_equals_its_two_steps_at_every_depth() {
    let paths = |visit: fn(&mut CallTree, RegionId, u64)| {
        let mut tree = CallTree::new(4, 100);
        tree.begin_graft(&[A]);
        for ticks in 1..6 {
            [B, C, B].into_iter().for_each(|region| visit(&mut tree, region, ticks * ticks));
            tree.enter(A);
        }
        tree.take_call_paths()
    };
    assert_eq!(paths(CallTree::visit), paths(CallTree::visit_in_two_steps));
}

#[test]
fn folding_for_want_of_room_outlasts_a_graft() {
    let mut tree = CallTree::new(100, 3);
    tree.enter(A);
    tree.visit(B, 1);
    tree.enter(C);
    tree.enter(A);
    tree.begin_graft(&[A]);
    tree.visit(B, 2);
    tree.end_graft();
    tree.visit(B, 4);
    tree.leave(8);
    tree.leave(16);
    tree.visit(B, 32);
    tree.leave(64);
    let (root, folded) = ((None, RegionId::PROGRAM, 0, 2), (Some(1), COLLAPSE.id(), 3, 16));
    assert_eq!(rows(&mut tree), [root, (Some(0), A, 1, 66), (Some(1), B, 3, 35), folded]);
}

#[test]
fn grafted_time_reaches_every_ancestor_without_visits() {
    let mut tree = CallTree::new(100, 100);
    tree.begin_graft(&[A, B]);
    tree.enter(C);
    tree.leave(7);
    tree.end_graft();
    let root = (None, RegionId::PROGRAM, 0, 7);
    assert_eq!(rows(&mut tree), [root, (Some(0), A, 0, 7), (Some(1), B, 0, 7), (Some(2), C, 1, 7)]);
}
