//! Records the `malloc` family and C++'s `new` and `delete`, before and after `memory.c` in
//! `runtime/stubs/adapters/` passes them on. Each call is a region with the bytes that it took or
//! gave back. Fortran's `allocate` is compiled to such calls.

mod blocks;
mod function;

use std::mem::MaybeUninit;
use std::sync::OnceLock;

use blocks::Block;
use function::{Action, Function};
use otf2::MetricRef;
use scorep_core::functions::CallSite;
use scorep_core::metrics::StaticMetric;
use scorep_core::{Event, Thread, contain, trace};
use scorep_hooks::Origin;
use scorep_model::{Definition, Metric, ValueType};

static ALLOCATED: StaticMetric = StaticMetric::bytes("allocation_size", "Bytes allocated");
static FREED: StaticMetric = StaticMetric::bytes("deallocation_size", "Bytes freed");
static LEAKED: StaticMetric =
    StaticMetric::bytes("bytes_leaked", "Bytes allocated here and not freed by the end");
static HIGH_WATER_MARK: StaticMetric = StaticMetric::new(
    "maximum_heap_memory_allocated",
    "The most heap memory that the process held after an allocation here",
    "bytes",
    ValueType::Peak,
);

/// Set if there is a trace.
static HOST_MEMORY: OnceLock<MetricRef> = OnceLock::new();

/// One call. It lies on its thread's stack.
#[repr(C)]
pub struct Call {
    function: &'static Function,
    arguments: [usize; 3],
    /// Zero if the function threw.
    result: usize,
    /// Another of the functions has made this call.
    is_nested: bool,
    is_recorded: bool,
    /// The block that the call frees or resizes, if it is known.
    released: MaybeUninit<Option<Block>>,
}

const _: () = assert!(size_of::<Option<Block>>() <= size_of::<[usize; 4]>());

/// Call it once, when measurement has started.
pub fn start() {
    if !scorep_core::settings().is_some_and(|settings| settings.memory_recording) {
        return;
    }
    if !scorep_hooks::add("memory", "allocations are", Some(c"free")) {
        return;
    }
    // A run without a leak has the metric too.
    for metric in [&ALLOCATED, &FREED, &LEAKED, &HIGH_WATER_MARK] {
        metric.amount(0);
    }
    if trace::is_on() {
        contain(|| HOST_MEMORY.get_or_init(define_host_memory));
    }
}

fn define_host_memory() -> MetricRef {
    let metric = Metric {
        name: "Host Memory".into(),
        description: "The heap memory that the process holds".into(),
        unit: "Bytes".into(),
        value_type: ValueType::Count,
    };
    MetricRef(trace::define(Definition::Gauge(metric)).0)
}

/// Tells whether [`scorep_memory_leave`] must follow.
///
/// # Safety
/// `site` is that of the call.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scorep_memory_enter(call: &mut Call, site: CallSite) -> bool {
    if !scorep_hooks::may_record() {
        return false;
    }
    let action = call.function.action;
    // Whoever frees it, and before another thread can be given the address.
    let released = action.old_block(call.arguments).and_then(blocks::release);
    let origin = (!call.is_nested).then(|| scorep_hooks::origin(site)).flatten();
    let thread = match origin {
        Some((thread, Origin::Program)) => Some(thread),
        Some((thread, Origin::Library)) if action != Action::Free => Some(thread),
        _ => released.and_then(|_| Thread::if_adopted()),
    };
    let Some((thread, region)) = thread.and_then(|it| Some((it, call.function.region()?))) else {
        return false;
    };
    call.released.write(released);
    thread.enter_call(region);
    true
}

/// # Safety
/// [`scorep_memory_enter`] has asked for it, and the real function has ended.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scorep_memory_leave(call: &Call) {
    let thread = Thread::if_adopted().filter(|_| scorep_hooks::may_record());
    let Some((thread, region)) = thread.zip(call.function.region()) else { return };
    let action = call.function.action;
    // SAFETY: the caller's contract; `scorep_memory_enter` wrote the block.
    let (released, new) =
        unsafe { (call.released.assume_init(), action.new_block(call.arguments, call.result)) };
    let mut in_use = None;
    match released {
        Some(block) if new.is_none() && action.keeps_on_failure(call.arguments) => {
            blocks::restore(call.arguments[0], block);
        }
        Some(block) => {
            thread.note(FREED.amount(block.bytes));
            in_use = Some(blocks::in_use());
        }
        None => {}
    }
    if let Some((address, bytes)) = new {
        thread.note(ALLOCATED.amount(bytes));
        if let Some((serial, total)) = blocks::add(address, bytes) {
            thread.note(LEAKED.claim([address, serial], blocks::settle));
            thread.note(HIGH_WATER_MARK.amount((total as f64).to_bits()));
            in_use = Some(total);
        }
    }
    if let Some((&metric, value)) = HOST_MEMORY.get().zip(in_use) {
        thread.record(Event::Level { metric, value });
    }
    thread.leave(region);
}
