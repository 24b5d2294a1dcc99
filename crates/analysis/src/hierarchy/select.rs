//! Conditions on a region, by which the hierarchy sorts its time.

use std::collections::HashMap;

use cubex::Region;
use regex::Regex;

use super::Origin;
use crate::region_type::paradigm;

/// Patterns match the whole text, and use only what Rust's and POSIX's expressions share.
pub enum Test {
    Paradigm(&'static str),
    Role(&'static str),
    Name(&'static str),
    File(&'static str),
    Is(Origin),
    Not(&'static Test),
    All(&'static [Test]),
    Any(&'static [Test]),
}

pub struct Selector {
    origin: Origin,
    compiled: HashMap<&'static str, Regex>,
}

impl Selector {
    pub fn new(origin: Origin) -> Self {
        Self { origin, compiled: HashMap::new() }
    }

    pub fn holds(&mut self, test: &Test, region: &Region) -> bool {
        match test {
            Test::Paradigm(pattern) => self.matches(pattern, paradigm_of(region)),
            Test::Role(pattern) => self.matches(pattern, &region.role),
            Test::Name(pattern) => self.matches(pattern, &region.name),
            Test::File(pattern) => self.matches(pattern, &region.file),
            Test::Is(origin) => *origin == self.origin,
            Test::Not(test) => !self.holds(test, region),
            Test::All(tests) => tests.iter().all(|test| self.holds(test, region)),
            Test::Any(tests) => tests.iter().any(|test| self.holds(test, region)),
        }
    }

    fn matches(&mut self, pattern: &'static str, text: &str) -> bool {
        // Most patterns are plain words, which need no compiling.
        if !pattern.contains(['(', '.', '?']) {
            return pattern.split('|').any(|word| word == text);
        }
        let compile = || Regex::new(&format!("^({pattern})$")).expect("the table's are valid");
        self.compiled.entry(pattern).or_insert_with(compile).is_match(text)
    }
}

/// The oldest files tell it only by names.
fn paradigm_of(region: &Region) -> &str {
    match region.paradigm.as_str() {
        "" | "unknown" if region.name.starts_with("MPI_") => "mpi",
        "" | "unknown" if region.name.starts_with("!$omp ") => "openmp",
        _ => paradigm(region),
    }
}
