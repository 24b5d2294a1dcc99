//! Sends a thread the sampling signal while it computes.
//!
//! A signal that is raised inside a system call makes `poll`, `nanosleep` and their kin fail, whatever
//! the handler's flags. So events count in user mode only. The timer of last resort counts CPU
//! time, and the kernel raises its signal on the way back to user mode.

use std::ffi::{c_int, c_void};
use std::os::fd::AsRawFd;
use std::ptr::null_mut;
use std::time::Duration;

use scorep_core::unwinding::SAMPLE_SIGNAL;
use scorep_core::{page_size, remark};
use scorep_perf::Opened;

use crate::arch::gigahertz;
use crate::trigger::{SHORTEST_CLOCK_PERIOD, Trigger};

/// What this machine can do for `wanted`. The user is told of any difference.
pub fn settle(wanted: Trigger) -> Option<Trigger> {
    let Err(cause) = open(&wanted) else { return Some(wanted) };
    let Trigger { name, period, .. } = &wanted;
    if wanted.is_clock() {
        Some(wanted)
    } else if wanted.counts_cycles() {
        let nanoseconds =
            ((*period as f64 / gigahertz()) as u64).clamp(SHORTEST_CLOCK_PERIOD, i64::MAX as u64);
        let milliseconds = nanoseconds as f64 / 1e6;
        remark(
            &format!(
                "{name}@{period} cannot trigger samples, so a clock did, every {milliseconds:.2} ms \
                 of CPU time\n  cause: {cause}"
            ),
            None,
        );
        Some(Trigger::clock("task-clock", nanoseconds))
    } else {
        remark(
            &format!(
                "there are no samples, as {name} cannot trigger any\n  cause: {cause}\n  \
                 help: set SCOREP_SAMPLING_EVENTS=timer@1000"
            ),
            None,
        );
        None
    }
}

/// The error is the cause, for a message.
fn open(trigger: &Trigger) -> Result<Opened, String> {
    let event = trigger.event.ok_or("no perf event stands for this preset")?;
    let mut attributes = event.attributes();
    attributes.__bindgen_anon_1.sample_period = trigger.period;
    attributes.set_exclude_kernel(1);
    attributes.set_exclude_hv(1);
    let mut until_exec = attributes;
    // Linux knows this from 5.13 on. Before, the event ends with the mapping below.
    until_exec.set_remove_on_exec(1);
    let opened =
        scorep_perf::open(until_exec, None).or_else(|_| scorep_perf::open(attributes, None));
    opened.map_err(|refusal| refusal.to_string())
}

/// They end when this is dropped.
pub enum Interrupts {
    /// The event's first page. It keeps the event alive, so we hold no descriptor that the program
    /// could close or run short of.
    Perf(*mut c_void),
    Timer(libc::timer_t),
}

// SAFETY: both belong to the process.
unsafe impl Send for Interrupts {}

impl Interrupts {
    /// For the calling thread.
    pub fn start(trigger: &Trigger) -> Option<Self> {
        let thread = scorep_core::thread_id();
        let cause = match open(trigger).and_then(|opened| Self::by_perf(&opened, thread)) {
            Ok(interrupts) => return Some(interrupts),
            Err(cause) => cause,
        };
        let timer = trigger.is_clock().then(|| Self::by_timer(trigger.period, thread)).flatten();
        let outcome = match timer {
            Some(_) => {
                "threads were sampled by a timer, which fires at most once per tick of the kernel"
            }
            None => "some threads were not sampled",
        };
        remark(&format!("{outcome}\n  cause: {cause}"), None);
        timer
    }

    fn by_perf(opened: &Opened, thread: c_int) -> Result<Self, String> {
        const F_SETSIG: c_int = 10;
        const F_SETOWN_EX: c_int = 15;
        const F_OWNER_TID: c_int = 0;
        let (descriptor, owner) = (opened.descriptor.as_raw_fd(), [F_OWNER_TID, thread]);
        // SAFETY: the descriptor is open, `owner` is a `struct f_owner_ex`, and the mapping is new.
        let page = unsafe {
            let is_directed = libc::fcntl(descriptor, F_SETOWN_EX, &owner) == 0
                && libc::fcntl(descriptor, F_SETSIG, SAMPLE_SIGNAL) == 0
                && libc::fcntl(descriptor, libc::F_SETFL, libc::O_ASYNC) == 0;
            let map = || {
                libc::mmap(
                    null_mut(),
                    page_size(),
                    libc::PROT_READ,
                    libc::MAP_SHARED,
                    descriptor,
                    0,
                )
            };
            is_directed.then(map).filter(|&page| page != libc::MAP_FAILED)
        };
        let cause = || format!("cannot connect a perf event: {}", std::io::Error::last_os_error());
        page.map(Self::Perf).ok_or_else(cause)
    }

    fn by_timer(nanoseconds: u64, thread: c_int) -> Option<Self> {
        let period = Duration::from_nanos(nanoseconds);
        let period = libc::timespec {
            tv_sec: period.as_secs() as i64,
            tv_nsec: period.subsec_nanos().into(),
        };
        let schedule = libc::itimerspec { it_interval: period, it_value: period };
        // SAFETY: zeros are a valid notification, and the pointers are to locals.
        unsafe {
            let (mut notice, mut timer): (libc::sigevent, _) = (std::mem::zeroed(), null_mut());
            (notice.sigev_notify, notice.sigev_signo) = (libc::SIGEV_THREAD_ID, SAMPLE_SIGNAL);
            notice.sigev_notify_thread_id = thread;
            (libc::timer_create(libc::CLOCK_THREAD_CPUTIME_ID, &mut notice, &mut timer) == 0)
                .then(|| Self::Timer(timer))
                .filter(|_| libc::timer_settime(timer, 0, &schedule, null_mut()) == 0)
        }
    }
}

impl Drop for Interrupts {
    fn drop(&mut self) {
        match *self {
            // SAFETY: `by_perf` has mapped it.
            Self::Perf(page) => unsafe { libc::munmap(page, page_size()) },
            // SAFETY: `by_timer` has made it.
            Self::Timer(timer) => unsafe { libc::timer_delete(timer) },
        };
    }
}
