//! Which call paths and threads `cube_dump` shows.

use std::ops::RangeInclusive;

use regex::Regex;
use scorep_analysis::node_name;

use crate::error::quoted;
use crate::{Error, Input};

const FORMS: &str =
    "give ids such as 0,3,5-10, or all, leafs, roots, level<N, level=N, level>N or name=/regex/";

/// The call nodes that any item of the lists picks, in the order of their ids.
pub fn nodes(input: &Input, lists: &[String]) -> Result<Vec<usize>, Error> {
    let (tree, ids) = (&input.tree, input.profile.call_node_ids());
    let mut is_chosen = vec![lists.is_empty(); ids.len()];
    for item in lists.iter().flat_map(|list| items(list)) {
        let invalid =
            || Error::refused(format!("'{item}' after -c is no choice of call paths"), FORMS);
        let test: Box<dyn Fn(usize) -> bool> = if item == "all" {
            Box::new(|_| true)
        } else if item == "leafs" {
            Box::new(|node| tree.children(node).is_empty())
        } else if item == "roots" {
            Box::new(|node| tree.depth(node) == 0)
        } else if let Some(comparison) = item.strip_prefix("level") {
            let (sign, level) = comparison.split_at_checked(1).ok_or_else(invalid)?;
            let level: usize = level.trim().parse().map_err(|_| invalid())?;
            let wanted = ["<", "=", ">"].iter().position(|&it| it == sign).ok_or_else(invalid)?;
            Box::new(move |node| tree.depth(node).cmp(&level) == wanted.cmp(&1))
        } else if let Some(pattern) = item.strip_prefix("name=/") {
            let pattern =
                Regex::new(pattern.strip_suffix('/').ok_or_else(invalid)?).map_err(|_| {
                    let what = format!("'{item}' after -c is no regular expression");
                    Error::refused(
                        what,
                        "put a backslash before each bracket that is part of the name",
                    )
                })?;
            Box::new(move |node| pattern.is_match(node_name(input.definitions(), node)))
        } else {
            let range = range(item).ok_or_else(invalid)?;
            if !ids.iter().any(|id| range.contains(id)) {
                return Err(missing(input, "call path", item));
            }
            Box::new(move |node| range.contains(&ids[node]))
        };
        tree.nodes().for_each(|node| is_chosen[node] |= test(node));
    }
    let mut nodes: Vec<_> = tree.nodes().filter(|&node| is_chosen[node]).collect();
    nodes.sort_by_key(|&node| ids[node]);
    Ok(nodes)
}

/// The locations in ascending order, or none if all are to be added up.
pub fn threads(input: &Input, list: Option<&str>) -> Result<Option<Vec<usize>>, Error> {
    let count = input.definitions().locations.len();
    let list = match list {
        None | Some("all") => return Ok(Some((0..count).collect())),
        Some("aggr") => return Ok(None),
        Some(list) => list,
    };
    let mut is_chosen = vec![false; count];
    for item in list.split(',').map(str::trim) {
        let range = range(item).ok_or_else(|| {
            let what = format!("'{item}' after -t is no choice of threads");
            Error::refused(what, "give ids such as 0,3,5-10, or aggr")
        })?;
        if *range.start() >= count {
            return Err(missing(input, "thread", item));
        }
        is_chosen[*range.start()..=(count - 1).min(*range.end())].fill(true);
    }
    Ok(Some((0..count).filter(|&at| is_chosen[at]).collect()))
}

/// A regular expression takes the rest of the list, since it may have commas.
fn items(list: &str) -> impl Iterator<Item = &str> {
    let (plain, pattern) = list.split_at(list.find("name=/").unwrap_or(list.len()));
    plain.split(',').chain([pattern]).map(str::trim).filter(|item| !item.is_empty())
}

fn range(item: &str) -> Option<RangeInclusive<usize>> {
    let (first, last) = item.split_once('-').unwrap_or((item, item));
    Some(first.parse().ok()?..=last.parse().ok()?).filter(|range| !range.is_empty())
}

fn missing(input: &Input, kind: &str, id: &str) -> Error {
    let what = format!("{} has no {kind} with the id {id}", quoted(&input.path));
    Error::refused(what, "cube_dump -w lists the ids")
}
