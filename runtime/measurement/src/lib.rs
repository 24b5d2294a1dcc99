//! `libscorep_measurement.so`: the one shared library that holds all run-time logic and state. It
//! only joins the core, the probes and the adapters, whose entry points it exports.

mod hooked;
mod intercepted;

use {
    scorep_cuda as _, scorep_kokkos as _, scorep_mpi as _, scorep_nvtx as _, scorep_openacc as _,
    scorep_openmp as _, scorep_probes as _, scorep_pthread as _, scorep_user as _,
};

#[global_allocator]
static HEAP: scorep_core::Heap = scorep_core::Heap::new();

/// The loader runs this before the constructors of all that depends on this library.
#[used]
#[unsafe(link_section = ".init_array")]
static INSTALL_SAMPLING: extern "C" fn() = scorep_sampling::install;

/// For a library that is preloaded into a program without probes.
#[unsafe(no_mangle)]
extern "C" fn scorep_start() {
    scorep_core::start();
    scorep_core::functions::note_loaded_objects();
}

/// The loader runs this after the exit handlers, and after the destructors of every instrumented
/// object, since those depend on this library.
#[used]
#[unsafe(link_section = ".fini_array")]
static FINISH: extern "C" fn() = finish;

extern "C" fn finish() {
    scorep_core::finish_process();
}
