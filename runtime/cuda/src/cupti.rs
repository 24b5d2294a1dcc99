//! The functions of CUPTI that we call.

use std::ffi::{CStr, c_char, c_void};
use std::ptr::{null, null_mut};

use scorep_loader::Library;

use crate::abi::*;
use crate::search::{self, Found};

pub type Callback = unsafe extern "C" fn(*mut c_void, u32, u32, *const c_void);
pub type BufferRequest = unsafe extern "C" fn(*mut *mut u8, *mut usize, *mut usize);
pub type BufferReturn = unsafe extern "C" fn(usize, u32, *mut u8, usize, usize);

#[derive(Clone, Copy)]
pub struct Subscriber(*mut c_void);

macro_rules! functions {
    ($($field:ident = $name:literal($($parameter:ty),*);)*) => {
        pub struct Cupti {
            $($field: unsafe extern "C" fn($($parameter),*) -> u32,)*
        }

        impl Cupti {
            fn find_functions(library: Library) -> Result<Self, String> {
                // SAFETY: the types are those of CUPTI's headers.
                unsafe { Ok(Self { $($field: library.function($name)?,)* }) }
            }
        }
    };
}

functions! {
    version = c"cuptiGetVersion"(*mut u32);
    result_name = c"cuptiGetResultString"(u32, *mut *const c_char);
    subscribe = c"cuptiSubscribe"(*mut *mut c_void, Callback, *mut c_void);
    unsubscribe = c"cuptiUnsubscribe"(*mut c_void);
    enable_domain = c"cuptiEnableDomain"(u32, *mut c_void, u32);
    enable_callback = c"cuptiEnableCallback"(u32, *mut c_void, u32, u32);
    callback_name = c"cuptiGetCallbackName"(u32, u32, *mut *const c_char);
    timestamp = c"cuptiGetTimestamp"(*mut u64);
    set_clock = c"cuptiActivityRegisterTimestampCallback"(extern "C" fn() -> u64);
    set_attribute = c"cuptiActivitySetAttribute"(u32, *mut usize, *mut c_void);
    set_buffers = c"cuptiActivityRegisterCallbacks"(BufferRequest, BufferReturn);
    enable_activity = c"cuptiActivityEnable"(u32);
    disable_activity = c"cuptiActivityDisable"(u32);
    next_record = c"cuptiActivityGetNextRecord"(*mut u8, usize, *mut *mut u8);
    dropped = c"cuptiActivityGetNumDroppedRecords"(usize, u32, *mut usize);
    flush = c"cuptiActivityFlushAll"(u32);
}

impl Cupti {
    pub fn bind(found: &Found) -> Result<Self, String> {
        let unsupported = |detail| {
            format!("'{}' is no CUPTI of CUDA 11.8 to 13 ({detail})", found.path.display())
        };
        let cupti = Self::find_functions(found.library).map_err(unsupported)?;
        let mut version = 0;
        // SAFETY: the pointer is to a local.
        let status = unsafe { (cupti.version)(&mut version) };
        // Without a driver, some releases do not even tell their version.
        cupti.check_start("cuptiGetVersion", status)?;
        if !VERSIONS.contains(&version) {
            return Err(unsupported(format!("its version is {version}")));
        }
        Ok(cupti)
    }

    fn check(&self, function: &str, status: u32) -> Result<(), String> {
        if status == CUPTI_SUCCESS {
            return Ok(());
        }
        // SAFETY: CUPTI gives a constant string or none.
        let name = unsafe { text(|name| (self.result_name)(status, name)) };
        Err(format!("{function} gave {}", name.map_or(format!("error {status}"), String::from)))
    }

    /// Like [`Self::check`], for the calls that show whether CUPTI can work here at all.
    fn check_start(&self, function: &str, status: u32) -> Result<(), String> {
        self.check(function, status).map_err(|detail| {
            if status == CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED {
                "another tool, such as Nsight or cuda-gdb, holds CUPTI; run without it".into()
            } else if search::driver().is_err() {
                format!("there is no NVIDIA driver, libcuda.so.1 ({detail})")
            } else {
                format!("CUPTI does not start; the driver may be too old for it ({detail})")
            }
        })
    }

    pub fn subscribe(&self, callback: Callback) -> Result<Subscriber, String> {
        let mut handle = null_mut();
        // SAFETY: the pointer is to a local, and the callback is never unloaded.
        let status = unsafe { (self.subscribe)(&mut handle, callback, null_mut()) };
        self.check_start("cuptiSubscribe", status).map(|()| Subscriber(handle))
    }

