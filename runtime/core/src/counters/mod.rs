//! The counters in the life of a measurement.

mod meters;

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};

use otf2::MetricRef;
use scorep_counters::{Series, Services, Sources, is_first_of_job};
use scorep_model::{CounterSet, Definition, ThreadKind, Timing};

pub use self::meters::{Meters, Reading};
use crate::containment::{CancellationOff, SignalsBlocked};
use crate::log::Muted;
use crate::{
    Record, Thread, clock, contain, job, location, lock, messages, metrics, session, trace,
};

static SOURCES: OnceLock<Sources> = OnceLock::new();
static TICKS_PER_READING: AtomicU64 = AtomicU64::new(0);
static SAID: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());

/// Finds out which counters can be had, and starts those of the calling thread.
pub fn start() {
    extern "C" fn now() -> u64 {
        clock::now()
    }
    {
        let (_muted, _cancellation) = (Muted::new(), CancellationOff::new());
        // A plug-in's threads inherit the mask, and so never take the program's signals.
        let _signals = SignalsBlocked::new();
        contain(|| {
            let settings = session::settings().filter(|it| !it.counters().is_empty())?;
            let services = Services { clock: now, warn };
            Some(SOURCES.get_or_init(|| Sources::new(settings, services)))
        });
    }
    let Some(sources) = SOURCES.get() else { return };
    // Now, since the counters of a process cover only threads that start later.
    Thread::current();
    let (_muted, _cancellation, _signals) =
        (Muted::new(), CancellationOff::new(), SignalsBlocked::new());
    contain(|| (!job::awaits_mpi()).then(|| sources.begin(false)));
}

/// The first process speaks at once. What only others meet is said at the end, once for the job.
fn warn(text: &str) {
    if !is_first_of_job() {
        messages::remark(text, None);
    } else if lock(&SAID).insert(text.into()) {
        messages::warn(text);
    }
}

pub fn has_said(text: &str) -> bool {
    lock(&SAID).contains(text)
}

/// For the calling thread, whose location has that `index`.
pub fn open(index: u32, is_main: bool) -> Option<Box<Meters>> {
    let _cancellation = CancellationOff::new();
    Some(Box::new(Meters::new(SOURCES.get()?.open(index, is_main)?)))
}

/// The least that a reading has taken on the thread where that is most; 0 without counters.
pub fn ticks_per_reading() -> u64 {
    TICKS_PER_READING.load(Relaxed)
}

pub fn begin_with_mpi() {
    SOURCES.get().inspect(|sources| sources.begin(true));
}

/// Puts what plug-ins have measured on their own into the trace.
pub fn end() {
    let Some(sources) = SOURCES.get() else { return };
    // A program may be linked with MPI and never start it.
    sources.begin(false);
    let series = sources.end();
    if trace::is_on() && series.iter().any(|series| !series.values.is_empty()) {
        write_series(series);
    }
}

/// Their times lie among the events that threads have long written, so they get a location.
fn write_series(series: Vec<Series>) {
    let location = location::create(ThreadKind::Metrics);
    let measured = session::start_time()..=clock::now();
    let mut records = Vec::new();
    for Series { counter, scope, values } in series {
        let (number, name) = (counter.number, counter.name.clone());
        let (members, recorder) = (vec![counter], Some(location.index));
        let set = CounterSet { members, timing: Timing::AnyTime, scope, recorder };
        let metric = MetricRef(trace::define(Definition::Counters(set)).0);
        let (kept, stray): (Vec<_>, Vec<_>) =
            values.into_iter().partition(|(time, _)| measured.contains(time));
        if !stray.is_empty() {
            messages::remark("values with times outside the run are left out", Some(&name));
        }
        let record = |(time, bits)| (time, metric, metrics::in_trace(number, bits));
        records.extend(kept.into_iter().map(record));
    }
    records.sort_by_key(|&(time, ..)| time);
    if let (_, Some(tracer)) = location.lock().consumers() {
        for (time, metric, value) in records {
            tracer.record(time, Record::Metric { metric, values: &[value] });
        }
    }
}

pub fn finalize() {
    SOURCES.get().inspect(|sources| sources.finalize_plugins());
}
