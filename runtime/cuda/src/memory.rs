//! How much device memory the program holds.

use std::sync::{LazyLock, Mutex};

use rustc_hash::FxHashMap;
use scorep_core::metrics::StaticMetric;
use scorep_core::{Event, lock};
use scorep_model::ValueType;

use crate::abi::{Allocation, CallData, PitchedAllocation};
use crate::calls::Effect;

static IN_USE: StaticMetric = StaticMetric::new(
    "CUDA Memory",
    "The most device memory that the process held after an allocation here",
    "bytes",
    ValueType::Peak,
);

struct Block {
    context: usize,
    bytes: u64,
}

#[derive(Default)]
struct Memory {
    /// By address or handle.
    blocks: FxHashMap<u64, Block>,
    in_use: u64,
}

static MEMORY: LazyLock<Mutex<Memory>> = LazyLock::new(Mutex::default);

/// The event that notes the new total, unless the call has failed.
///
/// # Safety
/// `data` is CUPTI's, on return from a call with that effect.
pub unsafe fn allocated(effect: Effect, data: &CallData) -> Option<Event> {
    // SAFETY: the caller's contract. A call that succeeds has written its results.
    let (address, bytes) = unsafe {
        if *data.result != 0 {
            return None;
        } else if effect == Effect::AllocatePitched {
            let call = *data.parameters.cast::<PitchedAllocation>();
            (*call.address.as_ref()?, call.pitch.as_ref()? * call.height)
        } else {
            let call = *data.parameters.cast::<Allocation>();
            (*call.address.as_ref()?, call.bytes)
        }
    };
    let mut memory = lock(&MEMORY);
    // A graph may have freed the address without a call.
    let stale = memory.blocks.insert(address, Block { context: data.context, bytes });
    memory.in_use = memory.in_use + bytes - stale.map_or(0, |block| block.bytes);
    Some(IN_USE.amount((memory.in_use as f64).to_bits()))
}

/// Comes before the call, after which another thread may be given the address.
pub fn release(address: u64) {
    let mut memory = lock(&MEMORY);
    memory.in_use -= memory.blocks.remove(&address).map_or(0, |block| block.bytes);
}

pub fn forget_context(context: usize) {
    let mut memory = lock(&MEMORY);
    memory.blocks.retain(|_, block| block.context != context);
    memory.in_use = memory.blocks.values().map(|block| block.bytes).sum();
}
