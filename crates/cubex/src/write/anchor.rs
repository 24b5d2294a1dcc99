//! Renders the definitions as `anchor.xml`.
//!
//! CubeLib parses it with a grammar of its own, which fixes the order of elements, the quotes and
//! the entities. It knows no `<empty/>` text elements and no character references.

use std::fmt::{self, Display, Formatter, Write};

use crate::definitions::{Attribute, Definitions, ParameterValue, Region, Topology};
use crate::metric::Metric;
use crate::tree::{Step, Tree};

const FORMAT_ATTRIBUTES: [(&str, &str); 3] =
    [("CubePL Version", "1.1"), ("Cube Version", "4.4"), ("Cube anchor.xml syntax version", "4.4")];

pub fn render(definitions: &Definitions) -> String {
    Anchor(definitions).to_string()
}

struct Anchor<'a>(&'a Definitions);

impl Display for Anchor<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let definitions = self.0;
        out.write_str("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n\n<cube version=\"4.4\">\n")?;
        preamble(out, definitions)?;
        out.write_str("<metrics>\n")?;
        metric_tree(out, &definitions.metrics)?;
        out.write_str("</metrics>\n<program>\n")?;
        for (id, definition) in definitions.regions.iter().enumerate() {
            region(out, id, definition)?;
        }
        call_tree(out, definitions)?;
        out.write_str("</program>\n<system>\n")?;
        system_tree(out, definitions)?;
        out.write_str("<topologies>\n")?;
        for definition in &definitions.topologies {
            topology(out, definition)?;
        }
        out.write_str("</topologies>\n</system>\n</cube>\n")
    }
}

fn preamble(out: &mut Formatter, definitions: &Definitions) -> fmt::Result {
    for (key, value) in FORMAT_ATTRIBUTES {
        if definitions.attribute(key).is_none() {
            attributes(out, &[Attribute::new(key, value)])?;
        }
    }
    attributes(out, &definitions.attributes)?;
    out.write_str("<doc>\n<mirrors>\n")?;
    for mirror in &definitions.mirrors {
        element(out, "murl", mirror)?;
    }
    out.write_str("</mirrors>\n</doc>\n")
}

