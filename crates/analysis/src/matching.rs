//! Finds what several profiles have in common: call paths and locations.

use std::collections::HashMap;
use std::hash::Hash;

use cubex::{Attribute, CallNode, Definitions, Location, LocationGroup, Region, SystemNode};

/// The definitions of several profiles as one. It has no metrics.
pub struct Union {
    /// The first profile's items keep their indices, so call nodes need not be in pre-order.
    pub definitions: Definitions,
    /// By profile and call node: the node in the union. No two of one profile share it.
    pub nodes: Vec<Vec<usize>>,
    /// By profile and location: the location in the union.
    pub locations: Vec<Vec<usize>>,
}

impl Union {
    /// Call paths match by names, paradigms and parameters, since files and lines change between
    /// builds. The root that stands for the program matches whatever its name. Locations match
    /// by the ranks of process and thread, wherever they ran.
    pub fn new(profiles: &[&Definitions]) -> Self {
        let Some(&first) = profiles.first() else {
            return Self { definitions: Definitions::default(), nodes: vec![], locations: vec![] };
        };
        let mut definitions = Definitions {
            metrics: Vec::new(),
            call_nodes: Vec::new(),
            location_groups: Vec::new(),
            locations: Vec::new(),
            ..first.clone()
        };
        let nodes = match_nodes(&mut definitions, profiles);
        let locations = match_locations(&mut definitions, profiles);
        Self { definitions, nodes, locations }
    }

    /// Whether each profile has all locations.
    pub fn has_common_system(&self) -> bool {
        self.locations.iter().all(|own| own.len() == self.definitions.locations.len())
    }

    /// Makes one location stand for all.
    pub fn collapse_system(&mut self) {
        let node = |parent, class: &str| SystemNode {
            parent,
            name: format!("All {class}s"),
            class: class.into(),
            ..SystemNode::default()
        };
        let all = &mut self.definitions;
        all.system_nodes = vec![node(None, "machine"), node(Some(0), "node")];
        let (name, kind) = ("All processes".into(), "process".into());
        all.location_groups =
            vec![LocationGroup { system_node: 1, name, kind, ..Default::default() }];
        let (name, kind) = ("All threads".into(), "thread".into());
        all.locations = vec![Location { name, kind, ..Location::default() }];
        all.topologies.clear();
        self.locations.iter_mut().for_each(|own| own.fill(0));
    }

    /// By node of the union: this profile's node.
    pub fn nodes_of(&self, profile: usize) -> Vec<Option<usize>> {
        let mut own = vec![None; self.definitions.call_nodes.len()];
        for (node, &common) in self.nodes[profile].iter().enumerate() {
            own[common] = Some(node);
        }
        own
    }
}

/// Pairs the n-th item with some key in one profile with the n-th in the others.
struct Matcher<K> {
    /// The indices in the union, and how many of them the current profile has taken.
    known: HashMap<K, (Vec<usize>, usize)>,
}

impl<K: Eq + Hash> Matcher<K> {
    fn new() -> Self {
        Self { known: HashMap::new() }
    }

    fn start_profile(&mut self) {
        self.known.values_mut().for_each(|(_, taken)| *taken = 0);
    }

    fn find_or_add<T>(&mut self, key: K, list: &mut Vec<T>, make: impl FnOnce() -> T) -> usize {
        let (indices, taken) = self.known.entry(key).or_default();
        if *taken == indices.len() {
            indices.push(list.len());
            list.push(make());
        }
        *taken += 1;
        indices[*taken - 1]
    }
}

fn region_key(region: &Region) -> [&str; 3] {
    [&region.name, &region.paradigm, &region.file]
}

fn match_nodes(all: &mut Definitions, profiles: &[&Definitions]) -> Vec<Vec<usize>> {
    let mut regions: HashMap<_, _> = profiles[0].regions.iter().map(region_key).zip(0..).collect();
    let mut matcher = Matcher::new();
    let mut maps = Vec::new();
    for profile in profiles {
        matcher.start_profile();
        let mut map: Vec<usize> = Vec::with_capacity(profile.call_nodes.len());
        for node in &profile.call_nodes {
            let (region, parent) = (&profile.regions[node.region], node.parent.map(|at| map[at]));
            let is_program = parent.is_none()
                && map.is_empty()
                && (region.paradigm.as_str(), region.role.as_str())
                    == ("measurement", "artificial");
            let name = (!is_program).then_some(&region.name);
            let key = (parent, name, &region.paradigm, format!("{:?}", node.parameters));
            let common = matcher.find_or_add(key, &mut all.call_nodes, || {
                let region = match maps.is_empty() {
                    true => node.region,
                    false => *regions.entry(region_key(region)).or_insert_with(|| {
                        all.regions.push(region.clone());
                        all.regions.len() - 1
                    }),
                };
                CallNode { parent, region, ..node.clone() }
            });
            let common_region = &mut all.regions[all.call_nodes[common].region];
            if region.is_throttled() && !common_region.is_throttled() {
                common_region.attributes.push(Attribute::new(cubex::THROTTLED_ATTRIBUTE, "true"));
            }
            map.push(common);
        }
        maps.push(map);
    }
    maps
}

fn match_locations(all: &mut Definitions, profiles: &[&Definitions]) -> Vec<Vec<usize>> {
    let (mut groups, mut locations) = (Matcher::new(), Matcher::new());
    let mut maps = Vec::new();
    let mut other_hosts = None;
    for profile in profiles {
        groups.start_profile();
        locations.start_profile();
        let mut group_map = Vec::new();
        for group in &profile.location_groups {
            let key = (&group.kind, group.rank);
            group_map.push(groups.find_or_add(key, &mut all.location_groups, || {
                let system_node = match maps.is_empty() {
                    true => group.system_node,
                    false => {
                        *other_hosts.get_or_insert_with(|| add_other_hosts(&mut all.system_nodes))
                    }
                };
                LocationGroup { system_node, ..group.clone() }
            }));
        }
        let map = profile.locations.iter().map(|location| {
            let group = group_map[location.group];
            let key = (group, &location.kind, location.rank);
            locations
                .find_or_add(key, &mut all.locations, || Location { group, ..location.clone() })
        });
        maps.push(map.collect());
    }
    maps
}

/// The place for processes that the first profile lacks.
fn add_other_hosts(nodes: &mut Vec<SystemNode>) -> usize {
    let parent = (!nodes.is_empty()).then_some(0);
    nodes.push(SystemNode {
        parent,
        name: "other nodes".into(),
        class: "node".into(),
        ..Default::default()
    });
    nodes.len() - 1
}
