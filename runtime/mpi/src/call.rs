//! One call of the program: its arguments, and the way on to the real function.
//!
//! Decoders name arguments by their position in the MPI standard. Every read of the program's
//! memory rests on that: the position holds what the standard says, for the function's shape.

use std::ffi::{CStr, c_char, c_int};
use std::mem::transmute;

use scorep_core::{Event, Record, Thread, trace};

use crate::library::Library;
use crate::{Code, Handle, SUCCESS};

/// The most that any MPI function takes. Those past a function's own are arbitrary.
pub type Arguments = [usize; 13];

/// The real function with the program's arguments.
pub struct Real<'a> {
    address: usize,
    arguments: &'a mut Arguments,
}

impl<'a> Real<'a> {
    /// # Safety
    /// `address` is an MPI function, and the program called it with `arguments`.
    #[inline]
    pub unsafe fn new(address: usize, arguments: &'a mut Arguments) -> Self {
        Self { address, arguments }
    }

    #[inline]
    pub fn forward(&self) -> Code {
        type W = usize;
        type Function = unsafe extern "C-unwind" fn(W, W, W, W, W, W, W, W, W, W, W, W, W) -> Code;
        let [a, b, c, d, e, f, g, h, i, j, k, l, m] = *self.arguments;
        // SAFETY: the contract of `new`; the function ignores arguments beyond its own.
        unsafe { transmute::<usize, Function>(self.address)(a, b, c, d, e, f, g, h, i, j, k, l, m) }
    }
}

pub struct Call<'a> {
    real: Real<'a>,
    pub mpi: &'static Library,
    has_large_counts: bool,
    /// `None` unless the call is recorded.
    thread: Option<Thread>,
    /// Set by the decoder of a poll.
    pub found_nothing: bool,
}

impl<'a> Call<'a> {
    #[inline]
    pub fn new(
        real: Real<'a>,
        mpi: &'static Library,
        has_large_counts: bool,
        thread: Option<Thread>,
    ) -> Self {
        Self { real, mpi, has_large_counts, thread, found_nothing: false }
    }

    #[inline]
    pub fn forward(&self) -> Code {
        self.real.forward()
    }

    /// Makes the call, then runs `then` if it succeeded.
    #[inline]
    pub fn on_success(&self, then: impl FnOnce()) -> Code {
        let code = self.forward();
        if code == SUCCESS {
            then();
        }
        code
    }

    #[inline]
    pub fn is_recorded(&self) -> bool {
        self.thread.is_some()
    }

    #[inline]
    pub fn is_traced(&self) -> bool {
        self.is_recorded() && trace::is_on()
    }

    /// Adds to the profile alone.
    #[inline]
    pub fn count_bytes(&self, event: Event) {
        if let Some(thread) = self.thread {
            thread.note(event);
        }
    }

    /// A record at the present time.
    #[inline]
    pub fn record(&self, record: Record<'static>) {
        if let Some(thread) = self.thread {
            thread.record(Event::Record(record));
        }
    }

    /// A record at the time of the previous one, or of the call's start.
    #[inline]
    pub fn note(&self, record: Record<'static>) {
        if let Some(thread) = self.thread {
            thread.note(Event::Record(record));
        }
    }

    /// A string argument of a call that has succeeded.
    pub fn text(&self, position: usize) -> String {
        let text = self.word(position) as *const c_char;
        if text.is_null() {
            return String::new();
        }
        // SAFETY: see the module's comment; MPI has read the same string.
        unsafe { CStr::from_ptr(text) }.to_string_lossy().into()
    }

    #[inline]
    pub fn word(&self, position: usize) -> usize {
        self.real.arguments.get(position).copied().unwrap_or(0)
    }

    #[inline]
    pub fn replace(&mut self, position: usize, word: usize) {
        if let Some(argument) = self.real.arguments.get_mut(position) {
            *argument = word;
        }
    }

    #[inline]
    pub fn int(&self, position: usize) -> c_int {
        self.word(position) as c_int
    }

    #[inline]
    pub fn count(&self, position: usize) -> i64 {
        if self.has_large_counts { self.word(position) as i64 } else { self.int(position).into() }
    }

    #[inline]
    pub fn handle(&self, position: usize) -> Handle {
        self.mpi.handle(self.word(position))
    }

    /// The size of a count at `position` and the datatype that follows it.
    #[inline]
    pub fn bytes(&self, position: usize) -> u64 {
        self.mpi.bytes(self.count(position), self.handle(position + 1))
    }

    /// An element of an array argument; index 0 for a plain pointer. Zero if that is null.
    #[inline]
    pub fn element<T: Copy + Default>(&self, position: usize, index: usize) -> T {
        let array = self.word(position) as *const T;
        // SAFETY: see the module's comment; MPI reads or has written the same element.
        if array.is_null() { T::default() } else { unsafe { array.add(index).read_unaligned() } }
    }

    #[inline]
    pub fn count_in(&self, position: usize, index: usize) -> i64 {
        if self.has_large_counts {
            self.element(position, index)
        } else {
            self.element::<c_int>(position, index).into()
        }
    }

    #[inline]
    pub fn handle_in(&self, position: usize, index: usize) -> Handle {
        match self.mpi.abi.handle_size {
            4 => self.element::<u32>(position, index) as Handle,
            _ => self.element(position, index),
        }
    }

    /// The value of an `int *flag`.
    #[inline]
    pub fn flag(&self, position: usize) -> bool {
        self.element::<c_int>(position, 0) != 0
    }
}
