//! Parses `anchor.xml` into definitions. Elements that it does not know are passed over.

use super::xml::{Document, Element, Tag, parse_number};
use super::{ReadError, damaged};
use crate::definitions::{
    Attribute, CallNode, Coordinate, Definitions, Dimension, Location, LocationGroup, Parameter,
    ParameterValue, Region, SystemNode, Topology,
};
use crate::metric::{Metric, MetricKind, ValueType};

/// Gives the definitions and the ids that the file has for them.
pub fn parse(xml: &str) -> Result<(Definitions, Ids), ReadError> {
    let mut parser = Parser {
        document: Document::new(xml),
        definitions: Definitions::default(),
        ids: Ids::default(),
    };
    if let Err(fault) = parser.parse_document() {
        return damaged(format!("line {} of anchor.xml: {fault}", parser.document.line()));
    }
    let Parser { mut definitions, ids, .. } = parser;
    order_by_id(&mut definitions, &ids)
        .and_then(|()| definitions.check_references())
        .or_else(|fault| damaged(format!("in anchor.xml, {fault}")))?;
    Ok((definitions, ids))
}

struct Parser<'a> {
    document: Document<'a>,
    definitions: Definitions,
    ids: Ids,
}

/// In the order of the document.
#[derive(Default)]
pub struct Ids {
    pub metrics: Vec<usize>,
    pub call_nodes: Vec<usize>,
    regions: Vec<usize>,
    groups: Vec<usize>,
    locations: Vec<usize>,
}

/// An open element, with the index of the definition that it fills.
#[derive(Clone, Copy)]
enum Scope {
    Cube,
    /// An element that only holds others, such as `<program>`.
    Section,
    Metric(usize),
    Region(usize),
    CallNode(usize),
    SystemNode(usize),
    Group(usize),
    Location(usize),
    Topology(usize),
    Ignored,
}

impl Parser<'_> {
    fn parse_document(&mut self) -> Result<(), String> {
        if !matches!(self.document.next_tag()?, Tag::Open(root) if root.name() == "cube") {
            return Err("the root element is not <cube>".into());
        }
        let mut open = vec![Scope::Cube];
        while let Some(&scope) = open.last() {
            match self.document.next_tag()? {
                Tag::Open(element) if self.read_field(scope, &element)? => {}
                Tag::Open(element) => open.push(self.open(scope, &element)?),
                Tag::Close => open.truncate(open.len() - 1),
            }
        }
        Ok(())
    }

    /// Consumes the element if it is one that holds text.
    fn read_field(&mut self, scope: Scope, element: &Element) -> Result<bool, String> {
        let Self { document, definitions, .. } = self;
        if let Some(field) = text_field(definitions, scope, element.name()) {
            *field = document.text()?;
            return Ok(true);
        }
        match (scope, element.name()) {
            (Scope::Section, "murl") => definitions.mirrors.push(document.text()?),
            (Scope::Metric(at), "dtype") => {
                definitions.metrics[at].value_type = ValueType::from_name(document.text()?.trim());
            }
            (Scope::Group(at), "rank") => {
                definitions.location_groups[at].rank = parse_number(&document.text()?)?;
            }
            (Scope::Location(at), "rank") => {
                definitions.locations[at].rank = parse_number(&document.text()?)?;
            }
            // Cube can also place groups and system nodes on a grid; those are passed over.
            (Scope::Topology(at), "coord") if !element.text("locId")?.is_empty() => {
                let numbers = document.text()?;
                definitions.topologies[at].coordinates.push(Coordinate {
                    location: element.number("locId")?,
                    position: numbers
                        .split_whitespace()
                        .map(parse_number)
                        .collect::<Result<_, _>>()?,
                });
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn open(&mut self, scope: Scope, element: &Element) -> Result<Scope, String> {
        let Self { definitions, ids, .. } = self;
        let parent = match scope {
            Scope::Metric(at) | Scope::CallNode(at) | Scope::SystemNode(at) => Some(at),
            _ => None,
        };
        Ok(match (scope, element.name()) {
            (Scope::Cube, "doc" | "metrics" | "program" | "system")
            | (Scope::Section, "mirrors" | "topologies") => Scope::Section,
            (Scope::Section | Scope::Metric(_), "metric") => {
                ids.metrics.push(element.id()?);
                Scope::Metric(add(&mut definitions.metrics, metric(parent, element)?))
            }
            (Scope::Section, "region") => {
                ids.regions.push(element.id()?);
                Scope::Region(add(&mut definitions.regions, region(element)?))
            }
            (Scope::Section | Scope::CallNode(_), "cnode") => {
                ids.call_nodes.push(element.id().unwrap_or(ids.call_nodes.len()));
                Scope::CallNode(add(&mut definitions.call_nodes, call_node(parent, element)?))
            }
            (Scope::Section | Scope::SystemNode(_), "systemtreenode" | "machine" | "node") => {
                let node = SystemNode { parent, ..SystemNode::default() };
                Scope::SystemNode(add(&mut definitions.system_nodes, node))
            }
            (Scope::SystemNode(system_node), "locationgroup" | "process") => {
                ids.groups.push(element.id()?);
                let group = LocationGroup { system_node, ..LocationGroup::default() };
                Scope::Group(add(&mut definitions.location_groups, group))
            }
            (Scope::Group(at), "location" | "thread") => {
                ids.locations.push(element.id()?);
                let location = Location { group: ids.groups[at], ..Location::default() };
                Scope::Location(add(&mut definitions.locations, location))
            }
            (Scope::Section, "cart") => {
                let topology = Topology { name: element.text("name")?, ..Topology::default() };
                Scope::Topology(add(&mut definitions.topologies, topology))
            }
            _ => {
                add_detail(definitions, scope, element)?;
                Scope::Ignored
            }
        })
    }
}

fn add<T>(list: &mut Vec<T>, item: T) -> usize {
    list.push(item);
    list.len() - 1
}

/// Where the text of the element `tag` goes.
fn text_field<'a>(all: &'a mut Definitions, scope: Scope, tag: &str) -> Option<&'a mut String> {
    Some(match (scope, tag) {
        (Scope::Metric(at), "disp_name") => &mut all.metrics[at].display_name,
        (Scope::Metric(at), "uniq_name") => &mut all.metrics[at].unique_name,
        (Scope::Metric(at), "uom") => &mut all.metrics[at].unit,
        (Scope::Metric(at), "val") => &mut all.metrics[at].status,
        (Scope::Metric(at), "url") => &mut all.metrics[at].url,
        (Scope::Metric(at), "descr") => &mut all.metrics[at].description,
        (Scope::Metric(at), "cubepl") => &mut all.metrics[at].formula,
        (Scope::Region(at), "name") => &mut all.regions[at].name,
        (Scope::Region(at), "mangled_name") => &mut all.regions[at].mangled_name,
        (Scope::Region(at), "paradigm") => &mut all.regions[at].paradigm,
        (Scope::Region(at), "role") => &mut all.regions[at].role,
        (Scope::Region(at), "url") => &mut all.regions[at].url,
        (Scope::Region(at), "descr") => &mut all.regions[at].description,
        (Scope::SystemNode(at), "name") => &mut all.system_nodes[at].name,
        (Scope::SystemNode(at), "class") => &mut all.system_nodes[at].class,
        (Scope::SystemNode(at), "descr") => &mut all.system_nodes[at].description,
        (Scope::Group(at), "name") => &mut all.location_groups[at].name,
        (Scope::Group(at), "type") => &mut all.location_groups[at].kind,
        (Scope::Location(at), "name") => &mut all.locations[at].name,
        (Scope::Location(at), "type") => &mut all.locations[at].kind,
        _ => return None,
    })
}

