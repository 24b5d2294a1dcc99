//! Takes back the names that the stub library exports and the real MPI lacks.
//!
//! Code that is built for several MPI versions, as mpi4py's wheels are, refers to the newer
//! functions weakly and calls those whose address is not null. The loader has bound them all to our
//! stubs, so we restore the null that it would have left without us.

use scorep_loader::{Object, Slot};

use crate::loader::Loader;

/// Does so for the file that holds `caller`, whose code must be running.
pub fn hide_from(caller: usize, loader: Loader) -> Option<()> {
    // SAFETY: the one is running, and the other is never unloaded.
    let (file, stubs) = unsafe { (Object::holding(caller)?, Object::holding(loader.0 as usize)?) };
    let stubs = stubs.addresses();
    let is_absent = |slot: &Slot| {
        let is_optional = slot.is_weak && !slot.is_jump_slot && slot.own_definition.is_none();
        let lacks = |name: &str| name.contains("MPI_") && loader.function(name).is_none();
        is_optional && stubs.contains(&slot.target()) && slot.symbol.to_str().is_ok_and(lacks)
    };
    let changes: Vec<_> = file.slots().filter(is_absent).map(|slot| (slot, 0)).collect();
    // SAFETY: code that runs is relocated, and null is what such a reference stands for without us.
    unsafe { file.redirect(&changes) }.then_some(())
}
