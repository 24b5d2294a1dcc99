//! Every kind of event of OTF2 3.1.

/// Hands the table to the macro `$generate`.
///
/// A row holds the record's number, its name in Rust and in print, its fields in the order of the
/// file, and its printed line. `[bare]` marks the records that are stored without a length.
/// `as name(..)` prints a field through that method of `print::Names`.
macro_rules! event_table {
    ($generate:ident) => { $generate! {
        /// The location stood still from the event's time to `stop_time` to write its buffer.
        10 BufferFlush "BUFFER_FLUSH" { stop_time: Timestamp } "Stop Time: {stop_time}";
        11 MeasurementOnOff "MEASUREMENT_ON_OFF" { mode: MeasurementMode } "Mode: {mode}";
        12 [bare] Enter "ENTER" { region: RegionRef } "Region: {region}";
        13 [bare] Leave "LEAVE" { region: RegionRef } "Region: {region}";

        14 MpiSend "MPI_SEND" { receiver: u32 as rank(comm), comm: CommRef, tag: u32, bytes: u64 }
            "Receiver: {receiver}, Communicator: {comm}, Tag: {tag}, Length: {bytes}";
        15 MpiIsend "MPI_ISEND"
            { receiver: u32 as rank(comm), comm: CommRef, tag: u32, bytes: u64, request: u64 }
            "Receiver: {receiver}, Communicator: {comm}, Tag: {tag}, Length: {bytes}, \
             Request: {request}";
        16 [bare] MpiIsendComplete "MPI_ISEND_COMPLETE" { request: u64 } "Request: {request}";
        17 [bare] MpiIrecvRequest "MPI_IRECV_REQUEST" { request: u64 } "Request: {request}";
        18 MpiRecv "MPI_RECV" { sender: u32 as rank(comm), comm: CommRef, tag: u32, bytes: u64 }
            "Sender: {sender}, Communicator: {comm}, Tag: {tag}, Length: {bytes}";
        19 MpiIrecv "MPI_IRECV"
            { sender: u32 as rank(comm), comm: CommRef, tag: u32, bytes: u64, request: u64 }
            "Sender: {sender}, Communicator: {comm}, Tag: {tag}, Length: {bytes}, \
             Request: {request}";
        20 [bare] MpiRequestTest "MPI_REQUEST_TEST" { request: u64 } "Request: {request}";
        21 [bare] MpiRequestCancelled "MPI_REQUEST_CANCELLED" { request: u64 } "Request: {request}";
        22 MpiCollectiveBegin "MPI_COLLECTIVE_BEGIN" {} "";
        23 MpiCollectiveEnd "MPI_COLLECTIVE_END" {
            operation: CollectiveOp, comm: CommRef, root: u32 as root(comm), sent: u64,
            received: u64
        } "Operation: {operation}, Communicator: {comm}, Root: {root}, Sent: {sent}, \
           Received: {received}";

        // The thread events have replaced these seven.
        24 [bare] OmpFork "OMP_FORK" { threads: u32 } "# Requested Threads: {threads}";
        25 OmpJoin "OMP_JOIN" {} "";
        26 OmpAcquireLock "OMP_ACQUIRE_LOCK" { lock: u32, order: u32 }
            "Lock: {lock}, Acquisition Order: {order}";
        27 OmpReleaseLock "OMP_RELEASE_LOCK" { lock: u32, order: u32 }
            "Lock: {lock}, Acquisition Order: {order}";
        28 [bare] OmpTaskCreate "OMP_TASK_CREATE" { task: u64 } "Task: {task}";
        29 [bare] OmpTaskSwitch "OMP_TASK_SWITCH" { task: u64 } "Task: {task}";
        30 [bare] OmpTaskComplete "OMP_TASK_COMPLETE" { task: u64 } "Task: {task}";

        /// One value for each member of the metric, at most 255.
        31 Metric "METRIC" { metric: MetricRef, values: &'a [MetricValue] as readings(metric) }
            "Metric: {metric}, {values}";
        32 ParameterString "PARAMETER_STRING" { parameter: ParameterRef, value: StringRef }
            "Parameter: {parameter}, Value: {value}";
        33 ParameterInt "PARAMETER_INT64" { parameter: ParameterRef, value: i64 }
            "Parameter: {parameter}, Value: {value}";
        34 ParameterUnsignedInt "PARAMETER_UINT64" { parameter: ParameterRef, value: u64 }
            "Parameter: {parameter}, Value: {value}";

        35 RmaWinCreate "RMA_WIN_CREATE" { window: RmaWinRef } "Window: {window}";
        36 RmaWinDestroy "RMA_WIN_DESTROY" { window: RmaWinRef } "Window: {window}";
        37 RmaCollectiveBegin "RMA_COLLECTIVE_BEGIN" {} "";
        38 RmaCollectiveEnd "RMA_COLLECTIVE_END" {
            operation: CollectiveOp, level: RmaSyncLevel, window: RmaWinRef,
            root: u32 as root(window), sent: u64, received: u64
        } "Operation: {operation}, Window: {window}, Level of Synchronicity: {level}, \
           Root: {root}, Sent: {sent}, Received: {received}";
        39 RmaGroupSync "RMA_GROUP_SYNC" { level: RmaSyncLevel, window: RmaWinRef, group: GroupRef }
            "Level of Synchronicity: {level}, Window: {window}, Group: {group}";
        40 RmaRequestLock "RMA_REQUEST_LOCK"
            { window: RmaWinRef, remote: u32 as rank(window), lock: u64, kind: LockType }
            "Window: {window}, Remote: {remote}, Lock: {lock}, Type: {kind}";
        41 RmaAcquireLock "RMA_ACQUIRE_LOCK"
            { window: RmaWinRef, remote: u32 as rank(window), lock: u64, kind: LockType }
            "Window: {window}, Remote: {remote}, Lock: {lock}, Type: {kind}";
        42 RmaTryLock "RMA_TRY_LOCK"
            { window: RmaWinRef, remote: u32 as rank(window), lock: u64, kind: LockType }
            "Window: {window}, Remote: {remote}, Lock: {lock}, Type: {kind}";
        43 RmaReleaseLock "RMA_RELEASE_LOCK"
            { window: RmaWinRef, remote: u32 as rank(window), lock: u64 }
            "Window: {window}, Remote: {remote}, Lock: {lock}";
        44 RmaSync "RMA_SYNC" { window: RmaWinRef, remote: u32 as rank(window), kind: RmaSyncType }
            "Window: {window}, Remote: {remote}, Sync Type: {kind}";
        45 RmaWaitChange "RMA_WAIT_CHANGE" { window: RmaWinRef } "Window: {window}";
        46 RmaPut "RMA_PUT"
            { window: RmaWinRef, remote: u32 as rank(window), bytes: u64, matching: u64 }
            "Window: {window}, Remote: {remote}, Bytes: {bytes}, Matching: {matching}";
        47 RmaGet "RMA_GET"
            { window: RmaWinRef, remote: u32 as rank(window), bytes: u64, matching: u64 }
            "Window: {window}, Remote: {remote}, Bytes: {bytes}, Matching: {matching}";
        48 RmaAtomic "RMA_ATOMIC" {
            window: RmaWinRef, remote: u32 as rank(window), kind: RmaAtomicType, sent: u64,
            received: u64, matching: u64
        } "Window: {window}, Remote: {remote}, Type: {kind}, Sent: {sent}, Received: {received}, \
           Matching: {matching}";
        49 RmaOpCompleteBlocking "RMA_OP_COMPLETE_BLOCKING" { window: RmaWinRef, matching: u64 }
            "Window: {window}, Matching: {matching}";
        50 RmaOpCompleteNonBlocking "RMA_OP_COMPLETE_NON_BLOCKING"
            { window: RmaWinRef, matching: u64 } "Window: {window}, Matching: {matching}";
        51 RmaOpTest "RMA_OP_TEST" { window: RmaWinRef, matching: u64 }
            "Window: {window}, Matching: {matching}";
        52 RmaOpCompleteRemote "RMA_OP_COMPLETE_REMOTE" { window: RmaWinRef, matching: u64 }
            "Window: {window}, Matching: {matching}";

        53 ThreadFork "THREAD_FORK" { model: Paradigm, threads: u32 }
            "Model: {model}, # Requested Threads: {threads}";
        54 ThreadJoin "THREAD_JOIN" { model: Paradigm } "Model: {model}";
        55 ThreadTeamBegin "THREAD_TEAM_BEGIN" { team: CommRef } "Thread Team: {team}";
        56 ThreadTeamEnd "THREAD_TEAM_END" { team: CommRef } "Thread Team: {team}";
        57 ThreadAcquireLock "THREAD_ACQUIRE_LOCK" { model: Paradigm, lock: u32, order: u32 }
            "Model: {model}, Lock: {lock}, Acquisition Order: {order}";
        58 ThreadReleaseLock "THREAD_RELEASE_LOCK" { model: Paradigm, lock: u32, order: u32 }
            "Model: {model}, Lock: {lock}, Acquisition Order: {order}";
        59 ThreadTaskCreate "THREAD_TASK_CREATE"
            { team: CommRef, creator: u32 as rank(team), generation: u32 }
            "Thread Team: {team}, Creating Thread: {creator}, Generation Number: {generation}";
        60 ThreadTaskSwitch "THREAD_TASK_SWITCH"
            { team: CommRef, creator: u32 as rank(team), generation: u32 }
            "Thread Team: {team}, Creating Thread: {creator}, Generation Number: {generation}";
        61 ThreadTaskComplete "THREAD_TASK_COMPLETE"
            { team: CommRef, creator: u32 as rank(team), generation: u32 }
            "Thread Team: {team}, Creating Thread: {creator}, Generation Number: {generation}";
        62 ThreadCreate "THREAD_CREATE" { contingent: CommRef, sequence: u64 }
            "Thread Contingent: {contingent}, Sequence Count: {sequence}";
        63 ThreadBegin "THREAD_BEGIN" { contingent: CommRef, sequence: u64 }
            "Thread Contingent: {contingent}, Sequence Count: {sequence}";
        64 ThreadWait "THREAD_WAIT" { contingent: CommRef, sequence: u64 }
            "Thread Contingent: {contingent}, Sequence Count: {sequence}";
        65 ThreadEnd "THREAD_END" { contingent: CommRef, sequence: u64 }
            "Thread Contingent: {contingent}, Sequence Count: {sequence}";

        66 CallingContextEnter "CALLING_CONTEXT_ENTER"
            { context: CallingContextRef, unwind_distance: u32 as unless(u32::MAX) }
            "Calling Context: {context}, Unwind Distance: {unwind_distance}";
        67 CallingContextLeave "CALLING_CONTEXT_LEAVE" { context: CallingContextRef }
            "Calling Context: {context}";
        68 CallingContextSample "CALLING_CONTEXT_SAMPLE" {
            context: CallingContextRef, unwind_distance: u32 as unless(u32::MAX),
            generator: InterruptGeneratorRef
        } "Calling Context: {context}, Unwind Distance: {unwind_distance}, \
           Interrupt Generator: {generator}";

        69 IoCreateHandle "IO_CREATE_HANDLE" {
            handle: IoHandleRef, mode: IoAccessMode, creation: IoCreationFlags,
            status: IoStatusFlags
        } "Handle: {handle}, Access Mode: {mode}, Creation Flags: {creation}, \
           Status Flags: {status}";
        70 IoDestroyHandle "IO_DESTROY_HANDLE" { handle: IoHandleRef } "Handle: {handle}";
        71 IoDuplicateHandle "IO_DUPLICATE_HANDLE"
            { old: IoHandleRef, new: IoHandleRef, status: IoStatusFlags }
            "Old Handle: {old}, New Handle: {new}, Status Flags: {status}";
        72 IoSeek "IO_SEEK" { handle: IoHandleRef, request: i64, whence: IoSeekOption, result: u64 }
            "Handle: {handle}, Offset Request: {request}, Whence: {whence}, \
             Offset Result: {result}";
        73 IoChangeStatusFlags "IO_CHANGE_FLAGS" { handle: IoHandleRef, status: IoStatusFlags }
            "Handle: {handle}, Status Flags: {status}";
        74 IoDeleteFile "IO_DELETE_FILE" { paradigm: IoParadigmRef, file: IoFileRef }
            "I/O Paradigm: {paradigm}, File: {file}";
        75 IoOperationBegin "IO_OPERATION_BEGIN" {
            handle: IoHandleRef, mode: IoOperationMode, flags: IoOperationFlags, bytes: u64,
            matching: u64
        } "Handle: {handle}, Mode: {mode}, Operation Flags: {flags}, Bytes Request: {bytes}, \
           Matching Id: {matching}";
        76 IoOperationTest "IO_OPERATION_TEST" { handle: IoHandleRef, matching: u64 }
            "Handle: {handle}, Matching Id: {matching}";
        77 IoOperationIssued "IO_OPERATION_ISSUED" { handle: IoHandleRef, matching: u64 }
            "Handle: {handle}, Matching Id: {matching}";
        78 IoOperationComplete "IO_OPERATION_COMPLETE"
            { handle: IoHandleRef, bytes: u64, matching: u64 }
            "Handle: {handle}, Bytes Result: {bytes}, Matching Id: {matching}";
        79 IoOperationCancelled "IO_OPERATION_CANCELLED" { handle: IoHandleRef, matching: u64 }
            "Handle: {handle}, Matching Id: {matching}";
        80 IoAcquireLock "IO_ACQUIRE_LOCK" { handle: IoHandleRef, kind: LockType }
            "Handle: {handle}, Type: {kind}";
        81 IoReleaseLock "IO_RELEASE_LOCK" { handle: IoHandleRef, kind: LockType }
            "Handle: {handle}, Type: {kind}";
        82 IoTryLock "IO_TRY_LOCK" { handle: IoHandleRef, kind: LockType }
            "Handle: {handle}, Type: {kind}";

        83 ProgramBegin "PROGRAM_BEGIN"
            { name: StringRef, arguments: &'a [StringRef] as counted("Argument") }
            "Name: {name}, {arguments}";
        84 ProgramEnd "PROGRAM_END" { status: i64 as unless(NO_EXIT_STATUS) }
            "Exit status: {status}";

        85 NonBlockingCollectiveRequest "NON_BLOCKING_COLLECTIVE_REQUEST" { request: u64 }
            "Request: {request}";
        86 NonBlockingCollectiveComplete "NON_BLOCKING_COLLECTIVE_COMPLETE" {
            operation: CollectiveOp, comm: CommRef, root: u32 as root(comm), sent: u64,
            received: u64, request: u64
        } "Operation: {operation}, Communicator: {comm}, Root: {root}, Sent: {sent}, \
           Received: {received}, Request: {request}";
        87 CommCreate "COMM_CREATE" { comm: CommRef } "Communicator: {comm}";
        88 CommDestroy "COMM_DESTROY" { comm: CommRef } "Communicator: {comm}";

        /// New in OTF2 3.1, so older readers skip it. `message` is `u64::MAX` unless matched.
        89 MpiProbe "MPI_PROBE" {
            sender: u32 as rank(comm), comm: CommRef, tag: u32, message: u64 as unless(u64::MAX)
        } "Sender: {sender}, Communicator: {comm}, Tag: {tag}, Message: {message}";
        /// New in OTF2 3.1, so older readers skip it.
        90 MpiMrecv "MPI_MRECV" { message: u64, bytes: u64 } "Message: {message}, Length: {bytes}";
        /// New in OTF2 3.1, so older readers skip it.
        91 MpiImrecvRequest "MPI_IMRECV_REQUEST" { message: u64, request: u64 }
            "Message: {message}, Request: {request}";
        /// New in OTF2 3.1, so older readers skip it.
        92 MpiImrecv "MPI_IMRECV" { request: u64, bytes: u64 }
            "Request: {request}, Length: {bytes}";
    }};
}

pub(crate) use event_table;
