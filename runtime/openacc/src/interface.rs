//! The types and numbers of `acc_prof.h`. Each structure says how much of it is valid.

use std::borrow::Cow;
use std::ffi::{CStr, c_char, c_int, c_void};
use std::mem::offset_of;

/// `acc_event_t`. The end of an activity follows its start.
pub type Event = c_int;

pub const DEVICE_INIT: Event = 1;
pub const DEVICE_SHUTDOWN: Event = 3;
pub const ALLOC: Event = 8;
pub const FREE: Event = 9;
pub const ENTER_DATA: Event = 10;
pub const EXIT_DATA: Event = 12;
pub const UPDATE: Event = 14;
pub const COMPUTE: Event = 16;
pub const LAUNCH: Event = 18;
pub const UPLOAD: Event = 20;
pub const DOWNLOAD: Event = 22;
pub const WAIT: Event = 24;

/// `acc_reg`.
pub const REGISTER: c_int = 0;

pub type Callback = extern "C" fn(ProfInfo, EventInfo, api_info: *const c_void);
pub type Register = unsafe extern "C" fn(Event, Callback, c_int);

#[repr(C)]
struct RawProfInfo {
    event_type: Event,
    valid_bytes: c_int,
    version_device_and_thread: [c_int; 4],
    queues: [isize; 2],
    src_file: *const c_char,
    func_name: *const c_char,
    line_no: c_int,
    end_line_no: c_int,
}

/// `acc_data_event_info`. Other events share the fields up to `tool_info`.
#[repr(C)]
struct RawEventInfo {
    event_type: Event,
    valid_bytes: c_int,
    parent_construct: c_int,
    implicit: c_int,
    tool_info: *const c_void,
    var_name: *const c_char,
    bytes: usize,
}

/// `acc_prof_info *`. Only the runtime makes one.
#[repr(transparent)]
pub struct ProfInfo(*const RawProfInfo);

/// `acc_event_info *`. Only the runtime makes one.
#[repr(transparent)]
pub struct EventInfo(*const RawEventInfo);

impl ProfInfo {
    pub fn file_and_line(&self) -> Option<(Cow<'_, str>, u32)> {
        let needed = offset_of!(RawProfInfo, end_line_no) as c_int;
        // SAFETY: only valid bytes are read, and the file is null or a C string.
        unsafe {
            if self.0.is_null() || (*self.0).valid_bytes < needed || (*self.0).src_file.is_null() {
                return None;
            }
            let line = u32::try_from((*self.0).line_no).ok().filter(|&line| line != 0)?;
            Some((CStr::from_ptr((*self.0).src_file).to_string_lossy(), line))
        }
    }
}

impl EventInfo {
    fn has_bytes_up_to(&self, end: usize) -> bool {
        // SAFETY: every event has this field.
        !self.0.is_null() && unsafe { (*self.0).valid_bytes } >= end as c_int
    }

    /// If not, a call such as `acc_copyin` caused it.
    pub fn is_of_directive(&self) -> bool {
        const RUNTIME_API: c_int = 15;
        self.has_bytes_up_to(offset_of!(RawEventInfo, implicit))
            // SAFETY: checked above.
            && unsafe { (*self.0).parent_construct } != RUNTIME_API
    }

    /// Only for data events.
    pub fn bytes(&self) -> Option<u64> {
        // SAFETY: the field is among the valid bytes.
        self.has_bytes_up_to(size_of::<RawEventInfo>()).then(|| unsafe { (*self.0).bytes } as u64)
    }
}
