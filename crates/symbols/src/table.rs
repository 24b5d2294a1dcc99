//! The functions of an ELF symbol table, by address.

use std::cmp::Reverse;
use std::ops::Range;

use object::{Object, ObjectSymbol, SymbolFlags};

use crate::elf::Elf;
use crate::linker_name::{FLANG_PROGRAM, FORTRAN_PROGRAM};
use crate::ranges::RangeMap;
use crate::{Symbol, SymbolKind, linker_name};

pub struct SymbolTable {
    file: Elf,
    functions: RangeMap<Entry>,
}

struct Entry {
    /// A place in the file; `None` for a `main` that stands for the Fortran program.
    name: Option<Range<usize>>,
    start: u64,
    size: u64,
    kind: SymbolKind,
}

/// One of the names that an address may have.
struct Alias<'a> {
    symbol: Symbol<'a>,
    is_indirect: bool,
    has_suffix: bool,
    is_local: bool,
    is_weak: bool,
}

impl SymbolTable {
    /// From `.symtab`. `None` if the file is stripped.
    pub fn full(file: &Elf) -> Option<Self> {
        let aliases: Vec<_> = file.parse()?.symbols().filter_map(Alias::new).collect();
        (!aliases.is_empty()).then(|| Self::new(file, aliases))
    }

    /// From `.dynsym`.
    pub fn exported(file: &Elf) -> Self {
        let aliases = file.parse().map(|it| it.dynamic_symbols().filter_map(Alias::new).collect());
        Self::new(file, aliases.unwrap_or_default())
    }

    fn new(file: &Elf, mut aliases: Vec<Alias>) -> Self {
        aliases.sort_unstable_by_key(|alias| (alias.symbol.start, alias.preference()));
        aliases.dedup_by_key(|alias| alias.symbol.start);
        // gfortran adds a `main` that only calls the program. If it has inlined the program there,
        // `main` takes the program's place.
        let has_program = aliases.iter().any(|Alias { symbol, .. }| {
            matches!(symbol.name, FORTRAN_PROGRAM | FLANG_PROGRAM)
                && symbol.kind == SymbolKind::Function
        });
        let main_is_program = !has_program && has_fortran_main(file);
        let entries = aliases.into_iter().map(|alias| {
            let Symbol { name, start, size, kind } = alias.symbol;
            let is_main = name == "main";
            let is_glue = alias.is_indirect || (is_main && has_program);
            let kind = if is_glue { SymbolKind::Glue } else { kind };
            let name = (!(is_main && main_is_program)).then(|| file.position_of(name.as_bytes()));
            let entry = Entry { name, start, size, kind };
            (start..start.saturating_add(size.max(1)), entry)
        });
        Self { file: file.clone(), functions: RangeMap::new(entries.collect()) }
    }

    pub fn at(&self, address: u64) -> Option<Symbol<'_>> {
        self.symbol(self.functions.at(address).next()?)
    }

    /// What the compiler has appended to the name of the function at `address`.
    pub fn suffix_at(&self, address: u64) -> Option<&str> {
        let end = self.functions.at(address).next()?.name.as_ref()?.end;
        std::ffi::CStr::from_bytes_until_nul(self.file.bytes().get(end..)?).ok()?.to_str().ok()
    }

    pub fn iter(&self) -> impl Iterator<Item = Symbol<'_>> {
        self.functions.values().filter_map(|entry| self.symbol(entry))
    }

    fn symbol(&self, entry: &Entry) -> Option<Symbol<'_>> {
        let name = match entry.name.clone() {
            Some(position) => str::from_utf8(self.file.bytes().get(position)?).ok()?,
            None => FORTRAN_PROGRAM,
        };
        Some(Symbol { name, start: entry.start, size: entry.size, kind: entry.kind })
    }
}

/// gfortran's `main` hands a static array, `options.<n>`, to its library. A C `main` that makes the
/// same call is unlikely to have that too.
fn has_fortran_main(file: &Elf) -> bool {
    let Some(file) = file.parse() else { return false };
    ["_gfortran_set_options", "options."].iter().all(|start| {
        file.symbols()
            .any(|it| it.name_bytes().is_ok_and(|name| name.starts_with(start.as_bytes())))
    })
}

impl<'a> Alias<'a> {
    fn new(symbol: object::Symbol<'a, '_>) -> Option<Self> {
        if symbol.kind() != object::SymbolKind::Text || symbol.is_undefined() {
            return None;
        }
        let full_name = symbol.name().ok().filter(|name| !name.is_empty())?;
        let (name, kind) = linker_name::classify(full_name);
        Some(Self {
            symbol: Symbol { name, start: symbol.address(), size: symbol.size(), kind },
            // The address of an indirect function is that of its resolver.
            is_indirect: matches!(symbol.flags(), SymbolFlags::Elf { st_info, .. }
                if st_info.st_type() == object::elf::STT_GNU_IFUNC),
            has_suffix: name != full_name,
            is_local: symbol.is_local(),
            is_weak: symbol.is_weak(),
        })
    }

    /// The least wins. The last criterion picks a constructor's `C2` over its `C1`, which is the
    /// name that existing filter files list.
    fn preference(&self) -> impl Ord + use<'a> {
        let Symbol { name, size, kind, .. } = self.symbol;
        let underscores = name.len() - name.trim_start_matches('_').len();
        let role = (!self.is_indirect, size == 0, kind == SymbolKind::Glue);
        (role, self.is_local, self.has_suffix, self.is_weak, underscores, Reverse(name))
    }
}
