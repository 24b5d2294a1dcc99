//! Opening an event, and what to tell the user if the kernel will not.

use std::os::fd::{AsRawFd, BorrowedFd, FromRawFd, OwnedFd};
use std::{fmt, fs, io};

use crate::Attributes;
use crate::bindings::{PERF_FLAG_FD_CLOEXEC, PERF_TYPE_SOFTWARE};

pub struct Opened {
    pub descriptor: OwnedFd,
    /// What the kernel does on the thread's behalf is not counted.
    pub excludes_kernel: bool,
}

/// Why an event could not be opened. It prints as the cause in a message.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Refusal {
    pub errno: i32,
    is_hardware: bool,
}

/// Opens an event for the calling thread, as a member of `leader`'s group if there is one. For a
/// user who may not watch the kernel, it leaves the kernel out. It allocates nothing.
pub fn open(mut attributes: Attributes, leader: Option<BorrowedFd>) -> Result<Opened, Refusal> {
    let leader = leader.map_or(-1, |leader| leader.as_raw_fd());
    loop {
        let flags = PERF_FLAG_FD_CLOEXEC.into();
        // SAFETY: the kernel reads no more of `attributes` than their size field says.
        let result =
            unsafe { perf_event_open_sys::perf_event_open(&mut attributes, 0, -1, leader, flags) };
        let excludes_kernel = attributes.exclude_kernel() != 0;
        if result >= 0 {
            // SAFETY: the descriptor is new, so nothing else owns it.
            let descriptor = unsafe { OwnedFd::from_raw_fd(result) };
            return Ok(Opened { descriptor, excludes_kernel });
        }
        let errno = io::Error::last_os_error().raw_os_error().unwrap_or(0);
        if excludes_kernel || !matches!(errno, libc::EACCES | libc::EPERM) {
            return Err(Refusal { errno, is_hardware: attributes.type_ != PERF_TYPE_SOFTWARE });
        }
        attributes.set_exclude_kernel(1);
        attributes.set_exclude_hv(1);
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.errno {
            libc::EACCES | libc::EPERM => match paranoia() {
                Some(level) if level > 2 => {
                    write!(out, "kernel.perf_event_paranoid is {level}, and must be 2 or less")
                }
                _ => out.write_str(
                    "the system forbids perf_event_open, as a container's seccomp profile may",
                ),
            },
            libc::ENOSYS => out.write_str("this kernel has no perf events"),
            libc::ENOENT | libc::ENODEV | libc::EOPNOTSUPP if self.is_hardware => {
                out.write_str(if has_hardware_counters() {
                    "this processor does not have the event"
                } else {
                    "this machine has no hardware counters, like most virtual machines"
                })
            }
            libc::EINVAL | libc::ENOSPC if self.is_hardware => {
                out.write_str("the processor cannot count it, or not together with the others")
            }
            libc::EMFILE => out.write_str("the process has too many open files; see `ulimit -n`"),
            errno => write!(out, "perf_event_open: {}", io::Error::from_raw_os_error(errno)),
        }
    }
}

impl std::error::Error for Refusal {}

fn paranoia() -> Option<i32> {
    fs::read_to_string("/proc/sys/kernel/perf_event_paranoid").ok()?.trim().parse().ok()
}

/// A processor's counters are the event source `cpu`, or one that lists the `cpus` it serves.
fn has_hardware_counters() -> bool {
    let sources = fs::read_dir("/sys/bus/event_source/devices").into_iter().flatten().flatten();
    sources.map(|source| source.path()).any(|at| at.ends_with("cpu") || at.join("cpus").exists())
}

#[cfg(test)]
mod tests {
    use std::io::Read;

    use super::*;
    use crate::Event;

    #[test]
    fn the_task_clock_counts() {
        let opened = open(Event::named("task-clock").unwrap().attributes(), None).unwrap();
        let mut value = [0; 8];
        fs::File::from(opened.descriptor).read_exact(&mut value).unwrap();
        assert!(u64::from_ne_bytes(value) > 0);
    }
}
