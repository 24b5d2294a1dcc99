//! What a compiler really is. Its name says nothing: `cc`, `CC` and `mpicc` can be anything.

mod cache;
mod family;
mod nvcc;
mod query;

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::probes::Method;
use crate::{Error, Invocation};

pub(crate) use cache::fingerprint;
pub(crate) use family::Family;

/// A compiler's answers about itself.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Compiler {
    pub family: Family,
    /// The first part of its target triple, if it names one.
    pub architecture: Option<String>,
    /// The probes that it was seen to generate.
    pub methods: Vec<Method>,
    /// Whether it takes the flag against tail calls.
    pub can_avoid_tail_calls: bool,
    /// Whether it passes `-pipe` without being asked.
    pub pipes: bool,
    /// Whether it passes `-static` without being asked.
    pub links_statically: bool,
    /// Why it generated none, or no portable ones.
    pub refusal: String,
    /// What it links without being asked, as values of `-l` or as paths.
    pub implicit_libraries: Vec<String>,
    /// If it is nvcc, the root of its toolkit. All other answers are then its host compiler's.
    pub nvcc_toolkit: Option<PathBuf>,
}

/// Programs that take the compiler as their first argument.
const LAUNCHERS: &[&str] = &["ccache", "sccache", "distcc", "icecc", "scorep"];

/// Splits a command into the words that start the compiler, and the compiler's arguments.
pub(crate) fn split(command: &Invocation) -> (Invocation, &[OsString]) {
    let is_launcher = |word: &OsStr| LAUNCHERS.iter().any(|name| Path::new(word).ends_with(name));
    let mut launched = 0;
    let mut last = &command.program;
    while is_launcher(last) {
        let rest = &command.arguments[launched..];
        // Only an inner `scorep` has flags of its own before the compiler.
        let flags =
            rest.iter().take_while(|word| word.as_encoded_bytes().starts_with(b"-")).count();
        match rest.get(flags).filter(|_| flags == 0 || Path::new(last).ends_with("scorep")) {
            Some(next) => (launched, last) = (launched + flags + 1, next),
            None => break,
        }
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
