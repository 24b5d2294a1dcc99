//! Names for formats that are read line by line.

use cubex::Definitions;
use scorep_analysis::node_label;

/// Never empty, and without anything that a reader could take for the end of a line.
pub fn one_line(name: &str) -> String {
    match name.replace(breaks_lines, " ").trim() {
        "" => "???".into(),
        line => line.into(),
    }
}

pub fn breaks_lines(letter: char) -> bool {
    letter.is_control() || matches!(letter, '\u{2028}' | '\u{2029}')
}

/// The formats have no other place to say that a function's values are lower bounds.
pub fn marked_label(definitions: &Definitions, node: usize) -> String {
    let is_throttled = definitions.regions[definitions.call_nodes[node].region].is_throttled();
    one_line(&node_label(definitions, node)) + if is_throttled { " [throttled]" } else { "" }
}

/// Joins the names along call paths. The nodes must come in pre-order, as a profile lists them.
#[derive(Default)]
pub struct PathText {
    text: String,
    /// By depth: where that name ends.
    ends: Vec<usize>,
}

impl PathText {
    pub fn visit(&mut self, depth: usize, separator: &str, name: &str) -> &str {
        self.ends.truncate(depth);
        self.text.truncate(self.ends.last().copied().unwrap_or(0));
        self.text.extend([if depth > 0 { separator } else { "" }, name]);
        self.ends.push(self.text.len());
        &self.text
    }
}
