//! The executable and shared libraries that are loaded.

use std::ffi::{CStr, OsStr, c_int, c_void};
use std::ops::Range;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use scorep_model::{Binary, CodeAddress};
use scorep_symbols::{BinaryFile, Symbol};

use super::executable;
use super::selection::Selection;

/// What an instrumented object tells about itself when it is loaded.
pub struct Instrumentation<'a> {
    /// The code that its probes call.
    pub stubs: Range<usize>,
    /// The filters that it was compiled with, each ended by a zero byte.
    pub filters: &'a [u8],
}

/// Where the loader put an object.
#[derive(Clone, PartialEq, Eq)]
pub struct Mapping {
    pub addresses: Range<usize>,
    /// What the loader added to the file's addresses.
    bias: usize,
    /// Empty for the executable.
    name: PathBuf,
}

/// Differs whenever the loader has added or removed an object.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Generation([u64; 2]);

impl Generation {
    /// Takes the loader's lock, so it is not for a batch.
    pub fn current() -> Option<Self> {
        find_loaded(|object| Some(Self([object.0.dlpi_adds, object.0.dlpi_subs])))
    }
}

impl Mapping {
    pub fn is_executable(&self) -> bool {
        self.name.as_os_str().is_empty()
    }

    /// Takes the loader's lock, so it is not for a batch. Nor is the next.
    pub fn all() -> Vec<Self> {
        let mut all = Vec::new();
        find_loaded(|object| {
            all.extend(object.mapping());
            None::<()>
        });
        all
    }

    pub fn holding(address: usize) -> Option<Self> {
        find_loaded(|object| object.addresses()?.contains(&address).then(|| object.mapping())?)
    }
}

/// The loader's description of an object, while [`find_loaded`] shows it.
struct Loaded<'a>(&'a libc::dl_phdr_info);

impl Loaded<'_> {
    fn addresses(&self) -> Option<Range<usize>> {
        // SAFETY: the loader keeps the headers until `dl_iterate_phdr` returns.
        let headers =
            unsafe { std::slice::from_raw_parts(self.0.dlpi_phdr, self.0.dlpi_phnum.into()) };
        let segments = || headers.iter().filter(|header| header.p_type == libc::PT_LOAD);
        let start = segments().map(|segment| segment.p_vaddr).min()? as usize;
        let end = segments().map(|segment| segment.p_vaddr + segment.p_memsz).max()? as usize;
        let bias = self.0.dlpi_addr as usize;
        Some(start.wrapping_add(bias)..end.wrapping_add(bias))
    }

    fn mapping(&self) -> Option<Mapping> {
        // SAFETY: the name is terminated, and lasts as long as the headers.
        let name = OsStr::from_bytes(unsafe { CStr::from_ptr(self.0.dlpi_name) }.to_bytes());
        let bias = self.0.dlpi_addr as usize;
        Some(Mapping { addresses: self.addresses()?, bias, name: name.into() })
    }
}

/// Shows `pick` one loaded object after the other, until it gives something.
fn find_loaded<T>(mut pick: impl FnMut(Loaded) -> Option<T>) -> Option<T> {
    type Visitor<'a> = &'a mut dyn FnMut(Loaded) -> bool;
    unsafe extern "C" fn visit(
        info: *mut libc::dl_phdr_info,
        _: usize,
        visitor: *mut c_void,
    ) -> c_int {
        // SAFETY: the loader passes a valid description, and the visitor is the one below.
        unsafe { (*visitor.cast::<Visitor>())(Loaded(&*info)) }.into()
    }
    let mut found = None;
    let mut visitor: Visitor = &mut |object| {
        found = pick(object);
        found.is_some()
    };
    // SAFETY: the visitor outlives the call.
    unsafe { libc::dl_iterate_phdr(Some(visit), (&raw mut visitor).cast()) };
    found
}

pub struct Object {
    pub mapping: Mapping,
    path: PathBuf,
    /// Opened on first use.
    contents: OnceLock<(Option<BinaryFile>, Arc<Binary>)>,
    /// Empty for an object without probes.
    pub stubs: Range<usize>,
    pub selection: Selection,
}

impl Object {
    pub fn new(mapping: Mapping) -> Self {
        // Made absolute now, before the program changes its directory.
        let path = if mapping.is_executable() {
            executable::path()
        } else {
            std::path::absolute(&mapping.name).ok()
        };
        let path = path.unwrap_or_else(|| mapping.name.clone());
        Self {
            mapping,
            path,
            contents: OnceLock::new(),
            stubs: 0..0,
            selection: Selection::default(),
        }
    }

    fn contents(&self) -> &(Option<BinaryFile>, Arc<Binary>) {
        self.contents.get_or_init(|| {
            let link = executable::lasting_link().filter(|_| self.mapping.is_executable());
            let file = BinaryFile::open(link.unwrap_or(&self.path)).ok();
            let build_id = file.as_ref().map(|file| file.build_id().to_vec()).unwrap_or_default();
            (file, Arc::new(Binary { path: self.path.clone().into(), build_id }))
        })
    }

    pub fn file(&self) -> Option<&BinaryFile> {
        self.contents().0.as_ref()
    }

    pub fn file_name_starts_with(&self, start: &str) -> bool {
        self.path.file_name().is_some_and(|name| name.as_bytes().starts_with(start.as_bytes()))
    }

    pub fn file_name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into()
    }

    pub fn is_system_library(&self) -> bool {
        let directories = ["/lib", "/lib64", "/usr/lib", "/usr/lib64"];
        !self.mapping.is_executable() && directories.iter().any(|it| self.path.starts_with(it))
    }

    pub fn offset_of(&self, address: usize) -> u64 {
        address.wrapping_sub(self.mapping.bias) as u64
    }

    pub fn address_of(&self, offset: u64) -> usize {
        (offset as usize).wrapping_add(self.mapping.bias)
    }

    pub fn symbol_at(&self, address: usize) -> Option<Symbol<'_>> {
        self.file()?.function_at(self.offset_of(address))
    }

    pub fn code_address(&self, offset: u64) -> CodeAddress {
        CodeAddress { binary: self.contents().1.clone(), offset }
    }

    /// A name for code that has no symbol.
    pub fn name_by_offset(&self, offset: u64) -> String {
        format!("{}+{offset:#x}", self.file_name())
    }
}
