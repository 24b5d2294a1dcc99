//! Tasks and taskloops.
//!
//! libgomp copies a task's data and later calls its body on the copy. We put a [`Header`] in front
//! of the data, so libgomp's own copy carries it to whichever thread runs the task, and frees it.
//! A task that has no copy function must not get one: libgomp would then run it although it is
//! cancelled, and keep all tasks of a taskloop on its stack at once.

use std::ffi::c_void;
use std::mem::{MaybeUninit, transmute};

use scorep_core::{Class, Task, Thread, contain};
use scorep_model::RegionId;

use super::{Body, Outlined};
use crate::directives::{self, CREATE_TASK, TASKLOOP};
use crate::entry::Call;

type CopyFunction = unsafe extern "C-unwind" fn(to: *mut c_void, from: *mut c_void);

/// Positions among the arguments of `GOMP_task` and `GOMP_taskloop`.
const COPY: usize = 2;
const SIZE: usize = 3;
const ALIGNMENT: usize = 4;
const TASKLOOP_FLAGS: usize = 5;
const TASK_FLAGS: usize = 6;

const UNTIED: usize = 1;
const REDUCTION: usize = 1 << 12;
const DETACH: usize = 1 << 13;

/// Header and data take the heap if they need more bytes than this.
const ON_STACK: usize = 384;

#[repr(C)]
struct Header {
    /// libgomp takes these for the first words of the program's data. It writes a taskloop's bounds
    /// or a detached task's event there, and reads a taskloop's reductions from the third.
    stand_ins: [usize; 3],
    body: Body,
    identity: Identity,
    /// How many stand-ins the body must find in its data.
    written: u32,
    /// From the header to the data.
    offset: u32,
}

#[derive(Clone, Copy)]
enum Identity {
    Created(Task),
    /// libgomp makes a taskloop's tasks unseen, so each is created by the thread that starts it.
    OfLoop(RegionId),
}

/// What libgomp passes to [`copy_task`].
#[repr(C)]
struct Original {
    header: Header,
    data: *mut c_void,
    copy: CopyFunction,
}

impl Header {
    /// # Safety
    /// `data` is the program's, of the task that this header is for.
    unsafe fn hand_on(&self, data: *mut c_void) {
        for (index, &word) in self.stand_ins.iter().enumerate().take(self.written as usize) {
            // SAFETY: libgomp itself would have written there.
            unsafe { data.cast::<usize>().add(index).write(word) };
        }
    }
}

unsafe extern "C-unwind" fn run_task(block: *mut c_void) {
    // SAFETY: the block is a header and its data, and only this thread uses it now.
    let (header, data) = unsafe {
        let header = &*block.cast::<Header>();
        let data = block.byte_add(header.offset as usize);
        header.hand_on(data);
        (header, data)
    };
    let task = Thread::current().and_then(|thread| {
        let task = match header.identity {
            Identity::Created(task) => task,
            Identity::OfLoop(region) => thread.create_task(region)?,
        };
        thread.begin_task(task);
        Some(task)
    });
    // SAFETY: the call that libgomp would have made.
    unsafe { (header.body)(data) };
    if let Some((thread, task)) = Thread::current().zip(task) {
        thread.complete_task(task);
    }
}

unsafe extern "C-unwind" fn copy_task(block: *mut c_void, original: *mut c_void) {
    // SAFETY: libgomp passes what `spawn` gave it, and a block of the size that it asked for.
    unsafe {
        let original = &*original.cast::<Original>();
        let mut header = (&raw const original.header).read();
        // An event is written before the copy, and bounds after it.
        if matches!(header.identity, Identity::Created(_)) {
            header.hand_on(original.data);
            header.written = 0;
        }
        let data = block.byte_add(header.offset as usize);
        block.cast::<Header>().write(header);
        (original.copy)(data, original.data);
    }
}

/// Passes `call` on with a header before its data.
///
/// # Safety
/// `call` is of `GOMP_task` or `GOMP_taskloop`, which writes `written` words of the data.
#[inline(always)]
unsafe fn spawn(call: &Call, identity: Identity, written: u32, reductions: usize) -> usize {
    let mut arguments = call.arguments;
    let (size, alignment) = (arguments[SIZE], arguments[ALIGNMENT].max(align_of::<Header>()));
    let offset = (size_of::<Header>() + alignment - 1) & !(alignment - 1);
    arguments[0] = run_task as Body as usize;
    (arguments[SIZE], arguments[ALIGNMENT]) = (offset + size, alignment);
    // SAFETY: the caller's contract. `run_task` and `copy_task` get the layouts that they expect,
    // and the block has room for header and data at any misalignment.
    unsafe {
        let Outlined { body, data } = Outlined::of(call);
        let header = Header {
            stand_ins: [0, 0, reductions],
            body,
            identity,
            written,
            offset: offset as u32,
        };
        if let Some(copy) = transmute::<usize, Option<CopyFunction>>(arguments[COPY]) {
            let mut original = Original { header, data, copy };
            (arguments[1], arguments[COPY]) =
                (&raw mut original as usize, copy_task as CopyFunction as usize);
            return call.pass_on_with(arguments);
        }
        let mut on_stack = MaybeUninit::<[u8; ON_STACK]>::uninit();
        let mut on_heap;
        let room = match offset + size + alignment {
            ..=ON_STACK => on_stack.as_mut_ptr().cast::<u8>(),
            needed => {
                on_heap = contain(|| Vec::<u8>::with_capacity(needed));
                let Some(room) = &mut on_heap else { return call.pass_on() };
                room.as_mut_ptr()
            }
        };
        let block = room.add(room.align_offset(alignment));
        block.cast::<Header>().write(header);
        if size != 0 {
            block.add(offset).copy_from_nonoverlapping(data.cast(), size);
        }
        arguments[1] = block as usize;
        call.pass_on_with(arguments)
    }
}

#[unsafe(no_mangle)]
unsafe extern "C-unwind" fn scorep_gomp_task(call: &Call) -> usize {
    let flags = call.arguments[TASK_FLAGS];
    // SAFETY: the stub sends only `GOMP_task` here.
    unsafe {
        let Some(thread) = Thread::current() else { return call.pass_on() };
        let outlined = Outlined::of(call);
        thread.enter_construct(&CREATE_TASK, outlined.address());
        let region = directives::task(flags & UNTIED != 0).at(outlined.address());
        let has_event = flags & DETACH != 0 && !outlined.data.is_null();
        let result = match region.and_then(|region| thread.create_task(region)) {
            Some(task) => spawn(call, Identity::Created(task), has_event.into(), 0),
            None => call.pass_on(),
        };
        thread.leave_construct(Class::Other);
        result
    }
}

#[unsafe(no_mangle)]
unsafe extern "C-unwind" fn scorep_gomp_taskloop(call: &Call) -> usize {
    let flags = call.arguments[TASKLOOP_FLAGS];
    // SAFETY: the stub sends only the two taskloop functions here, whose data start with the two
    // bounds and, with that flag, the reductions.
    unsafe {
        let Some(thread) = Thread::current() else { return call.pass_on() };
        let outlined = Outlined::of(call);
        thread.enter_construct(&TASKLOOP, outlined.address());
        let reductions =
            if flags & REDUCTION != 0 { *outlined.data.cast::<usize>().add(2) } else { 0 };
        let result = match directives::task(flags & UNTIED != 0).at(outlined.address()) {
            Some(region) => spawn(call, Identity::OfLoop(region), 2, reductions),
            None => call.pass_on(),
        };
        thread.leave_construct(Class::Other);
        result
    }
}
