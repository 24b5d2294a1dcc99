//! The one measurement of this process: its start, and whether it is running.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Once, OnceLock};

use scorep_config::Settings;
use scorep_filter::{Filter, Selective};

use crate::containment::CancellationOff;
use crate::log::{self, Muted, layout::DISABLED};
use crate::{checkpoints, clock, contain, ending, job, location, messages, snapshot, trace};

struct Session {
    settings: Settings,
    /// With its text, since the file may be a pipe or change before the copy is made.
    filter: Option<(Filter, Vec<u8>)>,
    selective: Option<Selective>,
    origin: clock::Origin,
    process_id: u32,
}

static SESSION: OnceLock<Session> = OnceLock::new();
static IS_RUNNING: AtomicBool = AtomicBool::new(false);

/// Starts measuring, unless that has happened. A bad setting or filter ends the program here.
pub fn start() {
    static START: Once = Once::new();
    let mut outcome = None;
    START.call_once(|| {
        let _muted = Muted::new();
        let _cancellation = CancellationOff::new();
        outcome = contain(begin);
    });
    if let Some(Err(message)) = &outcome {
        stop();
        messages::error(message);
        std::process::exit(1);
    }
    // Not within the `Once`: an instrumented plug-in comes back here as it is loaded.
    if outcome.is_some() && is_running() {
        crate::counters::start();
    }
    // After the counters: a listener may adopt this thread, which would then have none.
    if outcome.is_some() {
        crate::functions::announce_objects();
    }
    if outcome.is_some() && crate::unwinding::is_on() {
        // Without probes, no event may ever adopt this thread.
        crate::Thread::current();
    }
}

fn begin() -> Result<(), String> {
    std::panic::set_hook(Box::new(|panic| {
        static IS_REPORTED: AtomicBool = AtomicBool::new(false);
        if !IS_REPORTED.swap(true, Ordering::Relaxed) {
            messages::warn(format_args!(
                "internal error; the program goes on, but its results may lack events\n  cause: {panic}"
            ));
        }
    }));
    let settings = Settings::from_env().map_err(|error| error.to_string())?;
    let filter = settings
        .filtering_file
        .as_deref()
        .map(Filter::load_with_text)
        .transpose()
        .map_err(|error| error.to_string())?;
    let selective = settings.selective_config_file.as_deref().map(Selective::load).transpose()?;
    if selective.is_some() {
        crate::recording::start_off();
    }
    let origin = clock::Origin::start(settings.timer);
    let session = SESSION.get_or_init(|| Session {
        settings,
        filter,
        selective,
        origin,
        process_id: std::process::id(),
    });
    snapshot::describe_program(&session.settings);
    if session.settings.enable_tracing {
        trace::switch_on();
    }
    crate::unwinding::begin(&session.settings)?;
    job::begin(&session.settings)?;
    location::initialise();
    // SAFETY: the handler only stores two words.
    unsafe { libc::pthread_atfork(None, None, Some(stop_in_child)) };
    IS_RUNNING.store(session.settings.records_anything(), Ordering::Release);
    if is_running() {
        ending::watch();
        checkpoints::start(&session.settings);
    }
    Ok(())
}

/// A child has a copy of locks that other threads held, and no claim to the experiment.
extern "C" fn stop_in_child() {
    stop();
    log::set_current(DISABLED);
}

pub fn stop() {
    IS_RUNNING.store(false, Ordering::Release);
}

pub fn is_running() -> bool {
    IS_RUNNING.load(Ordering::Acquire)
}

/// False in a child, also in one that `fork`'s handlers never saw.
pub fn is_measured_process() -> bool {
    SESSION.get().is_some_and(|session| session.process_id == std::process::id())
}

/// `None` before [`start`].
pub fn settings() -> Option<&'static Settings> {
    SESSION.get().map(|session| &session.settings)
}

pub fn filter() -> Option<&'static Filter> {
    SESSION.get()?.filter.as_ref().map(|(filter, _)| filter)
}

pub fn filter_text() -> Option<&'static [u8]> {
    SESSION.get()?.filter.as_ref().map(|(_, text)| text.as_slice())
}

pub fn selective() -> Option<&'static Selective> {
    SESSION.get()?.selective.as_ref()
}

pub fn start_time() -> u64 {
    SESSION.get().map_or(0, |session| session.origin.ticks)
}

pub fn ticks_per_second() -> f64 {
    SESSION.get().map_or(1e9, |session| session.origin.ticks_per_second())
}
