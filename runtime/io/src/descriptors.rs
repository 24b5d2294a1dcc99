//! What each descriptor stands for. A stream is known by its descriptor. Call all of this within
//! `contain`.

use std::collections::BTreeMap;
use std::ffi::c_int;
use std::ops::RangeInclusive;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use otf2::{IoAccessMode, IoCreationFlags, IoHandleRef, IoStatusFlags};
use scorep_core::{lock, trace};
use scorep_model::{Definition, LocalHandle};

use crate::names::{self, File};

#[derive(Clone, Copy)]
pub struct Open {
    pub file: &'static File,
    /// In the trace: that of the descriptor, and that of its stream.
    pub handles: [Option<IoHandleRef>; 2],
}

/// Held across no system call.
static OPEN: Mutex<BTreeMap<c_int, Open>> = Mutex::new(BTreeMap::new());

/// The names of the first descriptors, each while it is the one that the program was given.
static STANDARD: [(&str, AtomicBool); 3] = [
    ("STDIN_FILENO", AtomicBool::new(true)),
    ("STDOUT_FILENO", AtomicBool::new(true)),
    ("STDERR_FILENO", AtomicBool::new(true)),
];

impl Open {
    /// For a descriptor that was not seen to be opened.
    fn unseen(descriptor: c_int) -> Self {
        let standard = STANDARD.get(descriptor as usize).filter(|it| it.1.load(Relaxed));
        let file = standard.map_or_else(|| names::opened(descriptor), |it| names::file(it.0));
        Self { file, handles: [None; 2] }
    }

    pub fn handle(&self, is_stream: bool) -> Option<IoHandleRef> {
        self.handles[usize::from(is_stream)]
    }

    fn with_handle(mut self, descriptor: c_int, is_stream: bool, is_inherited: bool) -> Self {
        if trace::is_on() {
            let inherited = is_inherited.then(|| state(descriptor)).flatten();
            let id = trace::define(Definition::LocalHandle(LocalHandle {
                path: self.file.path.clone(),
                descriptor: descriptor as u32,
                is_stream,
                inherited: inherited.map(|(mode, status)| (mode.0, status.0)),
            }));
            self.handles[usize::from(is_stream)] = Some(IoHandleRef(id.0));
        }
        self
    }

    fn store(self, descriptor: c_int) -> Self {
        lock(&OPEN).insert(descriptor, self);
        self
    }
}

/// Learns of a descriptor at its first use. `None` if it is not open.
pub fn find(descriptor: c_int, is_stream: bool) -> Option<Open> {
    let known = lock(&OPEN).get(&descriptor).copied();
    if known.is_some_and(|open| !trace::is_on() || open.handle(is_stream).is_some()) {
        return known;
    }
    // The child of a `vfork` shares this table, but not the descriptors.
    if !scorep_core::is_measured_process() {
        return None;
    }
    let learn = || state(descriptor).map(|_| Open::unseen(descriptor));
    Some(known.or_else(learn)?.with_handle(descriptor, is_stream, true).store(descriptor))
}

/// The descriptor is new. Without a `file`, the kernel names it.
pub fn create(descriptor: c_int, is_stream: bool, file: Option<&'static File>) -> Open {
    let open = Open { file: file.unwrap_or_else(|| names::opened(descriptor)), handles: [None; 2] };
    open.with_handle(descriptor, is_stream, false).store(descriptor)
}

/// The descriptor has got a stream.
pub fn adopt(descriptor: c_int) -> Open {
    let known = lock(&OPEN).get(&descriptor).copied();
    let open = known.unwrap_or_else(|| Open::unseen(descriptor));
    open.with_handle(descriptor, true, false).store(descriptor)
}

pub fn forget(descriptor: c_int) -> Option<Open> {
    replace_standard(descriptor as u32..=descriptor as u32);
    lock(&OPEN).remove(&descriptor)
}

pub fn forget_all(descriptors: RangeInclusive<u32>) {
    lock(&OPEN).retain(|&descriptor, _| !descriptors.contains(&(descriptor as u32)));
    replace_standard(descriptors);
}

fn replace_standard(descriptors: RangeInclusive<u32>) {
    let standard = descriptors.map_while(|descriptor| STANDARD.get(descriptor as usize));
    standard.for_each(|(_, is_as_given)| is_as_given.store(false, Relaxed));
}

fn translate(flags: c_int, table: &[(c_int, u32)]) -> u32 {
    table.iter().filter(|(bits, _)| flags & bits == *bits).fold(0, |all, (_, flag)| all | flag)
}

/// `None` if the descriptor is not open.
pub fn state(descriptor: c_int) -> Option<(IoAccessMode, IoStatusFlags)> {
    // SAFETY: these commands only read.
    let [flags, own] =
        [libc::F_GETFL, libc::F_GETFD].map(|it| unsafe { libc::fcntl(descriptor, it) });
    let mode = match flags & libc::O_ACCMODE {
        libc::O_RDONLY => IoAccessMode::READ_ONLY,
        libc::O_WRONLY => IoAccessMode::WRITE_ONLY,
        _ => IoAccessMode::READ_WRITE,
    };
    let table = [
        (libc::O_APPEND, IoStatusFlags::APPEND.0),
        (libc::O_NONBLOCK, IoStatusFlags::NON_BLOCKING.0),
        (libc::O_ASYNC, IoStatusFlags::ASYNC.0),
        (libc::O_SYNC, IoStatusFlags::SYNC.0),
        (libc::O_DSYNC, IoStatusFlags::DATA_SYNC.0),
        (libc::O_DIRECT, IoStatusFlags::AVOID_CACHING.0),
        (libc::O_NOATIME, IoStatusFlags::NO_ACCESS_TIME.0),
    ];
    let on_exec = translate(own, &[(libc::FD_CLOEXEC, IoStatusFlags::CLOSE_ON_EXEC.0)]);
    (flags >= 0).then(|| (mode, IoStatusFlags(translate(flags, &table) | on_exec)))
}

/// `flags` are those of `open`.
pub fn creation(flags: c_int) -> IoCreationFlags {
    let table = [
        (libc::O_CREAT, IoCreationFlags::CREATE.0),
        (libc::O_TRUNC, IoCreationFlags::TRUNCATE.0),
        (libc::O_DIRECTORY, IoCreationFlags::DIRECTORY.0),
        (libc::O_EXCL, IoCreationFlags::EXCLUSIVE.0),
        (libc::O_NOCTTY, IoCreationFlags::NO_CONTROLLING_TERMINAL.0),
        (libc::O_NOFOLLOW, IoCreationFlags::NO_FOLLOW.0),
        (libc::O_PATH, IoCreationFlags::PATH.0),
        (libc::O_TMPFILE, IoCreationFlags::TEMPORARY_FILE.0),
    ];
    IoCreationFlags(translate(flags, &table))
}
