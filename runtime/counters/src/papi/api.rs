//! The few functions of `papi.h` that we call. They are the same from PAPI 5 on.

use std::ffi::{c_char, c_int, c_ulong};
use std::path::Path;

use scorep_loader::Library;
use scorep_model::{Counter, Mode, Number, Origin, Span};

use crate::strings::{c_string, text};

const NAMES: [&str; 8] = [
    "libpapi.so",
    "libpapi.so.7.2",
    "libpapi.so.7.1",
    "libpapi.so.7.0",
    "libpapi.so.7",
    "libpapi.so.6.0",
    "libpapi.so.5.7",
    "libpapi.so.5",
];
const INVALID_ARGUMENT: c_int = -1;
pub const NO_SET: c_int = -1;

type ThreadId = unsafe extern "C" fn() -> c_ulong;

macro_rules! functions {
    ($($name:ident($($argument:ty),*) -> $result:ty;)*) => {
        #[derive(Clone, Copy)]
        pub struct Api {
            $(pub $name: unsafe extern "C" fn($($argument),*) -> $result,)*
        }

        impl Api {
            fn find(library: Library) -> Result<Self, String> {
                // SAFETY: the types are those of the header.
                unsafe {
                    Ok(Self { $($name: library.function(&c_string(concat!("PAPI_", stringify!($name))))?,)* })
                }
            }
        }
    };
}

functions! {
    library_init(c_int) -> c_int;
    thread_init(ThreadId) -> c_int;
    register_thread() -> c_int;
    unregister_thread() -> c_int;
    strerror(c_int) -> *const c_char;
    event_name_to_code(*const c_char, *mut c_int) -> c_int;
    get_event_info(c_int, *mut EventInfo) -> c_int;
    create_eventset(*mut c_int) -> c_int;
    add_event(c_int, c_int) -> c_int;
    start(c_int) -> c_int;
    read(c_int, *mut u64) -> c_int;
    stop(c_int, *mut u64) -> c_int;
    cleanup_eventset(c_int) -> c_int;
    destroy_eventset(*mut c_int) -> c_int;
}

/// `PAPI_event_info_t`.
#[repr(C)]
pub struct EventInfo {
    _code_and_symbol: [u32; 257],
    _short_description: [c_char; 64],
    description: [c_char; 1024],
    component: c_int,
    unit: [c_char; 64],
    _location: c_int,
    data_type: c_int,
    value_type: c_int,
    time_scope: c_int,
    /// Several times what any release has.
    _rest: [u8; 32 << 10],
}

#[derive(Clone, Copy)]
pub struct Event {
    pub code: c_int,
    pub component: c_int,
}

impl Api {
    pub fn load(path: Option<&Path>) -> Result<Self, String> {
        if Library::PROGRAM.address(c"PAPI_start").is_some() {
            // A thread can run one event set per component, and that must be the program's.
            return Err("the program is linked with PAPI, and its own calls would fail".into());
        }
        let library = match path {
            Some(path) => Library::open(path, libc::RTLD_NOW)?,
            None => NAMES.iter().find_map(|name| Library::open(name, libc::RTLD_NOW).ok()).ok_or(
                "libpapi.so is neither on the loader's path nor named by SCOREP_PAPI_LIBRARY",
            )?,
        };
        let api = Self::find(library)?;
        // It accepts only its own version, and has no call that tells it.
        let versions =
            (5..=15).flat_map(|major| (0..=15).map(move |minor| major << 24 | minor << 16));
        // SAFETY: neither call has preconditions, and `pthread_self` has that type.
        unsafe {
            let mut results = versions.map(|version| (api.library_init)(version));
            let result = results.find(|&result| result != INVALID_ARGUMENT);
            api.check(result.ok_or("this version of PAPI is not known")?)?;
            api.check((api.thread_init)(libc::pthread_self))?;
        }
        Ok(api)
    }

    pub fn check(&self, result: c_int) -> Result<(), String> {
        // SAFETY: it gives a C string or null.
        let cause = || format!("PAPI says \"{}\"", unsafe { text((self.strerror)(result)) });
        if result < 0 { Err(cause()) } else { Ok(()) }
    }

    pub fn describe(&self, name: &str) -> Result<(Event, Counter), String> {
        let (mut code, mut info) = (0, Box::<EventInfo>::new_uninit());
        // SAFETY: the pointers are to our own values, for which zeros are valid. PAPI ends its
        // strings within their arrays.
        let (info, description, unit) = unsafe {
            info.as_mut_ptr().write_bytes(0, 1);
            // PAPI 7 crashes on an unknown name from a thread that it does not know.
            self.check((self.register_thread)())?;
            self.check((self.event_name_to_code)(c_string(name).as_ptr(), &mut code))?;
            self.check((self.get_event_info)(code, info.as_mut_ptr()))?;
            let info = info.assume_init();
            let (description, unit) = (text(info.description.as_ptr()), text(info.unit.as_ptr()));
            (info, description, unit)
        };
        let mode = match (info.value_type, info.time_scope) {
            (0, 0) => Mode::Total,
            (0, 1) => Mode::Increment(Span::SinceLast),
            (_, 2) => Mode::Absolute(Span::UntilNext),
            _ => Mode::Absolute(Span::Point),
        };
        // PAPI calls every count signed.
        let number = if info.data_type == 2 { Number::Real } else { Number::Unsigned };
        let unit = if unit.is_empty() { "#".into() } else { unit };
        let counter =
            Counter { mode, number, unit, ..Counter::total(Origin::Papi, name, &description) };
        Ok((Event { code, component: info.component }, counter))
    }
}
