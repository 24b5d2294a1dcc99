//! Which paradigms a link line reveals.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

use scorep_paradigm::{PARADIGMS, Paradigm, Row};

/// What a link command says about itself, without opening a file.
pub(crate) struct Evidence<'a> {
    pub compiler: &'a OsStr,
    pub flagged: &'a BTreeSet<Paradigm>,
    /// Without `lib`, with or without a suffix.
    pub libraries: Vec<&'a OsStr>,
}

/// The paradigms in use. The user's choice beats the evidence; only if neither decides is
/// `needs_symbol` asked whether an input refers to a symbol with one of the given beginnings.
pub(crate) fn detect(
    chosen: &BTreeMap<Paradigm, bool>,
    evidence: &Evidence,
    mut needs_symbol: impl FnMut(&[&str]) -> bool,
) -> Vec<&'static Row> {
    let in_use = |row: &&Row| {
        chosen.get(&row.paradigm).copied().unwrap_or_else(|| {
            evidence.reveals(row) || (!row.symbols.is_empty() && needs_symbol(row.symbols))
        })
    };
    PARADIGMS.iter().filter(in_use).collect()
}

impl Evidence<'_> {
    fn reveals(&self, row: &Row) -> bool {
        let compiler = self.compiler.as_bytes();
        let is_its_library = |library: &&OsStr| {
            let rests =
                row.libraries.iter().map(|name| library.as_bytes().strip_prefix(name.as_bytes()));
            rests.flatten().any(|rest| matches!(rest, [] | [b'.' | b'_', ..]))
        };
        self.flagged.contains(&row.paradigm)
            || row.compilers.iter().any(|start| compiler.starts_with(start.as_bytes()))
            || self.libraries.iter().any(is_its_library)
    }
}
