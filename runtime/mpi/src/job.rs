//! Brings the measured ranks together on a communicator of their own.

use std::ffi::c_int;
use std::time::Duration;

use scorep_core::{contain, warn};
use scorep_model::Transport;

use crate::communicators::WORLD_GROUP;
use crate::library::{Library, NO_SUCH_FUNCTION};
use crate::roll_call::RollCall;
use crate::transport::PrivateCommunicator;
use crate::{Code, Handle, launcher};

/// How the program started MPI.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Model {
    World,
    Sessions,
}

pub struct Job {
    transport: PrivateCommunicator,
    /// Ours, which keeps MPI running whichever session the program ends first.
    session: Option<Handle>,
    /// Kept while ranks that came too late may still look for its outcome.
    roll_call: Option<RollCall>,
}

const TAG: c_int = 0x5c0e;

impl Job {
    /// `None` for a process that the others have gone on without.
    pub fn join(mpi: &'static Library, model: Model) -> Result<Option<Self>, Code> {
        let (session, world) = world_group(mpi, model)?;
        WORLD_GROUP.get_or_init(|| world);
        let number = |answer: Option<c_int>| answer.map(|it| it as u32).ok_or(NO_SUCH_FUNCTION);
        let (rank, size) = (number(mpi.group_rank.ask(world))?, number(mpi.group_size.ask(world))?);

        let mut roll_call = contain(|| hold_roll_call(rank, size, model)).flatten();
        let present = roll_call.as_ref().and_then(|it| it.present.as_deref());
        if present.is_some_and(|present| !present.contains(&rank)) {
            scorep_core::leave_job();
            session.into_iter().for_each(|session| end_session(mpi, session));
            return Ok(None);
        }
        let mut transport = PrivateCommunicator::new(mpi, connect(mpi, model, world, present)?)?;
        if scorep_core::join_job(&mut transport, rank, size).is_err() {
            transport.abort()?;
        }
        if !transport.settle() {
            scorep_core::leave_job();
        }
        if let Some(complete) = roll_call.take_if(|it| it.present.is_none()) {
            contain(|| complete.clean_up(transport.rank() == 0));
        } else if let Some(partial) = roll_call.as_ref().filter(|_| transport.rank() == 0) {
            warn(format_args!(
                "only {} of {size} ranks are measured\n  \
                 cause: the others are not instrumented, or did not reach '{}' in time\n  \
                 help: if all are instrumented, set SCOREP_MPI_ROLL_CALL=0",
                transport.size(),
                partial.place().display()
            ));
        }
        Ok(Some(Self { transport, session, roll_call }))
    }

    pub fn model(&self) -> Model {
        if self.session.is_some() { Model::Sessions } else { Model::World }
    }

    /// The wait for the last rank belongs to the program's call; the merge does not. `arrived` runs
    /// between the two.
    pub fn finish(mut self, arrived: impl FnOnce()) {
        self.transport.barrier();
        arrived();
        scorep_core::finish_job(&mut self.transport);
        self.transport.settle();
        contain(|| self.roll_call.map(|it| it.clean_up(self.transport.rank() == 0)));
        let mpi = self.transport.mpi;
        self.transport.free();
        self.session.into_iter().for_each(|session| end_session(mpi, session));
    }
}

fn world_group(mpi: &Library, model: Model) -> Result<(Option<Handle>, Handle), Code> {
    let (mut session, mut group): (Handle, Handle) = (0, 0);
    if model == Model::World {
        mpi.comm_group.call(mpi.handles.comm_world, &raw mut group)?;
        return Ok((None, group));
    }
    mpi.session_init.call(mpi.handles.info_null, mpi.handles.errors_return, &raw mut session)?;
    mpi.group_from_session_pset.call(session, c"mpi://WORLD".as_ptr(), &raw mut group)?;
    Ok((Some(session), group))
}

fn end_session(mpi: &Library, mut session: Handle) {
    mpi.session_finalize.call(&raw mut session).ok();
}

/// `None` if all ranks are taken to be measured.
fn hold_roll_call(rank: u32, size: u32, model: Model) -> Option<RollCall> {
    let seconds = scorep_core::settings()?.mpi_roll_call;
    // Even in one executable, only some ranks may start a session.
    if size == 1 || seconds == 0 || model == Model::World && launcher::started_only_this_program() {
        return None;
    }
    let name = format!(".scorep-roll-call-{:032x}", launcher::job_key(size)?);
    let directory = scorep_core::meeting_place()?.join(name);
    Some(RollCall::hold(directory, rank, size, Duration::from_secs(seconds)))
}

/// Only the processes in `present` make this call; `None` stands for all.
fn connect(
    mpi: &Library,
    model: Model,
    world: Handle,
    present: Option<&[u32]>,
) -> Result<Handle, Code> {
    let (mut group, mut made, handles) = (world, 0, &mpi.handles);
    if let Some(present) = present {
        mpi.group_incl.call(world, present.len(), present.as_ptr(), &raw mut group)?;
    }
    match (model, present) {
        (Model::World, None) => mpi.comm_dup.call(handles.comm_world, &raw mut made),
        (Model::World, _) => {
            mpi.comm_create_group.call(handles.comm_world, group, TAG, &raw mut made)
        }
        (Model::Sessions, _) => {
            let (label, handler) = (c"scorep-rs".as_ptr(), handles.errors_return);
            mpi.comm_create_from_group.call(group, label, handles.info_null, handler, &raw mut made)
        }
    }?;
    if present.is_some() {
        mpi.group_free.call(&raw mut group)?;
    }
    Ok(made)
}
