//! Compares a profile's call tree with the one that a test program expects.

use std::fmt::Write;

use crate::profile::Profile;
use anyhow::{Context, Result, anyhow, ensure};
use cubex::Region;

/// Inclusive time, for a program that tells how long it slept or waited.
const MILLISECONDS: &str = "ms";

/// Tells the call paths of one region apart: `n:1,colour:red`, or `none`.
const PARAMETERS: &str = "parameters";

/// Metrics that a line may state.
const COUNTS: &[&str] = &[
    "visits",
    MILLISECONDS,
    "interruptions",
    "items",
    "acc_bytes_uploaded",
    "acc_bytes_downloaded",
    "acc_bytes_allocated",
    "acc_bytes_freed",
    "kokkos_bytes_allocated",
    "kokkos_bytes_freed",
    "kokkos_bytes_copied",
    "bytes_sent",
    "bytes_received",
    "bytes_put",
    "bytes_get",
    "io_bytes_read",
    "io_bytes_written",
    "allocation_size",
    "deallocation_size",
    "bytes_leaked",
    "maximum_heap_memory_allocated",
];

type Fact = fn(&Region) -> String;

/// What a line may state of a region.
const FACTS: &[(&str, Fact)] = &[
    ("file", |region| region.file.clone()),
    ("line", |region| region.first_line.map_or("none".to_owned(), |line| line.to_string())),
    ("mangled", |region| region.mangled_name.clone()),
    ("paradigm", |region| region.paradigm.clone()),
    ("role", |region| region.role.clone()),
    ("throttled", |region| if region.is_throttled() { "yes" } else { "no" }.to_owned()),
];

/// One line of an expected tree, with the lines below it.
#[derive(Default)]
struct Expected {
    name: String,
    properties: Vec<(String, String)>,
    children: Vec<Expected>,
    /// A line `...` allows children that are not listed.
    open: bool,
}

impl Expected {
    /// Names may hold spaces, so properties are taken from the right.
    fn line(text: &str) -> Result<Self> {
        let mut name = text.trim();
        let mut properties = Vec::new();
        while let Some((rest, word)) = name.rsplit_once(' ')
            && let Some((key, value)) = word.split_once('=')
            && (COUNTS.contains(&key)
                || key == PARAMETERS
                || FACTS.iter().any(|(fact, _)| *fact == key))
        {
            // `_` stands for a space, as in `role=other_collective`.
            let value = if key == "role" { value.replace('_', " ") } else { value.to_owned() };
            properties.push((key.to_owned(), value));
            name = rest.trim_end();
        }
        ensure!(!name.is_empty(), "a line names no region");
        Ok(Self { name: name.to_owned(), properties, ..Self::default() })
    }

    /// The root of a tree whose children `text` lists, indented by two spaces a level.
    fn tree(text: &str) -> Result<Self> {
        let mut root = Self::default();
        for line in text.lines() {
            let mut parent = &mut root;
            for _ in 0..(line.len() - line.trim_start().len()) / 2 {
                parent = parent.children.last_mut().context("a line is indented too far")?;
            }
            match line.trim() {
                "..." => parent.open = true,
                _ => parent.children.push(Self::line(line)?),
            }
        }
        Ok(root)
    }

    fn property(&self, key: &str) -> Option<&str> {
        self.properties.iter().find(|(other, _)| other == key).map(|(_, value)| value.as_str())
    }

    /// The file tells functions of one name apart. It is given by the end of its path.
    fn names(&self, region: &Region) -> bool {
        let in_file = |file| region.file == file || region.file.ends_with(&format!("/{file}"));
        let is_named = match self.name.strip_suffix(" @*") {
            Some(directive) => region.name.split(" @").next() == Some(directive),
            None => region.name == self.name,
        };
        is_named && self.property("file").is_none_or(in_file)
    }

    fn check(&self, region: &Region, count: impl Fn(&str) -> u64) -> Result<()> {
        for metric in COUNTS {
            if let Some(expected) = self.property(metric) {
                let found = count(metric);
                ensure!(within(expected, found)?, "{metric} is {found}, not {expected}");
            }
        }
        for (key, fact) in FACTS.iter().filter(|(key, _)| *key != "file") {
            let expected = self.property(key).or((*key == "throttled").then_some("no"));
            if let Some(expected) = expected.filter(|&expected| expected != "any") {
                let found = fact(region);
                ensure!(found == expected, "{key} is '{found}', not '{expected}'");
            }
        }
        Ok(())
    }
}

