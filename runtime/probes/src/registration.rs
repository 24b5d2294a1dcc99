//! The interface between the runtime and the stub in each instrumented object.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Release};

use scorep_core::functions::{self, Instrumentation};

use crate::{arch, portable};

/// `object.S` lays this out. Programs keep their copy, so fields are only ever added at the end,
/// with a higher version.
#[repr(C)]
pub struct Descriptor {
    version: usize,
    entry_hook: AtomicUsize,
    return_hook: AtomicUsize,
    portable_entry_hook: AtomicUsize,
    portable_return_hook: AtomicUsize,
    jump_hook: AtomicUsize,
    entry_stub: usize,
    return_stub: usize,
    stubs: Span,
    xray_map: Span,
    filters: Span,
    /// From version 2 on. It has no size here, since older descriptors end before it.
    context_hook: [AtomicUsize; 0],
}

#[repr(C)]
struct Span {
    start: usize,
    end: usize,
}

impl Span {
    fn addresses(&self) -> Range<usize> {
        self.start..self.end
    }

    /// # Safety
    /// The span is empty or a section of `T`s in a loaded object.
    unsafe fn contents<T>(&self) -> &[T] {
        match self.addresses().len() / size_of::<T>() {
            0 => &[],
            // SAFETY: the caller's contract.
            length => unsafe { std::slice::from_raw_parts(self.start as *const T, length) },
        }
    }
}

/// Starts the measurement if need be, and switches the object's probes on.
///
/// # Safety
/// Only the object's own constructor calls this.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scorep_register_object(descriptor: *const Descriptor) {
    // SAFETY: the constructor passes its object's descriptor.
    let object = unsafe { &*descriptor };
    scorep_core::start();
    // SAFETY: the linker set the span to a section of this object.
    let filters = unsafe { object.filters.contents() };
    if !functions::register_object(Instrumentation { stubs: object.stubs.addresses(), filters }) {
        return;
    }
    scorep_core::contain(|| {
        // SAFETY: as above; and the stubs are the object's own, so every sled reaches them.
        unsafe {
            arch::connect_sleds(object.xray_map.contents(), object.entry_stub, object.return_stub)
        };
        let hooks = arch::Hooks::for_this_run();
        if object.version >= 2 {
            // SAFETY: such a descriptor has a word there.
            let hook = unsafe { &*(&raw const (*descriptor).context_hook).cast::<AtomicUsize>() };
            hook.store(portable::before_context_call as *const () as usize, Release);
        }
        object.jump_hook.store(portable::before_longjmp as *const () as usize, Release);
        object.portable_return_hook.store(hooks.portable_return, Release);
        object.portable_entry_hook.store(hooks.portable_entry, Release);
        object.return_hook.store(hooks.patchable_return, Release);
        object.entry_hook.store(hooks.patchable_entry, Release);
    });
}

/// Called by the object's last destructor.
#[unsafe(no_mangle)]
pub extern "C" fn scorep_unregister_object(object: &Descriptor) {
    functions::unregister_object(object.stubs.start);
}
