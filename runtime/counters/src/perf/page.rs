//! The page in which the kernel tells how to read an event without a system call.

use std::os::fd::{AsRawFd, OwnedFd};
use std::sync::atomic::{Ordering::SeqCst, compiler_fence};

use scorep_perf::bindings::perf_event_mmap_page;

use crate::arch;

/// `cap_user_rdpmc` among the page's capabilities.
const MAY_READ: u64 = 1 << 2;
const SIZE: usize = size_of::<perf_event_mmap_page>();

/// It keeps its event open.
pub struct Page(*const perf_event_mmap_page);

impl Page {
    pub fn map(event: &OwnedFd) -> Option<Self> {
        let (anywhere, event) = (std::ptr::null_mut(), event.as_raw_fd());
        // SAFETY: a new mapping replaces nothing.
        let page =
            unsafe { libc::mmap(anywhere, SIZE, libc::PROT_READ, libc::MAP_SHARED, event, 0) };
        (page != libc::MAP_FAILED).then(|| Self(page.cast()))
    }

    /// `None` if only the kernel can tell. The event is the calling thread's.
    #[inline]
    pub fn read(&self) -> Option<u64> {
        // SAFETY: the page is mapped, and `count` asks only for a counter that it names.
        unsafe { count(self.0, |index| arch::read_counter(index)) }
    }
}

impl Drop for Page {
    fn drop(&mut self) {
        // SAFETY: the mapping is our own.
        unsafe { libc::munmap(self.0.cast_mut().cast(), SIZE) };
    }
}

/// The protocol of `linux/perf_event.h`: the kernel changes `lock` whenever it moves the event.
///
/// # Safety
/// `page` can be read.
#[inline]
unsafe fn count(
    page: *const perf_event_mmap_page,
    mut read_counter: impl FnMut(u32) -> Option<u64>,
) -> Option<u64> {
    macro_rules! field {
        ($($name:ident).+) => {
            // SAFETY: the caller's contract.
            unsafe { (&raw const (*page).$($name).+).read_volatile() }
        };
    }
    loop {
        let sequence = field!(lock);
        compiler_fence(SeqCst);
        let (capabilities, width) = (field!(__bindgen_anon_1.capabilities), field!(pmc_width));
        let index = field!(index).checked_sub(1).filter(|_| capabilities & MAY_READ != 0)?;
        let unused_bits = 64u32.checked_sub(width.into()).filter(|&bits| bits < 64)?;
        let offset = field!(offset);
        let recent = (read_counter(index)? << unused_bits) as i64 >> unused_bits;
        compiler_fence(SeqCst);
        if field!(lock) == sequence {
            return Some(offset.wrapping_add(recent) as u64);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn page(capabilities: u64, index: u32) -> perf_event_mmap_page {
        let mut page = perf_event_mmap_page { index, pmc_width: 48, ..Default::default() };
        (page.offset, page.__bindgen_anon_1.capabilities) = (1000, capabilities);
        page
    }

    #[test]
    fn the_counter_is_signed_and_read_again_if_the_kernel_moved_it() {
        let page = &raw mut *Box::leak(Box::new(page(MAY_READ, 3)));
        let mut asked = Vec::new();
        let read = |index| {
            asked.push(index);
            // SAFETY: the page is never freed.
            unsafe { ((*page).lock, (*page).index, (*page).offset) = (2, 5, 2000) };
            Some((1 << 48) - 10)
        };
        // SAFETY: the same.
        assert_eq!(unsafe { count(page, read) }, Some(1990));
        assert_eq!(asked, [2, 4]);
    }

    #[test]
    fn the_processor_is_not_asked_without_permission_or_a_counter() {
        for page in [page(!MAY_READ, 3), page(MAY_READ, 0)] {
            // SAFETY: the page is a local.
            assert_eq!(unsafe { count(&page, |_| panic!("this would be a fault")) }, None);
        }
    }
}
