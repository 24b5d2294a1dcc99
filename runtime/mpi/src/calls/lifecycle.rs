//! Joins the job in `MPI_Init`, and merges its results in `MPI_Finalize`.

use std::ffi::c_int;
use std::sync::Mutex;

use scorep_core::warn;

use crate::call::Call;
use crate::library::Library;
use crate::transport::PrivateCommunicator;
use crate::{Code, SUCCESS, lock};

static JOB: Mutex<Option<PrivateCommunicator>> = Mutex::new(None);

pub fn init(call: &Call) -> Code {
    call.on_success(|| {
        if let Err(code) = join(call.mpi) {
            warn(format_args!("the ranks cannot merge their results\n  cause: MPI error {code}"));
        }
    })
}

fn join(mpi: &'static Library) -> Result<(), Code> {
    let mut job = PrivateCommunicator::of_world(mpi)?;
    if scorep_core::join_job(&mut job).is_err() {
        mpi.abort.call(mpi.handles.comm_world, 1)?;
    }
    *lock(&JOB) = Some(job);
    // `MPI_Finalize` first deletes the attributes of `MPI_COMM_SELF`, newest first. Libraries still
    // communicate in their callbacks, and a merge before that could wait for them forever.
    let mut key = 0;
    mpi.comm_create_keyval.call(
        never_copy as *const (),
        finish as *const (),
        &raw mut key,
        0_usize,
    )?;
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
    let job = lock(&JOB).take();
    if let Some(mut job) = job {
        // The wait for the last rank belongs to `MPI_Finalize`; the merge does not.
        job.barrier();
        scorep_core::finish_job(&mut job);
        job.free();
    }
    SUCCESS
}
