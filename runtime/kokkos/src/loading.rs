//! How Kokkos finds us: `Kokkos::initialize` loads the library that a variable names.

use std::ffi::{CStr, OsString};
use std::path::Path;
use std::sync::OnceLock;

use scorep_core::{contain, remark};
use scorep_loader::{Library, Place};
use scorep_symbols::BinaryFile;

const VARIABLE: &CStr = c"KOKKOS_TOOLS_LIBS";
/// Kokkos knows only this one before release 3.7, and complains of it later.
const OLD_VARIABLE: &CStr = c"KOKKOS_PROFILE_LIBRARY";
/// `Kokkos::initialize(int&, char**)`, and the overload that came with release 3.7.
const INITIALIZE: &CStr = c"_ZN6Kokkos10initializeERiPPc";
const NEW_INITIALIZE: &CStr = c"_ZN6Kokkos10initializeERKNS_22InitializationSettingsE";

/// The variable that we have set.
static OURS: OnceLock<&CStr> = OnceLock::new();

/// Offers the library that holds `in_tool` to Kokkos, unless the user has named a tool.
#[unsafe(no_mangle)]
pub extern "C" fn scorep_kokkos_start(in_tool: usize) {
    scorep_core::start();
    let is_wanted = scorep_core::settings()
        .is_some_and(|settings| settings.records_anything() && !settings.kokkos_enable.is_empty());
    contain(|| {
        let Some(own) = Place::of(in_tool).map(|it| it.file).filter(|_| is_wanted) else { return };
        if let Some(tool) = chosen_tool() {
            if !tool.contains("libscorep_adapter_kokkos_event") {
                remark("Kokkos' kernels are left to another tool", Some(&tool));
            }
            return;
        }
        let variable = OURS.get_or_init(|| if is_old() { OLD_VARIABLE } else { VARIABLE });
        // SAFETY: both are C strings, and glibc frees no value that another thread may be reading.
        unsafe { libc::setenv(variable.as_ptr(), own.as_ptr(), 1) };
    });
}

/// Kokkos has read the variable. The programs that this one starts must not inherit it.
#[unsafe(no_mangle)]
pub extern "C" fn scorep_kokkos_loaded() {
    // SAFETY: as for `setenv` above.
    contain(|| OURS.get().map(|variable| unsafe { libc::unsetenv(variable.as_ptr()) }));
}

/// Kokkos aborts if a variable disagrees with the other one, or with its command-line flag.
fn chosen_tool() -> Option<String> {
    let values = [VARIABLE, OLD_VARIABLE].map(|name| std::env::var_os(name.to_str().ok()?));
    let is_flag = |word: &OsString| word.as_encoded_bytes().starts_with(b"--kokkos-tools-lib");
    let mut choices = values.into_iter().flatten().chain(std::env::args_os().filter(is_flag));
    choices.find(|it| !it.is_empty()).map(|tool| tool.to_string_lossy().into())
}

fn is_old() -> bool {
    // A static Kokkos exports nothing.
    let executable = BinaryFile::open(Path::new("/proc/self/exe")).ok();
    let has = |name: &CStr| {
        let is_exported = Library::PROGRAM.address(name).is_some();
        let mut linked = executable.iter().flat_map(BinaryFile::functions).map(|it| it.name);
        is_exported || linked.any(|linked| linked.as_bytes() == name.to_bytes())
    };
    !has(NEW_INITIALIZE) && has(INITIALIZE)
}
