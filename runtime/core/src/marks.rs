//! What a program says of itself besides its regions: parameters, readings, rewinds and topologies.

use std::sync::Mutex;

use otf2::{MetricRef, MetricValue, ParameterRef, StringRef};
use scorep_model::{Definition, Labels, Metric, ParameterType, RegionId, ThreadKind, Topology};
use scorep_model::{ParameterValue, ValueType};

use crate::log::{Kind, Slot};
use crate::metrics::{self, MetricHandle};
use crate::{CallerStack, Event, Record, Thread, lock, trace};

static LABELS: Mutex<Labels> = Mutex::new(Labels::new());

/// Changes what the results say of groups and topologies. Call it within [`crate::contain`].
pub fn label<R>(change: impl FnOnce(&mut Labels) -> R) -> R {
    change(&mut lock(&LABELS))
}

/// Puts the calling thread at `position` of the topology with that index in the [`Labels`]. Call it
/// within [`crate::contain`].
pub fn place(thread: Thread, topology: usize, position: Vec<u32>) {
    let kind: ThreadKind = thread.log().location.lock().kind().clone();
    label(|labels| {
        let Topology { places, .. } = &mut labels.topologies[topology];
        places.insert(kind, position);
    });
}

/// A parameter of one name and type. Its address identifies it.
#[derive(Debug)]
pub struct ParameterName {
    pub(crate) name: String,
    in_trace: ParameterRef,
}

impl ParameterName {
    /// Call it within [`crate::contain`].
    pub fn define(name: String, kind: ParameterType) -> Self {
        Self {
            in_trace: ParameterRef(in_trace(|| Definition::Parameter(name.clone(), kind))),
            name,
        }
    }
}

/// A parameter's value that is a string. Its address identifies it.
#[derive(Debug)]
pub struct ParameterText {
    text: String,
    in_trace: StringRef,
}

impl ParameterText {
    /// Call it within [`crate::contain`].
    pub fn define(text: String) -> Self {
        Self { in_trace: StringRef(in_trace(|| Definition::Text(text.clone()))), text }
    }
}

fn in_trace(definition: impl FnOnce() -> Definition) -> u32 {
    if trace::is_on() { trace::define(definition()).0 } else { 0 }
}

#[derive(Clone, Copy, Debug)]
pub enum Argument {
    Signed(i64),
    Unsigned(u64),
    Text(&'static ParameterText),
}

impl Argument {
    /// Tells the values of one parameter apart.
    pub(crate) fn bits(self) -> u64 {
        match self {
            Self::Signed(value) => value as u64,
            Self::Unsigned(value) => value,
            Self::Text(text) => std::ptr::from_ref(text) as u64,
        }
    }

    pub(crate) fn value(self) -> ParameterValue {
        match self {
            Self::Signed(value) => ParameterValue::Signed(value),
            Self::Unsigned(value) => ParameterValue::Unsigned(value),
            Self::Text(text) => ParameterValue::Text(text.text.clone()),
        }
    }

    pub(crate) fn record(self, name: &ParameterName) -> Record<'static> {
        let parameter = name.in_trace;
        match self {
            Self::Signed(value) => Record::ParameterInt { parameter, value },
            Self::Unsigned(value) => Record::ParameterUnsignedInt { parameter, value },
            Self::Text(text) => Record::ParameterString { parameter, value: text.in_trace },
        }
    }
}

/// A metric whose readings the profile adds up and the trace lists.
#[derive(Clone, Copy, Debug)]
pub struct Gauge {
    pub(crate) in_profile: MetricHandle,
    pub(crate) in_trace: MetricRef,
}

impl Gauge {
    /// Call it within [`crate::contain`].
    pub fn define(metric: Metric) -> Self {
        let in_trace = MetricRef(in_trace(|| Definition::Gauge(metric.clone())));
        Self { in_profile: metrics::define(metric), in_trace }
    }

    pub fn value_type(self) -> ValueType {
        self.in_profile.value_type
    }

    pub(crate) fn value(self, bits: u64) -> MetricValue {
        metrics::in_trace(self.value_type().number(), bits)
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Mark {
    /// Of the innermost open region.
    Parameter(&'static ParameterName, Argument),
    /// In the bits of the gauge's type.
    Reading(Gauge, u64),
    /// A place that the trace may return to.
    RewindPoint(RegionId),
    RewindCheck {
        point: RegionId,
        discard: bool,
    },
}

impl Thread {
    #[inline]
    pub fn mark(self, mark: Mark, stack: CallerStack) {
        self.append_payload(Slot::new(Kind::Payload, 0, stack.address()), Event::Mark(mark));
    }
}
