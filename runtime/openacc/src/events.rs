//! The callbacks.

use std::cell::Cell;
use std::ffi::c_void;

use scorep_core::metrics::StaticMetric;
use scorep_core::{Thread, contain};
use scorep_model::RegionId;

use crate::interface::{self, Callback, Event, EventInfo, ProfInfo};
use crate::places;

static UPLOADED: StaticMetric =
    StaticMetric::bytes("acc_bytes_uploaded", "Bytes that OpenACC copied to a device");
static DOWNLOADED: StaticMetric =
    StaticMetric::bytes("acc_bytes_downloaded", "Bytes that OpenACC copied from a device");
static ALLOCATED: StaticMetric =
    StaticMetric::bytes("acc_bytes_allocated", "Bytes that OpenACC allocated on a device");
static FREED: StaticMetric =
    StaticMetric::bytes("acc_bytes_freed", "Bytes that OpenACC freed on a device");

/// Something that has a start and an end event.
pub struct Activity {
    pub start: Event,
    pub name: &'static str,
    /// Of `SCOREP_OPENACC_ENABLE`.
    pub member: &'static str,
    pub on_start: Callback,
    pub on_end: Callback,
}

const fn activity<const START: Event>(name: &'static str, member: &'static str) -> Activity {
    Activity { start: START, name, member, on_start: on_start::<START>, on_end: on_end::<START> }
}

pub static ACTIVITIES: [Activity; 10] = [
    activity::<{ interface::DEVICE_INIT }>("acc_init", "regions"),
    activity::<{ interface::DEVICE_SHUTDOWN }>("acc_shutdown", "regions"),
    activity::<{ interface::ENTER_DATA }>("acc_data_enter", "regions"),
    activity::<{ interface::EXIT_DATA }>("acc_data_exit", "regions"),
    activity::<{ interface::UPDATE }>("acc_update", "regions"),
    activity::<{ interface::COMPUTE }>("acc_compute", "regions"),
    activity::<{ interface::LAUNCH }>("acc_launch_kernel", "enqueue"),
    activity::<{ interface::UPLOAD }>("acc_upload", "enqueue"),
    activity::<{ interface::DOWNLOAD }>("acc_download", "enqueue"),
    activity::<{ interface::WAIT }>("acc_wait", "wait"),
];

const EVENTS: usize = interface::WAIT as usize + 1;

thread_local! {
    /// By start event. The event's `tool_info` would serve, but all tools share that word.
    static OPEN: [Cell<Option<RegionId>>; EVENTS] = const { [const { Cell::new(None) }; EVENTS] };
}

extern "C" fn on_start<const START: Event>(info: ProfInfo, event: EventInfo, _: *const c_void) {
    let Some(thread) = Thread::current() else { return };
    let activity = ACTIVITIES.iter().find(|activity| activity.start == START);
    let region = activity.and_then(|it| contain(|| places::region(it, &info, &event)));
    OPEN.with(|open| open[START as usize].set(region));
    region.into_iter().for_each(|region| thread.enter_region(region));
    match START {
        interface::UPLOAD => count(&UPLOADED, &event),
        interface::DOWNLOAD => count(&DOWNLOADED, &event),
        _ => {}
    }
}

extern "C" fn on_end<const START: Event>(_: ProfInfo, _: EventInfo, _: *const c_void) {
    let region = OPEN.with(|open| open[START as usize].take());
    if let Some((thread, region)) = Thread::current().zip(region) {
        thread.leave(region);
    }
}

pub extern "C" fn on_alloc(_: ProfInfo, event: EventInfo, _: *const c_void) {
    count(&ALLOCATED, &event);
}

pub extern "C" fn on_free(_: ProfInfo, event: EventInfo, _: *const c_void) {
    count(&FREED, &event);
}

fn count(metric: &StaticMetric, event: &EventInfo) {
    // libgomp gives -1 for the size of what `acc_free` frees.
    if let Some((thread, bytes)) = Thread::current().zip(event.bytes().filter(|&it| it != u64::MAX))
    {
        thread.note(metric.amount(bytes));
    }
}
