//! What a compiler really is. Its name says nothing: `cc`, `CC` and `mpicc` can be anything.

mod cache;
mod query;

use std::ffi::{OsStr, OsString};
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::probes::Method;
use crate::{Error, Invocation};

#[derive(Clone, Copy, Debug, Hash, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Family {
    Gcc,
    Clang,
    Other,
}

impl Family {
    /// Asks for line tables and leaves the generated code as it is.
    pub fn line_tables_flag(self) -> Option<&'static str> {
        match self {
            Family::Gcc => Some("-g1"),
            Family::Clang => Some("-gline-tables-only"),
            // With some vendors' compilers, `-g` lowers the default optimisation level.
            Family::Other => None,
        }
    }
}

/// A compiler's answers about itself.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Compiler {
    pub family: Family,
    /// The first part of its target triple, if it names one.
    pub architecture: Option<String>,
    /// The probes that it was seen to generate.
    pub methods: Vec<Method>,
    /// Why it generated none, or no portable ones.
    pub refusal: String,
    /// What it links without being asked, as values of `-l` or as paths.
    pub implicit_libraries: Vec<String>,
}

/// Programs that take the compiler as their first argument.
const LAUNCHERS: &[&str] = &["ccache", "sccache", "distcc", "icecc"];

/// Splits a command into the words that start the compiler, and the compiler's arguments.
pub(crate) fn split(command: &Invocation) -> (Invocation, &[OsString]) {
    let is_launcher = |word: &OsStr| LAUNCHERS.iter().any(|name| Path::new(word).ends_with(name));
    let mut launched = 0;
    let mut last = &command.program;
    while let Some(next) = command.arguments.get(launched) {
        if !is_launcher(last) || next.as_encoded_bytes().starts_with(b"-") {
            break;
        }
        (launched, last) = (launched + 1, next);
    }
    let (head, arguments) = command.arguments.split_at(launched);
    (Invocation { program: command.program.clone(), arguments: head.to_vec() }, arguments)
}

/// Asks the compiler that `start` runs, unless its answer is already known.
pub(crate) fn identify(start: &Invocation) -> Result<Compiler, Error> {
    let entry = cache::Entry::new(start)?;
    if let Some(compiler) = entry.load() {
        return Ok(compiler);
    }
    let (compiler, programs) = query::ask(start)?;
    // A compiler that did nothing may lack a licence or disk space only for the moment.
    if !compiler.methods.is_empty() {
        return Ok(entry.store(compiler, &programs));
    }
    Ok(compiler)
}
