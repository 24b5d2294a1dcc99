//! Reads a compiler's arguments to learn what the command does. Nothing here changes them.

mod nvcc;
pub(crate) mod response;
mod table;

use std::collections::BTreeSet;
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use crate::{Error, Paradigm};
use table::{Flag, Role, Value};

/// The last step that the compiler takes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Stage {
    /// Also stands for any other command that generates no code.
    Preprocess,
    Compile,
    PartialLink,
    #[default]
    Link,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Input {
    Source,
    Preprocessed,
    /// A unit of a C++ module.
    Module,
    PreprocessedModule,
    /// To be precompiled, which needs the flags of the sources that will use it.
    Header,
    Assembler,
}

/// What the arguments ask for.
#[derive(Debug, Default)]
pub(crate) struct Arguments {
    pub stage: Stage,
    /// Whether any input is one that probe flags apply to.
    pub has_source: bool,
    /// Whether one of those is yet to be preprocessed. If none is, Clang warns of `-I`.
    pub may_include: bool,
    /// Whether one of those is a header.
    pub has_header: bool,
    /// Whether there is any file or library to work on.
    pub has_input: bool,
    /// Objects, and libraries given by path.
    pub linker_files: Vec<PathBuf>,
    /// The values of `-l`.
    pub libraries: Vec<OsString>,
    pub library_directories: Vec<PathBuf>,
    pub paradigms: BTreeSet<Paradigm>,
    pub has_debug_level: bool,
    pub intel_syntax: bool,
    pub pipes: bool,
    pub lto: bool,
    pub modules: bool,
    pub static_flag: Option<OsString>,
    /// Overrides a compiler that links statically by default.
    pub dynamic: bool,
    pub foreign_abi_flag: Option<OsString>,
    /// The words that change which compiler runs.
    pub selectors: Vec<OsString>,
    /// How many arguments must stay directly behind the compiler's name.
    pub glued: usize,
    /// The index of the argument after which only inputs may follow.
    pub end_of_flags: Option<usize>,
    /// About arguments that cannot be looked into.
    pub notes: Vec<String>,
}

pub(crate) fn parse(arguments: &[OsString]) -> Result<Arguments, Error> {
    let mut parser = Parser::default();
    let words = response::expand(arguments)?;
    parser.found.notes.extend(words.iter().filter_map(|(_, word)| response::note_if_piped(word)));
    let mut words = words.iter().map(|(origin, word)| (*origin, word.as_os_str()));
    while let Some((origin, word)) = words.next() {
        if parser.found.end_of_flags.is_some() || word == "-" || !is_flag(word) {
            parser.input(word);
        } else if let Some((role, joined)) = find(table::COMPILER, word) {
            match joined.or_else(|| words.next().map(|(_, next)| next)) {
                Some(value) => parser.flag(role, word, value),
                // The compiler must report this, and not take a flag of ours as the value.
                None => (parser.found.stage, parser.found.has_source) = (Stage::Preprocess, false),
            }
            parser.note_position(role, origin, joined.is_none());
        }
    }
    parser.finish()
}

pub(crate) fn parse_nvcc(arguments: &[OsString]) -> Result<Arguments, Error> {
    // These positions would be those of the restated words.
    Ok(Arguments { glued: 0, end_of_flags: None, ..parse(&nvcc::as_host_words(arguments)?)? })
}

/// Goes by the compiler's name, which is all that is known before it has been asked.
pub(crate) fn parse_for(compiler: &OsStr, arguments: &[OsString]) -> Result<Arguments, Error> {
    if crate::nvcc::is_named(compiler) { parse_nvcc(arguments) } else { parse(arguments) }
}

#[derive(Default)]
struct Parser {
    found: Arguments,
    /// Set by `-x`.
    language: Option<Input>,
    /// Whether a source or assembler input yields an object.
    makes_object: bool,
    linker_words: Vec<OsString>,
}

impl Parser {
    fn input(&mut self, word: &OsStr) {
        let suffix = Path::new(word).extension().unwrap_or_default();
        if table::CUDA_SUFFIXES.iter().any(|cuda| suffix == *cuda) {
            self.found.paradigms.insert(Paradigm::Cuda);
        }
        match self.language.or_else(|| look_up(table::SUFFIXES, suffix)) {
            Some(kind) => {
                self.found.has_source |= kind != Input::Assembler;
                self.found.may_include |=
                    matches!(kind, Input::Source | Input::Module | Input::Header);
                self.found.has_header |= kind == Input::Header;
                self.found.modules |= matches!(kind, Input::Module | Input::PreprocessedModule);
                self.makes_object |= kind != Input::Header;
            }
            None => self.found.linker_files.push(word.into()),
        }
    }

