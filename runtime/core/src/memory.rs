//! Where the heap gets its memory, and how much is left.
//!
//! Rust ends the process when an allocation fails. So whatever grows with the run asks here first,
//! and the rest falls back on a reserve when the program has taken all that the system gives.

use std::ptr::null_mut;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// Address space only: its pages cost nothing until they are used.
const RESERVE: usize = 32 << 20;
/// To name the functions and write a small profile.
const FIXED_NEED: usize = 8 << 20;
/// The peak while a profile is written is about 620 bytes for each call path.
const NEED_PER_CALL_PATH: usize = 800;

/// Only changed under the heap's lock.
static RESERVE_START: AtomicUsize = AtomicUsize::new(0);
static RESERVE_LEFT: AtomicUsize = AtomicUsize::new(0);
/// Of all threads.
static CALL_PATHS: AtomicUsize = AtomicUsize::new(0);

/// AArch64 kernels are built for 4, 16 or 64 KiB.
pub fn page_size() -> usize {
    // SAFETY: no preconditions.
    unsafe { libc::sysconf(libc::_SC_PAGESIZE) as usize }
}

fn map(size: usize) -> Option<*mut u8> {
    let (access, flags) =
        (libc::PROT_READ | libc::PROT_WRITE, libc::MAP_PRIVATE | libc::MAP_ANONYMOUS);
    // SAFETY: a fresh mapping touches nothing that exists.
    let start = unsafe { libc::mmap(null_mut(), size, access, flags, -1, 0) };
    (start != libc::MAP_FAILED).then_some(start.cast())
}

/// Whether the system would give `size` more bytes now.
pub fn system_has(size: usize) -> bool {
    // SAFETY: nothing else knows the mapping.
    map(size).is_some_and(|start| unsafe { libc::munmap(start.cast(), size) } == 0)
}

/// Whether the results could be written with this many more call paths.
pub fn suffices_with(more_paths: usize) -> bool {
    let need = FIXED_NEED + (CALL_PATHS.load(Relaxed) + more_paths) * NEED_PER_CALL_PATH;
    need <= RESERVE_LEFT.load(Relaxed) || system_has(need)
}

pub fn count_call_path() {
    CALL_PATHS.fetch_add(1, Relaxed);
}

/// Pages from the system, else from the reserve.
pub struct Pages;

impl Pages {
    fn reserve_start() -> usize {
        if RESERVE_START.load(Relaxed) == 0
            && let Some(start) = map(RESERVE)
        {
            RESERVE_START.store(start as usize, Relaxed);
            RESERVE_LEFT.store(RESERVE, Relaxed);
        }
        RESERVE_START.load(Relaxed)
    }

    /// Once the reserve is in use, the program would take whatever we gave back.
    fn release(start: *mut u8, size: usize) -> bool {
        let is_short = RESERVE_LEFT.load(Relaxed) != RESERVE;
        // SAFETY: the heap has no more use for these pages.
        !is_short && unsafe { libc::munmap(start.cast(), size) } == 0
    }
}

// SAFETY: `alloc` gives zeroed pages that nothing else uses, each of them once.
unsafe impl dlmalloc::Allocator for Pages {
    fn alloc(&self, size: usize) -> (*mut u8, usize, u32) {
        let reserve = Self::reserve_start();
        let from_reserve = || {
            let left = RESERVE_LEFT.fetch_update(Relaxed, Relaxed, |left| left.checked_sub(size));
            Some((reserve + RESERVE - left.ok()?) as *mut u8)
        };
        map(size).or_else(from_reserve).map_or((null_mut(), 0, 0), |start| (start, size, 0))
    }

    fn remap(&self, _: *mut u8, _: usize, _: usize, _: bool) -> *mut u8 {
        null_mut()
    }

    fn free_part(&self, start: *mut u8, size: usize, kept: usize) -> bool {
        Self::release(start.wrapping_add(kept), size - kept)
    }

    fn free(&self, start: *mut u8, size: usize) -> bool {
        Self::release(start, size)
    }

    fn can_release_part(&self, _: u32) -> bool {
        true
    }

    fn allocates_zeros(&self) -> bool {
        true
    }

    fn page_size(&self) -> usize {
        page_size()
    }
}
