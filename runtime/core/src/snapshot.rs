//! Turns the state of the process into a part.

use std::ffi::CStr;
use std::path::PathBuf;
use std::sync::{Mutex, OnceLock};

use scorep_config::Settings;
use scorep_filter::Filter;
use scorep_model::{
    Checkpoint, Ending, Name, Notes, Paradigm, Part, Place, Position, Process, Program, Region,
    Role, Source, ThreadKind, Trace,
};

use crate::location::Location;
use crate::{
    clock, contain, functions, location, lock, messages, metrics, regions, session, thread, trace,
};

static PROGRAM: OnceLock<Program> = OnceLock::new();

static FLUSHES: Mutex<Vec<fn()>> = Mutex::new(Vec::new());

/// Lets an adapter hand in what it holds back. `flush` runs with its thread's events ignored, and
/// once more if the process leaves a late part. It does not run for a checkpoint or in a handler.
pub fn before_results(flush: fn()) {
    contain(|| lock(&FLUSHES).push(flush));
}

/// Defines the first region. It reads the arguments before the program can change them.
pub fn describe_program(settings: &Settings) {
    let mut words = std::env::args_os();
    let invoked = words.next().map(PathBuf::from);
    let path = functions::executable::path()
        .or(settings.executable.clone())
        .or(invoked)
        .unwrap_or_default();
    regions::define(Region {
        name: Name::Given(path.file_name().unwrap_or_default().to_string_lossy().into()),
        place: Place::Source(Source::default()),
        paradigm: Paradigm::Measurement,
        role: Role::Artificial,
    });
    let arguments = words.map(|word| word.to_string_lossy().into()).collect();
    PROGRAM.get_or_init(|| Program { path: path.to_string_lossy().into(), arguments });
}

/// `None` before [`describe_program`].
pub fn program() -> Option<&'static Program> {
    PROGRAM.get()
}

pub fn flush_adapters() {
    let flushes = lock(&FLUSHES).clone();
    flushes.into_iter().for_each(|flush| contain(flush).unwrap_or_default());
}

/// What was measured since the last call. Other threads may go on meanwhile. The trace ends here.
pub fn take(rank: Option<u32>, own: Option<&Location>) -> Option<Part> {
    flush_adapters();
    crate::counters::end();
    let mut locations = Vec::new();
    let mut collapsed_depth = None;
    let dropped_events = thread::take_dropped_events();
    if dropped_events != 0 {
        trace::note_lost_events();
    }
    // Listed first: a thread that starts once tracing has ended would be in the profile alone.
    let all = locations_with_their_teams();
    let trace = trace::finish(|| {
        let mut tracers = Vec::new();
        // The main thread goes last, since its end is the program's.
        for location in all.into_iter().rev() {
            let mut recorder = location.lock();
            let is_own = own.is_some_and(|own| std::ptr::eq(own, location));
            locations.push(recorder.take_location(is_own));
            // A rank's results are taken in `MPI_Finalize`, which a range may well enclose.
            if rank.is_none() {
                recorder.remark_open_ranges();
            }
            tracers.extend(recorder.end_trace());
            collapsed_depth = collapsed_depth.max(recorder.deepest_collapsed());
        }
        locations.reverse();
        tracers.reverse();
        tracers
    });
    // Other ranks may well have other regions, so one rank speaks for the job.
    for name in session::selective()
        .filter(|_| rank.unwrap_or(0) == 0)
        .iter()
        .flat_map(|it| it.never_found())
    {
        let text =
            "SCOREP_SELECTIVE_CONFIG_FILE names user regions that the first process never met";
        messages::remark(text, Some(name));
    }
    if session::selective().is_some_and(|it| it.is_empty()) {
        messages::remark("SCOREP_SELECTIVE_CONFIG_FILE names no region to record", None);
    }
    let notes = Notes {
        unmatched_patterns: session::filter().map(Filter::unmatched_patterns).unwrap_or_default(),
        dropped_events,
        collapsed_depth: collapsed_depth.map(|depth| depth as u64),
        remarks: messages::take_remarks(),
        ..Notes::default()
    };
    assemble(rank, locations, notes, trace)
}

/// For a process whose results were taken in `MPI_Finalize`, once it ends.
pub fn late_remarks(own: Option<&Location>) -> scorep_model::Remarks {
    for location in location::all() {
        let mut recorder = location.lock();
        recorder.catch_up_to_now(own.is_some_and(|own| std::ptr::eq(own, location)));
        recorder.remark_open_ranges();
    }
    messages::take_remarks()
}

/// Everything up to now, while measurement goes on. It knows nothing of the job's results.
pub fn preview(rank: Option<u32>, ending: Ending, own: Option<&Location>) -> Option<Checkpoint> {
    let rate = session::ticks_per_second();
    let seconds_at = |time: u64| time.saturating_sub(session::start_time()) as f64 / rate;
    let (mut locations, mut traced, mut positions) = (Vec::new(), Vec::new(), Vec::new());
    let mut all = locations_with_their_teams();
    // The main thread goes last, since its end is the program's.
    all.reverse();
    for location in all {
        let is_own = own.is_some_and(|own| std::ptr::eq(own, location));
        let preview = location.lock().preview(is_own, seconds_at);
        let (thread, calls) = (preview.location.kind.clone(), preview.open_calls);
        positions.extend((!calls.is_empty()).then_some(Position {
            thread,
            met_ending: is_own,
            calls,
        }));
        locations.push(preview.location);
        traced.extend(preview.trace);
    }
    locations.reverse();
    positions.sort_by(|one, other| one.thread.cmp(&other.thread));
    let (traced, tails): (Vec<_>, Vec<_>) = traced.into_iter().rev().unzip();
    let now = clock::now();
    let trace =
        (!traced.is_empty()).then(|| Trace { lacks_events: true, ..trace::describe(traced, now) });
    Some(Checkpoint {
        part: assemble(rank, locations, Notes::default(), trace)?,
        ending,
        world_size: 1,
        profile_name: None,
        has_trace: false,
        seconds: seconds_at(now),
        positions,
        tails,
    })
}

/// A worker that has yet to start has no location, but the trace will name it as a member.
fn locations_with_their_teams() -> Vec<&'static Location> {
    location::all().into_iter().for_each(|location| location.lock().await_members());
    location::all()
}

/// Adds the tables, which by now hold all that the locations refer to.
fn assemble(
    rank: Option<u32>,
    mut locations: Vec<scorep_model::Location>,
    notes: Notes,
    trace: Option<Trace>,
) -> Option<Part> {
    locations.retain(|location| location.kind == ThreadKind::Main || location.call_paths.len() > 1);
    let process = Process {
        rank,
        machine: session::settings()?.machine_name.clone(),
        host: host_name(),
        program: PROGRAM.get()?.clone(),
        ticks_per_second: session::ticks_per_second(),
    };
    let notes = Notes { throttled: functions::throttled_regions(), ..notes };
    Some(Part {
        process,
        regions: regions::all(),
        metrics: metrics::all(),
        locations,
        notes,
        trace,
        labels: crate::marks::label(|labels| labels.clone()),
    })
}

pub fn host_name() -> String {
    let mut name = [0u8; 256];
    // SAFETY: the length leaves the last zero in place.
    unsafe { libc::gethostname(name.as_mut_ptr().cast(), name.len() - 1) };
    CStr::from_bytes_until_nul(&name).unwrap_or_default().to_string_lossy().into()
}
