//! An object's dynamic section, and the words in it that hold the address of a named function.

use std::ffi::{CStr, c_void};
use std::sync::Mutex;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::{Relaxed, Release};

use libc::Elf64_Sym;

use crate::arch::{ABSOLUTE, GLOBAL_DATA, JUMP_SLOT};
use crate::object::{Object, file_name};

const DT_NEEDED: usize = 1;
const DT_PLTRELSZ: usize = 2;
const DT_STRTAB: usize = 5;
const DT_SYMTAB: usize = 6;
const DT_RELA: usize = 7;
const DT_RELASZ: usize = 8;
const DT_JMPREL: usize = 23;

const STB_WEAK: u8 = 2;

#[repr(C)]
struct Relocation {
    offset: usize,
    kind: u32,
    symbol: u32,
    addend: isize,
}

pub struct Slot<'a> {
    pub symbol: &'a CStr,
    word: &'a AtomicUsize,
    /// The loader may fill it only at the first call.
    pub is_jump_slot: bool,
    /// The object can do without the symbol.
    pub is_weak: bool,
    /// Where the object has a function of that name itself.
    pub own_definition: Option<usize>,
}

impl Slot<'_> {
    pub fn target(&self) -> usize {
        self.word.load(Relaxed)
    }
}

impl Object<'_> {
    fn dynamic_values(&self, tag: usize) -> impl Iterator<Item = usize> {
        let entries = self.segments(libc::PT_DYNAMIC).flat_map(|section| {
            let count = section.len() / size_of::<[usize; 2]>();
            // SAFETY: the segment is loaded, and holds pairs of a tag and a value.
            unsafe { std::slice::from_raw_parts(section.start as *const [usize; 2], count) }
        });
        entries.take_while(|it| it[0] != 0).filter(move |it| it[0] == tag).map(|it| it[1])
    }

    fn dynamic_value(&self, tag: usize) -> Option<usize> {
        self.dynamic_values(tag).next()
    }

    /// The file names of the libraries that it was linked with.
    pub fn needed(&self) -> impl Iterator<Item = &[u8]> {
        let names = self.dynamic_address(DT_STRTAB);
        self.dynamic_values(DT_NEEDED).filter_map(move |offset| {
            // SAFETY: the loader has read the same strings.
            Some(file_name(unsafe { CStr::from_ptr((names? + offset) as _) }))
        })
    }

    /// The loader relocates these entries unless they are read-only.
    fn dynamic_address(&self, tag: usize) -> Option<usize> {
        let value = self.dynamic_value(tag)?;
        Some(if self.addresses().contains(&value) { value } else { value.wrapping_add(self.bias) })
    }

    fn relocations(&self, start: usize, size: usize) -> &[Relocation] {
        match (self.dynamic_address(start), self.dynamic_value(size)) {
            // SAFETY: the loader has read the same table.
            (Some(start), Some(size @ 1..)) => unsafe {
                std::slice::from_raw_parts(start as *const _, size / size_of::<Relocation>())
            },
            _ => &[],
        }
    }

    pub fn slots(&self) -> impl Iterator<Item = Slot<'_>> {
        let tables = self.dynamic_address(DT_SYMTAB).zip(self.dynamic_address(DT_STRTAB));
        let writable: Vec<_> = self.data_segments().collect();
        let all = self
            .relocations(DT_RELA, DT_RELASZ)
            .iter()
            .chain(self.relocations(DT_JMPREL, DT_PLTRELSZ));
        all.filter_map(move |relocation| {
            let (symbols, names) = tables?;
            let address = self.bias.wrapping_add(relocation.offset);
            let is_slot = matches!(relocation.kind, ABSOLUTE | GLOBAL_DATA | JUMP_SLOT)
                && relocation.addend == 0
                && address.is_multiple_of(size_of::<usize>())
                && writable.iter().any(|range| range.contains(&address));
            // SAFETY: the loader has used the same symbol, name and word, which is aligned.
            is_slot.then(|| unsafe {
                let symbol = &*(symbols as *const Elf64_Sym).add(relocation.symbol as usize);
                Slot {
                    symbol: CStr::from_ptr((names + symbol.st_name as usize) as *const _),
                    word: AtomicUsize::from_ptr(address as *mut usize),
                    is_jump_slot: relocation.kind == JUMP_SLOT,
                    is_weak: symbol.st_info >> 4 == STB_WEAK,
                    own_definition: (symbol.st_shndx != 0)
                        .then(|| self.bias.wrapping_add(symbol.st_value as usize)),
                }
            })
        })
    }

    /// Stores each target in its slot, and tells whether the system allowed it.
    ///
    /// # Safety
    /// The loader has relocated the object, and the program can take each target for the present one.
    pub unsafe fn redirect(&self, changes: &[(Slot, usize)]) -> bool {
        /// Two writers on one page would take each other's permission away. It is a leaf.
        static WRITER: Mutex<()> = Mutex::new(());
        let _writer = WRITER.lock();
        // SAFETY: no preconditions.
        let page = unsafe { libc::sysconf(libc::_SC_PAGESIZE) } as usize;
        // The loader has made these pages read-only, and has left a last, partial one writable.
        let sealed = self.segments(libc::PT_GNU_RELRO).next().unwrap_or_default();
        let sealed = sealed.start / page * page..sealed.end / page * page;
        let must_unseal =
            changes.iter().any(|(slot, _)| sealed.contains(&(slot.word.as_ptr() as usize)));
        // SAFETY: the pages stay readable, and end as they were.
        let protect = |access| unsafe {
            !must_unseal || libc::mprotect(sealed.start as *mut c_void, sealed.len(), access) == 0
        };
        if !protect(libc::PROT_READ | libc::PROT_WRITE) {
            return false;
        }
        changes.iter().for_each(|(slot, target)| slot.word.store(*target, Release));
        protect(libc::PROT_READ);
        true
    }
}
