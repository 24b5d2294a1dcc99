//! Finds and loads CUPTI and the driver's library.

use std::ffi::{CStr, CString, c_int, c_void};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::ptr::NonNull;

const NAMES: [&str; 4] = ["libcupti.so.13", "libcupti.so.12", "libcupti.so.11.8", "libcupti.so"];

/// Where NVIDIA's installer, conda, PyPI and Debian put CUPTI below a toolkit's root.
const FOLDERS: [&str; 5] =
    ["extras/CUPTI/lib64", "lib64", "lib", "targets/x86_64-linux/lib", "lib/x86_64-linux-gnu"];

/// A library that stays loaded for good: it may have started threads.
pub struct Library {
    handle: NonNull<c_void>,
    pub path: PathBuf,
}

impl Library {
    fn open(path: &Path, flags: c_int) -> Result<Self, String> {
        let name = CString::new(path.as_os_str().as_bytes()).map_err(|error| error.to_string())?;
        // SAFETY: the name is a C string.
        let handle = unsafe { libc::dlopen(name.as_ptr(), libc::RTLD_LAZY | flags) };
        Ok(Self { handle: NonNull::new(handle).ok_or_else(loader_error)?, path: path.into() })
    }

    /// # Safety
    /// `F` is the type of a pointer to that function.
    pub unsafe fn function<F: Copy>(&self, name: &CStr) -> Result<F, String> {
        // SAFETY: the handle is open, and the name is a C string.
        let address = unsafe { libc::dlsym(self.handle.as_ptr(), name.as_ptr()) };
        let address = NonNull::new(address).ok_or_else(loader_error)?;
        // SAFETY: the caller's contract.
        Ok(unsafe { std::mem::transmute_copy(&address) })
    }
}

/// Also clears the error, which the program must not find.
fn loader_error() -> String {
    // SAFETY: the result is null, or a C string that lasts until this thread's next call.
    let text = unsafe { libc::dlerror().as_ref().map(|text| CStr::from_ptr(text)) };
    text.unwrap_or_default().to_string_lossy().into_owned()
}

pub fn driver() -> Result<Library, String> {
    Library::open(Path::new("libcuda.so.1"), 0)
}

pub fn cupti(chosen: Option<&Path>, toolkit: Option<&Path>) -> Result<Library, String> {
    if let Some(path) = chosen {
        return Library::open(path, 0)
            .map_err(|cause| format!("cannot load SCOREP_CUPTI_LIBRARY ({cause})"));
    }
    let by_name = |flags| NAMES.iter().find_map(|name| Library::open(name.as_ref(), flags).ok());
    let variables = ["CUDA_HOME", "CUDA_PATH"].into_iter().filter_map(std::env::var_os);
    let roots = toolkit.map(PathBuf::from).into_iter().chain(variables.map(PathBuf::from));
    let mut unloadable = None;
    let mut below = |root: PathBuf| {
        let files = FOLDERS.iter().flat_map(|it| NAMES.map(|name| root.join(it).join(name)));
        files
            .filter(|file| file.is_file())
            .find_map(|file| Library::open(&file, 0).map_err(|cause| unloadable = Some(cause)).ok())
    };
    // Two copies of CUPTI in one process would not know of each other.
    by_name(libc::RTLD_NOLOAD)
        .or_else(|| roots.filter(|root| !root.as_os_str().is_empty()).find_map(&mut below))
        .or_else(|| by_name(0))
        .ok_or_else(|| match unloadable {
            Some(cause) => format!("cannot load CUPTI ({cause})"),
            None => {
                "libcupti was not found; set CUDA_HOME, or SCOREP_CUPTI_LIBRARY to its path".into()
            }
        })
}
