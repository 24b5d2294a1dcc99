//! From a linker name to the name that a user knows.

use crate::cxx;
use crate::linker_name::{FLANG_PROGRAM, FORTRAN_PROGRAM};

/// The name to show. `declared_name` is the one in the debug information; only it can tell the
/// Fortran routine `foo` from a C function `foo_`.
///
/// This may call `malloc` if, and only if, [`is_cxx`] holds.
pub fn display_name(linker_name: &str, declared_name: Option<&str>) -> String {
    let demangled = if is_cxx(linker_name) {
        cxx::demangle(linker_name)
    } else {
        rust(linker_name).or_else(|| gfortran(linker_name)).or_else(|| flang(linker_name))
    };
    let declared = || declared_name.filter(|name| is_fortran_name_of(linker_name, name));
    demangled.unwrap_or_else(|| match declared() {
        // flang writes this one name in capitals.
        Some(name) if linker_name == FLANG_PROGRAM => name.to_ascii_lowercase(),
        name => name.unwrap_or(linker_name).to_owned(),
    })
}

/// Whether this is a mangled C++ name.
pub fn is_cxx(linker_name: &str) -> bool {
    linker_name.starts_with("_Z") && !is_legacy_rust(linker_name)
}

/// These are valid C++ names too, apart from the hash at their end.
fn is_legacy_rust(name: &str) -> bool {
    let Some(path) = name.strip_prefix("_ZN").and_then(|it| it.strip_suffix('E')) else {
        return false;
    };
    let parts = path.len().checked_sub(16).and_then(|at| path.split_at_checked(at));
    parts.is_some_and(|(rest, hash)| rest.ends_with("17h") && u64::from_str_radix(hash, 16).is_ok())
}

fn rust(name: &str) -> Option<String> {
    // The demangler would also take names without the underscore, as on Windows.
    let is_rust = name.starts_with("_R") || is_legacy_rust(name);
    Some(format!("{:#}", rustc_demangle::try_demangle(name).ok().filter(|_| is_rust)?))
}

fn gfortran(name: &str) -> Option<String> {
    let (module, routine) = name.strip_prefix("__")?.split_once("_MOD_")?;
    (!module.is_empty() && !routine.is_empty()).then(|| format!("{module}::{routine}"))
}

/// `_Q`, then lower-case names that each follow a capital: `M` module, `S` submodule, `F` host
/// routine, and last `P` procedure. The result is what gfortran's name for the same routine gives.
fn flang(name: &str) -> Option<String> {
    let (scopes, routine) = name.strip_prefix("_Q")?.split_once('P')?;
    let is_name = |text: &str| !text.is_empty() && !text.contains(char::is_uppercase);
    if !is_name(routine) {
        None
    } else if scopes.is_empty() || scopes.contains('F') {
        Some(routine.to_owned())
    } else {
        let module = scopes.strip_prefix('M')?.replace('S', ".");
        is_name(&module).then(|| format!("{module}::{routine}"))
    }
}

fn is_fortran_name_of(linker_name: &str, declared_name: &str) -> bool {
    matches!(linker_name, FORTRAN_PROGRAM | FLANG_PROGRAM)
        || matches!(linker_name.strip_prefix(declared_name), Some("_" | "__"))
}
