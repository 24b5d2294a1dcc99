//! The latest values of a thread's counters, which the trace repeats before each enter and leave.

use otf2::{MetricRef, MetricValue};
use scorep_model::{CounterSet, Definition, Mode, Timing};

use crate::counters::Reading;
use crate::{Record, metrics};

#[derive(Clone, Default)]
pub struct Readings {
    sets: Vec<Set>,
    /// Taken while recording was off, and of use from that time on.
    postponed: Option<Box<(u64, Reading)>>,
}

#[derive(Clone)]
struct Set {
    definition: CounterSet,
    metric: MetricRef,
    /// Empty while there are none to write.
    values: Vec<MetricValue>,
}

impl Readings {
    pub fn of<'a>(sets: impl Iterator<Item = &'a CounterSet>) -> Self {
        let set = |definition: &CounterSet| Set {
            metric: MetricRef(super::define(Definition::Counters(definition.clone())).0),
            definition: definition.clone(),
            values: Vec::new(),
        };
        Self { sets: sets.map(set).collect(), postponed: None }
    }

    pub fn is_empty(&self) -> bool {
        self.sets.is_empty()
    }

    pub fn update(&mut self, reading: &Reading) {
        self.postponed = None;
        let mut rest = &reading.values[..];
        for (position, Set { definition, values, .. }) in self.sets.iter_mut().enumerate() {
            let Some(own) = rest.split_off(..definition.members.len()) else { break };
            if !reading.has_set(position) {
                // An occasional value waits for its record.
                values.retain(|_| definition.timing != Timing::EveryEvent);
                continue;
            }
            values.resize(own.len(), MetricValue::U64(0));
            for ((value, counter), &bits) in values.iter_mut().zip(&definition.members).zip(own) {
                // Not every reading has a record, and an increment must get into the next one.
                let bits = match (counter.mode, *value) {
                    (Mode::Increment(_), unwritten) => counter.number.sum(bits_of(unwritten), bits),
                    _ => bits,
                };
                *value = metrics::in_trace(counter.number, bits);
            }
        }
    }

    pub fn postpone(&mut self, time: u64, reading: &Reading) {
        self.postponed = Some(Box::new((time, reading.clone())));
    }

    /// `write` tells whether it had room for the record.
    pub fn write(&mut self, time: u64, mut write: impl FnMut(Record) -> bool) {
        if let Some(due) = self.postponed.take_if(|it| it.0 <= time) {
            self.update(&due.1);
        }
        for set in self.sets.iter_mut().filter(|set| !set.values.is_empty()) {
            if !write(Record::Metric { metric: set.metric, values: &set.values }) {
                super::note_lost_events();
            }
            if set.definition.timing != Timing::EveryEvent {
                set.values.clear();
            }
            for (value, counter) in set.values.iter_mut().zip(&set.definition.members) {
                if matches!(counter.mode, Mode::Increment(_)) {
                    *value = metrics::in_trace(counter.number, 0);
                }
            }
        }
    }
}

fn bits_of(value: MetricValue) -> u64 {
    match value {
        MetricValue::U64(bits) => bits,
        MetricValue::I64(number) => number as u64,
        MetricValue::F64(number) => number.to_bits(),
    }
}
