//! CUPTI's callbacks around API calls, which run on the calling thread.

use std::cell::Cell;
use std::ffi::{CStr, c_void};

use scorep_core::{Caller, StaticRegion, Thread, clock, contain};
use scorep_model::{Paradigm, Role};

use crate::abi::*;
use crate::calls::{Call, Effect};
use crate::cupti::Subscriber;
use crate::launches::{self, Launch};
use crate::{ADAPTER, Adapter, flush, memory};

static SYNCHRONIZE: StaticRegion =
    StaticRegion::new("DEVICE SYNCHRONIZE", "CUDA_SYNC", Paradigm::Cuda, Role::ImplicitBarrier);

/// The launch that a thread is in. The runtime's call makes one or more of the driver.
#[derive(Clone, Copy)]
struct OpenLaunch {
    depth: u32,
    caller: Option<Caller>,
    /// The correlation number of the latest driver call in it.
    driver_call: Option<u32>,
}

thread_local! {
    static OPEN_LAUNCH: Cell<Option<OpenLaunch>> = const { Cell::new(None) };
    static IS_HIDDEN: Cell<bool> = const { Cell::new(false) };
}

/// Runs `work` without recording the CUDA calls that it makes.
pub fn hidden<R>(work: impl FnOnce() -> R) -> R {
    let was_hidden = IS_HIDDEN.replace(true);
    let result = work();
    IS_HIDDEN.set(was_hidden);
    result
}

pub fn enable(adapter: &Adapter, subscriber: Subscriber) -> Result<(), String> {
    let Adapter { cupti, features, .. } = adapter;
    for domain in [CUPTI_CB_DOMAIN_DRIVER_API, CUPTI_CB_DOMAIN_RUNTIME_API] {
        // Every enabled callback costs time, so of a domain that is not recorded we pick a few.
        let names =
            (1..CALLBACK_LIMIT).filter_map(|id| Some((id, cupti.callback_name(domain, id)?)));
        let needed = names.filter(|(_, name)| Effect::of(name, features) != Effect::None);
        let picked = || needed.filter(|it| cupti.enable_callback(subscriber, domain, it.0).is_ok());
        if features.records_calls_of(domain) || picked().count() == 0 {
            cupti.enable_domain(subscriber, domain)?;
        }
    }
    // Releases that refuse this never detach on their own.
    let _ = cupti.enable_callback(subscriber, CUPTI_CB_DOMAIN_STATE, CUPTI_CBID_STATE_FATAL_ERROR);
    let destruction = CUPTI_CBID_RESOURCE_CONTEXT_DESTROY_STARTING;
    cupti.enable_callback(subscriber, CUPTI_CB_DOMAIN_RESOURCE, destruction)
}

/// # Safety
/// `data` points to what CUPTI documents for the domain.
pub unsafe extern "C" fn dispatch(_: *mut c_void, domain: u32, id: u32, data: *const c_void) {
    let Some(adapter) = ADAPTER.get() else { return };
    match (domain, id) {
        (CUPTI_CB_DOMAIN_DRIVER_API | CUPTI_CB_DOMAIN_RUNTIME_API, _) if !IS_HIDDEN.get() => {
            // SAFETY: the caller's contract.
            unsafe { on_call(adapter, domain, id, &*data.cast()) }
        }
        (CUPTI_CB_DOMAIN_RESOURCE, CUPTI_CBID_RESOURCE_CONTEXT_DESTROY_STARTING) => {
            // SAFETY: the caller's contract.
            let context = unsafe { (*data.cast::<ResourceData>()).context };
            contain(|| {
                launches::forget_context(context);
                memory::forget_context(context);
            });
        }
        (CUPTI_CB_DOMAIN_STATE, CUPTI_CBID_STATE_FATAL_ERROR) => flush::note_detachment(),
        _ => {}
    }
}

/// # Safety
/// `data` is CUPTI's, during its callback.
unsafe fn on_call(adapter: &'static Adapter, domain: u32, id: u32, data: &CallData) {
    // SAFETY: the name is a constant C string.
    let name = || unsafe { CStr::from_ptr(data.name) }.to_string_lossy().into_owned();
    if !scorep_core::is_running() {
        return;
    }
    let Some(Call { region, effect }) = Call::get(domain, id, &adapter.features, name) else {
        return;
    };
    // A thread becomes a location only for a call that matters.
    if region.is_none() && effect == Effect::None {
        return;
    }
    let Some(thread) = Thread::current() else { return };
    if data.site == CUPTI_API_ENTER {
        let launch = (effect == Effect::Launch).then(|| open_launch(adapter, thread));
        let start = region.map(|region| thread.enter_region_and_tell_time(region));
        launch.into_iter().for_each(|open| begin_launch(open, start, domain, data));
        match effect {
            Effect::None | Effect::Launch => {}
            Effect::Wait => thread.enter_region(SYNCHRONIZE.id()),
            // SAFETY: the caller's contract, and the effect tells the parameters' type.
            _ => unsafe { prepare(adapter, effect, data) },
        }
    } else {
        match effect {
            Effect::Launch => end_launch(),
            Effect::Wait => thread.leave(SYNCHRONIZE.id()),
            Effect::Allocate | Effect::AllocatePitched => {
                // SAFETY: as above.
                let in_use = contain(|| unsafe { memory::allocated(effect, data) }).flatten();
                in_use.into_iter().for_each(|event| thread.record(event));
            }
            _ => {}
        }
        region.into_iter().for_each(|region| thread.leave(region));
    }
}

/// What must be done before the call gives something up.
///
/// # Safety
/// `data` is CUPTI's, on entry to a call with that effect.
unsafe fn prepare(adapter: &'static Adapter, effect: Effect, data: &CallData) {
    // SAFETY: the caller's contract.
    contain(|| unsafe {
        match effect {
            Effect::Release => memory::release((*data.parameters.cast::<Release>()).address),
            Effect::Reset => flush::before_destruction(adapter, Some(data.context)),
            Effect::Destroy => {
                let context = (*data.parameters.cast::<Destruction>()).context;
                flush::before_destruction(adapter, Some(context));
            }
            Effect::MayDestroy => flush::before_destruction(adapter, None),
            _ => {}
        }
    });
}

/// The outermost call tells the caller, so that no call of CUDA is part of the path.
fn open_launch(adapter: &Adapter, thread: Thread) -> OpenLaunch {
    OPEN_LAUNCH.get().unwrap_or_else(|| OpenLaunch {
        depth: 0,
        caller: adapter.features.call_sites.then(|| thread.caller()).flatten(),
        driver_call: None,
    })
}

/// Notes the launch on entry, as its record may be delivered before the call returns. Nested calls
/// may share one number, and then the driver's first tells the earliest time that work can start.
fn begin_launch(open: OpenLaunch, start: Option<u64>, domain: u32, data: &CallData) {
    let correlation = data.correlation;
    if open.driver_call != Some(correlation) {
        let launch =
            Launch { correlation, caller: open.caller, time: start.unwrap_or_else(clock::now) };
        contain(|| launches::note(launch, data.context));
    }
    let driver_call = (domain == CUPTI_CB_DOMAIN_DRIVER_API).then_some(correlation);
    OPEN_LAUNCH.set(Some(OpenLaunch { depth: open.depth + 1, driver_call, ..open }));
}

fn end_launch() {
    let outer = OPEN_LAUNCH.get().filter(|open| open.depth > 1);
    OPEN_LAUNCH.set(outer.map(|open| OpenLaunch { depth: open.depth - 1, ..open }));
    if outer.is_none() {
        flush::expect_records();
    }
}
