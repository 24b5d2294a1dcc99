//! PAPI's counters, and the perf events that stand in for its presets.

mod api;

use std::cell::{Cell, OnceCell};
use std::ffi::c_int;
use std::path::Path;

use scorep_model::{Counter, Mode, Origin, Span};

use self::api::{Api, Event, NO_SET};
use crate::{Reader, Services, Source, perf};

/// The library, which is loaded when a counter needs it.
pub struct Papi<'a> {
    path: Option<&'a Path>,
    api: OnceCell<Result<Api, String>>,
}

impl<'a> Papi<'a> {
    pub fn on_demand(path: Option<&'a Path>) -> Self {
        Self { path, api: OnceCell::new() }
    }

    pub fn sources(&self, names: &[&str], services: Services) -> Vec<Box<dyn Source>> {
        let (mut components, mut stand_ins) = (Vec::new(), perf::Events::new(false));
        for name in names {
            let Err(cause) = self.add(name, &mut components) else { continue };
            let Some((event, perf_name)) = scorep_perf::Event::for_preset(name) else {
                services.leave_out(name, cause);
                continue;
            };
            let description = format!("The perf event {perf_name}");
            match stand_ins.add(event, Counter::total(Origin::Papi, name, &description)) {
                Ok(()) => (services.warn)(&format!(
                    "the counter '{name}' is taken from the perf event {perf_name}\n  cause: {cause}"
                )),
                Err(refusal) => services.leave_out(
                    name,
                    format_args!(
                        "{cause}, and the perf event {perf_name} cannot stand in: {refusal}"
                    ),
                ),
            }
        }
        let components = components.into_iter().map(|events| Box::new(events) as Box<dyn Source>);
        components.chain(stand_ins.into_source()).collect()
    }

    fn add(&self, name: &str, components: &mut Vec<Events>) -> Result<(), String> {
        let api = self.api.get_or_init(|| Api::load(self.path)).clone()?;
        let (event, mut counter) = api.describe(name.trim_start_matches('!'))?;
        if name.starts_with('!') {
            counter.mode = Mode::Absolute(Span::UntilNext);
        }
        let known = components.iter().position(|it| it.events[0].component == event.component);
        let mut trial = known.map_or_else(
            || Events { api, events: Vec::new(), counters: Vec::new() },
            |position| components[position].clone(),
        );
        trial.events.push(event);
        trial.counters.push(counter);
        trial.open(0)?;
        match known {
            Some(position) => components[position] = trial,
            None => components.push(trial),
        }
        Ok(())
    }
}

/// Those of one component, which is all that an event set can hold.
#[derive(Clone)]
struct Events {
    api: Api,
    events: Vec<Event>,
    counters: Vec<Counter>,
}

impl Source for Events {
    fn counters(&self) -> &[Counter] {
        &self.counters
    }

    fn open(&self, _thread: u32) -> Result<Box<dyn Reader>, String> {
        let api = self.api;
        let mut set = EventSet { api, id: NO_SET, count: self.events.len() };
        OPEN_SETS.set(OPEN_SETS.get() + 1);
        // SAFETY: the library is initialised, and the pointer is to a local.
        unsafe {
            api.check((api.register_thread)())?;
            api.check((api.create_eventset)(&mut set.id))?;
            for event in &self.events {
                api.check((api.add_event)(set.id, event.code))?;
            }
            api.check((api.start)(set.id))?;
        }
        Ok(Box::new(set))
    }

    fn is_foreign(&self) -> bool {
        true
    }
}

thread_local! {
    static OPEN_SETS: Cell<usize> = const { Cell::new(0) };
}

struct EventSet {
    api: Api,
    id: c_int,
    count: usize,
}

impl Reader for EventSet {
    fn read(&self, values: &mut [u64]) -> bool {
        // SAFETY: there is room for a value per event.
        values.len() == self.count && unsafe { (self.api.read)(self.id, values.as_mut_ptr()) } == 0
    }
}

impl Drop for EventSet {
    fn drop(&mut self) {
        let (api, mut values) = (self.api, vec![0; self.count]);
        // SAFETY: the pointers are to our own values. Each call refuses a set in another state.
        unsafe {
            (api.stop)(self.id, values.as_mut_ptr());
            (api.cleanup_eventset)(self.id);
            (api.destroy_eventset)(&mut self.id);
            // A later thread may get this one's id.
            if OPEN_SETS.replace(OPEN_SETS.get() - 1) == 1 {
                (api.unregister_thread)();
            }
        }
    }
}
