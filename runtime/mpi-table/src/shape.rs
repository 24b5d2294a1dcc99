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

    Send(Form),
    Receive(Form),
    SendReceive(Form),
    SendReceiveReplace(Form),
    PartitionedSend,
    PartitionedReceive,
    MatchedReceive(Form),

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
    FreeCommunicator,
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
