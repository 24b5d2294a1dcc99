//! Finds the directive that an event belongs to.
//!
//! libgomp names no file or line, so the stub library intercepts the calls that GCC makes of
//! directives, and tells us where they come from.

use std::cell::Cell;
use std::sync::{LazyLock, Mutex};

use rustc_hash::FxHashMap;
use scorep_core::{functions, lock, regions};
use scorep_model::{Name, Paradigm, Place, Region, RegionId, Role, Source};

use crate::events::Activity;
use crate::interface::{self, Event, EventInfo, ProfInfo};

thread_local! {
    /// An address within the directive that the thread last passed to libgomp.
    static DIRECTIVE: Cell<Option<usize>> = const { Cell::new(None) };
}

#[unsafe(no_mangle)]
pub extern "C" fn scorep_openacc_directive(address: usize) {
    DIRECTIVE.set(Some(address));
}

/// Call it within [`scorep_core::contain`].
pub fn region(activity: &Activity, info: &ProfInfo, event: &EventInfo) -> RegionId {
    static BY_ADDRESS: LazyLock<Mutex<FxHashMap<(Event, usize), RegionId>>> =
        LazyLock::new(Mutex::default);
    let at = |place| Region {
        name: Name::Construct(activity.name.into()),
        place,
        paradigm: Paradigm::OpenAcc,
        role: Role::Function,
    };
    let nowhere = || Place::Source(Source::default());
    if let Some((file, line)) = info.file_and_line() {
        let source = Source { first_line: Some(line), ..Source::file(file) };
        return regions::define(at(Place::Source(source)));
    }
    // The first directive merely happens to start the device.
    let has_directive = event.is_of_directive() && activity.start > interface::DEVICE_SHUTDOWN;
    let Some(address) = DIRECTIVE.get().filter(|_| has_directive) else {
        return regions::define(at(nowhere()));
    };
    let table = || lock(&BY_ADDRESS);
    let known = table().get(&(activity.start, address)).copied();
    known.unwrap_or_else(|| {
        // Defining may take the loader's lock, which must never be awaited under ours.
        let describe = |code: Option<_>| at(code.map_or_else(nowhere, Place::Instruction));
        let region = functions::define_region_at(address, describe);
        table().insert((activity.start, address), region);
        region
    })
}
