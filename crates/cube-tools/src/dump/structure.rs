//! `cube_dump -w`: what a profile defines.

use std::io::{self, Write};

use cubex::tree::{Step, Tree};
use cubex::{Attribute, Definitions, ParameterValue, Region, Topology};
use scorep_filter::printable;

use crate::Input;
use crate::text::column_width;

/// Writes a line in which names cannot start another.
macro_rules! line {
    ($out:expr, $($text:tt)*) => { writeln!($out, "{}", printable(&format!($($text)*))) };
}

pub fn print(
    input: &Input,
    shows_ghosts: bool,
    shows_coordinates: bool,
    out: &mut dyn Write,
) -> io::Result<()> {
    let all = input.definitions();
    heading(out, "CUBE ATTRIBUTES")?;
    let mut attributes: Vec<_> = all.attributes.iter().collect();
    attributes.sort_by_key(|attribute| &attribute.key);
    let width = column_width(attributes.iter().map(|it| it.key.chars().count()).max().unwrap_or(0));
    attributes.iter().try_for_each(|it| line!(out, "{:width$} : {}", it.key, it.value))?;
    heading(out, "CUBE MIRRORS")?;
    all.mirrors.iter().zip(1..).try_for_each(|(url, at)| line!(out, "Mirror {at} : {url}"))?;
    heading(out, "METRIC DIMENSION")?;
    metrics(input, shows_ghosts, out)?;
    heading(out, "CALLTREE DIMENSION")?;
    program(input, out)?;
    heading(out, "SYSTEM DIMENSION")?;
    system(all, out)?;
    heading(out, "TOPOLOGIES")?;
    all.topologies.iter().try_for_each(|it| topology(all, it, shows_coordinates, out))?;
    heading(out, "FILES")?;
    let names = input.profile.member_names();
    names
        .iter()
        .zip(1..)
        .try_for_each(|(name, at)| line!(out, "File {at}: {name}{}", purpose(input, name)))
}

fn heading(out: &mut dyn Write, title: &str) -> io::Result<()> {
    writeln!(out, "\n\n =============== {title} ============= ")
}

/// Walks a forest, and gives each node with the lines that lead to it.
fn draw(
    parents: &[Option<usize>],
    mut visit: impl FnMut(usize, &str) -> io::Result<()>,
) -> io::Result<()> {
    let (tree, mut margins) = (Tree::new(parents.iter().copied()), Vec::<&str>::new());
    for step in tree.walk() {
        let Step::Enter(node) = step else {
            margins.pop();
            continue;
        };
        let is_last = parents[node].map(|parent| tree.children(parent).last() == Some(&node));
        let branch = if is_last.is_some() { "  |-" } else { "" };
        visit(node, &(margins.concat() + branch))?;
        margins.push(match is_last {
            None => "",
            Some(true) => "  ",
            Some(false) => "  |",
        });
    }
    Ok(())
}

fn metrics(input: &Input, shows_ghosts: bool, out: &mut dyn Write) -> io::Result<()> {
    let metrics = &input.definitions().metrics;
    draw(&metrics.iter().map(|it| it.parent).collect::<Vec<_>>(), |at, lead| {
        let (it, id) = (&metrics[at], input.profile.metric_ids()[at]);
        if it.ghost && !shows_ghosts {
            return Ok(());
        }
        let facts =
            [&it.unique_name, &it.unit, it.value_type.name(), &it.url, &it.description].join(", ");
        line!(
            out,
            "{lead}{}  ( id={id}, {facts}, {} convertible, cacheable)",
            it.display_name,
            it.kind.name()
        )
    })
}

