//! Whether a call to an intercepted C library function is the program's own.
//!
//! MPI, CUDA and the OpenMP runtimes call the same functions, and must not show. The return address
//! decides. The C++ library acts for its caller, so there the next return address does.
//!
//! Threads share only `KNOWN`. Each word holds an address together with the answer for it, so any
//! word that a thread reads is right, and a lost one is worked out again. An address stays mapped
//! while it is on a stack, so no answer is stored after its object has gone.

use std::ffi::{c_int, c_void};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::object::Object;
use super::table;
use crate::containment::{CancellationOff, SignalsBlocked, is_inside};
use crate::log::{self, Muted, layout::DISABLED};
use crate::{CallerStack, Thread, arch, contain, session, thread};

/// How the functions of runtimes start that may be linked into the program, as CUDA's usually is.
const RUNTIME_FUNCTIONS: &str = "libcudart_static_ __cuda _ZN6cudart _gfortran gomp_ GOMP_ \
    __kmp _Unwind_ __interceptor_ ___interceptor_ _ZN11__sanitizer _ZN6__tsan _ZN6__asan";
const CXX_LIBRARIES: [&str; 2] = ["libstdc++.so", "libc++.so"];
/// Parts of the names of their functions that act for a caller. Others lock for themselves.
const CXX_CLASSES: [&str; 3] = ["thread", "mutex", "condition_variable"];

/// An answer is one of these two, or a [`Relay`].
const PROGRAM: usize = 1;
const LIBRARY: usize = 2;
const ANSWER_BITS: u32 = 16;
const ANSWER_MASK: usize = (1 << ANSWER_BITS) - 1;

const BUCKET_BITS: u32 = 10;
static KNOWN: [[AtomicUsize; 4]; 1 << BUCKET_BITS] =
    [const { [const { AtomicUsize::new(0) }; _] }; _];

/// A call that has not returned yet. Only the stubs make one.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct CallSite {
    stack: CallerStack,
    pub return_address: usize,
}

/// A frame that acts for its caller, in words.
struct Relay {
    size: u8,
    /// Where it keeps its return address.
    return_slot: u8,
}

impl Relay {
    fn from_answer(answer: usize) -> Self {
        Self { size: (answer >> 8) as u8, return_slot: answer as u8 }
    }

    fn answer(self) -> usize {
        usize::from(self.size) << 8 | usize::from(self.return_slot)
    }
}

impl Thread {
    /// Like [`Self::current`], but only if the program made the call.
    #[inline]
    pub fn if_called_by_program(call: CallSite) -> Option<Self> {
        if log::current() == DISABLED || is_inside() || !session::is_running() {
            return None;
        }
        let (mut stack, mut site) = (call.stack.address(), call.return_address);
        loop {
            match known(site).unwrap_or_else(|| learn(site, stack)) {
                PROGRAM => return Self::current(),
                LIBRARY => return None,
                answer => {
                    let (relay, frame) = (Relay::from_answer(answer), stack as *const usize);
                    // SAFETY: the frame is live, and `relay_at` has found this word in one like it.
                    let saved = unsafe { frame.add(relay.return_slot.into()).read() };
                    site = arch::without_signature(saved);
                    stack = frame.wrapping_add(relay.size.into()) as usize;
                }
            }
        }
    }
}

#[inline]
fn bucket(site: usize) -> &'static [AtomicUsize; 4] {
    &KNOWN[site.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (usize::BITS - BUCKET_BITS)]
}

#[inline]
fn known(site: usize) -> Option<usize> {
    let mut words = bucket(site).iter().map(|word| word.load(Relaxed));
    words.find(|&word| word != 0 && word >> ANSWER_BITS == site).map(|word| word & ANSWER_MASK)
}

/// An instrumented object has come or gone, perhaps where another one was.
pub(super) fn forget_all() {
    let used = KNOWN.iter().flatten().filter(|word| word.load(Relaxed) != 0);
    used.for_each(|word| word.store(0, Relaxed));
}

