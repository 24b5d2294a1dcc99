//! Starts the adapters that no program links, since they redirect its calls while it runs.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// The loader runs this before the constructors that start the measurement.
#[used]
#[unsafe(link_section = ".init_array")]
static SUBSCRIBE: extern "C" fn() = subscribe;

extern "C" fn subscribe() {
    scorep_core::functions::on_new_objects(|| {
        // A `Once` could wait for a thread that waits for the loader's lock, which this one holds.
        static IS_STARTED: AtomicBool = AtomicBool::new(false);
        if !IS_STARTED.swap(true, Relaxed) {
            scorep_memory::start();
            scorep_io::start();
        }
        scorep_hooks::refresh();
    });
}
