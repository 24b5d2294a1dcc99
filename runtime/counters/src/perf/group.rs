//! One thread's open events.

use std::cell::Cell;
use std::mem::{ManuallyDrop, MaybeUninit};
use std::os::fd::{AsFd, AsRawFd, FromRawFd, OwnedFd};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use scorep_perf::bindings::{
    PERF_FORMAT_GROUP, PERF_FORMAT_TOTAL_TIME_ENABLED, PERF_FORMAT_TOTAL_TIME_RUNNING,
};
use scorep_perf::{Event, Opened, Refusal, ioctls};

use super::page::Page;
use crate::{MAX_COUNTERS, Reader, Services};

/// The words before the values: their number, and how long the group was enabled and running.
const HEADER: usize = 3;
const FORMAT: u32 =
    PERF_FORMAT_GROUP | PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;

static WAS_LOST: AtomicBool = AtomicBool::new(false);
static WAS_PARTIAL: AtomicBool = AtomicBool::new(false);

/// A reading cannot say these things itself, since it may run in a signal handler.
pub fn report_flaws(services: Services) {
    if WAS_LOST.swap(false, Relaxed) {
        (services.warn)(
            "counters stopped early on some threads\n  cause: the program closed the descriptors \
             of our perf events, or another tool took the processor's counters",
        );
    }
    if WAS_PARTIAL.swap(false, Relaxed) {
        (services.warn)(
            "perf events were counted for only a part of the time\n  \
             cause: threads ran on cores of another kind\n  help: bind them to one kind of core",
        );
    }
}

pub struct Group {
    leader: Descriptor,
    /// Of the members that have no page to keep them open.
    _others: Vec<Descriptor>,
    pages: Vec<Page>,
    /// Each member has a page, and the processor counts them all.
    is_direct: bool,
    has_failed: Cell<bool>,
    pub last_excludes_kernel: bool,
}

impl Group {
    /// `events` is not empty.
    pub fn open(events: &[Event], is_inherited: bool) -> Result<Self, String> {
        let open = |event, leader| open(event, leader, is_inherited).map_err(|it| it.to_string());
        let first = open(events[0], None)?;
        let (mut pages, mut others) = (Vec::from_iter(Page::map(&first.descriptor)), Vec::new());
        let mut last_excludes_kernel = first.excludes_kernel;
        for &event in &events[1..] {
            let member = open(event, Some(&first.descriptor))?;
            last_excludes_kernel = member.excludes_kernel;
            match Page::map(&member.descriptor) {
                Some(page) => pages.push(page),
                None => others.push(Descriptor::new(member.descriptor)),
            }
        }
        // SAFETY: the descriptor is an event's.
        unsafe { ioctls::ENABLE(first.descriptor.as_raw_fd(), 0) };
        let group = Self {
            leader: Descriptor::new(first.descriptor),
            _others: others,
            is_direct: pages.len() == events.len() && events.iter().all(|it| it.is_hardware()),
            pages,
            has_failed: Cell::new(false),
            last_excludes_kernel,
        };
        match group.ask_kernel(&mut [0; MAX_COUNTERS][..events.len()]) {
            true => Ok(group),
            false => Err("the processor has no counter left for it".into()),
        }
    }

    fn ask_kernel(&self, values: &mut [u64]) -> bool {
        let mut answer = MaybeUninit::<[u64; HEADER + MAX_COUNTERS]>::uninit();
        let words = HEADER + values.len().min(MAX_COUNTERS);
        let (descriptor, size) = (self.leader.file.as_raw_fd(), 8 * words);
        // SAFETY: the buffer has that size, and the kernel has filled it if it says so. The C
        // library's `read` could be intercepted, or cancel the thread.
        let answer = unsafe {
            if libc::syscall(libc::SYS_read, descriptor, answer.as_mut_ptr(), size) != size as i64 {
                return false;
            }
            std::slice::from_raw_parts(answer.as_ptr().cast::<u64>(), words)
        };
        let (header, counts) = answer.split_at(HEADER);
        if header[0] != values.len() as u64 {
            return false;
        }
        // The times of an inherited group are sums over threads, taken at slightly other moments.
        if header[2] < header[1] - header[1] / 100 {
            WAS_PARTIAL.store(true, Relaxed);
        }
        values.copy_from_slice(counts);
        true
    }

    fn ask_processor(&self, values: &mut [u64]) -> bool {
        let read = |(value, page): (&mut u64, &Page)| page.read().map(|it| *value = it).is_some();
        self.is_direct && values.iter_mut().zip(&self.pages).all(read)
    }
}

impl Reader for Group {
    fn read(&self, values: &mut [u64]) -> bool {
        // After a failure the descriptor's number may come to mean a file of the program's.
        if !self.has_failed.get() && !self.ask_processor(values) && !self.ask_kernel(values) {
            self.has_failed.set(true);
            WAS_LOST.store(true, Relaxed);
        }
        !self.has_failed.get()
    }
}

fn open(event: Event, leader: Option<&OwnedFd>, is_inherited: bool) -> Result<Opened, Refusal> {
    let mut attributes = event.attributes();
    attributes.read_format = FORMAT.into();
    // A pinned group never shares the processor's counters, so no value has to be estimated.
    attributes.set_pinned(leader.is_none().into());
    attributes.set_disabled(leader.is_none().into());
    attributes.set_inherit(is_inherited.into());
    attributes.set_inherit_thread(is_inherited.into());
    let leader = leader.map(AsFd::as_fd);
    scorep_perf::open(attributes, leader).or_else(|refusal| {
        // Before Linux 5.13, child processes inherit what threads do.
        attributes.set_inherit_thread(0);
        let may_help = is_inherited && refusal.errno == libc::EINVAL;
        if may_help { scorep_perf::open(attributes, leader) } else { Err(refusal) }
    })
}

/// An event's descriptor, far from the numbers that the program gets.
struct Descriptor {
    file: ManuallyDrop<OwnedFd>,
    id: Option<u64>,
}

impl Descriptor {
    fn new(low: OwnedFd) -> Self {
        let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
        // SAFETY: the pointer is to a local, and a duplicate belongs to nobody else.
        let high = unsafe {
            libc::getrlimit(libc::RLIMIT_NOFILE, &mut limit);
            let first = (limit.rlim_cur / 2).min(4096);
            let high =
                libc::syscall(libc::SYS_fcntl, low.as_raw_fd(), libc::F_DUPFD_CLOEXEC, first);
            (high >= 0).then(|| OwnedFd::from_raw_fd(high as _))
        };
        let file = high.unwrap_or(low);
        Self { id: event_id(&file), file: ManuallyDrop::new(file) }
    }
}

impl Drop for Descriptor {
    fn drop(&mut self) {
        // The program may have closed it, and have the number for a file of its own.
        if event_id(&self.file) == self.id {
            // SAFETY: nothing uses the field after this.
            unsafe { ManuallyDrop::drop(&mut self.file) };
        }
    }
}

fn event_id(descriptor: &OwnedFd) -> Option<u64> {
    let mut id = 0;
    // SAFETY: the pointer is to a local of the size that this request writes.
    (unsafe { ioctls::ID(descriptor.as_raw_fd(), &mut id) } == 0).then_some(id)
}