fn metric_tree(out: &mut Formatter, metrics: &[Metric]) -> fmt::Result {
    for step in Tree::new(metrics.iter().map(|metric| metric.parent)).walk() {
        let Step::Enter(id) = step else {
            out.write_str("</metric>\n")?;
            continue;
        };
        let metric = &metrics[id];
        let visibility = if metric.ghost { r#" viztype="GHOST""# } else { "" };
        writeln!(out, r#"<metric id="{id}" type="{}"{visibility}>"#, metric.kind.name())?;
        element(out, "disp_name", &metric.display_name)?;
        element(out, "uniq_name", &metric.unique_name)?;
        element(out, "dtype", metric.value_type.name())?;
        element(out, "uom", &metric.unit)?;
        optional_element(out, "val", &metric.status)?;
        element(out, "url", &metric.url)?;
        element(out, "descr", &metric.description)?;
        optional_element(out, "cubepl", &metric.formula)?;
        attributes(out, &metric.attributes)?;
    }
    Ok(())
}

fn region(out: &mut Formatter, id: usize, region: &Region) -> fmt::Result {
    let file = Escaped(&region.file);
    let [begin, end] = [region.first_line, region.last_line].map(|at| at.map_or(-1, i64::from));
    writeln!(out, r#"<region id="{id}" mod="{file}" begin="{begin}" end="{end}">"#)?;
    element(out, "name", &region.name)?;
    let mangled = if region.mangled_name.is_empty() { &region.name } else { &region.mangled_name };
    element(out, "mangled_name", mangled)?;
    element(out, "paradigm", &region.paradigm)?;
    element(out, "role", &region.role)?;
    element(out, "url", &region.url)?;
    element(out, "descr", &region.description)?;
    attributes(out, &region.attributes)?;
    out.write_str("</region>\n")
}

fn call_tree(out: &mut Formatter, definitions: &Definitions) -> fmt::Result {
    // Readers expect the ids of call nodes to follow the document.
    let mut id = 0_usize;
    for step in definitions.call_tree().walk() {
        let Step::Enter(index) = step else {
            out.write_str("</cnode>\n")?;
            continue;
        };
        let node = &definitions.call_nodes[index];
        write!(out, r#"<cnode id="{id}""#)?;
        id += 1;
        if let Some(line) = node.line {
            write!(out, r#" line="{line}""#)?;
        }
        if !node.file.is_empty() {
            write!(out, r#" mod="{}""#, Escaped(&node.file))?;
        }
        writeln!(out, r#" calleeId="{}">"#, node.region)?;
        for parameter in &node.parameters {
            let (kind, value): (_, &dyn Display) = match &parameter.value {
                ParameterValue::Number(number) => ("numeric", number),
                ParameterValue::Text(text) => ("string", &Escaped(text)),
            };
            let key = Escaped(&parameter.key);
            writeln!(out, r#"<parameter partype="{kind}" parkey="{key}" parvalue="{value}"/>"#)?;
        }
        attributes(out, &node.attributes)?;
    }
    Ok(())
}

fn system_tree(out: &mut Formatter, definitions: &Definitions) -> fmt::Result {
    let Definitions { system_nodes, location_groups, locations, .. } = definitions;
    let groups_of = members(system_nodes.len(), location_groups.iter().map(|it| it.system_node));
    let locations_of = members(location_groups.len(), locations.iter().map(|it| it.group));
    for step in Tree::new(system_nodes.iter().map(|node| node.parent)).walk() {
        match step {
            Step::Enter(id) => {
                let node = &system_nodes[id];
                writeln!(out, r#"<systemtreenode Id="{id}">"#)?;
                element(out, "name", &node.name)?;
                element(out, "class", &node.class)?;
                optional_element(out, "descr", &node.description)?;
                attributes(out, &node.attributes)?;
            }
            Step::Leave(id) => {
                for &group in &groups_of[id] {
                    location_group(out, definitions, group, &locations_of[group])?;
                }
                out.write_str("</systemtreenode>\n")?;
            }
        }
    }
    Ok(())
}

/// Turns each item's owner into each owner's items.
fn members(owner_count: usize, owners: impl Iterator<Item = usize>) -> Vec<Vec<usize>> {
    let mut members = vec![Vec::new(); owner_count];
    for (item, owner) in owners.enumerate() {
        members[owner].push(item);
    }
    members
}

fn location_group(
    out: &mut Formatter,
    definitions: &Definitions,
    id: usize,
    locations: &[usize],
) -> fmt::Result {
    let group = &definitions.location_groups[id];
    writeln!(out, r#"<locationgroup Id="{id}">"#)?;
    element(out, "name", &group.name)?;
    writeln!(out, "<rank>{}</rank>", group.rank)?;
    element(out, "type", &group.kind)?;
    attributes(out, &group.attributes)?;
    for &id in locations {
        let location = &definitions.locations[id];
        writeln!(out, r#"<location Id="{id}">"#)?;
        element(out, "name", &location.name)?;
        writeln!(out, "<rank>{}</rank>", location.rank)?;
        element(out, "type", &location.kind)?;
        attributes(out, &location.attributes)?;
        out.write_str("</location>\n")?;
    }
    out.write_str("</locationgroup>\n")
}

fn topology(out: &mut Formatter, topology: &Topology) -> fmt::Result {
    let (name, count) = (Escaped(&topology.name), topology.dimensions.len());
    writeln!(out, r#"<cart name="{name}" ndims="{count}">"#)?;
    for dimension in &topology.dimensions {
        let (name, size, periodic) = (Escaped(&dimension.name), dimension.size, dimension.periodic);
        writeln!(out, r#"<dim name="{name}" size="{size}" periodic="{periodic}"/>"#)?;
    }
    for coordinate in &topology.coordinates {
        let numbers: Vec<String> = coordinate.position.iter().map(i64::to_string).collect();
        writeln!(out, r#"<coord locId="{}">{}</coord>"#, coordinate.location, numbers.join(" "))?;
    }
    out.write_str("</cart>\n")
}

fn attributes(out: &mut Formatter, attributes: &[Attribute]) -> fmt::Result {
    attributes.iter().try_for_each(|Attribute { key, value }| {
        writeln!(out, r#"<attr key="{}" value="{}"/>"#, Escaped(key), Escaped(value))
    })
}

fn element(out: &mut Formatter, tag: &str, text: &str) -> fmt::Result {
    writeln!(out, "<{tag}>{}</{tag}>", Escaped(text))
}

fn optional_element(out: &mut Formatter, tag: &str, text: &str) -> fmt::Result {
    if text.is_empty() { Ok(()) } else { element(out, tag, text) }
}

/// Text as XML. Characters that XML 1.0 cannot hold literally become U+FFFD.
struct Escaped<'a>(&'a str);

impl Display for Escaped<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let is_illegal = |character| {
            matches!(character, '\0'..='\x1f' | '\u{fffe}' | '\u{ffff}')
                && !matches!(character, '\t' | '\n')
        };
        for (index, legal) in self.0.split(is_illegal).enumerate() {
            if index > 0 {
                out.write_char(char::REPLACEMENT_CHARACTER)?;
            }
            out.write_str(&quick_xml::escape::escape(legal))?;
        }
        Ok(())
    }
}