/// `bounds` is `3`, `3..5` (both included) or `3..`.
fn within(bounds: &str, count: u64) -> Result<bool> {
    let number = |text: &str| text.parse::<u64>().with_context(|| format!("'{text}' is no count"));
    let (low, high) = bounds.split_once("..").unwrap_or((bounds, bounds));
    Ok(number(low)? <= count && (high.is_empty() || count <= number(high)?))
}

fn sum(profile: &Profile, metric: &str, nodes: &[usize], locations: &[usize]) -> u64 {
    let (metric, scale) = if metric == MILLISECONDS { ("time", 1e3) } else { (metric, 1.0) };
    let of = |&node| locations.iter().map(move |&at| profile.value(metric, node, at));
    (nodes.iter().flat_map(of).sum::<f64>() * scale) as u64
}

/// Checks `line` against the sum over all call paths and locations of the region it names.
pub fn check_total(profile: &Profile, line: &str) -> Result<()> {
    let expected = Expected::line(line)?;
    let nodes: Vec<_> = profile.nodes().filter(|&it| expected.names(profile.region(it))).collect();
    let absent = Region::default();
    let region = nodes.first().map_or(&absent, |&node| profile.region(node));
    let locations: Vec<_> = profile.locations().collect();
    expected
        .check(region, |metric| sum(profile, metric, &nodes, &locations))
        .with_context(|| format!("the total of '{}'", expected.name))
}

/// The call tree, summed over some locations.
pub struct View<'a> {
    profile: &'a Profile,
    scope: &'a str,
    locations: Vec<usize>,
    ignored: &'a [String],
}

impl<'a> View<'a> {
    /// `scope` is empty, or names a process, a thread or `process/thread`.
    pub fn new(profile: &'a Profile, scope: &'a str, ignored: &'a [String]) -> Result<Self> {
        let in_scope = |&location: &usize| {
            let name = profile.location_name(location);
            scope.is_empty() || name == scope || name.split('/').any(|part| part == scope)
        };
        let locations: Vec<_> = profile.locations().filter(in_scope).collect();
        ensure!(!locations.is_empty(), "there is no location '{scope}'");
        Ok(Self { profile, scope, locations, ignored })
    }

    pub fn check(&self, text: &str) -> Result<()> {
        self.check_children(0, &Expected::tree(text)?).map_err(|error| {
            let mut found = String::new();
            self.show(0, 0, &mut found);
            let scope = if self.scope.is_empty() { "all locations" } else { self.scope };
            anyhow!("{error:#}\nthe tree on {scope} is:\n{found}")
        })
    }

    fn check_children(&self, node: usize, expected: &Expected) -> Result<()> {
        let mut unclaimed = self.children(node);
        for child in &expected.children {
            let found = unclaimed.iter().position(|&node| {
                child.names(self.profile.region(node))
                    && child
                        .property(PARAMETERS)
                        .is_none_or(|it| it == self.profile.parameters(node))
            });
            let node = unclaimed.remove(found.with_context(|| format!("no '{}'", child.name))?);
            child
                .check(self.profile.region(node), |metric| self.count(metric, node))
                .and_then(|()| self.check_children(node, child))
                .with_context(|| child.name.clone())?;
        }
        match unclaimed.first() {
            Some(&extra) if !expected.open => {
                Err(anyhow!("unexpected '{}'", self.profile.region(extra).name))
            }
            _ => Ok(()),
        }
    }

    /// Only a view of some locations hides unvisited paths: the whole tree must have none.
    fn children(&self, node: usize) -> Vec<usize> {
        (self.profile.children(node))
            .filter(|&child| !self.ignored.contains(&self.profile.region(child).name))
            .filter(|&child| self.scope.is_empty() || self.is_reached(child))
            .collect()
    }

    fn is_reached(&self, node: usize) -> bool {
        self.count("visits", node) > 0 || self.profile.children(node).any(|it| self.is_reached(it))
    }

    fn count(&self, metric: &str, node: usize) -> u64 {
        sum(self.profile, metric, &[node], &self.locations)
    }

    fn show(&self, node: usize, depth: usize, text: &mut String) {
        let region = self.profile.region(node);
        let mut line = format!("{}{}", "  ".repeat(depth), region.name);
        for metric in COUNTS {
            let count = self.count(metric, node);
            if count > 0 || *metric == "visits" {
                line += &format!(" {metric}={count}");
            }
        }
        if let Some(number) = region.first_line {
            line += &format!(" file={} line={number}", region.file);
        }
        if !self.profile.definitions.call_nodes[node].parameters.is_empty() {
            line += &format!(" {PARAMETERS}={}", self.profile.parameters(node));
        }
        if region.is_throttled() {
            line += " throttled=yes";
        }
        writeln!(text, "{line}").expect("a string takes any text");
        for child in self.children(node) {
            self.show(child, depth + 1, text);
        }
    }
}
