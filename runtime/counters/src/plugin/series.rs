//! The values of asynchronous plug-ins, which come with times of their own.

use std::cell::Cell;
use std::sync::{MutexGuard, PoisonError};

use scorep_model::{Counter, Scope, Timing};

use super::{Plugin, abi};
use crate::{Reader, Set, Source};

pub struct Series {
    pub counter: Counter,
    pub scope: Scope,
    /// Times and bits, as the plug-in gave them.
    pub values: Vec<(u64, u64)>,
}

/// A counter that one thread has added.
pub(super) struct Subscription {
    id: i32,
    thread: u32,
    series: Series,
}

impl Plugin {
    fn subscriptions(&self) -> MutexGuard<'_, Vec<Subscription>> {
        self.subscriptions.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Adds the calling thread's asynchronous counters. The set, if any, has no members, and
    /// reading it collects their values.
    pub fn start_series(&'static self, thread: u32) -> Option<Set> {
        if !self.is_responsible || self.timing() != Timing::AnyTime {
            return None;
        }
        let scope = if self.scope == Scope::OwnThread { Scope::Thread(thread) } else { self.scope };
        for counter in &self.counters {
            match self.add_counter(counter) {
                Ok(id) => {
                    let series = Series { counter: counter.clone(), scope, values: Vec::new() };
                    self.subscriptions().push(Subscription { id, thread, series });
                }
                Err(cause) => self.services.leave_out(&counter.name, cause),
            }
        }
        let reader = self.open(thread).ok().filter(|_| self.info.sync == abi::ASYNC_EVENT)?;
        let mut set = Set::new(Timing::AnyTime, scope, thread);
        set.add(&self, reader);
        Some(set)
    }

    /// Takes what the plug-in has for one thread, or for all.
    pub(super) fn collect(&self, thread: Option<u32>) {
        let is_wanted = |it: &&mut Subscription| thread.is_none_or(|thread| thread == it.thread);
        for Subscription { id, series, .. } in self.subscriptions().iter_mut().filter(is_wanted) {
            self.call(|info| {
                let mut list = std::ptr::null_mut();
                // SAFETY: the plug-in gave that id. The list has that length, is from `malloc`,
                // and is ours now.
                unsafe {
                    let count = info.get_all_values?(*id, &mut list) as usize;
                    let values = std::slice::from_raw_parts(list.as_ref().map(|_| list)?, count);
                    series.values.extend(values.iter().map(|value| (value.time, value.bits)));
                    libc::free(list.cast());
                }
                Some(())
            });
        }
    }

    pub(super) fn take_series(&self) -> Vec<Series> {
        self.subscriptions().drain(..).map(|subscription| subscription.series).collect()
    }
}

impl Source for &'static Plugin {
    fn counters(&self) -> &[Counter] {
        &[]
    }

    fn open(&self, thread: u32) -> Result<Box<dyn Reader>, String> {
        Ok(Box::new(Collector { plugin: self, thread, last_time: Cell::new(None) }))
    }

    fn is_foreign(&self) -> bool {
        true
    }
}

struct Collector {
    plugin: &'static Plugin,
    thread: u32,
    last_time: Cell<Option<u64>>,
}

impl Reader for Collector {
    fn read(&self, _values: &mut [u64]) -> bool {
        if !self.plugin.has_ended.load(super::Relaxed) && self.plugin.is_due(&self.last_time) {
            self.plugin.collect(Some(self.thread));
        }
        false
    }
}
