//! The executable and shared libraries that are loaded.

use std::ffi::OsStr;
use std::ops::Range;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use scorep_loader::Object as Loaded;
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

impl Mapping {
    fn new(loaded: Loaded) -> Self {
        let name = OsStr::from_bytes(loaded.path.to_bytes()).into();
        Self { addresses: loaded.addresses(), bias: loaded.bias, name }
    }

    pub fn is_executable(&self) -> bool {
        self.name.as_os_str().is_empty()
    }

    /// Takes the loader's lock, so it is not for a batch. Nor is the next.
    pub fn all() -> Vec<Self> {
        Loaded::list(Self::new)
    }

    pub fn holding(address: usize) -> Option<Self> {
        Loaded::find(|loaded| loaded.addresses().contains(&address).then(|| Self::new(loaded)))
    }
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
