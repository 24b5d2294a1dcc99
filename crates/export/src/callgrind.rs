//! Callgrind's format, version 1: each function's own cost, and the cost of each of its calls.

use std::collections::{HashMap, HashSet};
use std::io::{self, Write};

use cubex::{Metric, MetricKind, Profile, ValueType};
use scorep_analysis::CallTree;
use scorep_analysis::values::{Fold, Totals};

use crate::Error;
use crate::names::{marked_label, one_line};

/// A metric in whole numbers, by call node.
struct Event {
    name: String,
    title: String,
    own: Vec<u64>,
    whole: Vec<u64>,
}

pub fn write(profile: &Profile, out: &mut dyn Write) -> Result<(), Error> {
    let definitions = profile.definitions();
    let tree = CallTree::new(definitions);
    let events = events(profile, &tree)?;
    let visits = definitions.find_metric("visits").map(|it| Totals::new(profile, &tree, it));
    let visits = visits.transpose()?;
    let region = |node: usize| &definitions.regions[definitions.call_nodes[node].region];
    let costs = |cost: &dyn Fn(&Event) -> u64| -> String {
        events.iter().map(|event| format!(" {}", cost(event))).collect()
    };

    writeln!(out, "# callgrind format\nversion: 1\ncreator: scorep-rs")?;
    if let Some(&root) = tree.roots().first() {
        writeln!(out, "cmd: {}", one_line(&region(root).name))?;
    }
    if let Some(why) = definitions.attribute(cubex::PARTIAL_ATTRIBUTE) {
        writeln!(out, "desc: Partial: {}", one_line(why))?;
    }
    writeln!(out, "positions: line")?;
    for event in &events {
        writeln!(out, "event: {} : {}", event.name, event.title)?;
    }
    let names: Vec<_> = events.iter().map(|event| event.name.as_str()).collect();
    writeln!(out, "events: {}", names.join(" "))?;
    writeln!(out, "summary:{}", costs(&|it| Fold::Sum.all(it.own.iter().copied())))?;

    // As in Callgrind, recursive calls go to a twin, or the function would count them twice.
    let outermost = tree.outermost(definitions);
    let name =
        |node: usize| marked_label(definitions, node) + if outermost[node] { "" } else { "'2" };
    let (mut files, mut functions) = (Compression::default(), Compression::default());
    for node in tree.nodes() {
        let (file, line) = (one_line(&region(node).file), region(node).first_line.unwrap_or(0));
        writeln!(out)?;
        files.write(out, "fl", "", &file)?;
        functions.write(out, "fn", &file, &name(node))?;
        writeln!(out, "{line}{}", costs(&|it| it.own[node]))?;
        for &callee in tree.children(node) {
            let callee_file = one_line(&region(callee).file);
            if callee_file != file {
                files.write(out, "cfi", "", &callee_file)?;
            }
            functions.write(out, "cfn", &callee_file, &name(callee))?;
            // After `calls=0`, which THREADS would have, readers take the cost as the caller's own.
            let calls = visits.as_ref().map_or(0, |it| it.exclusive[callee] as u64).max(1);
            writeln!(out, "calls={calls} {}", region(callee).first_line.unwrap_or(0))?;
            let site = &definitions.call_nodes[callee];
            let site_line = site.line.filter(|_| site.file == region(node).file);
            writeln!(out, "{}{}", site_line.unwrap_or(line), costs(&|it| it.whole[callee]))?;
        }
    }
    Ok(())
}

/// Time first, which viewers sort by; then all else that adds up and is not all zero.
fn events(profile: &Profile, tree: &CallTree) -> Result<Vec<Event>, Error> {
    let metrics = &profile.definitions().metrics;
    let time = profile.definitions().find_metric("time").ok_or(Error::NoTime)?;
    let others = (0..metrics.len()).filter(|&it| it != time && is_cost(&metrics[it]));
    let (mut events, mut taken) = (Vec::new(), HashSet::new());
    for index in std::iter::once(time).chain(others) {
        let metric = &metrics[index];
        let (scale, suffix) = if metric.unit == "sec" { (1e9, "_ns") } else { (1.0, "") };
        let own = Totals::new(profile, tree, index)?.exclusive;
        let own: Vec<_> = own.iter().map(|value| (value * scale).round() as u64).collect();
        if index != time && own.iter().all(|&value| value == 0) {
            continue;
        }
        let mut whole = own.clone();
        for (node, parent) in tree.nodes().rev().filter_map(|it| Some((it, tree.parent(it)?))) {
            whole[parent] = whole[parent].saturating_add(whole[node]);
        }
        let mut name =
            metric.unique_name.replace(|it: char| !it.is_ascii_alphanumeric(), "_") + suffix;
        if !name.starts_with(|it: char| it.is_ascii_alphabetic()) || taken.contains(&name) {
            name = format!("m{index}_{name}");
        }
        taken.insert(name.clone());
        let title = one_line(&metric.display_name) + if suffix.is_empty() { "" } else { " (ns)" };
        events.push(Event { name, title, own, whole });
    }
    Ok(events)
}

/// Costs are whole numbers that are never negative.
fn is_cost(metric: &Metric) -> bool {
    matches!(metric.kind, MetricKind::Exclusive | MetricKind::Inclusive)
        && match metric.value_type {
            ValueType::Uint8 | ValueType::Uint16 | ValueType::Uint32 | ValueType::Uint64 => true,
            ValueType::Double => metric.unit == "sec",
            _ => false,
        }
}

/// Gives each name a number, so that it is spelt once. That also keeps a name such as `(1)` text.
#[derive(Default)]
struct Compression(HashMap<(String, String), usize>);

impl Compression {
    /// KCachegrind binds a function's number to its file, so that is its `scope`.
    fn write(&mut self, out: &mut dyn Write, key: &str, scope: &str, name: &str) -> io::Result<()> {
        let fresh = self.0.len() + 1;
        match *self.0.entry((scope.into(), name.into())).or_insert(fresh) {
            number if number == fresh => writeln!(out, "{key}=({number}) {name}"),
            number => writeln!(out, "{key}=({number})"),
        }
    }
}
