//! Which functions the run throttled.
//!
//! Each process stops recording such a function at a moment of its own, so the same work shows in
//! the function on one rank and in its caller on another. The analysis therefore skips its events
//! on all ranks, as a filter would have. A trace marks these functions in their description. For
//! one that has no marks, the files beside it may name them.

use std::path::Path;

use otf2::definitions::Region;
use otf2::{Definitions, Paradigm};
use rustc_hash::FxHashSet;
use scorep_filter::{Filter, Subject, Verdict};

/// So many functions are named in the summary.
const MOST_NAMES: usize = 5;

#[derive(Default)]
pub(crate) struct Throttled {
    /// Sorted.
    regions: Vec<u32>,
    /// Sorted.
    names: Vec<String>,
    /// Why it is not known which functions were throttled.
    pub doubt: Option<String>,
}

impl Throttled {
    /// Of the files, the profile comes first: a crashed run has no filter, and users may have added to it.
    pub fn find(anchor: &Path, trace: &Definitions) -> Self {
        let is_marked = |it: &Region| trace.text(it.description) == cubex::THROTTLED_ATTRIBUTE;
        if trace.regions.iter().any(is_marked) {
            return Self::select(trace, is_marked);
        }
        let names_of = |it: &Region| (trace.text(it.name), trace.text(it.canonical_name));
        let filter = anchor.with_file_name("throttled.filter");
        if let Ok(profile) = cubex::Profile::open(&anchor.with_file_name("profile.cubex")) {
            let regions = profile.definitions().regions.iter().filter(|it| it.is_throttled());
            let names: FxHashSet<_> = regions.map(|it| (&*it.name, &*it.mangled_name)).collect();
            return Self::select(trace, |it| names.contains(&names_of(it)));
        }
        match Filter::load(&filter) {
            Ok(filter) => Self::select(trace, |it| {
                let (name, linker_name) = names_of(it);
                let subject = Subject { name, linker_name: Some(linker_name), file: None };
                filter.verdict(&subject) == Verdict::Excluded
            }),
            Err(_) if !filter.exists() => Self::default(),
            Err(error) => {
                let doubt = format!("delays may be charged to throttled functions: {error}");
                Self { doubt: Some(doubt), ..Self::default() }
            }
        }
    }

    fn select(trace: &Definitions, is_throttled: impl Fn(&Region) -> bool) -> Self {
        let mut throttled = Self::default();
        for region in trace.regions.iter().filter(|it| it.paradigm == Paradigm::COMPILER) {
            if is_throttled(region) {
                throttled.regions.push(region.id.0);
                throttled.names.push(trace.text(region.name).into());
            }
        }
        throttled.regions.sort_unstable();
        throttled.names.sort_unstable();
        throttled.names.dedup();
        throttled
    }

    #[inline(always)]
    pub fn contains(&self, region: u32) -> bool {
        self.regions.binary_search(&region).is_ok()
    }

    pub fn regions(&self) -> impl Iterator<Item = u32> {
        self.regions.iter().copied()
    }

    /// Lines for the summary, if there is anything to say.
    pub fn note(&self) -> String {
        if self.names.is_empty() {
            return String::new();
        }
        let count = self.names.len();
        let mut text = format!("{count} throttled function(s) count as part of their callers:\n");
        text.extend(self.names.iter().take(MOST_NAMES).map(|name| format!("  {name}\n")));
        text + if count > MOST_NAMES { "  ...\n" } else { "" }
    }
}
