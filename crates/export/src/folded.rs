//! Folded stacks: a line per call path, with its own microseconds over all threads.

use std::io::Write;

use cubex::Profile;
use scorep_analysis::CallTree;
use scorep_analysis::values::Totals;

use crate::Error;
use crate::names::{PathText, marked_label};

pub fn write(profile: &Profile, out: &mut dyn Write) -> Result<(), Error> {
    let definitions = profile.definitions();
    let tree = CallTree::new(definitions);
    let time = Totals::new(profile, &tree, definitions.find_metric("time").ok_or(Error::NoTime)?)?;
    let mut path = PathText::default();
    for node in tree.nodes() {
        let stack = path.visit(tree.depth(node), ";", &frame(&marked_label(definitions, node)));
        let microseconds = (time.exclusive[node] * 1e6).round() as u64;
        if microseconds > 0 {
            writeln!(out, "{stack} {microseconds}")?;
        }
    }
    Ok(())
}

fn frame(name: &str) -> String {
    let name = name.replace(';', ",");
    // `flamegraph.pl` would read `step 5 1200` as a stack with two counts.
    let is_number = |word: &str| word.chars().all(|it| it.is_ascii_digit() || it == '.');
    match name.rsplit_once(' ') {
        Some((rest, last)) if is_number(last) => format!("{rest}_{last}"),
        _ => name,
    }
}
