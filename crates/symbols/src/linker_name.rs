//! What compilers add to a function's linker name, and the symbols they make up.

use crate::{SymbolKind, cuda};

/// gfortran's name for every main program.
pub const FORTRAN_PROGRAM: &str = "MAIN__";
/// flang's.
pub const FLANG_PROGRAM: &str = "_QQmain";

/// Made-up functions, by the start of their name.
const GLUE_PREFIXES: &[&str] = &[
    // Clang's OpenMP helpers
    "__omp_outlined",
    "__omp_offloading_",
    // C++ thunks: non-virtual, virtual, covariant
    "_ZTh",
    "_ZTv",
    "_ZTc",
    // Initialisers of thread-local variables
    "_ZTW",
    "_ZTH",
    "__tls_init",
    // Initialisers and finalisers of static variables
    "_GLOBAL__",
    "_sub_I_",
    "_sub_D_",
    "_Z41__static_initialization_and_destruction_",
    "_ZL41__static_initialization_and_destruction_",
    "__static_initialization_and_destruction_",
    "__cxx_global_var_init",
    "__cxx_global_array_dtor",
    "__tcf_",
    "__clang_call_terminate",
];

/// Made-up pieces of a function, by the start of a word after a dot.
const GLUE_SUFFIXES: &[&str] =
    &["cold", "_omp_", "omp_", "_loopfn", "resolver", "ifunc", "extracted"];

/// The name of the function that `symbol` belongs to, and what `symbol` is to it.
pub fn classify(symbol: &str) -> (&str, SymbolKind) {
    let symbol = symbol.split_once('@').map_or(symbol, |(name, _version)| name);
    if !symbol.contains('.') {
        return (symbol, if is_made_up(symbol) { SymbolKind::Glue } else { SymbolKind::Function });
    }
    // Such as Clang's `.omp_outlined.`, `.omp_task_entry.` and `.red_init.`
    if symbol.starts_with('.') || is_entry_body(symbol) {
        return (symbol, SymbolKind::Glue);
    }
    if let Some(coroutine) = coroutine_of(symbol) {
        let is_cold = symbol.split('.').any(|word| word == "cold");
        return (coroutine, if is_cold { SymbolKind::Glue } else { SymbolKind::Function });
    }
    let own_dots_end = end_of_own_dots(symbol);
    let end = symbol[own_dots_end..].find('.').map_or(symbol.len(), |dot| own_dots_end + dot);
    let (name, suffix) = symbol.split_at(end);
    let kind =
        if is_made_up(name) || suffix.split('.').any(|word| starts_with_any(word, GLUE_SUFFIXES)) {
            SymbolKind::Glue
        } else if suffix.split('.').any(|word| word == "part") {
            SymbolKind::Part
        } else {
            SymbolKind::Function
        };
    (name, kind)
}

fn is_made_up(name: &str) -> bool {
    starts_with_any(name, GLUE_PREFIXES) || cuda::is_glue(name)
}

pub fn starts_with_any(text: &str, starts: &[&str]) -> bool {
    starts.iter().any(|start| text.starts_with(start))
}

/// GCC's pieces of a coroutine take a pointer to the type `<the coroutine's symbol>.Frame`.
fn coroutine_of(symbol: &str) -> Option<&str> {
    const FRAME: &str = ".Frame";
    let (before, _) = symbol.split_once(FRAME)?;
    let mut candidates = before.match_indices("_Z").map(|(at, _)| before.split_at(at));
    candidates.find_map(|(start, name)| {
        start.ends_with(&(name.len() + FRAME.len()).to_string()).then_some(name)
    })
}

/// gfortran puts the body of a routine with `ENTRY` statements in `master.<n>.<routine>`.
fn is_entry_body(symbol: &str) -> bool {
    let name = symbol.split_once("_MOD_").map_or(symbol, |(_module, name)| name);
    let Some((number, routine)) = name.strip_prefix("master.").and_then(|it| it.split_once('.'))
    else {
        return false;
    };
    // `master.0.isra.0` is a clone of an internal procedure that is called `master`.
    let is_clone =
        ["isra.", "constprop.", "part.", "lto_priv."].iter().any(|it| routine.starts_with(it));
    number.parse::<u32>().is_ok() && !is_clone
}

/// Dots before this position belong to the name: gfortran's `__module.submodule_MOD_routine`, and
/// the paths in legacy Rust names, which end in `17h<16 digits>E`.
fn end_of_own_dots(symbol: &str) -> usize {
    let end = if symbol.starts_with("__") {
        symbol.find("_MOD_")
    } else if symbol.starts_with("_ZN") {
        let mut hashes = symbol.rmatch_indices("17h").map(|(at, _)| at);
        hashes.find(|at| symbol.as_bytes().get(at + 19) == Some(&b'E'))
    } else {
        None
    };
    end.unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use SymbolKind::{Function, Glue, Part};

    #[test]
    fn symbols_are_traced_to_their_function() {
        let rust = "_ZN4core3ptr23drop$LT$std..io..Error$GT$17h0123456789abcdefE";
        for (symbol, name, kind) in [
            ("cold", "cold", Function),
            ("omp_work", "omp_work", Function),
            ("foo.constprop.0.isra.0", "foo", Function),
            ("foo.lto_priv.0", "foo", Function),
            ("_Z3foov.llvm.1234", "_Z3foov", Function),
            ("_ZL3foov.__uniq.1234", "_ZL3foov", Function),
            ("inner.3", "inner", Function),
            ("foo.arch_haswell", "foo", Function),
            ("foo.sse4.2.1", "foo", Function),
            ("foo.localalias", "foo", Function),
            ("memcpy@@GLIBC_2.14", "memcpy", Function),
            ("__m.sub_MOD_f.isra.0", "__m.sub_MOD_f", Function),
            ("master.0", "master", Function),
            ("master.0.isra.0", "master", Function),
            (&format!("{rust}.llvm.77"), rust, Function),
            ("_Z5counti.resume", "_Z5counti", Function),
            ("_Z5countPZ5countiE15_Z5counti.Frame.actor", "_Z5counti", Function),
            ("_Z5countPZ5countiE15_Z5counti.Frame.actor.cold", "_Z5counti", Glue),
            ("foo.part.0.constprop.0", "foo", Part),
            ("foo.part.0.cold", "foo", Glue),
            ("foo._omp_fn.1.lto_priv.0", "foo", Glue),
            ("foo._omp_cpyfn.1", "foo", Glue),
            ("foo.omp_outlined_debug__.2", "foo", Glue),
            ("foo.resolver", "foo", Glue),
            (".omp_outlined..3", ".omp_outlined..3", Glue),
            (".omp_task_entry.", ".omp_task_entry.", Glue),
            ("_ZThn8_N1C1fEv", "_ZThn8_N1C1fEv", Glue),
            ("_GLOBAL__sub_I_main.cpp", "_GLOBAL__sub_I_main", Glue),
            ("__cxx_global_var_init.2", "__cxx_global_var_init", Glue),
            ("_ZL24__device_stub__ZN1n2skEvv", "_ZL24__device_stub__ZN1n2skEvv", Glue),
            ("nvtxInitOnce_v3.part.0", "nvtxInitOnce_v3", Glue),
            ("_Z9nvtxSetupv", "_Z9nvtxSetupv", Function),
            ("master.0.e_", "master.0.e_", Glue),
            ("__m_MOD_master.0.e", "__m_MOD_master.0.e", Glue),
        ] {
            assert_eq!(classify(symbol), (name, kind), "{symbol}");
        }
    }
}
