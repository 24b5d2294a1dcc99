//! Gives what the counters grew by between two events to the call path that was open then.
//!
//! A reading waits until the recorder's time reaches its event. So counts go where time does, also
//! when a return is dated back to the range that it overtakes.

use std::collections::VecDeque;

use scorep_model::{Counter, Scope, ThreadKind};

use super::Recorder;
use crate::counters::{Meters, Reading};
use crate::log::{Records, Slot};
use crate::metrics::{self, MetricHandle};
use crate::trace::Readings;

pub(super) struct Counting {
    owner: libc::pthread_t,
    members: Vec<Member>,
    /// With the times of their events.
    waiting: VecDeque<(u64, Reading)>,
    /// Of the last reading applied.
    taken: u64,
}

struct Member {
    counter: Counter,
    metric: MetricHandle,
    set: usize,
    last: Option<u64>,
}

fn this_thread() -> libc::pthread_t {
    // SAFETY: no preconditions.
    unsafe { libc::pthread_self() }
}

impl Counting {
    fn of(meters: &Meters) -> Self {
        let mut members: Vec<Member> = Vec::new();
        for (set, definition) in meters.sets().enumerate() {
            for counter in &definition.members {
                let mut metric = counter.in_profile();
                let is_taken = members.iter().any(|it| it.counter.name == counter.name);
                if is_taken {
                    let is_shared = definition.scope != Scope::OwnThread;
                    metric.name += &match is_shared {
                        true => "_per_process".into(),
                        false => format!("_{}", members.len()),
                    };
                }
                let (counter, metric) = (counter.clone(), metrics::define(metric));
                members.push(Member { counter, metric, set, last: None });
            }
        }
        Self { owner: this_thread(), members, waiting: VecDeque::new(), taken: 0 }
    }
}

impl Recorder {
    fn meters(&self) -> Option<&Meters> {
        self.reader.as_ref()?.log().meters()
    }

    /// The calling thread has just taken the location.
    pub(super) fn begin_counting(&mut self) {
        let Some(meters) = self.meters() else { return };
        let counting = Box::new(Counting::of(meters));
        let readings = crate::trace::is_on().then(|| Readings::of(meters.sets()));
        self.counting = Some(counting);
        if let Some((tracer, readings)) = self.recorded().tracer.as_mut().zip(readings) {
            tracer.count(readings);
        }
        self.count_now(true);
    }

    /// Gives the event that the reading belongs to.
    ///
    /// # Safety
    /// `header`, the slot just taken, is a [`crate::log::Kind::Counters`].
    #[cold]
    pub(super) unsafe fn take_reading(&mut self, header: Slot, records: &mut Records) -> Slot {
        // SAFETY: the caller's contract.
        let (reading, event) = unsafe { records.reading(header) };
        self.await_reading(event.time, reading);
        event
    }

    pub fn await_reading(&mut self, time: u64, reading: Reading) {
        if let Some(counting) = &mut self.counting {
            counting.waiting.push_back((time, reading));
        }
    }

    #[inline(always)]
    pub(super) fn advance_with_counters(&mut self, time: u64) {
        self.advance_to(time);
        if self.counting.is_some() {
            self.apply_readings(self.time);
        }
    }

    /// Only a thread can read its counters. A dying one must run no `foreign` code.
    pub(super) fn count_now(&mut self, foreign: bool) {
        if self.counting.as_ref().is_some_and(|counting| counting.owner == this_thread())
            && let Some(meters) = self.meters().filter(|meters| foreign || !meters.is_foreign())
            && let Some(reading) = meters.read()
        {
            self.await_reading(self.time, reading);
            self.apply_readings(u64::MAX);
        }
    }

    #[inline(never)]
    fn apply_readings(&mut self, until: u64) {
        let Some(mut counting) = self.counting.take() else { return };
        let Counting { members, waiting, taken, .. } = &mut *counting;
        // Outside its regions only the main thread has time, and so counts.
        let is_timed = self.kind == ThreadKind::Main || !self.stack.is_empty();
        let is_paused = self.pause.is_some();
        while let Some((time, reading)) = waiting.front().filter(|(time, _)| *time <= until) {
            // A signal handler's readings overtake the one that it interrupted.
            if reading.taken >= *taken {
                *taken = reading.taken;
                for (member, &bits) in members.iter_mut().zip(&reading.values) {
                    if reading.has_set(member.set)
                        && let Some(amount) = member.counter.amount(member.last.replace(bits), bits)
                        && amount != 0
                        && is_timed
                    {
                        self.stack.add_count(member.metric, amount, self.kind == ThreadKind::Main);
                    }
                }
                match &mut self.recorded().tracer {
                    Some(tracer) if is_paused => tracer.readings().postpone(*time, reading),
                    Some(tracer) => tracer.readings().update(reading),
                    None => {}
                }
            }
            waiting.pop_front();
        }
        self.counting = Some(counting);
    }
}
