//! The runtime's one way to the dynamic loader: a [`Library`] has symbols, an [`Object`] has
//! segments and [`Slot`]s, and a [`Place`] names an address. A failed look-up leaves nothing in
//! `dlerror` for the program to find. All of it takes the loader's locks, so none of it is for a
//! batch or a signal handler.

#[cfg_attr(target_arch = "x86_64", path = "arch/x86_64.rs")]
#[cfg_attr(target_arch = "aarch64", path = "arch/aarch64.rs")]
mod arch;
mod library;
mod object;
mod slots;

pub use library::{Library, Place, found};
pub use object::{Counts, Object};
pub use slots::Slot;
