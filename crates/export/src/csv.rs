//! A table after RFC 4180, with a row for each call path and thread that has a value.

use std::fmt::Display;
use std::io::{self, Write};

use cubex::{Definitions, Profile, ReadError, ValueType};
use scorep_analysis::values::{Number, Scope, Values};
use scorep_analysis::{CallTree, node_label};

use crate::Error;
use crate::names::{PathText, breaks_lines};

const KEYS: &str =
    "path_id,parent_id,call_path,region,paradigm,file,line,throttled,rank,process,thread";
/// Spreadsheets also take the full-width forms.
const FORMULA_STARTS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

pub fn write(profile: &Profile, out: &mut dyn Write) -> Result<(), Error> {
    let definitions = profile.definitions();
    let tree = CallTree::new(definitions);
    let mut columns = Vec::new();
    write!(out, "{KEYS}")?;
    for (index, metric) in definitions.metrics.iter().enumerate() {
        if metric.kind.is_derived() || matches!(metric.value_type, ValueType::Other(_)) {
            continue;
        }
        write!(out, ",{}", cell(&metric.unique_name))?;
        columns.push(column(profile, &tree, index, Scope::Exclusive)?);
        if metric.unique_name == "time" {
            write!(out, ",{}", cell("time_inclusive"))?;
            columns.push(column(profile, &tree, index, Scope::Inclusive)?);
        }
    }
    write!(out, "\r\n")?;

    let (places, mut path) = (places(definitions), PathText::default());
    for node in tree.nodes() {
        let region = &definitions.regions[definitions.call_nodes[node].region];
        let label = node_label(definitions, node);
        let keys = [
            node.to_string(),
            tree.parent(node).map(|it| it.to_string()).unwrap_or_default(),
            cell(path.visit(tree.depth(node), " > ", &label)),
            cell(&label),
            cell(&region.paradigm),
            cell(&region.file),
            region.first_line.map(|it| it.to_string()).unwrap_or_default(),
            u8::from(region.is_throttled()).to_string(),
        ]
        .join(",");
        columns.iter_mut().try_for_each(|column| column.load(node))?;
        for (location, place) in places.iter().enumerate() {
            if columns.iter().any(|column| column.has_value(location)) {
                write!(out, "{keys},{place}")?;
                columns.iter().try_for_each(|column| column.write(location, out))?;
                write!(out, "\r\n")?;
            }
        }
    }
    Ok(())
}

/// By location: its three cells. A GPU stream has the rank that uses it.
fn places(definitions: &Definitions) -> Vec<String> {
    let groups = &definitions.location_groups;
    let processes = definitions.process_groups();
    let place = |location: &cubex::Location| {
        let (group, rank) = (&groups[location.group], groups[processes[location.group]].rank);
        format!("{rank},{},{}", cell(&group.name), cell(&location.name))
    };
    definitions.locations.iter().map(place).collect()
}

/// Quotes text, and puts an apostrophe before what would be a formula. Where the list separator is
/// a semicolon, a spreadsheet starts a new cell there despite the quotes.
fn cell(text: &str) -> String {
    let defuse = |part: &str| {
        let start = part.trim_start_matches(|it: char| it.is_whitespace() || it == '"');
        format!("{}{part}", if start.starts_with(FORMULA_STARTS) { "'" } else { "" })
    };
    let parts: Vec<_> = text.replace(breaks_lines, " ").split(';').map(defuse).collect();
    format!("\"{}\"", parts.join(";").replace('"', "\"\""))
}

/// One metric's row for the current call node.
trait Column {
    fn load(&mut self, node: usize) -> Result<(), ReadError>;
    fn has_value(&self, location: usize) -> bool;
    fn write(&self, location: usize, out: &mut dyn Write) -> io::Result<()>;
}

struct Typed<'a, T> {
    values: Values<'a, T>,
    scope: Scope,
    row: Vec<T>,
}

impl<T: Number + Display> Column for Typed<'_, T> {
    fn load(&mut self, node: usize) -> Result<(), ReadError> {
        self.values.read(node, self.scope, &mut self.row)
    }

    fn has_value(&self, location: usize) -> bool {
        self.row[location] != T::default()
    }

    fn write(&self, location: usize, out: &mut dyn Write) -> io::Result<()> {
        write!(out, ",{}", self.row[location])
    }
}

/// Counters pass 2^53, so integers stay integers.
fn column<'a>(
    profile: &'a Profile,
    tree: &'a CallTree,
    metric: usize,
    scope: Scope,
) -> Result<Box<dyn Column + 'a>, ReadError> {
    fn boxed<'a, T: Number + Display + 'a>(
        values: Values<'a, T>,
        scope: Scope,
    ) -> Box<dyn Column + 'a> {
        Box::new(Typed { values, scope, row: Vec::new() })
    }
    Ok(match profile.definitions().metrics[metric].value_type {
        ValueType::Uint64 => boxed(Values::<u64>::new(profile, tree, metric)?, scope),
        ValueType::Int64 => boxed(Values::<i64>::new(profile, tree, metric)?, scope),
        _ => boxed(Values::<f64>::new(profile, tree, metric)?, scope),
    })
}
