//! User metrics. A handle is an index plus one.

use std::hint::black_box;
use std::sync::{Mutex, OnceLock};

use scorep_core::marks::{Gauge, Mark};
use scorep_core::{CallerStack, Thread, lock, remark};
use scorep_model::{Metric, Number, ValueType};

use crate::prepare;
use crate::text::Text;

const MAX_METRICS: usize = 4096;
const INVALID: u32 = 0;
/// The handle of a metric that was refused, which has been said.
const REFUSED: u32 = u32::MAX;

static GAUGES: [OnceLock<Gauge>; MAX_METRICS] = [const { OnceLock::new() }; MAX_METRICS];

#[unsafe(no_mangle)]
extern "C" fn scorep_user_define_metric(name: Text, unit: Text, kind: u32) -> u32 {
    static DEFINED: Mutex<Vec<Metric>> = Mutex::new(Vec::new());
    let define = || {
        let name = name.decoded();
        let types = [ValueType::SignedCount, ValueType::Count, ValueType::Real];
        let Some(&value_type) = types.get(kind as usize) else {
            remark("user metrics of an unknown type are left out", Some(&name));
            return REFUSED;
        };
        let mut defined = lock(&DEFINED);
        let known = defined.iter().position(|it| it.name == name && it.value_type == value_type);
        let index = known.unwrap_or(defined.len());
        if index == MAX_METRICS {
            remark(&format!("user metrics beyond the first {MAX_METRICS} are left out"), None);
            return REFUSED;
        }
        GAUGES[index].get_or_init(|| {
            let metric =
                Metric { name, description: String::new(), unit: unit.decoded(), value_type };
            defined.push(metric.clone());
            Gauge::define(metric)
        });
        index as u32 + 1
    };
    prepare(define).unwrap_or(INVALID)
}

/// The value comes in all three types, and the metric's own is taken.
fn record(handle: u32, (signed, unsigned, real): (i64, u64, f64), stack: CallerStack) {
    if handle == INVALID {
        prepare(|| remark("values of a user metric that was not yet defined are left out", None));
    } else if let Some(&gauge) = GAUGES.get(handle as usize - 1).and_then(OnceLock::get)
        && let Some(thread) = Thread::current()
    {
        let bits = match gauge.value_type().number() {
            Number::Signed => signed as u64,
            Number::Unsigned => unsigned,
            Number::Real => real.to_bits(),
        };
        thread.mark(Mark::Reading(gauge, bits), stack);
    }
}

/// A conversion may raise a floating-point exception, which the program must not see. `black_box`
/// keeps the compiler from moving it out of here.
fn convert(handle: u32, values: impl FnOnce() -> (i64, u64, f64), stack: CallerStack) {
    scorep_core::contain(values).into_iter().for_each(|values| record(handle, values, stack));
}

#[unsafe(no_mangle)]
extern "C" fn scorep_user_signed_metric(handle: u32, value: i64, stack: CallerStack) {
    convert(handle, || black_box((value, value.max(0) as u64, black_box(value) as f64)), stack);
}

#[unsafe(no_mangle)]
extern "C" fn scorep_user_unsigned_metric(handle: u32, value: u64, stack: CallerStack) {
    let signed = value.try_into().unwrap_or(i64::MAX);
    convert(handle, || black_box((signed, value, black_box(value) as f64)), stack);
}

#[unsafe(no_mangle)]
extern "C" fn scorep_user_real_metric(handle: u32, value: f64, stack: CallerStack) {
    convert(handle, || black_box((black_box(value) as i64, black_box(value) as u64, value)), stack);
}
