//! Kernels, pushed regions, copies and allocations. Each begins and ends on one thread, so threads
//! share nothing here.

use std::cell::RefCell;
use std::mem::ManuallyDrop;

use scorep_core::metrics::StaticMetric;
use scorep_core::{CallerStack, Thread, contain, remark};
use scorep_model::RegionId;
use smallvec::SmallVec;

use crate::names::{Kind, Label};

static ALLOCATED: StaticMetric =
    StaticMetric::bytes("kokkos_bytes_allocated", "Bytes that Kokkos allocated");
static FREED: StaticMetric = StaticMetric::bytes("kokkos_bytes_freed", "Bytes that Kokkos freed");
static COPIED: StaticMetric =
    StaticMetric::bytes("kokkos_bytes_copied", "Bytes that Kokkos::deep_copy moved");

/// The end of a function moves all the regions that it leaves open, so their number is bounded.
const MAX_PUSHED: usize = 256;

/// The region is `None` if it is not recorded.
type Stack = SmallVec<[(Kind, Option<RegionId>); 16]>;

thread_local! {
    /// Never dropped, since the destructors of static objects still pop.
    static PUSHED: ManuallyDrop<RefCell<Stack>> = ManuallyDrop::default();
}

pub fn thread_for(kind: Kind) -> Option<Thread> {
    kind.is_recorded().then(Thread::current)?
}

fn with_pushed<R>(work: impl FnOnce(&mut Stack) -> Option<R>) -> Option<R> {
    contain(|| PUSHED.with(|pushed| work(&mut *pushed.try_borrow_mut().ok()?)))?
}

/// Kokkos hands the result to [`scorep_kokkos_end`]: the region, or zero.
#[unsafe(no_mangle)]
pub extern "C" fn scorep_kokkos_begin(label: Label, stack: CallerStack) -> u64 {
    let Some(thread) = thread_for(Kind::Kernel) else { return 0 };
    let Some(region) = contain(|| Kind::Kernel.region(label)).flatten() else { return 0 };
    thread.begin_range(region, stack);
    region.0.into()
}

#[unsafe(no_mangle)]
pub extern "C" fn scorep_kokkos_end(kernel: u64, stack: CallerStack) {
    if let Some(thread) = (kernel != 0).then(Thread::current).flatten() {
        thread.end_range(RegionId(kernel as u32), stack);
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn scorep_kokkos_push(kind: Kind, label: Label, bytes: u64, stack: CallerStack) {
    let Some(thread) = thread_for(kind) else { return };
    let pushed = with_pushed(|pushed| {
        let fits = pushed.len() < MAX_PUSHED;
        if !fits {
            remark(&format!("Kokkos regions inside {MAX_PUSHED} others are not recorded"), None);
        }
        let region = fits.then(|| kind.region(label)).flatten();
        pushed.push((kind, region));
        region
    });
    if let Some(region) = pushed {
        thread.begin_range(region, stack);
        if bytes != 0 {
            thread.note(COPIED.amount(bytes));
        }
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn scorep_kokkos_pop(kind: Kind, stack: CallerStack) {
    let Some(thread) = thread_for(kind) else { return };
    let popped = with_pushed(|pushed| {
        let popped = pushed.iter().rposition(|it| it.0 == kind).map(|at| pushed.remove(at).1);
        if pushed.is_empty() {
            pushed.shrink_to_fit();
        }
        popped
    });
    match popped {
        Some(region) => region.into_iter().for_each(|region| thread.end_range(region, stack)),
        None => remark("a Kokkos popRegion had no pushRegion on its thread, and is ignored", None),
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn scorep_kokkos_count_memory(is_allocated: bool, bytes: u64) {
    if let Some(thread) = crate::records("malloc").then(Thread::current).flatten() {
        thread.record(if is_allocated { &ALLOCATED } else { &FREED }.amount(bytes));
    }
}
