//! The functions of `SCOREP_User_Functions.h`, if the process has them.

use std::ffi::{CStr, c_char, c_void};
use std::mem::transmute;
use std::ptr::null_mut;
use std::sync::OnceLock;

const COMMON_REGION: u32 = 0;

type Event = unsafe extern "C" fn(handle: *mut c_void);
type Init = unsafe extern "C" fn(
    handle: &mut *mut c_void,
    last_file_name: *mut *const c_char,
    last_file: *mut u32,
    name: *const c_char,
    kind: u32,
    file: *const c_char,
    line: u32,
);

pub struct Runtime {
    init: Init,
    pub enter: Event,
    pub end: Event,
}

/// By this section, `scorep-run` tells the program from a script's other commands.
#[cfg_attr(target_os = "linux", unsafe(link_section = ".scorep_user"))]
static RUNTIME: OnceLock<Option<Runtime>> = OnceLock::new();

impl Runtime {
    #[inline]
    pub fn get() -> Option<&'static Self> {
        RUNTIME.get_or_init(Self::find).as_ref()
    }

    fn find() -> Option<Self> {
        // SAFETY: the header gives the functions these types, and their library is never unloaded.
        unsafe {
            Some(Self {
                init: transmute::<*mut c_void, Option<Init>>(symbol(c"SCOREP_User_RegionInit"))?,
                enter: transmute::<*mut c_void, Option<Event>>(symbol(c"SCOREP_User_RegionEnter"))?,
                end: transmute::<*mut c_void, Option<Event>>(symbol(c"SCOREP_User_RegionEnd"))?,
            })
        }
    }

    pub fn define(&self, name: &CStr, file: &CStr, line: u32) -> Option<*mut c_void> {
        let (mut handle, name, file) = (null_mut(), name.as_ptr(), file.as_ptr());
        // SAFETY: both are C strings, and the header lets the second and third argument be null.
        unsafe {
            (self.init)(&mut handle, null_mut(), null_mut(), name, COMMON_REGION, file, line)
        };
        (!handle.is_null()).then_some(handle)
    }
}

#[cfg(all(target_os = "linux", not(target_feature = "crt-static")))]
fn symbol(name: &CStr) -> *mut c_void {
    const RTLD_DEFAULT: *mut c_void = null_mut();
    unsafe extern "C" {
        fn dlsym(scope: *mut c_void, name: *const c_char) -> *mut c_void;
        safe fn dlerror() -> *const c_char;
    }
    // SAFETY: the name is a C string.
    let address = unsafe { dlsym(RTLD_DEFAULT, name.as_ptr()) };
    // The program must not find our failed look-up there.
    dlerror();
    address
}

#[cfg(not(all(target_os = "linux", not(target_feature = "crt-static"))))]
fn symbol(_: &CStr) -> *mut c_void {
    null_mut()
}