    fn flag(&mut self, role: Role, word: &OsStr, value: &OsStr) {
        let found = &mut self.found;
        match role {
            Role::StopAfter(stage) => found.stage = found.stage.min(stage),
            Role::Uses(paradigm, true) => drop(found.paradigms.insert(paradigm)),
            Role::Uses(paradigm, false) => drop(found.paradigms.remove(&paradigm)),
            Role::CrayOptions => {
                for option in value.as_bytes().split(|&byte| byte == b',') {
                    if matches!(option, b"omp" | b"noomp") {
                        self.flag(Role::Uses(Paradigm::OpenMp, option == b"omp"), word, value);
                    }
                }
            }
            Role::Language if value == "none" => self.language = None,
            // Intel's `-xHost` and its kin name no language.
            Role::Language => self.language = look_up(table::LANGUAGES, value).or(self.language),
            Role::Pipes => found.pipes = true,
            Role::Lto => found.lto = true,
            Role::Modules => found.modules = true,
            Role::Library => found.libraries.push(value.into()),
            Role::LibraryDirectory => found.library_directories.push(value.into()),
            Role::Linker => self.linker_words.push(value.into()),
            Role::LinkerList => {
                let words = value.as_bytes().split(|&byte| byte == b',');
                self.linker_words.extend(words.map(|word| OsStr::from_bytes(word).into()));
            }
            Role::DebugLevel => found.has_debug_level = true,
            Role::Static => found.static_flag = Some(word.into()),
            Role::Dynamic => found.dynamic = true,
            Role::Abi64(is_ours) => found.foreign_abi_flag = (!is_ours).then(|| word.into()),
            Role::AssemblerSyntax => found.intel_syntax = value == "intel",
            Role::Selector => {
                found.selectors.push(word.into());
                if matches!(find(table::COMPILER, word), Some((_, None))) {
                    found.selectors.push(value.into());
                }
            }
            Role::EndOfFlags | Role::Forward => {}
        }
    }

    fn note_position(&mut self, role: Role, origin: usize, took_next: bool) {
        match role {
            Role::EndOfFlags => self.found.end_of_flags = Some(origin),
            // Some MPI wrappers look for their own flags only at the start.
            Role::Selector if origin == self.found.glued => {
                self.found.glued += 1 + usize::from(took_next);
            }
            _ => {}
        }
    }

    fn read_linker_words(&mut self) -> Result<(), Error> {
        let words = response::expand(&self.linker_words)?;
        let mut words = words.iter().map(|(_, word)| word.as_os_str());
        while let Some(word) = words.next() {
            if let Some((role, joined)) = find(table::LINKER, word) {
                self.flag(role, word, joined.or_else(|| words.next()).unwrap_or_default());
            } else if !is_flag(word) && is_object_or_library(Path::new(word)) {
                self.found.linker_files.push(word.into());
            }
        }
        Ok(())
    }

    fn finish(mut self) -> Result<Arguments, Error> {
        self.read_linker_words()?;
        let mut found = self.found;
        let links_something =
            self.makes_object || !found.linker_files.is_empty() || !found.libraries.is_empty();
        if !links_something {
            found.stage = found.stage.min(Stage::Compile);
        }
        found.has_input = links_something || found.has_source;
        Ok(found)
    }
}

fn is_flag(word: &OsStr) -> bool {
    word.as_bytes().starts_with(b"-")
}

/// The flag's role, and its value unless that is the next word.
fn find<'a>(table: &[Flag], word: &'a OsStr) -> Option<(Role, Option<&'a OsStr>)> {
    table.iter().find_map(|flag| {
        flag.names.iter().find_map(|name| {
            let rest = OsStr::from_bytes(word.as_bytes().strip_prefix(name.as_bytes())?);
            match (flag.value, rest.is_empty()) {
                (Value::Next | Value::JoinedOrNext, true) => Some((flag.role, None)),
                (Value::None | Value::Next, false) => None,
                _ => Some((flag.role, Some(rest))),
            }
        })
    })
}

fn look_up(table: &[(&[&str], Input)], name: &OsStr) -> Option<Input> {
    let name = name.to_str()?;
    table.iter().find(|(names, _)| names.contains(&name)).map(|row| row.1)
}

/// Tells the linker's inputs from the values of its many flags.
fn is_object_or_library(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().as_bytes();
    name.split(|&byte| byte == b'.').skip(1).any(|part| matches!(part, b"o" | b"a" | b"so"))
}
