//! What a function's arguments mean. Functions of one shape share one decoder.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// Only visits and time.
    Timed,
    /// Like `Timed`, and language bindings also call it for their own ends.
    BindingHelper,
    /// Like `Timed`, and its Fortran form may bypass the C function.
    OwnFortran,
    /// Like `Timed`, and it puts a request into the argument at this position.
    OtherRequest(usize),

    Init,
    Finalize,
    Abort,
    SessionInit,
    SessionFinalize,

    Send(Form),
    Receive(Form),
    SendReceive(Form),
    SendReceiveReplace(Form),
    PartitionedSend,
    PartitionedReceive,
    MatchingProbe(Form),
    MatchedReceive(Form),
    /// It tells by the flag at this position whether it found anything.
    Poll(usize),

    Start,
    StartAll,
    Wait(Requests),
    Test(Requests),
    /// Like `Test`, but the requests stay allocated.
    GetStatus(Requests),
    Cancel,
    FreeRequest,

    Collective(Collective, Form),
    Neighborhood(Collective, Form),

    /// With the position of the new communicator.
    NewCommunicator(Origin, usize),
    /// `MPI_Comm_idup`, with the position of the new communicator. The request follows it.
    FutureCommunicator(usize),
    FreeCommunicator,
    NameCommunicator,

    /// With the positions of the communicator and of the new window.
    NewWindow(usize, usize),
    FreeWindow,
    NameWindow,
    RemoteAccess(Access, Form),
    Synchronise(Epoch),

    OpenFile,
    CloseFile,
    DeleteFile,
    FileAccess(Direction, Place, Sharing, Form),
    /// The first half of a split collective.
    BeginFileAccess(Direction, Place),
    EndFileAccess(Direction),
}

impl Shape {
    /// Whether a filter may drop the call. The others carry or complete a message.
    pub fn is_filterable(self) -> bool {
        use Shape::*;
        matches!(
            self,
            Timed
                | Abort
                | BindingHelper
                | OwnFortran
                | OtherRequest(_)
                | MatchingProbe(_)
                | Poll(_)
                | NewCommunicator(..)
                | FreeCommunicator
                | NameCommunicator
                | NameWindow
        )
    }

    /// Whether the call may return without having found anything.
    pub fn is_poll(self) -> bool {
        use Shape::*;
        matches!(
            self,
            Test(_)
                | GetStatus(_)
                | Poll(_)
                | MatchingProbe(Form::Immediate)
                | Synchronise(Epoch::Test)
        )
    }
}

/// Among whom a communicator is made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// All members of the first argument.
    Parent,
    /// Its own members, who are some of the first argument's and give a tag.
    Subgroup,
    /// Its own members, who give a string at this position.
    Labelled(usize),
    /// Its own members.
    Members,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Put,
    Get,
    Accumulate,
    GetAccumulate,
    FetchAndOp,
    CompareAndSwap,
}

/// A call that opens or closes an epoch, or completes operations within one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Epoch {
    Fence,
    Start,
    Complete,
    Post,
    Wait,
    Test,
    Lock,
    LockAll,
    Unlock,
    UnlockAll,
    Flush,
    FlushAll,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Read,
    Write,
}

/// Where in the file an access goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Pointer,
    /// An argument precedes the buffer.
    Offset,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sharing {
    Alone,
    Together,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Blocking,
    /// Starts the operation and gives a request.
    Immediate,
    /// Gives a request that `MPI_Start` starts.
    Persistent,
}

/// Which of the given requests a call completes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Requests {
    One,
    Any,
    Some,
    All,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Collective {
    Barrier,
    Bcast,
    Gather,
    Gatherv,
    Scatter,
    Scatterv,
    Allgather,
    Allgatherv,
    Alltoall,
    Alltoallv,
    Alltoallw,
    Reduce,
    Allreduce,
    ReduceScatter,
    ReduceScatterBlock,
    Scan,
    Exscan,
}
