//! The functions of an ELF symbol table, by address. Most never run, so a name is only taken apart
//! when its function is looked up.

use std::cmp::Reverse;
use std::ops::Range;

use object::{Object, ObjectSymbol, SymbolFlags};

use crate::elf::Elf;
use crate::linker_name::{FLANG_PROGRAM, FORTRAN_PROGRAM, classify};
use crate::ranges::RangeMap;
use crate::{Symbol, SymbolKind};

pub struct SymbolTable {
    file: Elf,
    functions: RangeMap<Entry>,
    main: Main,
}

struct Entry {
    /// The place of the whole name in the file.
    name: Range<usize>,
    start: u64,
    size: u64,
    is_indirect: bool,
}

/// gfortran adds a `main` that only calls the program. If it has inlined the program there, `main`
/// takes the program's place.
#[derive(Clone, Copy)]
enum Main {
    Ordinary,
    CallsProgram,
    HoldsProgram,
}

/// One of the names that an address may have.
#[derive(Clone, Copy)]
struct Alias<'a> {
    name: &'a str,
    start: u64,
    size: u64,
    is_indirect: bool,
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
        aliases.sort_unstable_by_key(|alias| alias.start);
        aliases.dedup_by(|next, kept| {
            let is_same_code = next.start == kept.start;
            if is_same_code && next.preference() < kept.preference() {
                *kept = *next;
            }
            is_same_code
        });
        let entries = aliases.iter().map(|&Alias { name, start, size, is_indirect, .. }| {
            let entry = Entry { name: file.position_of(name.as_bytes()), start, size, is_indirect };
            (start..start.saturating_add(size.max(1)), entry)
        });
        let functions = RangeMap::new(entries.collect());
        Self { file: file.clone(), functions, main: Main::of(file, &aliases) }
    }

    pub fn at(&self, address: u64) -> Option<Symbol<'_>> {
        self.symbol(self.functions.at(address).next()?)
    }

    /// What the compiler has appended to the name of the function at `address`.
    pub fn suffix_at(&self, address: u64) -> Option<&str> {
        let whole = self.whole_name(self.functions.at(address).next()?)?;
        Some(whole.split_once(classify(whole).0)?.1)
    }

    pub fn iter(&self) -> impl Iterator<Item = Symbol<'_>> {
        self.functions.values().filter_map(|entry| self.symbol(entry))
    }

    fn whole_name(&self, entry: &Entry) -> Option<&str> {
        str::from_utf8(self.file.bytes().get(entry.name.clone())?).ok()
    }

    fn symbol(&self, entry: &Entry) -> Option<Symbol<'_>> {
        let (name, kind) = match (classify(self.whole_name(entry)?), self.main) {
            (("main", _), Main::CallsProgram) => ("main", SymbolKind::Glue),
            (("main", kind), Main::HoldsProgram) => (FORTRAN_PROGRAM, kind),
            (classified, _) => classified,
        };
        let kind = if entry.is_indirect { SymbolKind::Glue } else { kind };
        Some(Symbol { name, start: entry.start, size: entry.size, kind })
    }
}

impl Main {
    fn of(file: &Elf, functions: &[Alias]) -> Self {
        let has = |name: &str| {
            let mut candidates = functions.iter().filter(|it| it.name.starts_with(name));
            candidates.any(|it| classify(it.name) == (name, SymbolKind::Function))
        };
        if has(FORTRAN_PROGRAM) || has(FLANG_PROGRAM) {
            Self::CallsProgram
        } else if has("main") && has_fortran_main(file) {
            Self::HoldsProgram
        } else {
            Self::Ordinary
        }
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
        Some(Self {
            name: symbol.name().ok().filter(|name| !name.is_empty())?,
            start: symbol.address(),
            size: symbol.size(),
            // The address of an indirect function is that of its resolver.
            is_indirect: matches!(symbol.flags(), SymbolFlags::Elf { st_info, .. }
                if st_info.st_type() == object::elf::STT_GNU_IFUNC),
            is_local: symbol.is_local(),
            is_weak: symbol.is_weak(),
        })
    }

    /// The least wins. The last criterion picks a constructor's `C2` over its `C1`, which is the
    /// name that existing filter files list.
    fn preference(&self) -> impl Ord + use<'a> {
        let (name, kind) = classify(self.name);
        let underscores = name.len() - name.trim_start_matches('_').len();
        let role = (!self.is_indirect, self.size == 0, kind == SymbolKind::Glue);
        let has_suffix = name != self.name;
        (role, self.is_local, has_suffix, self.is_weak, underscores, Reverse(name))
    }
}
