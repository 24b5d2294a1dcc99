//! Sections: regions that need not nest, and that any thread may start or stop.
//!
//! One lock guards the table. Under it a start is paired with exactly one stop; the core is told
//! after it is released, so it is a leaf.

use std::sync::{LazyLock, Mutex};

use rustc_hash::FxHashMap;
use scorep_core::{CallerStack, RangeOwner, contain, lock};
use scorep_model::RegionId;

use crate::events::thread_for;
use crate::names::{Kind, Label};

#[derive(Default)]
struct Sections {
    last_id: u32,
    /// With the thread that started it, while it runs.
    recorded: FxHashMap<u32, (RegionId, Option<RangeOwner>)>,
}

fn with_sections<R>(work: impl FnOnce(&mut Sections) -> Option<R>) -> Option<R> {
    static SECTIONS: LazyLock<Mutex<Sections>> = LazyLock::new(Mutex::default);
    contain(|| work(&mut lock(&SECTIONS)))?
}

/// Zero stands for a section that is not recorded.
#[unsafe(no_mangle)]
pub extern "C" fn scorep_kokkos_create_section(label: Label) -> u32 {
    let region = thread_for(Kind::User).and_then(|_| contain(|| Kind::User.region(label))?);
    let add = |region| {
        with_sections(|sections| {
            sections.last_id = sections.last_id.checked_add(1).unwrap_or(1);
            sections.recorded.insert(sections.last_id, (region, None));
            Some(sections.last_id)
        })
    };
    region.and_then(add).unwrap_or(0)
}

/// Starting a running section does nothing, and nor does stopping a stopped one.
#[unsafe(no_mangle)]
pub extern "C" fn scorep_kokkos_switch_section(id: u32, is_on: bool, stack: CallerStack) {
    let Some(thread) = thread_for(Kind::User) else { return };
    let switched = with_sections(|sections| {
        let (region, owner) = sections.recorded.get_mut(&id)?;
        let next = is_on.then(|| thread.range_owner());
        (owner.is_some() != is_on).then(|| (*region, std::mem::replace(owner, next)))
    });
    match switched {
        Some((region, None)) => thread.begin_range(region, stack),
        Some((region, Some(owner))) => thread.end_range_of(owner, region, stack),
        None => {}
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn scorep_kokkos_destroy_section(id: u32) {
    thread_for(Kind::User).and_then(|_| with_sections(|sections| sections.recorded.remove(&id)));
}
