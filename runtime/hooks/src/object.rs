//! A loaded object, and the words in it that hold the address of a named function.

use std::ffi::{CStr, c_int, c_void};
use std::ops::{ControlFlow, Range};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use libc::{Elf64_Phdr, Elf64_Sym, dl_phdr_info};

const PAGE: usize = 4096;

const DT_NEEDED: usize = 1;
const DT_PLTRELSZ: usize = 2;
const DT_STRTAB: usize = 5;
const DT_SYMTAB: usize = 6;
const DT_RELA: usize = 7;
const DT_RELASZ: usize = 8;
const DT_JMPREL: usize = 23;

const R_X86_64_64: u32 = 1;
const R_X86_64_GLOB_DAT: u32 = 6;
const R_X86_64_JUMP_SLOT: u32 = 7;

#[repr(C)]
struct Relocation {
    offset: usize,
    kind: u32,
    symbol: u32,
    addend: isize,
}

/// It stays loaded while this exists.
pub struct Object<'a>(&'a dl_phdr_info);

pub struct Slot<'a> {
    pub symbol: &'a CStr,
    word: &'a AtomicUsize,
    /// The loader may fill it only at the first call.
    pub is_jump_slot: bool,
    /// Where the object has a function of that name itself.
    pub own_definition: Option<usize>,
}

impl Slot<'_> {
    pub fn target(&self) -> usize {
        self.word.load(Relaxed)
    }
}

/// Visits the executable first. The loader's list is locked meanwhile, so `visit` must not call the
/// loader, and no two threads visit at once.
pub fn each<F: FnMut(Object) -> ControlFlow<()>>(mut visit: F) {
    unsafe extern "C" fn call<F: FnMut(Object) -> ControlFlow<()>>(
        info: *mut dl_phdr_info,
        _: usize,
        visit: *mut c_void,
    ) -> c_int {
        // SAFETY: the loader passes a valid description, and the closure is the one below.
        let (object, visit) = unsafe { (Object(&*info), &mut *visit.cast::<F>()) };
        scorep_core::contain(|| visit(object).is_break()).unwrap_or(true).into()
    }
    // SAFETY: the closure outlives the call.
    unsafe { libc::dl_iterate_phdr(Some(call::<F>), (&raw mut visit).cast()) };
}

/// # Safety
/// `path` is a C string that outlives the result.
unsafe fn file_name_in<'a>(path: *const std::ffi::c_char) -> &'a [u8] {
    // SAFETY: the caller's contract.
    let path = unsafe { CStr::from_ptr(path) }.to_bytes();
    path.rsplit(|&byte| byte == b'/').next().unwrap_or_default()
}

impl Object<'_> {
    /// How many objects the process has ever loaded, and unloaded.
    pub fn counts(&self) -> (u64, u64) {
        (self.0.dlpi_adds, self.0.dlpi_subs)
    }

    /// Empty for the executable.
    pub fn file_name(&self) -> &[u8] {
        // SAFETY: the loader gives every object a name.
        unsafe { file_name_in(self.0.dlpi_name) }
    }

    fn bias(&self) -> usize {
        self.0.dlpi_addr as usize
    }

    fn segments(&self, kind: u32) -> impl Iterator<Item = (&Elf64_Phdr, Range<usize>)> {
        // SAFETY: the loader gives the headers with their number.
        let headers =
            unsafe { std::slice::from_raw_parts(self.0.dlpi_phdr, self.0.dlpi_phnum.into()) };
        headers.iter().filter(move |header| header.p_type == kind).map(|header| {
            let start = self.bias().wrapping_add(header.p_vaddr as usize);
            (header, start..start + header.p_memsz as usize)
        })
    }

    pub fn addresses(&self) -> Range<usize> {
        let loaded = self.segments(libc::PT_LOAD).map(|(_, range)| range);
        loaded.reduce(|all, next| all.start.min(next.start)..all.end.max(next.end)).unwrap_or(0..0)
    }

    fn dynamic_values(&self, tag: usize) -> impl Iterator<Item = usize> {
        let entries = self.segments(libc::PT_DYNAMIC).flat_map(|(_, section)| {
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
        // SAFETY: the loader has read the same strings.
        self.dynamic_values(DT_NEEDED)
            .filter_map(move |offset| Some(unsafe { file_name_in((names? + offset) as _) }))
    }

    /// The loader relocates these entries unless they are read-only.
    fn dynamic_address(&self, tag: usize) -> Option<usize> {
        let value = self.dynamic_value(tag)?;
        Some(if self.addresses().contains(&value) {
            value
        } else {
            value.wrapping_add(self.bias())
        })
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
        let writable = self.segments(libc::PT_LOAD).filter(|(it, _)| it.p_flags & libc::PF_W != 0);
        let writable: Vec<_> = writable.map(|(_, range)| range).collect();
        let all = self
            .relocations(DT_RELA, DT_RELASZ)
            .iter()
            .chain(self.relocations(DT_JMPREL, DT_PLTRELSZ));
        all.filter_map(move |relocation| {
            let (symbols, names) = tables?;
            let address = self.bias().wrapping_add(relocation.offset);
            let is_slot =
                matches!(relocation.kind, R_X86_64_64 | R_X86_64_GLOB_DAT | R_X86_64_JUMP_SLOT)
                    && relocation.addend == 0
                    && address.is_multiple_of(size_of::<usize>())
                    && writable.iter().any(|range| range.contains(&address));
            // SAFETY: the loader has used the same symbol, name and word, which is aligned.
            is_slot.then(|| unsafe {
                let symbol = &*(symbols as *const Elf64_Sym).add(relocation.symbol as usize);
                Slot {
                    symbol: CStr::from_ptr((names + symbol.st_name as usize) as *const _),
                    word: AtomicUsize::from_ptr(address as *mut usize),
                    is_jump_slot: relocation.kind == R_X86_64_JUMP_SLOT,
                    own_definition: (symbol.st_shndx != 0)
                        .then(|| self.bias().wrapping_add(symbol.st_value as usize)),
                }
            })
        })
    }

    /// Stores each target in its slot, and tells whether the system allowed it.
    ///
    /// # Safety
    /// The loader has relocated the object, and each target does what the present one does.
    pub unsafe fn redirect(&self, changes: &[(Slot, usize)]) -> bool {
        // The loader has made these pages read-only.
        let sealed = self.segments(libc::PT_GNU_RELRO).next().map_or(0..0, |(_, range)| range);
        let sealed = sealed.start / PAGE * PAGE..sealed.end / PAGE * PAGE;
        let must_unseal =
            changes.iter().any(|(slot, _)| sealed.contains(&(slot.word.as_ptr() as usize)));
        // SAFETY: the pages stay readable, and end as they were.
        let protect = |access| unsafe {
            !must_unseal || libc::mprotect(sealed.start as *mut c_void, sealed.len(), access) == 0
        };
        if !protect(libc::PROT_READ | libc::PROT_WRITE) {
            return false;
        }
        changes.iter().for_each(|(slot, target)| slot.word.store(*target, Relaxed));
        protect(libc::PROT_READ);
        true
    }
}
