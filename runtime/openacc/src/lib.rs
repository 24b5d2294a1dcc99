//! Records OpenACC through the profiling interface of its specification.

mod events;
mod interface;
mod places;

use interface::{Callback, Event, REGISTER, Register};

/// The callbacks of each member of `SCOREP_OPENACC_ENABLE`.
fn callbacks() -> impl Iterator<Item = (&'static str, Event, Callback)> {
    let pairs = events::ACTIVITIES.iter().flat_map(|activity| {
        [
            (activity.member, activity.start, activity.on_start),
            (activity.member, activity.start + 1, activity.on_end),
        ]
    });
    pairs.chain([
        ("device_alloc", interface::ALLOC, events::on_alloc as Callback),
        ("device_alloc", interface::FREE, events::on_free),
    ])
}

/// A runtime calls a function once per event, however often it is registered.
///
/// # Safety
/// `register` is an OpenACC runtime's `acc_prof_register`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scorep_openacc_start(register: Option<Register>) {
    scorep_core::start();
    let Some((settings, register)) = scorep_core::settings().zip(register) else { return };
    let enabled = &settings.openacc_enable;
    for member in ["kernel_properties", "variable_names"] {
        if enabled.contains(member) {
            scorep_core::remark("members of SCOREP_OPENACC_ENABLE have no effect", Some(member));
        }
    }
    for (_, event, callback) in callbacks().filter(|(member, ..)| enabled.contains(member)) {
        // SAFETY: the caller's contract.
        unsafe { register(event, callback, REGISTER) };
    }
}
