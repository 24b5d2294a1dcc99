//! The trace's definitions as a profile spells them. `cube_remap2` goes by these spellings.

use cubex::{Attribute, Definitions, MetricKind, Region, ValueType};
use otf2::{LocationGroupType, Paradigm, RegionRef, RegionRole, StringRef, SystemTreeNodeRef};
use rustc_hash::FxHashMap;

use super::outline::Outline;
use super::table::Table;
use crate::catalogue::Catalogue;
use crate::{Metric, Unit, regions};

/// Tools look at the start of it to learn which conventions hold.
const CREATOR: &str = concat!("Scalasca 2.5 (scorep-rs ", env!("CARGO_PKG_VERSION"), ")");

pub(super) fn build(
    catalogue: &Catalogue,
    anchor: &otf2::Anchor,
    outline: &Outline,
    table: &Table,
) -> Definitions {
    let mut attributes =
        vec![Attribute::new("Creator", CREATOR), Attribute::new("CUBE_CT_AGGR", "SUM")];
    attributes.extend(
        anchor
            .property("SCOREP_RS::PARTIAL")
            .map(|why| Attribute::new(cubex::PARTIAL_ATTRIBUTE, why)),
    );
    let mut definitions = Definitions {
        attributes,
        metrics: table.stored.iter().map(|&it| metric(it)).collect(),
        call_nodes: table.tree.call_nodes(),
        ..Definitions::default()
    };
    let program =
        outline.program.first().map_or("", |it| catalogue.definitions.text(StringRef(it.1)));
    let mut indices = FxHashMap::default();
    for (node, &(_, id)) in definitions.call_nodes.iter_mut().zip(&table.tree.nodes) {
        node.region = *indices.entry(id).or_insert_with(|| {
            definitions.regions.push(region(&catalogue.definitions, id, program));
            definitions.regions.len() - 1
        });
    }
    // They have no call paths, but other tools can name them.
    definitions.regions.extend(catalogue.throttled.regions().map(|id| Region {
        attributes: vec![Attribute::new(cubex::THROTTLED_ATTRIBUTE, "true")],
        ..region(&catalogue.definitions, id, program)
    }));
    add_system(catalogue, &mut definitions);
    definitions
}

fn metric(metric: Metric) -> cubex::Metric {
    let kind =
        if metric == Metric::InclusiveTime { MetricKind::Inclusive } else { MetricKind::Exclusive };
    let (value_type, unit) = match metric.unit() {
        Unit::Seconds => (ValueType::Double, "sec"),
        Unit::Count => (ValueType::Uint64, "occ"),
        Unit::Bytes => (ValueType::Uint64, "bytes"),
    };
    let plain = cubex::Metric::new(metric.unique_name(), kind, value_type, unit);
    cubex::Metric {
        display_name: metric.title().into(),
        description: metric.title().into(),
        ..plain
    }
}

fn region(trace: &otf2::Definitions, id: u32, program: &str) -> Region {
    let artificial = |name: &str, paradigm: &str| Region {
        name: name.into(),
        paradigm: paradigm.into(),
        role: "artificial".into(),
        ..Region::default()
    };
    let defined = match (id, trace.get(RegionRef(id))) {
        (regions::PROGRAM, _) => {
            let name = program.rsplit('/').next().filter(|name| !name.is_empty());
            return Region {
                mangled_name: program.into(),
                ..artificial(name.unwrap_or("program"), "measurement")
            };
        }
        (regions::THREADS, _) => return artificial("THREADS", "pthread"),
        (regions::TASKS, _) => return artificial("TASKS", "openmp"),
        (regions::KERNELS, _) => return artificial("KERNELS", "measurement"),
        (_, None) => return artificial(&format!("undefined region {id}"), "unknown"),
        (_, Some(defined)) => defined,
    };
    let file = trace.text(defined.file);
    Region {
        name: trace.text(defined.name).into(),
        mangled_name: trace.text(defined.canonical_name).into(),
        paradigm: match defined.paradigm {
            Paradigm::MEASUREMENT_SYSTEM => "measurement".into(),
            Paradigm::NONE => paradigm_by_role(defined.role).into(),
            other => in_words(other),
        },
        role: if file == "CUDA_KERNEL" { "kernel".into() } else { role(defined.role) },
        file: file.into(),
        first_line: Some(defined.begin_line).filter(|&line| line > 0),
        last_line: Some(defined.end_line).filter(|&line| line > 0),
        description: trace.text(defined.description).into(),
        ..Region::default()
    }
}

/// OTF2 has no paradigms for these.
fn paradigm_by_role(role: RegionRole) -> &'static str {
    match role {
        RegionRole::FILE_IO | RegionRole::FILE_IO_METADATA => "io",
        RegionRole::ALLOCATE | RegionRole::DEALLOCATE | RegionRole::REALLOCATE => "memory",
        _ => "unknown",
    }
}

fn role(role: RegionRole) -> String {
    match role {
        RegionRole::COLL_OTHER => "other collective".into(),
        RegionRole::TASK_WAIT => "taskwait".into(),
        RegionRole::TASK_UNTIED => "untied task".into(),
        _ => in_words(role).trim_start_matches("coll ").into(),
    }
}

fn in_words(code: impl ToString) -> String {
    code.to_string().to_lowercase().replace('_', " ")
}

fn add_system(catalogue: &Catalogue, definitions: &mut Definitions) {
    let trace = &catalogue.definitions;
    // A profile has one root, and a parent before its children. All else hangs under that root.
    let mut indices = FxHashMap::<SystemTreeNodeRef, usize>::default();
    for node in &trace.system_tree_nodes {
        let class = trace.text(node.class);
        definitions.system_nodes.push(cubex::SystemNode {
            parent: indices.get(&node.parent).copied().or((!indices.is_empty()).then_some(0)),
            name: format!("{class} {}", trace.text(node.name)),
            class: class.into(),
            ..Default::default()
        });
        indices.insert(node.id, definitions.system_nodes.len() - 1);
    }
    if indices.is_empty() {
        let (name, class) = ("machine".into(), "machine".into());
        definitions.system_nodes.push(cubex::SystemNode { name, class, ..Default::default() });
    }
    for (rank, group) in (0..).zip(&trace.location_groups) {
        let creator = trace.get(group.creator).map(|it| trace.text(it.name));
        definitions.location_groups.push(cubex::LocationGroup {
            system_node: indices.get(&group.parent).copied().unwrap_or(0),
            name: trace.text(group.name).into(),
            rank,
            kind: if group.kind == LocationGroupType::ACCELERATOR {
                "accelerator"
            } else {
                "process"
            }
            .into(),
            attributes: Vec::from_iter(
                creator.map(|it| Attribute::new(cubex::CREATOR_ATTRIBUTE, it)),
            ),
        });
    }
    for location in &catalogue.locations {
        let Some(defined) = trace.get(location.id) else { continue };
        let group = catalogue.group_index(defined.group).unwrap_or(0);
        let previous = definitions.locations.last().filter(|it| it.group == group);
        definitions.locations.push(cubex::Location {
            group,
            name: trace.text(defined.name).into(),
            rank: previous.map_or(0, |it| it.rank + 1),
            kind: if location.is_stream { "accelerator stream" } else { "thread" }.into(),
            attributes: Vec::new(),
        });
    }
}
