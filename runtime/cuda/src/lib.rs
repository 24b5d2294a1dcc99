//! The CUDA adapter. CUPTI is loaded at run time, and tells us of two things. API calls come on the
//! thread that makes them, and become regions; those that give the GPU work leave their call path
//! under the call's correlation number. Buffers of finished GPU work come on any thread and much
//! later; their records are moved to the host's clock, joined with those call paths, sorted and
//! given to the core's streams. No lock of ours is held during a call of CUPTI or CUDA, since they
//! call us with theirs held.

pub mod abi;
mod buffers;
mod callbacks;
mod calls;
mod capture;
mod clock;
mod cupti;
mod features;
mod flush;
mod launches;
mod memory;
mod records;
mod search;
mod timeline;

use std::ffi::{CStr, OsStr, c_char};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::sync::{Once, OnceLock};

use scorep_config::Settings;
use scorep_core::{SignalsBlocked, contain, remark};

use crate::cupti::Cupti;
use crate::features::Features;

/// What every callback needs. It is set before the first is enabled.
struct Adapter {
    cupti: Cupti,
    features: Features,
    clock: clock::Source,
}

static ADAPTER: OnceLock<Adapter> = OnceLock::new();

/// Starts recording CUDA, or leaves a remark that says why that cannot be.
///
/// # Safety
/// `toolkit` is null, or a C string: the root of the toolkit that built the program.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scorep_cuda_start(toolkit: *const c_char) {
    static START: Once = Once::new();
    scorep_core::start();
    let Some(settings) = scorep_core::settings() else { return };
    if settings.cuda_enable.is_empty() || !settings.records_anything() {
        return;
    }
    // SAFETY: the caller's contract.
    let toolkit = (!toolkit.is_null()).then(|| unsafe { CStr::from_ptr(toolkit) });
    let toolkit = toolkit.map(|root| Path::new(OsStr::from_bytes(root.to_bytes())));
    START.call_once(|| {
        // CUPTI's threads inherit the mask, so they never take a signal meant for the program.
        let _signals = SignalsBlocked::new();
        if let Some(Err(cause)) = contain(|| attach(settings, toolkit)) {
            remark(&format!("no GPU activity was recorded: {cause}"), None);
        }
    });
}

fn attach(settings: &Settings, toolkit: Option<&Path>) -> Result<(), String> {
    let cupti = Cupti::bind(&search::cupti(settings.cupti_library.as_deref(), toolkit)?)?;
    // Comes first: it fails if another tool has CUPTI, whose settings we must then leave alone.
    let subscriber = cupti.subscribe(callbacks::dispatch)?;
    let adapter = ADAPTER.get_or_init(|| Adapter {
        features: Features::new(&settings.cuda_enable),
        clock: clock::Source::choose(&cupti),
        cupti,
    });
    capture::start(settings.cuda_save_buffers.as_deref());
    let outcome = buffers::enable(adapter).and_then(|()| callbacks::enable(adapter, subscriber));
    match outcome {
        Ok(()) => scorep_core::before_results(flush::before_results),
        Err(_) => {
            buffers::disable(adapter);
            adapter.cupti.unsubscribe(subscriber);
        }
    }
    outcome
}
