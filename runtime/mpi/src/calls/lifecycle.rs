//! The calls that start and end the program's use of MPI, and with it the job's measurement.

use std::ffi::c_int;
use std::sync::Mutex;

use otf2::CommRef;
use scorep_core::{Event, Record, Thread, warn};

use super::communicator::{creation, destruction};
use super::volume::Volume;
use crate::call::Call;
use crate::communicators::Communicator;
use crate::job::{Job, Model};
use crate::library::Library;
use crate::{Code, SUCCESS, lock};

struct State {
    has_joined: bool,
    /// The open sessions, and one more between `MPI_Init` and `MPI_Finalize`.
    users: usize,
    job: Option<Job>,
    /// `MPI_COMM_WORLD` and `MPI_COMM_SELF`, while the trace awaits the end of `MPI_Finalize`.
    finalizing: Option<[CommRef; 2]>,
}

static STATE: Mutex<State> =
    Mutex::new(State { has_joined: false, users: 0, job: None, finalizing: None });

/// The first use of MPI decides by which model the ranks meet.
fn add_user(mpi: &'static Library, model: Model) {
    let is_first = {
        let mut state = lock(&STATE);
        state.users += 1;
        !std::mem::replace(&mut state.has_joined, true)
    };
    if is_first {
        match Job::join(mpi, model) {
            Ok(job) => lock(&STATE).job = job,
            Err(code) => report(code),
        }
    }
}

/// Makes the call. A job that met in a session ends with the last user.
fn remove_user(call: &Call) -> Code {
    let job = {
        let mut state = lock(&STATE);
        state.users = state.users.saturating_sub(1);
        let is_last = state.users == 0;
        state.job.take_if(|job| is_last && job.model() == Model::Sessions)
    };
    job.into_iter().for_each(|job| job.finish(end_finalize));
    let code = call.forward();
    end_finalize();
    code
}

fn report(code: Code) {
    warn(format_args!("the ranks cannot merge their results\n  cause: MPI error {code}"));
}

fn predefined(call: &Call) -> Option<[CommRef; 2]> {
    let id = |handle| Some(Communicator::traced(call.mpi, handle)?.id);
    call.is_traced()
        .then(|| Some([id(call.mpi.handles.comm_world)?, id(call.mpi.handles.comm_self)?]))?
}

pub fn init(call: &Call) -> Code {
    call.on_success(|| {
        add_user(call.mpi, Model::World);
        await_finalize(call.mpi).unwrap_or_else(report);
        let Some(both @ [world, _]) = predefined(call) else { return };
        call.note(Record::MpiCollectiveBegin {});
        both.into_iter().for_each(|comm| call.record(Record::CommCreate { comm }));
        call.note(creation(world).end(Volume::default()));
    })
}

pub fn finalize(call: &Call) -> Code {
    // Without a job, MPI may not be in a state to be asked.
    let has_job = lock(&STATE).job.is_some();
    if let Some(both) = has_job.then(|| predefined(call)).flatten() {
        call.note(Record::MpiCollectiveBegin {});
        lock(&STATE).finalizing = Some(both);
    }
    remove_user(call)
}

pub fn abort(call: &Call) -> Code {
    scorep_core::ending::before_mpi_abort(call.int(1));
    call.forward()
}

fn end_finalize() {
    let finalizing = lock(&STATE).finalizing.take();
    let Some((both @ [world, _], thread)) = finalizing.zip(Thread::current()) else { return };
    for comm in both.into_iter().rev() {
        thread.record(Event::Record(Record::CommDestroy { comm }));
    }
    thread.note(Event::Record(destruction(world).end(Volume::default())));
}

pub fn session_init(call: &Call) -> Code {
    call.on_success(|| add_user(call.mpi, Model::Sessions))
}

pub fn session_finalize(call: &Call) -> Code {
    remove_user(call)
}

/// `MPI_Finalize` first deletes the attributes of `MPI_COMM_SELF`, newest first. Libraries still
/// communicate in their callbacks, and a merge before that could wait for them forever.
fn await_finalize(mpi: &Library) -> Result<(), Code> {
    let (mut key, copy, delete) = (0, never_copy as *const (), finish as *const ());
    mpi.comm_create_keyval.call(copy, delete, &raw mut key, 0_usize)?;
    mpi.comm_set_attr.call(mpi.handles.comm_self, key as c_int, 0_usize)
}

extern "C" fn never_copy(
    _: usize,
    _: c_int,
    _: usize,
    _: usize,
    _: usize,
    copied: &mut c_int,
) -> Code {
    *copied = 0;
    SUCCESS
}

extern "C" fn finish(_communicator: usize, _key: c_int, _value: usize, _state: usize) -> Code {
    let job = lock(&STATE).job.take_if(|job| job.model() == Model::World);
    job.into_iter().for_each(|job| job.finish(end_finalize));
    SUCCESS
}