/// Takes in an element that says everything in its attributes.
fn add_detail(all: &mut Definitions, scope: Scope, element: &Element) -> Result<(), String> {
    match (scope, element.name()) {
        (Scope::CallNode(at), "parameter") => {
            let value = match element.text("partype")?.as_str() {
                "numeric" => ParameterValue::Number(element.number("parvalue")?),
                _ => ParameterValue::Text(element.text("parvalue")?),
            };
            all.call_nodes[at].parameters.push(Parameter { key: element.text("parkey")?, value });
        }
        (Scope::Topology(at), "dim") => all.topologies[at].dimensions.push(Dimension {
            name: element.text("name")?,
            size: element.number("size")?,
            periodic: element.text("periodic")?.eq_ignore_ascii_case("true"),
        }),
        (_, "attr") => {
            if let Some(attributes) = attributes_of(all, scope) {
                attributes.push(Attribute::new(element.text("key")?, element.text("value")?));
            }
        }
        _ => {}
    }
    Ok(())
}

fn attributes_of(all: &mut Definitions, scope: Scope) -> Option<&mut Vec<Attribute>> {
    Some(match scope {
        Scope::Cube => &mut all.attributes,
        Scope::Metric(at) => &mut all.metrics[at].attributes,
        Scope::Region(at) => &mut all.regions[at].attributes,
        Scope::CallNode(at) => &mut all.call_nodes[at].attributes,
        Scope::SystemNode(at) => &mut all.system_nodes[at].attributes,
        Scope::Group(at) => &mut all.location_groups[at].attributes,
        Scope::Location(at) => &mut all.locations[at].attributes,
        Scope::Section | Scope::Topology(_) | Scope::Ignored => return None,
    })
}

fn metric(parent: Option<usize>, element: &Element) -> Result<Metric, String> {
    let kind = match element.text("type")?.as_str() {
        "" => MetricKind::Exclusive,
        name => MetricKind::from_name(name).ok_or("a metric has an unknown type")?,
    };
    Ok(Metric { parent, kind, ghost: element.text("viztype")? == "GHOST", ..Metric::default() })
}

fn region(element: &Element) -> Result<Region, String> {
    Ok(Region {
        file: element.text("mod")?,
        first_line: element.line("begin")?,
        last_line: element.line("end")?,
        ..Region::default()
    })
}

fn call_node(parent: Option<usize>, element: &Element) -> Result<CallNode, String> {
    Ok(CallNode {
        file: element.text("mod")?,
        line: element.line("line")?,
        ..CallNode::new(parent, element.number("calleeId")?)
    })
}

/// Other definitions and the rows refer to these lists by id.
fn order_by_id(definitions: &mut Definitions, ids: &Ids) -> Result<(), String> {
    reorder("regions", &mut definitions.regions, &ids.regions)?;
    reorder("location groups", &mut definitions.location_groups, &ids.groups)?;
    reorder("locations", &mut definitions.locations, &ids.locations)
}

fn reorder<T>(what: &str, items: &mut [T], ids: &[usize]) -> Result<(), String> {
    let mut ids = ids.to_vec();
    for at in 0..ids.len() {
        while ids[at] != at {
            let id = ids[at];
            if ids.get(id).is_none_or(|&occupant| occupant == id) {
                return Err(format!("the ids of the {what} have a gap or a repeat"));
            }
            items.swap(at, id);
            ids.swap(at, id);
        }
    }
    Ok(())
}
