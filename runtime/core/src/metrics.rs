//! The metrics that this process has met, besides those of every profile.

use std::sync::atomic::AtomicU64;
use std::sync::{LazyLock, Mutex, OnceLock};

use otf2::MetricValue;
use scorep_model::{Metric, MetricId, Number, ValueType};

use crate::interner::Interner;
use crate::{Event, contain, lock};

pub static BYTES_PUT: StaticMetric =
    StaticMetric::bytes("bytes_put", "Bytes put into remote memory");
pub static BYTES_GET: StaticMetric =
    StaticMetric::bytes("bytes_get", "Bytes got from remote memory");
pub static IO_BYTES_READ: StaticMetric =
    StaticMetric::bytes("io_bytes_read", "Bytes read from files");
pub static IO_BYTES_WRITTEN: StaticMetric =
    StaticMetric::bytes("io_bytes_written", "Bytes written to files");
pub(crate) static INTERRUPTIONS: StaticMetric = StaticMetric::new(
    "interruptions",
    "Pieces of visits that went on, and are counted, in another call path",
    "occ",
    ValueType::Count,
);
/// `scorep-score` needs it for the size of a trace.
pub(crate) static READINGS: StaticMetric = StaticMetric::new(
    "user_metric_values",
    "Values given to user metrics",
    "occ",
    ValueType::Count,
);

static TABLE: LazyLock<Mutex<Interner<Metric>>> = LazyLock::new(Mutex::default);

/// A defined metric.
#[derive(Clone, Copy, Debug)]
pub struct MetricHandle {
    pub(crate) id: MetricId,
    pub(crate) value_type: ValueType,
}

/// A count that belongs to one call path, and that any thread may change later. The results show
/// what it holds when they are taken.
pub type Balance = &'static AtomicU64;

/// Asks for the [`Balance`] of a call path, which is known only once the log is applied.
#[derive(Clone, Copy, Debug)]
pub struct Claim {
    pub(crate) metric: MetricId,
    pub(crate) token: [usize; 2],
    pub(crate) settle: fn([usize; 2], Balance),
}

/// Gives equal metrics the same handle. Call it within [`contain`].
pub fn define(metric: Metric) -> MetricHandle {
    MetricHandle { value_type: metric.value_type, id: MetricId(lock(&TABLE).number(metric)) }
}

pub(crate) fn all() -> Vec<Metric> {
    lock(&TABLE).items.clone()
}

pub(crate) fn in_trace(number: Number, bits: u64) -> MetricValue {
    match number {
        Number::Unsigned => MetricValue::U64(bits),
        Number::Signed => MetricValue::I64(bits as i64),
        Number::Real => MetricValue::F64(f64::from_bits(bits)),
    }
}

/// A metric that an adapter knows at compile time, and that is defined on first use.
pub struct StaticMetric {
    name: &'static str,
    description: &'static str,
    unit: &'static str,
    value_type: ValueType,
    handle: OnceLock<Option<MetricHandle>>,
}

impl StaticMetric {
    pub const fn new(
        name: &'static str,
        description: &'static str,
        unit: &'static str,
        value_type: ValueType,
    ) -> Self {
        Self { name, description, unit, value_type, handle: OnceLock::new() }
    }

    pub const fn bytes(name: &'static str, description: &'static str) -> Self {
        Self::new(name, description, "bytes", ValueType::Count)
    }

    /// The event that has `settle` called with `token` and the innermost open region's balance.
    /// That happens in a batch, perhaps on another thread, so it may take only leaf locks.
    #[inline]
    pub fn claim(&self, token: [usize; 2], settle: fn([usize; 2], Balance)) -> Event {
        match self.amount(0) {
            Event::Amount { metric, .. } => {
                Event::Claim(Claim { metric: metric.id, token, settle })
            }
            nothing => nothing,
        }
    }

    /// The event that adds `bits` to the innermost open region.
    #[inline]
    pub fn amount(&self, bits: u64) -> Event {
        let handle = self.handle.get_or_init(|| {
            contain(|| {
                define(Metric {
                    name: self.name.into(),
                    description: self.description.into(),
                    unit: self.unit.into(),
                    value_type: self.value_type,
                })
            })
        });
        handle.map_or(Event::Transfer { sent: 0, received: 0 }, |metric| Event::Amount {
            metric,
            bits,
        })
    }
}
