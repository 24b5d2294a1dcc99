//! Columns and paragraphs.

use std::fmt::{self, Formatter};

use super::WIDTH;

/// Right-aligns all columns but the last, and leaves out those whose title is empty.
pub fn table(out: &mut Formatter, titles: &[&str], rows: &[Vec<String>]) -> fmt::Result {
    let titles = [titles.iter().map(|&title| title.to_owned()).collect::<Vec<_>>()];
    let all = || titles.iter().chain(rows);
    let width = |column: usize| all().map(|row| row[column].len()).max().unwrap_or(0);
    let shown = (0..titles[0].len() - 1).filter(|&column| !titles[0][column].is_empty());
    let widths: Vec<_> = shown.map(|column| (column, width(column))).collect();
    for row in all() {
        widths.iter().try_for_each(|&(column, width)| write!(out, "  {:>width$}", row[column]))?;
        writeln!(out, "  {}", row[row.len() - 1])?;
    }
    Ok(())
}

/// Starts with `lead`, and indents further lines as far.
pub fn paragraph(out: &mut Formatter, lead: &str, text: &str) -> fmt::Result {
    out.write_str(lead)?;
    let mut column = lead.len();
    for word in words(text) {
        let length = word.chars().count();
        if column > lead.len() && column + 1 + length > WIDTH {
            column = lead.len();
            write!(out, "\n{:column$}", "")?;
        }
        let gap = usize::from(column > lead.len());
        write!(out, "{:gap$}{word}", "")?;
        column += gap + length;
    }
    writeln!(out)
}

/// A unit stays with its number, and a share or a place with what it follows.
fn words(text: &str) -> Vec<String> {
    const UNITS: [&str; 9] = ["s", "ms", "us", "ns", "B", "kB", "MB", "GB", "TB"];
    let mut words = Vec::<String>::new();
    for word in text.split(' ') {
        let clings =
            word.starts_with(['(', '@']) || UNITS.contains(&word.trim_end_matches([',', ';']));
        match words.last_mut() {
            Some(last) if clings || ["!$omp", "rank", "ranks"].contains(&last.as_str()) => {
                *last += &format!(" {word}");
            }
            _ => words.push(word.into()),
        }
    }
    words
}
