//! Filter files, which say what to leave out of a measurement: parsing, matching and writing them.
//! One format serves the runtime, the compiler driver and `scorep-score`. Nothing here calls the C
//! library's allocator, so a verdict can be asked for in a signal handler.

#![forbid(unsafe_code)]

mod error;
mod glob;
mod names;
mod parse;
mod rules;
mod selective;
mod write;

use std::collections::BTreeSet;
use std::fs::File;
use std::io::Read;
use std::path::Path;

pub use error::{Error, Problem, printable};
pub use selective::{Selective, Visits};
pub use write::{escape, exclusion_text};

use rules::{Rules, Target};

/// The largest filter file, in bytes.
pub const SIZE_LIMIT: usize = 32 << 20;

/// The rules of one or more filter files. The default keeps everything.
#[derive(Debug, Default)]
pub struct Filter {
    files: Rules,
    regions: Rules,
}

/// A function or user region to decide on.
#[derive(Clone, Copy, Debug)]
pub struct Subject<'a> {
    /// The name as it is shown.
    pub name: &'a str,
    pub linker_name: Option<&'a str>,
    /// `None` skips the file rules; an empty name is matched like any other.
    pub file: Option<&'a str>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Excluded,
    Included,
    /// Kept by a region block's `INCLUDE` pattern other than a lone `*`.
    Requested,
}

impl Filter {
    pub fn load(path: &Path) -> Result<Self, Error> {
        Self::load_with_text(path).map(|(filter, _)| filter)
    }

    /// Also gives the file's bytes, for callers that keep a copy.
    pub fn load_with_text(path: &Path) -> Result<(Self, Vec<u8>), Error> {
        let origin = path.to_string_lossy();
        let mut text = Vec::new();
        File::open(path)
            .and_then(|file| file.take(SIZE_LIMIT as u64 + 1).read_to_end(&mut text))
            .map_err(|cause| Error::new(&origin, None, Problem::Unreadable(cause)))?;
        Ok((Self::parse(&text, &origin)?, text))
    }

    /// `origin` names the text in errors.
    pub fn parse(text: &[u8], origin: &str) -> Result<Self, Error> {
        parse::parse(text, origin)
    }

    /// Adds the rules of `other`, which overrule those already here.
    pub fn append(&mut self, other: Self) {
        self.files.append(other.files);
        self.regions.append(other.regions);
    }

    pub fn verdict(&self, subject: &Subject) -> Verdict {
        // Both lists are always asked, so that each learns which of its patterns are of use.
        let by_name = self.regions.verdict(subject);
        let by_file = subject
            .file
            .map(|name| self.files.verdict(&Subject { name, linker_name: None, file: None }));
        if by_file == Some(Verdict::Excluded) { Verdict::Excluded } else { by_name }
    }

    /// For a library's function, which only the patterns that start with its `prefix` affect.
    pub fn excludes_library_call(&self, prefix: &str, name: &str) -> bool {
        let subject = Subject { name, linker_name: None, file: None };
        self.regions.verdict_among(&subject, prefix) == Verdict::Excluded
    }

    /// Whether a verdict can depend on [`Subject::file`].
    pub fn has_file_rules(&self) -> bool {
        self.files.iter().next().is_some()
    }

    /// If not, the linker name may stand in for [`Subject::name`], which saves demangling.
    pub fn needs_display_names(&self) -> bool {
        self.regions.iter().any(|rule| rule.target == Target::DisplayName && !rule.is_catch_all())
    }

    /// The patterns, as written, that have matched no subject so far.
    pub fn unmatched_patterns(&self) -> Vec<String> {
        let mut listed = BTreeSet::new();
        (self.files.iter().chain(self.regions.iter()))
            .filter(|rule| !rule.has_matched() && listed.insert(&rule.pattern))
            .map(|rule| rule.pattern.clone())
            .collect()
    }
}
