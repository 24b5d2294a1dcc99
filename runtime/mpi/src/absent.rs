//! Takes back the names that the stub library exports and the real MPI lacks.
//!
//! Code that is built for several MPI versions, as mpi4py's wheels are, refers to the newer
//! functions weakly and calls those whose address is not null. The loader has bound them all to our
//! stubs, so we restore the null that it would have left without us.

use std::ffi::{CStr, c_char};
use std::ops::Range;
use std::sync::Mutex;

use libc::{Elf64_Rela, Elf64_Sym};

use crate::loader::{Loader, Segments};
use crate::lock;

const DT_STRTAB: usize = 5;
const DT_SYMTAB: usize = 6;
const DT_RELA: usize = 7;
const DT_RELASZ: usize = 8;
const STB_WEAK: u8 = 2;
const SHN_UNDEF: u16 = 0;

/// Does so for the file that holds `caller`, whose code must be running.
pub fn hide_from(caller: usize, loader: Loader) -> Option<()> {
    /// Two writers on one page would take each other's permission away.
    static WRITER: Mutex<()> = Mutex::new(());
    let (file, stubs) = (Segments::holding(caller)?, Segments::holding(loader.0 as usize)?.span());
    for (name, slot) in weak_references(file)? {
        // SAFETY: the loader has filled this word of a loaded file.
        let is_ours = name.contains("MPI_") && stubs.contains(&unsafe { slot.read_unaligned() });
        if is_ours && loader.function(name).is_none() {
            let _writer = lock(&WRITER);
            // SAFETY: as above; and null is what the reference stands for without a definition.
            unsafe { clear(slot, file) };
        }
    }
    Some(())
}

/// The names that `file` can do without, each with the word that holds its address.
fn weak_references(file: Segments) -> Option<impl Iterator<Item = (&'static str, *mut usize)>> {
    let dynamic = file.of_type(libc::PT_DYNAMIC).next()?;
    // SAFETY: the segment is a table of tags and values.
    let entries = unsafe { table::<[usize; 2]>(dynamic) };
    let value = |tag| entries.iter().find(|entry| entry[0] == tag).map(|entry| entry[1]);
    // The loader adds the bias only where the segment is writable.
    let address = |tag| value(tag).map(|it| if it < file.bias { it + file.bias } else { it });
    let (symbols, names) = (address(DT_SYMTAB)? as *const Elf64_Sym, address(DT_STRTAB)?);
    let start = address(DT_RELA)?;
    // SAFETY: the dynamic section says that the relocations are there.
    let relocations = unsafe { table::<Elf64_Rela>(start..start + value(DT_RELASZ)?) };
    Some(relocations.iter().filter_map(move |relocation| {
        // SAFETY: the loader has followed the same indices. Symbol 0 exists, and is not weak.
        let name = unsafe {
            let symbol = &*symbols.add((relocation.r_info >> 32) as usize);
            (symbol.st_info >> 4 == STB_WEAK && symbol.st_shndx == SHN_UNDEF)
                .then(|| CStr::from_ptr((names + symbol.st_name as usize) as *const c_char))?
        };
        Some((name.to_str().ok()?, (file.bias + relocation.r_offset as usize) as *mut usize))
    }))
}

/// # Safety
/// The addresses hold `T`s, in a file that stays loaded while they are used.
unsafe fn table<T>(addresses: Range<usize>) -> &'static [T] {
    // SAFETY: the caller's contract.
    unsafe { std::slice::from_raw_parts(addresses.start as _, addresses.len() / size_of::<T>()) }
}

/// # Safety
/// `slot` is a relocated word of `file` that may be null, and no other thread is in this function.
unsafe fn clear(slot: *mut usize, file: Segments) {
    // SAFETY: no preconditions.
    let size = unsafe { libc::sysconf(libc::_SC_PAGESIZE) } as usize;
    let page_of = |address: usize| address - address % size;
    let page = page_of(slot as usize);
    // The loader leaves a last, partial page writable.
    let is_sealed = (file.of_type(libc::PT_GNU_RELRO))
        .any(|sealed| (page_of(sealed.start)..page_of(sealed.end)).contains(&page));
    // SAFETY: the page stays readable, and ends as it was.
    let protect = |access| !is_sealed || unsafe { libc::mprotect(page as _, size, access) } == 0;
    if slot.is_aligned()
        && file.is_data(slot as usize)
        && protect(libc::PROT_READ | libc::PROT_WRITE)
    {
        // SAFETY: the word is writable now, and the rest is the caller's contract.
        unsafe { slot.write_volatile(0) };
        protect(libc::PROT_READ);
    }
}
