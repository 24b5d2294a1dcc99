//! The kernel's perf events as counters.

mod group;
mod page;

use scorep_model::{Counter, Origin, Scope};
use scorep_perf::Event;

use self::group::Group;
pub use self::group::report_flaws;
use crate::{MAX_COUNTERS, Reader, Services, Source};

/// Events that the kernel schedules together, and that one system call reads.
pub struct Events {
    events: Vec<Event>,
    counters: Vec<Counter>,
    /// The threads that the opening one starts are counted too.
    is_inherited: bool,
}

impl Events {
    pub fn new(is_inherited: bool) -> Self {
        Self { events: Vec::new(), counters: Vec::new(), is_inherited }
    }

    /// Adds the event if it can be counted beside the others, or gives the cause.
    pub fn add(&mut self, event: Event, mut counter: Counter) -> Result<(), String> {
        if self.events.len() == MAX_COUNTERS {
            return Err(format!("a thread can read at most {MAX_COUNTERS} counters"));
        }
        let events = [&self.events[..], &[event]].concat();
        if Group::open(&events, self.is_inherited)?.last_excludes_kernel && !event.is_clock() {
            if event.happens_only_in_kernel() {
                return Err("it happens in the kernel, which is left out unless \
                            kernel.perf_event_paranoid is 1 or less\n  \
                            help: SCOREP_METRIC_RUSAGE=ru_nvcsw,ru_nivcsw counts context switches"
                    .into());
            }
            counter.description += ", without the kernel";
        }
        if event.is_clock() {
            (counter.unit, counter.exponent) = ("s".into(), -9);
        }
        self.events = events;
        self.counters.push(counter);
        Ok(())
    }

    pub fn into_source(self) -> Option<Box<dyn Source>> {
        (!self.events.is_empty()).then(|| Box::new(self) as _)
    }
}

pub fn source(names: &[&str], scope: Scope, services: Services) -> Option<Box<dyn Source>> {
    const UNKNOWN: &str = "perf has no generic event of that name\n  \
        help: choose from `perf list hw sw cache`, or give a raw code such as r01c2";
    let mut events = Events::new(scope == Scope::Process);
    for name in names {
        let counter = Counter::total(Origin::Other, name, &format!("The perf event {name}"));
        let event = Event::named(name).ok_or_else(|| UNKNOWN.into());
        if let Err(cause) = event.and_then(|event| events.add(event, counter)) {
            services.leave_out(name, cause);
        }
    }
    events.into_source()
}

impl Source for Events {
    fn counters(&self) -> &[Counter] {
        &self.counters
    }

    fn open(&self, _thread: u32) -> Result<Box<dyn Reader>, String> {
        Ok(Box::new(Group::open(&self.events, self.is_inherited)?))
    }
}
