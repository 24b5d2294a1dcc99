//! Applies the filters to an object's functions.

use std::collections::BTreeSet;
use std::ops::Range;

use scorep_filter::{Filter, Subject, Verdict};
use scorep_symbols::{BinaryFile, Symbol, display_name, is_cxx};

use crate::{session, warn};

#[derive(Default)]
pub struct Selection {
    /// What `--instrument-filter` built into the object.
    built_in: Option<Filter>,
    /// The demangler calls `malloc`, which a batch must not, so it runs when the object is loaded.
    demangled: Demangled,
}

/// The names of an object's C++ functions, in one piece.
#[derive(Default)]
struct Demangled {
    text: String,
    /// By ascending start of the function.
    places: Vec<(u64, Range<usize>)>,
}

impl Demangled {
    fn new(file: &BinaryFile) -> Self {
        let (mut text, mut places) = (String::new(), Vec::new());
        for symbol in file.functions().filter(|symbol| is_cxx(symbol.name)) {
            let begin = text.len();
            text += &display_name(symbol.name, None);
            places.push((symbol.start, begin..text.len()));
        }
        text.shrink_to_fit();
        Self { text, places }
    }

    fn get(&self, symbol: &Symbol) -> Option<&str> {
        let at = self.places.binary_search_by_key(&symbol.start, |(start, _)| *start).ok()?;
        self.text.get(self.places[at].1.clone())
    }
}

impl Selection {
    pub fn new(built_in_texts: &[u8], file: Option<&BinaryFile>) -> Self {
        let mut selection =
            Self { built_in: parse_built_in(built_in_texts), demangled: Demangled::default() };
        if selection.filters().any(Filter::needs_display_names) {
            selection.demangled = file.map(Demangled::new).unwrap_or_default();
        }
        selection
    }

    fn filters(&self) -> impl Iterator<Item = &Filter> {
        self.built_in.iter().chain(session::filter())
    }

    pub fn has_built_in(&self) -> bool {
        self.built_in.is_some()
    }

    pub fn excludes_library_call(&self, prefix: &str, name: &str) -> bool {
        self.built_in.iter().any(|filter| filter.excludes_library_call(prefix, name))
    }

    pub fn verdict(&self, symbol: &Symbol, file: &BinaryFile) -> Verdict {
        let linker_name = symbol.name;
        let needs_name = self.filters().any(Filter::needs_display_names) && !is_cxx(linker_name);
        // A Fortran name may differ from its symbol in ways that only debug information shows.
        let needs_source =
            needs_name && linker_name.ends_with('_') || self.filters().any(Filter::has_file_rules);
        let source = needs_source.then(|| file.function_source(symbol.start)).flatten();
        let declared_name = source.as_ref().and_then(|source| source.declared_name.as_deref());
        let plain_name = needs_name.then(|| display_name(linker_name, declared_name));
        let demangled = self.demangled.get(symbol);
        self.verdict_on(&Subject {
            name: plain_name.as_deref().or(demangled).unwrap_or(linker_name),
            linker_name: Some(linker_name),
            file: source.as_ref().map(|source| source.source.file.as_str()),
        })
    }

    pub fn verdict_on(&self, subject: &Subject) -> Verdict {
        self.filters().map(|filter| filter.verdict(subject)).fold(Verdict::Included, |a, b| match (
            a, b,
        ) {
            (Verdict::Excluded, _) | (_, Verdict::Excluded) => Verdict::Excluded,
            (Verdict::Requested, _) | (_, Verdict::Requested) => Verdict::Requested,
            _ => Verdict::Included,
        })
    }
}

/// Every source file brings its own copy of a filter.
fn parse_built_in(texts: &[u8]) -> Option<Filter> {
    let mut seen = BTreeSet::new();
    let distinct =
        texts.split(|&byte| byte == 0).filter(|text| !text.is_empty() && seen.insert(*text));
    let parsed =
        distinct.filter_map(|text| Filter::parse(text, "--instrument-filter").map_err(warn).ok());
    parsed.reduce(|mut all, next| {
        all.append(next);
        all
    })
}