fn program(input: &Input, out: &mut dyn Write) -> io::Result<()> {
    let all = input.definitions();
    let facts = |it: &Region| {
        let [first, last] = [it.first_line, it.last_line].map(|line| line.map_or(-1, i64::from));
        let Region { paradigm, role, url, description, .. } = it;
        format!("{first}, {last}, paradigm={paradigm}, role={role}, url={url}, descr={description}")
    };
    writeln!(out, " -------------------------- LIST OF REGIONS --------------------------")?;
    for (id, it) in all.regions.iter().enumerate() {
        write!(out, "\t{}:{}\t", printable(&it.name), printable(&it.mangled_name))?;
        line!(out, "   ( id={id}, {}, mod={})", facts(it), it.file)?;
        attributes(out, "\t\t   ", &it.attributes)?;
    }
    writeln!(out, " -------------------------- CALL TREE --------------------------------")?;
    draw(&all.call_nodes.iter().map(|it| it.parent).collect::<Vec<_>>(), |at, lead| {
        let (node, id) = (&all.call_nodes[at], input.profile.call_node_ids()[at]);
        let region = &all.regions[node.region];
        let (name, facts) = (&region.name, facts(region));
        line!(
            out,
            "{lead}{name}  [ ( id={id},   mod={}), {facts}, mode={}]",
            node.file,
            region.file
        )?;
        let margin = " ".repeat(lead.len() + 4);
        for parameter in &node.parameters {
            match &parameter.value {
                ParameterValue::Number(value) => line!(out, "{margin}{} = {value}", parameter.key)?,
                ParameterValue::Text(value) => line!(out, "{margin}{} = {value}", parameter.key)?,
            }
        }
        attributes(out, &margin, &node.attributes)
    })
}

fn attributes(out: &mut dyn Write, margin: &str, attributes: &[Attribute]) -> io::Result<()> {
    attributes.iter().try_for_each(|it| {
        write!(out, "{margin}")?;
        line!(out, "Attribute: \"{}\"->\"{}\"", it.key, it.value)
    })
}

/// System nodes, groups and locations are drawn as one tree, numbered in this order.
fn system(all: &Definitions, out: &mut dyn Write) -> io::Result<()> {
    let first_group = all.system_nodes.len();
    let first_location = first_group + all.location_groups.len();
    let parents: Vec<_> = (all.system_nodes.iter().map(|node| node.parent))
        .chain(all.location_groups.iter().map(|group| Some(group.system_node)))
        .chain(all.locations.iter().map(|location| Some(first_group + location.group)))
        .collect();
    draw(&parents, |at, lead| {
        let own_attributes = if let Some(id) = at.checked_sub(first_location) {
            let it = &all.locations[id];
            line!(out, "{lead}{} (id={id}, type={}, rank={})", it.name, it.kind, it.rank)?;
            &it.attributes
        } else if let Some(id) = at.checked_sub(first_group) {
            let it = &all.location_groups[id];
            line!(out, "{lead}{} (id={id}, type={}, rank={} )", it.name, it.kind, it.rank)?;
            &it.attributes
        } else {
            let it = &all.system_nodes[at];
            line!(
                out,
                "{lead}{} (id={at}, class={}, description={} )",
                it.name,
                it.class,
                it.description
            )?;
            &it.attributes
        };
        attributes(out, &format!("{}|       ", " ".repeat(lead.len())), own_attributes)
    })
}

fn topology(
    all: &Definitions,
    topology: &Topology,
    shows_coordinates: bool,
    out: &mut dyn Write,
) -> io::Result<()> {
    writeln!(out, "{}", "-".repeat(50))?;
    line!(out, "Topology name: {}", topology.name)?;
    writeln!(out, "Number of dimensions: {}", topology.dimensions.len())?;
    for (at, it) in topology.dimensions.iter().enumerate() {
        let kind = if it.periodic { "periodic" } else { "non periodic" };
        writeln!(out, "Dimension {at}: {}\t\t{kind}\t{}", it.size, printable(&it.name))?;
    }
    for point in topology.coordinates.iter().filter(|_| shows_coordinates) {
        let (id, position) = (point.location, &point.position);
        line!(out, "{} (id={id}): {position:?}", all.locations[id].name)?;
    }
    writeln!(out)
}

fn purpose(input: &Input, member: &str) -> String {
    let metric = |extension| {
        let id: usize = member.strip_suffix(extension)?.parse().ok()?;
        let mut metrics = input.definitions().metrics.iter().zip(input.profile.metric_ids());
        metrics.find(|(it, known)| !it.ghost && **known == id).map(|(it, _)| &it.unique_name)
    };
    match (metric(".data"), metric(".index")) {
        (Some(name), _) => format!(" ( Stored content of the metric \"{name}\" )"),
        (_, Some(name)) => format!(" ( Stored index for data of the metric \"{name}\" )"),
        _ if member == "anchor.xml" => " ( Meta data of the cube report )".into(),
        _ => String::new(),
    }
}
