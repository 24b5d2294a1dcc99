//! Measures OpenMP parallel regions without touching the program's source.
//!
//! GCC's libgomp has no tools interface, so its entry points are intercepted. LLVM's libomp and
//! its relatives report through OMPT. Each runtime is watched in only one of the two ways.

mod gomp;
mod ompt;

use scorep_core::Construct;
use scorep_model::Role;

fn parallel_at(address: usize) -> Construct {
    Construct { name: "!$omp parallel", role: Role::Parallel, address }
}
