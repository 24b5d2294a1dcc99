//! Parameters, which are found by their names on every call.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use scorep_core::marks::{Argument, Mark, ParameterName, ParameterText};
use scorep_core::{CallerStack, Thread, remark};
use scorep_model::ParameterType;

use crate::catalogue::Catalogue;
use crate::text::Text;

/// Of names and of values. They are kept to the end of the run.
const MAX_STRINGS: usize = 1_000_000;
const MAX_STRING_BYTES: usize = 256 << 20;

struct Known<T> {
    bytes: Box<[u8]>,
    defined: T,
}

impl<T: Sync> Catalogue<Known<T>> {
    fn of(&self, text: Text, define: impl FnOnce(String) -> T) -> Option<&'static T> {
        static STRINGS: AtomicUsize = AtomicUsize::new(0);
        static BYTES: AtomicUsize = AtomicUsize::new(0);
        let bytes = text.bytes();
        let make = || {
            if STRINGS.fetch_add(1, Relaxed) >= MAX_STRINGS
                || BYTES.fetch_add(bytes.len(), Relaxed) >= MAX_STRING_BYTES
            {
                remark("parameters had too many different strings; new ones are left out", None);
                return None;
            }
            Some(Known { bytes: bytes.into(), defined: define(text.decoded()) })
        };
        Some(&self.get(bytes, |known| *known.bytes == *bytes, make)?.defined)
    }
}

fn record(name: Text, kind: ParameterType, argument: Argument, stack: CallerStack) {
    static NAMES: [Catalogue<Known<ParameterName>>; 3] = [const { Catalogue::new() }; 3];
    if let Some(name) = NAMES[kind as usize].of(name, |name| ParameterName::define(name, kind))
        && let Some(thread) = Thread::current()
    {
        thread.mark(Mark::Parameter(name, argument), stack);
    }
}

#[unsafe(no_mangle)]
extern "C" fn scorep_user_signed_parameter(name: Text, value: i64, stack: CallerStack) {
    record(name, ParameterType::Signed, Argument::Signed(value), stack);
}

#[unsafe(no_mangle)]
extern "C" fn scorep_user_unsigned_parameter(name: Text, value: u64, stack: CallerStack) {
    record(name, ParameterType::Unsigned, Argument::Unsigned(value), stack);
}

#[unsafe(no_mangle)]
extern "C" fn scorep_user_text_parameter(name: Text, value: Text, stack: CallerStack) {
    static VALUES: Catalogue<Known<ParameterText>> = Catalogue::new();
    if let Some(value) = VALUES.of(value, ParameterText::define) {
        record(name, ParameterType::Text, Argument::Text(value), stack);
    }
}