#[cold]
fn learn(site: usize, stack: usize) -> usize {
    let (_signals, _cancellation) = (SignalsBlocked::new(), CancellationOff::new());
    let _muted = Muted::new();
    let answer = contain(|| {
        let mut answer = Some(LIBRARY);
        // Reading a symbol table may take more stack than a small thread has.
        thread::on_spare_stack(|| {
            answer = table::with_object_at(site, |it| judge(it, site)).unwrap_or(answer);
        });
        answer.or_else(|| relay_at(stack).map(Relay::answer)).unwrap_or(LIBRARY)
    });
    let (answer, bucket) = (answer.unwrap_or(LIBRARY), bucket(site));
    let word = bucket.iter().find(|word| word.load(Relaxed) == 0);
    word.unwrap_or(&bucket[site % bucket.len()]).store(site << ANSWER_BITS | answer, Relaxed);
    answer
}

pub(super) fn is_runtime_function(name: &str) -> bool {
    RUNTIME_FUNCTIONS.split(' ').any(|start| name.starts_with(start))
}

/// `None` leaves it to the function's caller.
fn judge(object: &Object, site: usize) -> Option<usize> {
    let name_at = |address| object.symbol_at(address).map_or("", |symbol| symbol.name);
    let function = || name_at(site - 1);
    if object.mapping.is_executable() || !object.stubs.is_empty() {
        let is_runtime = is_runtime_function;
        // After a runtime's tail call, the return address is that of the call to the runtime.
        // SAFETY: `site` is a return address on this thread's stack.
        let callee = unsafe { arch::callee_before(site) }.map_or("", name_at);
        let is_tail_call = is_runtime(callee) || callee.starts_with("cuda");
        return Some(if is_runtime(function()) || is_tail_call { LIBRARY } else { PROGRAM });
    }
    let acts_for_caller = CXX_LIBRARIES.iter().any(|name| object.file_name_starts_with(name))
        && CXX_CLASSES.iter().any(|class| function().contains(class));
    (!acts_for_caller).then_some(LIBRARY)
}

unsafe extern "C" {
    fn _Unwind_Backtrace(
        visit: unsafe extern "C" fn(*mut c_void, *mut c_void) -> c_int,
        search: *mut c_void,
    ) -> c_int;
    /// The frame's stack pointer before the call that it is in.
    fn _Unwind_GetCFA(frame: *mut c_void) -> usize;
    fn _Unwind_GetIP(frame: *mut c_void) -> usize;
}

/// Describes the frame whose stack pointer is `stack`. None of the functions in question has a frame
/// of varying size, so one unwinding per call site is enough.
fn relay_at(stack: usize) -> Option<Relay> {
    unsafe extern "C" fn visit(frame: *mut c_void, search: *mut c_void) -> c_int {
        // SAFETY: the unwinder passes a frame, and the pair below.
        let (this, found) = unsafe {
            ((_Unwind_GetCFA(frame), _Unwind_GetIP(frame)), &mut *search.cast::<(usize, usize)>())
        };
        let is_caller = this.0 > found.0;
        if is_caller {
            *found = this;
        }
        // Any reason but zero ends the walk.
        is_caller.into()
    }
    let mut caller = (stack, 0_usize);
    // SAFETY: the pair outlives the call.
    unsafe { _Unwind_Backtrace(visit, (&raw mut caller).cast()) };
    let (end, return_address) = caller;
    let size = u8::try_from((end - stack) / size_of::<usize>()).ok()?;
    let return_slot = (0..size).rfind(|&slot| {
        // SAFETY: the word lies in a live frame of this thread.
        let word = unsafe { (stack as *const usize).add(slot.into()).read_volatile() };
        arch::without_signature(word) == return_address
    })?;
    Some(Relay { size, return_slot })
}
