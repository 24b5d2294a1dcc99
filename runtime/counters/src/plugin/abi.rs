//! The types of `SCOREP_MetricPlugins.h`. Its enums are plain numbers, since any value may come.

use std::ffi::{CString, c_char};

use scorep_model::{Counter, Mode, Number, Origin, Span};

use crate::strings::{c_string, text};

pub const VERSION: u32 = 1;

pub const STRICTLY_SYNC: u32 = 0;
pub const SYNC: u32 = 1;
pub const ASYNC_EVENT: u32 = 2;
pub const ASYNC: u32 = 3;

pub const BEGIN: u32 = 0;
pub const BEGIN_MPP: u32 = 1;
pub const END: u32 = 2;

#[repr(C)]
pub struct Info {
    pub version: u32,
    pub run_per: u32,
    pub sync: u32,
    pub delta_t: u64,
    pub initialize: Option<unsafe extern "C" fn() -> i32>,
    pub finalize: Option<unsafe extern "C" fn()>,
    pub get_event_info: Option<unsafe extern "C" fn(*mut c_char) -> *const Properties>,
    pub add_counter: Option<unsafe extern "C" fn(*mut c_char) -> i32>,
    pub get_current_value: Option<unsafe extern "C" fn(i32) -> u64>,
    pub get_optional_value: Option<unsafe extern "C" fn(i32, *mut u64) -> bool>,
    pub set_clock_function: Option<unsafe extern "C" fn(extern "C" fn() -> u64)>,
    pub get_all_values: Option<unsafe extern "C" fn(i32, *mut *mut TimedValue) -> u64>,
    pub synchronize: Option<unsafe extern "C" fn(bool, u32)>,
    _reserved: [u64; 92],
}

const _: () = assert!(size_of::<Info>() == 832);

#[repr(C)]
pub struct Properties {
    name: *const c_char,
    description: *const c_char,
    mode: u32,
    value_type: u32,
    base: u32,
    exponent: i64,
    unit: *const c_char,
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct TimedValue {
    pub time: u64,
    pub bits: u64,
}

/// A name that a plug-in may change or keep.
pub fn lend(name: &str) -> *mut c_char {
    CString::into_raw(c_string(name))
}

impl Info {
    /// The first function that such a plug-in must have, and lacks.
    pub fn missing_function(&self) -> Option<&'static str> {
        let is_asynchronous = matches!(self.sync, ASYNC_EVENT | ASYNC);
        let needed = [
            ("initialize", self.initialize.is_some()),
            ("finalize", self.finalize.is_some()),
            ("get_event_info", self.get_event_info.is_some()),
            ("add_counter", self.add_counter.is_some()),
            ("get_current_value", self.sync != STRICTLY_SYNC || self.get_current_value.is_some()),
            ("get_optional_value", self.sync != SYNC || self.get_optional_value.is_some()),
            ("get_all_values", !is_asynchronous || self.get_all_values.is_some()),
            ("set_clock_function", !is_asynchronous || self.set_clock_function.is_some()),
        ];
        needed.into_iter().find(|(_, is_there)| !is_there).map(|(name, _)| name)
    }
}

impl Properties {
    /// Each entry of the list, or the name of one that makes no sense.
    ///
    /// # Safety
    /// `list` is null, or ends with an entry whose name is null. Its strings are null or C strings.
    pub unsafe fn counters(mut list: *const Self) -> Vec<Result<Counter, String>> {
        let mut counters = Vec::new();
        // SAFETY: the caller's contract. Only the name of the last entry need exist.
        unsafe {
            while !list.is_null() && !(*list).name.is_null() {
                counters.push((*list).counter().ok_or_else(|| text((*list).name)));
                list = list.add(1);
            }
        }
        counters
    }

    /// # Safety
    /// The strings are null or C strings.
    unsafe fn counter(&self) -> Option<Counter> {
        // SAFETY: the caller's contract.
        let [name, description, unit] =
            [self.name, self.description, self.unit].map(|it| unsafe { text(it) });
        let span = |first: u32| {
            [Span::Point, Span::SinceLast, Span::UntilNext][(self.mode - first) as usize]
        };
        Some(Counter {
            name,
            description,
            origin: Origin::Other,
            mode: match self.mode {
                0 => Mode::Total,
                1..=3 => Mode::Increment(span(1)),
                4..=6 => Mode::Absolute(span(4)),
                7..=9 => Mode::Relative(span(7)),
                _ => return None,
            },
            number: *[Number::Signed, Number::Unsigned, Number::Real]
                .get(self.value_type as usize)?,
            unit: if unit.is_empty() { "#".into() } else { unit },
            exponent: self.exponent,
            is_binary: self.base == 0,
        })
    }
}