    pub fn unsubscribe(&self, subscriber: Subscriber) {
        // SAFETY: the handle came from `subscribe`.
        unsafe { (self.unsubscribe)(subscriber.0) };
    }

    pub fn enable_domain(&self, subscriber: Subscriber, domain: u32) -> Result<(), String> {
        // SAFETY: the handle came from `subscribe`.
        self.check("cuptiEnableDomain", unsafe { (self.enable_domain)(1, subscriber.0, domain) })
    }

    pub fn enable_callback(&self, to: Subscriber, domain: u32, id: u32) -> Result<(), String> {
        // SAFETY: the handle came from `subscribe`.
        self.check("cuptiEnableCallback", unsafe { (self.enable_callback)(1, to.0, domain, id) })
    }

    pub fn callback_name(&self, domain: u32, id: u32) -> Option<&'static str> {
        // SAFETY: CUPTI checks the numbers, and gives a constant string or none.
        unsafe { text(|name| (self.callback_name)(domain, id, name)) }
    }

    pub fn timestamp(&self) -> u64 {
        let mut time = 0;
        // SAFETY: the pointer is to a local.
        unsafe { (self.timestamp)(&mut time) };
        time
    }

    /// Must come before any activity is enabled. Says whether CUPTI has accepted the clock.
    pub fn set_clock(&self, nanoseconds: extern "C" fn() -> u64) -> bool {
        // SAFETY: the function is never unloaded.
        unsafe { (self.set_clock)(nanoseconds) == CUPTI_SUCCESS }
    }

    /// Must come before any activity is enabled.
    pub fn set_buffers(&self, request: BufferRequest, done: BufferReturn) -> Result<(), String> {
        // A buffer of its own would keep a quiet thread's records back until the end. Releases
        // that refuse the attribute have no such buffers.
        let attribute = CUPTI_ACTIVITY_ATTR_PER_THREAD_ACTIVITY_BUFFER;
        let (mut size, mut off) = (1, 0_u8);
        // SAFETY: the pointers are to locals of that size, and the callbacks are never unloaded.
        let status = unsafe {
            (self.set_attribute)(attribute, &mut size, (&raw mut off).cast());
            (self.set_buffers)(request, done)
        };
        self.check_start("cuptiActivityRegisterCallbacks", status)
    }

    pub fn enable_activity(&self, kind: u32) -> Result<(), String> {
        // SAFETY: no preconditions.
        self.check_start("cuptiActivityEnable", unsafe { (self.enable_activity)(kind) })
    }

    pub fn disable_activity(&self, kind: u32) {
        // SAFETY: no preconditions.
        unsafe { (self.disable_activity)(kind) };
    }

    /// Where the records start, and whether an unfinished one ended the list early.
    ///
    /// # Safety
    /// CUPTI has returned the buffer with that many valid bytes.
    pub unsafe fn records(&self, buffer: *mut u8, valid: usize) -> (Vec<*const u8>, bool) {
        let (mut records, mut record) = (Vec::new(), null_mut());
        loop {
            // SAFETY: the caller's contract; `record` is null or what the last call gave.
            match unsafe { (self.next_record)(buffer, valid, &mut record) } {
                CUPTI_SUCCESS => records.push(record.cast_const()),
                status => return (records, status != CUPTI_ERROR_MAX_LIMIT_REACHED),
            }
        }
    }

    /// How many records CUPTI has dropped since the last call.
    pub fn take_dropped(&self) -> u64 {
        let mut count = 0;
        // SAFETY: the pointer is to a local. A null context means the one global queue.
        unsafe { (self.dropped)(0, 0, &mut count) };
        count as u64
    }

    /// Has buffers returned: with `force`, also those with unfinished records. Of CUPTI's
    /// callbacks, only those of API calls may do this.
    pub fn flush(&self, force: bool) -> Result<(), String> {
        let flags = if force { CUPTI_ACTIVITY_FLAG_FLUSH_FORCED } else { 0 };
        // SAFETY: no preconditions.
        self.check("cuptiActivityFlushAll", unsafe { (self.flush)(flags) })
    }
}

/// # Safety
/// When `query` succeeds, it has stored null or a constant C string.
unsafe fn text(query: impl FnOnce(*mut *const c_char) -> u32) -> Option<&'static str> {
    let mut text = null();
    let is_there = query(&mut text) == CUPTI_SUCCESS && !text.is_null();
    // SAFETY: the caller's contract.
    is_there.then(|| unsafe { CStr::from_ptr(text) })?.to_str().ok()
}
