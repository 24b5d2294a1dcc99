//! The buffers that CUPTI fills. It asks for them and returns them on any thread, also on several
//! at once, and we never refuse one.

use std::alloc::{Layout, alloc, dealloc};

use scorep_core::{contain, lock};

use crate::launches::LAUNCHES;
use crate::records::Record;
use crate::timeline::TIMELINE;
use crate::{ADAPTER, Adapter, capture};

/// Holds about 5,000 kernels. CUPTI needs the alignment of 8.
type Buffer = [u64; 1 << 17];

pub fn enable(adapter: &Adapter) -> Result<(), String> {
    let Adapter { cupti, features, clock } = adapter;
    if features.activity_kinds.is_empty() {
        return Ok(());
    }
    let now = clock.read(cupti);
    lock(&TIMELINE).begin(now);
    cupti.set_buffers(provide, take_back)?;
    features.activity_kinds.iter().try_for_each(|&kind| cupti.enable_activity(kind))
}

pub fn disable(adapter: &Adapter) {
    adapter.features.activity_kinds.iter().for_each(|&kind| adapter.cupti.disable_activity(kind));
}

unsafe extern "C" fn provide(buffer: *mut *mut u8, size: *mut usize, most_records: *mut usize) {
    // SAFETY: CUPTI gives three places for results. Null makes it drop records and count them.
    unsafe {
        *buffer = alloc(Layout::new::<Buffer>());
        *size = if (*buffer).is_null() { 0 } else { size_of::<Buffer>() };
        *most_records = 0;
    }
}

unsafe extern "C" fn take_back(_: usize, _: u32, buffer: *mut u8, _: usize, valid: usize) {
    let Some(adapter) = ADAPTER.get().filter(|_| !buffer.is_null()) else { return };
    if valid > 0 && scorep_core::is_running() {
        // SAFETY: CUPTI has just returned the buffer.
        contain(|| unsafe { read(adapter, buffer, valid) });
    }
    // SAFETY: it came from `provide`, and CUPTI is done with it.
    unsafe { dealloc(buffer, Layout::new::<Buffer>()) };
}

/// # Safety
/// CUPTI has returned the buffer with that many valid bytes.
unsafe fn read(adapter: &Adapter, buffer: *mut u8, valid: usize) {
    let Adapter { cupti, features, clock } = adapter;
    // SAFETY: the caller's contract.
    let (records, is_cut_short) = unsafe {
        let (starts, is_cut_short) = cupti.records(buffer, valid);
        capture::save(&starts, buffer.add(valid));
        (starts.into_iter().filter_map(|at| Record::read(at)).collect::<Vec<_>>(), is_cut_short)
    };
    // Locked record by record, so that no launch waits for a whole buffer.
    let claim = |record: &Record| lock(&LAUNCHES).claim(record.correlation);
    let launches: Vec<_> = records.iter().map(claim).collect();
    let (now, dropped) = (clock.read(cupti), cupti.take_dropped());

    let mut timeline = lock(&TIMELINE);
    timeline.losses.dropped += dropped;
    timeline.losses.untimed += u64::from(is_cut_short);
    timeline.add(features, now, records.into_iter().zip(launches));
}
