//! From the settings to the counters of this process.

use scorep_config::Settings;
use scorep_model::{Scope, Timing};

use crate::papi::Papi;
use crate::plugin::{Plugin, Series};
use crate::{Instruments, MAX_COUNTERS, Services, Set, Source, perf, rusage};

/// Sources whose counters make one set on a thread.
struct Group {
    timing: Timing,
    scope: Scope,
    sources: Vec<Box<dyn Source>>,
}

pub struct Sources {
    groups: Vec<Group>,
    plugins: Vec<&'static Plugin>,
    services: Services,
}

impl Sources {
    /// Tries each counter, and warns of those that it leaves out.
    pub fn new(settings: &Settings, services: Services) -> Self {
        let asked = settings.counters();
        let load = |name: &&str| Plugin::load(name, settings, services);
        let plugins: Vec<_> = asked.plugins.iter().filter_map(load).collect();
        let papi = Papi::on_demand(settings.papi_library.as_deref());

        // Site checks know the members of this set by their numbers, which follow from this order.
        let mut of_thread = papi.sources(&asked.per_thread.papi, services);
        of_thread.extend(rusage::source(&asked.per_thread.rusage, Scope::OwnThread, services));
        let mut further = Vec::new();
        for plugin in &plugins {
            for source in plugin.sources() {
                match (plugin.timing(), plugin.scope()) {
                    (Timing::EveryEvent, Scope::OwnThread) => of_thread.push(source),
                    (timing, scope) => further.push(Group { timing, scope, sources: vec![source] }),
                }
            }
        }
        of_thread.extend(perf::source(&asked.per_thread.perf, Scope::OwnThread, services));

        let mut of_process = papi.sources(&asked.per_process.papi, services);
        of_process.extend(rusage::source(&asked.per_process.rusage, Scope::Process, services));
        of_process.extend(perf::source(&asked.per_process.perf, Scope::Process, services));

        let groups = [(Scope::OwnThread, of_thread), (Scope::Process, of_process)]
            .map(|(scope, sources)| Group { timing: Timing::EveryEvent, scope, sources });
        let mut groups: Vec<_> = groups.into_iter().chain(further).collect();
        keep_what_fits(&mut groups, services);
        Self { groups, plugins, services }
    }

    /// Starts the counters of the calling thread, whose location has the index `thread`. `None` if
    /// there is nothing to read at its events.
    pub fn open(&self, thread: u32, is_main: bool) -> Option<Instruments> {
        let mut sets = Vec::new();
        for group in self.groups.iter().filter(|it| is_main || it.scope == Scope::OwnThread) {
            let mut set = Set::new(group.timing, group.scope, thread);
            for source in &group.sources {
                match source.open(thread) {
                    Ok(reader) => set.add(&**source, reader),
                    Err(cause) => self.report_unopened(&**source, is_main, &cause),
                }
            }
            sets.extend((!set.is_empty()).then_some(set));
        }
        for plugin in self.plugins.iter().filter(|it| is_main || it.scope() == Scope::OwnThread) {
            sets.extend(plugin.start_series(thread));
        }
        Instruments::new(sets)
    }

    fn report_unopened(&self, source: &dyn Source, is_main: bool, cause: &str) {
        let place = if is_main { "the main thread" } else { "some threads" };
        for counter in source.counters() {
            let name = &counter.name;
            (self.services.warn)(&format!(
                "the counter '{name}' is not recorded on {place}\n  cause: {cause}"
            ));
        }
    }

    /// Tells the plug-ins that the measurement begins, which under MPI is when that has started.
    pub fn begin(&self, with_mpi: bool) {
        self.plugins.iter().for_each(|plugin| plugin.begin(with_mpi));
    }

    /// Tells them that it ends, and takes the values that they have measured on their own.
    pub fn end(&self) -> Vec<Series> {
        perf::report_flaws(self.services);
        self.plugins.iter().flat_map(|plugin| plugin.end()).collect()
    }

    /// The plug-ins' counters stand still from here on. [`Self::end`] may still follow.
    pub fn finalize_plugins(&self) {
        self.plugins.iter().for_each(|plugin| plugin.finalize());
    }
}

fn keep_what_fits(groups: &mut [Group], services: Services) {
    let mut room = MAX_COUNTERS;
    let mut fits = |source: &dyn Source| {
        let left = room.checked_sub(source.counters().len());
        room = left.unwrap_or(room);
        for counter in source.counters().iter().filter(|_| left.is_none()) {
            let cause = format_args!("a thread can read at most {MAX_COUNTERS} counters");
            services.leave_out(&counter.name, cause);
        }
        left.is_some()
    };
    groups.iter_mut().for_each(|group| group.sources.retain(|source| fits(&**source)));
}
