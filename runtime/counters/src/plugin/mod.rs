//! Metric plug-ins: their loading and their life.

mod abi;
mod series;
mod synchronous;

use std::cell::Cell;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, RwLock};
use std::time::Duration;

use scorep_config::Settings;
use scorep_loader::Library;
use scorep_model::{Counter, Scope, Timing};

use self::abi::{Info, Properties};
pub use self::series::Series;
use self::series::Subscription;
use crate::strings::c_string;
use crate::{Services, launcher};

pub struct Plugin {
    name: String,
    info: Info,
    scope: Scope,
    counters: Vec<Counter>,
    services: Services,
    /// Whether this is the process of its host or job that reads the counters.
    is_responsible: bool,
    has_begun: AtomicBool,
    has_ended: AtomicBool,
    /// Every call into the plug-in holds it for reading.
    is_finalized: RwLock<bool>,
    subscriptions: Mutex<Vec<Subscription>>,
}

impl Plugin {
    pub fn load(name: &str, settings: &Settings, services: Services) -> Option<&'static Self> {
        let plugin = Self::start(name, settings, services).inspect_err(|cause| {
            (services.warn)(&format!("the metric plug-in '{name}' is not used\n  cause: {cause}"));
        });
        Some(Box::leak(Box::new(plugin.ok()?)))
    }

    fn start(name: &str, settings: &Settings, services: Services) -> Result<Self, String> {
        let library = Library::open(format!("lib{name}.so"), libc::RTLD_NOW)
            .map_err(|cause| format!("{cause}\n  help: add its directory to LD_LIBRARY_PATH"))?;
        let entry = c_string(&format!("SCOREP_MetricPlugin_{name}_get_info"));
        // SAFETY: that is the type which the header gives the entry point.
        let info = unsafe { library.function::<unsafe extern "C" fn() -> Info>(&entry)?() };
        let (scope, is_responsible) = match info.run_per {
            0 => (Scope::OwnThread, true),
            1 => (Scope::Process, true),
            2 => (Scope::Host, launcher::is_first_of_host()),
            3 => (Scope::Machine, launcher::is_first_of_job()),
            other => return Err(format!("its run_per is {other}, which means nothing")),
        };
        check(&info, settings)?;
        let (variable, tokens) = settings.plugin_events(name);
        if tokens.is_empty() {
            return Err(format!("{variable} names none of its events"));
        }
        // SAFETY: the functions have the header's types, and are called in its order.
        let status = unsafe {
            info.set_clock_function.inspect(|set| set(services.clock));
            info.initialize.map_or(0, |initialize| initialize())
        };
        if status != 0 {
            return Err(format!("its initialize returned {status}"));
        }
        Ok(Self {
            name: name.into(),
            counters: counters_of(&info, &tokens, services),
            info,
            scope,
            services,
            is_responsible,
            has_begun: false.into(),
            has_ended: false.into(),
            is_finalized: false.into(),
            subscriptions: Mutex::default(),
        })
    }

    pub fn scope(&self) -> Scope {
        self.scope
    }

    pub fn timing(&self) -> Timing {
        match self.info.sync {
            abi::STRICTLY_SYNC => Timing::EveryEvent,
            abi::SYNC => Timing::SomeEvents,
            _ => Timing::AnyTime,
        }
    }

    /// Runs `call` unless the plug-in is finalized, or about to be.
    fn call<R>(&self, call: impl FnOnce(&Info) -> Option<R>) -> Option<R> {
        let _alive = self.is_finalized.try_read().ok().filter(|is_finalized| !**is_finalized)?;
        call(&self.info)
    }

    /// Gives the counter's id on the calling thread.
    fn add_counter(&self, counter: &Counter) -> Result<i32, String> {
        // SAFETY: the plug-in is initialised, and gave that name.
        let id = self.call(|info| Some(unsafe { info.add_counter?(abi::lend(&counter.name)) }));
        id.filter(|&id| id >= 0).ok_or_else(|| format!("the plug-in '{}' refused it", self.name))
    }

    /// Whether the plug-in wants to be asked again. If so, this is the `last` time.
    fn is_due(&self, last: &Cell<Option<u64>>) -> bool {
        let now = (self.services.clock)();
        let is_due = last.get().is_none_or(|last| now.saturating_sub(last) >= self.info.delta_t);
        if is_due {
            last.set(Some(now));
        }
        is_due
    }

    fn synchronize(&self, mode: u32) {
        self.call(|info| {
            // Version 0 ends before this function.
            let synchronize = info.synchronize.filter(|_| info.version > 0)?;
            // SAFETY: the plug-in is initialised.
            unsafe { synchronize(self.is_responsible, mode) };
            Some(())
        });
    }

    pub fn begin(&self, with_mpi: bool) {
        if !self.has_begun.swap(true, Relaxed) {
            self.synchronize(if with_mpi { abi::BEGIN_MPP } else { abi::BEGIN });
        }
    }

    fn stop(&self) {
        if !self.has_ended.swap(true, Relaxed) {
            if self.has_begun.load(Relaxed) {
                self.synchronize(abi::END);
            }
            self.collect(None);
        }
    }

    pub fn end(&self) -> Vec<Series> {
        self.stop();
        self.take_series()
    }

    pub fn finalize(&self) {
        self.stop();
        // The plug-in may hang on another thread, or itself be what called `exit`.
        for _ in 0..1000 {
            if let Ok(mut is_finalized) = self.is_finalized.try_write() {
                if !std::mem::replace(&mut *is_finalized, true) {
                    // SAFETY: no other call is running, and none will follow.
                    self.info.finalize.inspect(|finalize| unsafe { finalize() });
                }
                return;
            }
            std::thread::sleep(Duration::from_millis(1));
        }
    }
}

fn check(info: &Info, settings: &Settings) -> Result<(), String> {
    Err(if info.version > abi::VERSION {
        format!("it is for version {} of the interface, and we have {}", info.version, abi::VERSION)
    } else if info.sync > abi::ASYNC {
        format!("its sync is {}, which means nothing", info.sync)
    } else if let Some(function) = info.missing_function() {
        format!("it has no function {function}")
    } else if info.sync >= abi::ASYNC_EVENT && !settings.enable_tracing {
        "it is asynchronous, and only a trace can hold such values\n  \
         help: set SCOREP_ENABLE_TRACING=yes"
            .into()
    } else {
        return Ok(());
    })
}

fn counters_of(info: &Info, tokens: &[String], services: Services) -> Vec<Counter> {
    let mut counters: Vec<Counter> = Vec::new();
    for token in tokens {
        // SAFETY: the plug-in is initialised, and the header says what it returns. The list is
        // never freed, since the plug-in may go on using its strings.
        let found =
            info.get_event_info.map(|get| unsafe { Properties::counters(get(abi::lend(token))) });
        if found.as_ref().is_none_or(Vec::is_empty) {
            services.leave_out(token, "its plug-in does not know it");
        }
        for counter in found.into_iter().flatten() {
            match counter {
                Ok(counter) if counters.iter().any(|known| known.name == counter.name) => {}
                Ok(counter) => counters.push(counter),
                Err(name) => services.leave_out(&name, "its mode or value type means nothing"),
            }
        }
    }
    counters
}
