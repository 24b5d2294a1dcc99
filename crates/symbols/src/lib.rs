//! Turns code addresses into names, files and lines. An address is the one that the ELF file
//! states, before the loader moved it. Symbol tables and debug information are read separately and
//! only when first needed; whatever is missing or damaged costs an answer and is no error. Apart
//! from demangling C++, nothing here calls the C library's allocator.

#![deny(unsafe_code)]

mod cuda;
mod cxx;
mod debug_file;
mod display;
mod dwarf;
mod elf;
mod linker_name;
mod mapping;
mod ranges;
mod table;

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use scorep_model::Source;

pub use display::{display_name, is_cxx};

use dwarf::DebugInfo;
use elf::Elf;
use table::SymbolTable;

/// An executable or shared library, mapped into memory. It holds no file descriptor.
pub struct BinaryFile {
    elf: Elf,
    build_id: Vec<u8>,
    debug_file: OnceLock<Option<Elf>>,
    symbols: OnceLock<SymbolTable>,
    debug_info: OnceLock<Option<DebugInfo>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symbol<'a> {
    /// The linker name, without the suffixes that compilers give to clones and pieces.
    pub name: &'a str,
    pub start: u64,
    pub size: u64,
    pub kind: SymbolKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SymbolKind {
    /// A function, or a specialised copy of one.
    Function,
    /// The split-off bulk of a function, called by that function or by an inlined copy of its start.
    Part,
    /// Code that the compiler made up, which adds no visit and no node to a call tree.
    Glue,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FunctionSource {
    /// From the line of the declaration to the last line that has code.
    pub source: Source,
    /// The name in the source, without scope or parameters.
    pub declared_name: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InlinedFunction {
    /// The declared name, if the debug information has no other.
    pub linker_name: String,
    /// The line of the declaration.
    pub source: Source,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot read '{}': {cause}", .path.display())]
    Unreadable { path: PathBuf, cause: std::io::Error },
    #[error("'{}' is not an intact ELF file: {cause}", .path.display())]
    NotElf { path: PathBuf, cause: object::Error },
}

impl BinaryFile {
    pub fn open(path: &Path) -> Result<Self, Error> {
        let elf = Elf::open(path)?;
        Ok(Self {
            build_id: elf.build_id().to_vec(),
            elf,
            debug_file: OnceLock::new(),
            symbols: OnceLock::new(),
            debug_info: OnceLock::new(),
        })
    }

    /// Empty when the linker wrote none.
    pub fn build_id(&self) -> &[u8] {
        &self.build_id
    }

    /// The function whose code includes `offset`. Reads no debug information.
    pub fn function_at(&self, offset: u64) -> Option<Symbol<'_>> {
        self.symbols().at(offset)
    }

    /// All that [`Self::function_at`] can give, by ascending start.
    pub fn functions(&self) -> impl Iterator<Item = Symbol<'_>> {
        self.symbols().iter()
    }

    /// Where the function that starts at `offset` is written.
    pub fn function_source(&self, offset: u64) -> Option<FunctionSource> {
        let debug_info = self.debug_info()?;
        let symbol = self.function_at(offset);
        let end = symbol.map_or(offset, |it| it.start.saturating_add(it.size));
        let is_program = symbol.is_some_and(|it| it.name == linker_name::FORTRAN_PROGRAM);
        debug_info.function_source(offset..end, is_program)
    }

    /// The line that the instruction at `offset` was made from. For a function's first instruction
    /// that is the line which opens the function, even if inlined code starts there too.
    pub fn instruction_source(&self, offset: u64) -> Option<Source> {
        let debug_info = self.debug_info()?;
        let is_entry = self.function_at(offset).is_some_and(|symbol| symbol.start == offset);
        debug_info.instruction_source(offset, is_entry)
    }

    /// The functions that are inlined at `offset`, outermost first.
    pub fn inlined_at(&self, offset: u64) -> Vec<InlinedFunction> {
        self.debug_info().map(|debug_info| debug_info.inlined_at(offset)).unwrap_or_default()
    }

    /// Whether `offset` is in code that a function rarely runs and jumps to, so that a stack shows
    /// it in the function's place.
    pub fn is_cold_piece(&self, offset: u64) -> bool {
        self.symbols()
            .suffix_at(offset)
            .is_some_and(|it| it.contains(".cold") && !it.contains("omp"))
    }

    fn debug_file(&self) -> Option<&Elf> {
        self.debug_file.get_or_init(|| debug_file::find(&self.elf)).as_ref()
    }

    fn symbols(&self) -> &SymbolTable {
        self.symbols.get_or_init(|| {
            SymbolTable::full(&self.elf)
                .or_else(|| SymbolTable::full(self.debug_file()?))
                .unwrap_or_else(|| SymbolTable::exported(&self.elf))
        })
    }

    fn debug_info(&self) -> Option<&DebugInfo> {
        let load = |elf| DebugInfo::load(elf, self.elf.path());
        self.debug_info
            .get_or_init(|| load(&self.elf).or_else(|| load(self.debug_file()?)))
            .as_ref()
    }
}
