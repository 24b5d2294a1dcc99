//! Finds and loads CUPTI and the driver's library.

use std::ffi::c_int;
use std::path::{Path, PathBuf};

use scorep_loader::Library;

const NAMES: [&str; 4] = ["libcupti.so.13", "libcupti.so.12", "libcupti.so.11.8", "libcupti.so"];

/// Where NVIDIA's installer, conda, PyPI and Debian put CUPTI below a toolkit's root.
const FOLDERS: [&str; 5] = ["extras/CUPTI/lib64", "lib64", "lib", BY_TARGET[0], BY_TARGET[1]];
const BY_TARGET: [&str; 2] = if cfg!(target_arch = "aarch64") {
    ["targets/sbsa-linux/lib", "lib/aarch64-linux-gnu"]
} else {
    ["targets/x86_64-linux/lib", "lib/x86_64-linux-gnu"]
};

pub struct Found {
    pub library: Library,
    pub path: PathBuf,
}

fn open(path: &Path, flags: c_int) -> Result<Found, String> {
    Ok(Found { library: Library::open(path, libc::RTLD_LAZY | flags)?, path: path.into() })
}

pub fn driver() -> Result<Library, String> {
    Library::open("libcuda.so.1", libc::RTLD_LAZY)
}

pub fn cupti(chosen: Option<&Path>, toolkit: Option<&Path>) -> Result<Found, String> {
    if let Some(path) = chosen {
        return open(path, 0)
            .map_err(|cause| format!("cannot load SCOREP_CUPTI_LIBRARY ({cause})"));
    }
    let by_name = |flags| NAMES.iter().find_map(|name| open(name.as_ref(), flags).ok());
    let variables = ["CUDA_HOME", "CUDA_PATH"].into_iter().filter_map(std::env::var_os);
    let roots = toolkit.map(PathBuf::from).into_iter().chain(variables.map(PathBuf::from));
    let mut unloadable = None;
    let mut below = |root: PathBuf| {
        let files = FOLDERS.iter().flat_map(|it| NAMES.map(|name| root.join(it).join(name)));
        files
            .filter(|file| file.is_file())
            .find_map(|file| open(&file, 0).map_err(|cause| unloadable = Some(cause)).ok())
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
