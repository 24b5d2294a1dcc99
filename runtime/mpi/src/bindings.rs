//! Tells the calls that a language binding makes for its own ends from those it passes on.
//!
//! Open MPI's Fortran `MPI_Gatherv` asks for the communicator's size, and MPICH's `mpi_f08` builds
//! a datatype for a strided array. The program made no such call.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{LazyLock, Mutex};

use rustc_hash::FxHashMap;
use scorep_core::contain;
use scorep_loader::Place;

use crate::adapter::{Adapter, Symbol};
use crate::lock;

/// How the file names of the bindings start.
const FORTRAN: [&str; 4] = ["libmpi_mpifh", "libmpi_usempi", "libmpichfort", "libmpifort"];
const CXX: [&str; 3] = ["libmpi_cxx", "libmpichcxx", "libmpicxx"];

#[inline]
pub fn is_own_call(symbol: &Symbol, return_address: usize) -> bool {
    symbol.known_caller.load(Relaxed) != return_address && look_up(symbol, return_address)
}

#[cold]
fn look_up(symbol: &Symbol, return_address: usize) -> bool {
    static VERDICTS: LazyLock<Mutex<FxHashMap<usize, bool>>> = LazyLock::new(Mutex::default);
    let known = lock(&VERDICTS).get(&return_address).copied();
    let is_own = known.unwrap_or_else(|| {
        // A module that is loaded into a running job asks this before anything else.
        if let Some(adapter) = Adapter::get().filter(|_| symbol.name == "MPI_Initialized") {
            adapter.meet(return_address);
        }
        // Not under our lock: a library's constructor holds the loader's, and may call MPI.
        let is_own = contain(|| judge(&symbol.name, return_address)).flatten().unwrap_or(false);
        lock(&VERDICTS).insert(return_address, is_own);
        is_own
    });
    if !is_own {
        symbol.known_caller.store(return_address, Relaxed);
    }
    is_own
}

fn judge(callee: &str, return_address: usize) -> Option<bool> {
    let caller = Place::of(return_address)?;
    let file = caller.file.to_str().ok()?.rsplit('/').next()?;
    let callee = callee.split_once('_')?.1.trim_end_matches("_c").to_lowercase();
    if CXX.iter().any(|start| file.starts_with(start)) {
        // The constructors of its predefined communicators ask.
        return Some(callee == "initialized");
    }
    // `ompi_comm_size_f` and `mpi_comm_size_f08_` are named after the call that they pass on.
    let name = caller.symbol.map(|name| name.to_string_lossy().to_lowercase()).unwrap_or_default();
    let passes_on = name.contains(callee.trim_start_matches("type_create_"));
    Some(FORTRAN.iter().any(|start| file.starts_with(start)) && !passes_on)
}
