//! The counters of plug-ins that are asked for their current value.

use std::cell::Cell;

use scorep_model::{Counter, Mode, Timing};

use super::Plugin;
use crate::{Reader, Source};

impl Plugin {
    /// One for each counter that is read at events.
    pub fn sources(&'static self) -> impl Iterator<Item = Box<dyn Source>> {
        let is_read = self.is_responsible && self.timing() != Timing::AnyTime;
        let counters = self.counters.iter().filter(move |_| is_read);
        counters.map(move |counter| Box::new(Offered { plugin: self, counter }) as _)
    }
}

#[derive(Clone, Copy)]
struct Offered {
    plugin: &'static Plugin,
    counter: &'static Counter,
}

impl Source for Offered {
    fn counters(&self) -> &[Counter] {
        std::slice::from_ref(self.counter)
    }

    fn open(&self, _thread: u32) -> Result<Box<dyn Reader>, String> {
        let id = self.plugin.add_counter(self.counter)?;
        Ok(match self.plugin.timing() {
            Timing::EveryEvent => Box::new(Strict { offered: *self, id, last: Cell::new(None) }),
            _ => Box::new(Optional { plugin: self.plugin, id, last_time: Cell::new(None) }),
        })
    }

    fn is_foreign(&self) -> bool {
        true
    }
}

struct Strict {
    offered: Offered,
    id: i32,
    /// What it reads once the plug-in is finalized, so that the rest of its set goes on.
    last: Cell<Option<u64>>,
}

impl Reader for Strict {
    fn read(&self, values: &mut [u64]) -> bool {
        let Offered { plugin, counter } = self.offered;
        // SAFETY: the plug-in gave that id to this thread.
        let current = plugin.call(|info| Some(unsafe { info.get_current_value?(self.id) }));
        if let Some(bits) = current {
            self.last.set(Some(if matches!(counter.mode, Mode::Increment(_)) { 0 } else { bits }));
        }
        current.or(self.last.get()).map(|bits| values.fill(bits)).is_some()
    }
}

struct Optional {
    plugin: &'static Plugin,
    id: i32,
    last_time: Cell<Option<u64>>,
}

impl Reader for Optional {
    fn read(&self, values: &mut [u64]) -> bool {
        let [value] = values else { return false };
        // SAFETY: the plug-in gave that id to this thread, and there is room for the value.
        let ask = |info: &super::Info| Some(unsafe { info.get_optional_value?(self.id, value) });
        self.plugin.is_due(&self.last_time) && self.plugin.call(ask) == Some(true)
    }
}
