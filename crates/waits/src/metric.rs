//! What the analysis measures. Unique names are Scalasca's wherever it has the metric.

use crate::spill::{Sink, Wire};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    Seconds,
    Count,
    Bytes,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Use {
    /// Stored in `scout.cubex`.
    Stored,
    /// Also described in `trace.stat`.
    Pattern,
    /// Stored, and a flaw of the run or its trace that the user is told of.
    Finding,
    /// Not stored: `cube_remap2` derives it, or it only serves the analysis.
    Unstored,
}

macro_rules! metrics {
    ($($variant:ident $name:literal $unit:ident $use:ident $title:literal;)*) => {
        /// A value includes those of the metric's parts, and excludes the call path's callees.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Metric {
            #[default]
            $(#[doc = $title] $variant,)*
        }

        impl Metric {
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            pub fn unique_name(self) -> &'static str {
                [$($name),*][self as usize]
            }

            pub fn title(self) -> &'static str {
                [$($title),*][self as usize]
            }

            pub fn unit(self) -> Unit {
                [$(Unit::$unit),*][self as usize]
            }

            pub(crate) fn usage(self) -> Use {
                [$(Use::$use),*][self as usize]
            }
        }
    };
}

// The patterns stand in the order of `trace.stat`.
metrics! {
    InclusiveTime "time" Seconds Stored "Time";
    Time "time" Seconds Unstored "Exclusive time";
    Visits "visits" Count Stored "Visits";

    LateSender "mpi_latesender" Seconds Pattern "Late sender";
    WrongOrder "mpi_latesender_wo" Seconds Pattern "Late sender, wrong order";
    WrongOrderDifferent "mpi_lswo_different" Seconds Stored "Wrong order, different sources";
    WrongOrderSame "mpi_lswo_same" Seconds Stored "Wrong order, same source";
    LateReceiver "mpi_latereceiver" Seconds Pattern "Late receiver";
    WaitAllToAll "mpi_wait_nxn" Seconds Pattern "Wait at N x N";
    BarrierWait "mpi_barrier_wait" Seconds Pattern "Wait at MPI barrier";
    EarlyReduce "mpi_earlyreduce" Seconds Pattern "Early reduce";
    EarlyScan "mpi_earlyscan" Seconds Pattern "Early scan";
    LateBroadcast "mpi_latebroadcast" Seconds Pattern "Late broadcast";
    BarrierCompletion "mpi_barrier_completion" Seconds Pattern "MPI barrier completion";
    AllToAllCompletion "mpi_nxn_completion" Seconds Pattern "N x N completion";
    NonBlockingCollective "mpi_nbc_wait" Seconds Pattern "Wait for a non-blocking collective";
    InitCompletion "mpi_init_completion" Seconds Stored "Initialization completion";
    FinalizeWait "mpi_finalize_wait" Seconds Stored "Wait at finalize";

    WaitAtCreate "mpi_rma_wait_at_create" Seconds Stored "Wait at window creation";
    WaitAtFree "mpi_rma_wait_at_free" Seconds Stored "Wait at window release";
    WaitAtFence "mpi_rma_wait_at_fence" Seconds Stored "Wait at fence";
    EarlyFence "mpi_rma_early_fence" Seconds Stored "Early fence";
    EarlyWait "mpi_rma_early_wait" Seconds Stored "Early wait";
    LateComplete "mpi_rma_late_complete" Seconds Stored "Late complete";
    SyncLatePost "mpi_rma_sync_late_post" Seconds Stored "Late post, in synchronization";
    AccessLatePost "mpi_rma_comm_late_post" Seconds Stored "Late post, in an access";
    SyncLockContention "mpi_rma_sync_lock_competition" Seconds Stored
        "Window lock contention, in synchronization";
    AccessLockContention "mpi_rma_comm_lock_competition" Seconds Stored
        "Window lock contention, in an access";
    SyncProgress "mpi_rma_sync_wait_for_progress" Seconds Stored
        "Wait for progress, in synchronization";
    AccessProgress "mpi_rma_comm_wait_for_progress" Seconds Stored
        "Wait for progress, in an access";

    ThreadManagement "omp_management" Seconds Stored "Starting and ending OpenMP teams";
    Fork "omp_fork" Seconds Stored "Starting OpenMP teams";
    IdleThreads "omp_idle_threads" Seconds Unstored "Idle threads";
    ExplicitBarrierWait "omp_ebarrier_wait" Seconds Pattern "Wait at explicit OpenMP barrier";
    ImplicitBarrierWait "omp_ibarrier_wait" Seconds Pattern "Wait at implicit OpenMP barrier";
    LockContention "omp_lock_contention_api" Seconds Pattern "OpenMP lock contention";
    CriticalContention "omp_lock_contention_critical" Seconds Pattern "OpenMP critical contention";
    MutexContention "pthread_lock_contention_mutex_lock" Seconds Pattern "Mutex contention";
    ConditionContention "pthread_lock_contention_conditional" Seconds Pattern
        "Wait on a condition variable";
    JoinWait "pthread_join_wait" Seconds Pattern "Wait for a thread's end";
    DeviceWait "gpu_wait" Seconds Pattern "Wait for the GPU";

    EmptySends "syncs_send" Count Stored "Sends without data";
    EmptyReceives "syncs_recv" Count Stored "Receives without data";
    EmptyCollectives "syncs_coll" Count Stored "Collectives without data";
    Sends "comms_send" Count Stored "Sends";
    Receives "comms_recv" Count Stored "Receives";
    Exchanges "comms_cxch" Count Stored "Collectives as source and destination";
    CollectiveSends "comms_csrc" Count Stored "Collectives as source";
    CollectiveReceives "comms_cdst" Count Stored "Collectives as destination";
    EmptyLateSenders "mpi_sls_count" Count Stored "Late senders without data";
    EmptyWrongOrders "mpi_slswo_count" Count Stored "Wrong orders without data";
    EmptyLateReceivers "mpi_slr_count" Count Stored "Late receivers without data";
    LateSenders "mpi_cls_count" Count Stored "Late senders";
    WrongOrders "mpi_clswo_count" Count Stored "Wrong orders";
    LateReceivers "mpi_clr_count" Count Stored "Late receivers";
    BytesSent "bytes_sent" Bytes Stored "Bytes sent";
    BytesReceived "bytes_rcvd" Bytes Stored "Bytes received";
    CollectiveBytesOut "bytes_cout" Bytes Stored "Collective bytes outgoing";
    CollectiveBytesIn "bytes_cin" Bytes Stored "Collective bytes incoming";
    BytesPut "bytes_put" Bytes Stored "Bytes put";
    BytesGot "bytes_get" Bytes Stored "Bytes got";

    DelayLateSender "delay_latesender" Seconds Stored "Short-term late-sender delay";
    DelayLateSenderLong "delay_latesender_longterm" Seconds Stored "Long-term late-sender delay";
    DelayLateReceiver "delay_latereceiver" Seconds Stored "Short-term late-receiver delay";
    DelayLateReceiverLong "delay_latereceiver_longterm" Seconds Stored
        "Long-term late-receiver delay";
    DelayBarrier "delay_barrier" Seconds Stored "Short-term MPI barrier delay";
    DelayBarrierLong "delay_barrier_longterm" Seconds Stored "Long-term MPI barrier delay";
    DelayAllToAll "delay_n2n" Seconds Stored "Short-term N x N delay";
    DelayAllToAllLong "delay_n2n_longterm" Seconds Stored "Long-term N x N delay";
    DelayBroadcast "delay_12n" Seconds Stored "Short-term broadcast delay";
    DelayBroadcastLong "delay_12n_longterm" Seconds Stored "Long-term broadcast delay";
    DelayTeamBarrier "delay_ompbarrier" Seconds Stored "Short-term OpenMP barrier delay";
    DelayTeamBarrierLong "delay_ompbarrier_longterm" Seconds Stored
        "Long-term OpenMP barrier delay";
    DelayIdle "delay_ompidle" Seconds Stored "Short-term idle-thread delay";
    DelayIdleLong "delay_ompidle_longterm" Seconds Stored "Long-term idle-thread delay";
    DelayOther "delay_other" Seconds Stored "Short-term delay of other waits";
    DelayOtherLong "delay_other_longterm" Seconds Stored "Long-term delay of other waits";
    PropagatingLateSender "mpi_wait_propagating_ls" Seconds Stored "Propagating late sender";
    PropagatingLateReceiver "mpi_wait_propagating_lr" Seconds Stored "Propagating late receiver";
    IndirectLateSender "mpi_wait_indirect_latesender" Seconds Stored "Indirect late sender";
    IndirectLateReceiver "mpi_wait_indirect_latereceiver" Seconds Stored "Indirect late receiver";

    CriticalPath "critical_path" Seconds Stored "Critical path";
    CriticalImbalance "critical_path_imbalance" Seconds Unstored "Critical-path imbalance";
    CriticalActivities "critical_path_activities" Seconds Stored "Critical-path activities";
    ImbalanceImpact "critical_imbalance_impact" Seconds Stored "Impact of critical imbalance";
    PartitionImbalance "inter_partition_imbalance" Seconds Stored "Inter-partition imbalance";
    OtherActivities "non_critical_path_activities" Seconds Stored "Non-critical activities";
    Busy "busy" Seconds Unstored "Time without the waits that the critical path avoids";

    UnmatchedSends "mpi_unmatched_sends" Count Finding "Sends without a receive";
    UnmatchedReceives "mpi_unmatched_receives" Count Finding "Receives without a send";
    UnmatchedCollectives "mpi_unmatched_collectives" Count Finding
        "Collectives that not all ranks finished";
    OpenRequests "mpi_open_requests" Count Finding "Requests never completed";
    ClockViolations "clock_violations" Count Finding "Operations stamped before their cause";
    CutLocations "cut_locations" Count Finding "Locations whose files are cut off or missing";
}

impl Metric {
    /// The wait states. None is a part of another, so they add up.
    pub const WAITS: &[Self] = &[
        Self::LateSender,
        Self::LateReceiver,
        Self::WaitAllToAll,
        Self::BarrierWait,
        Self::EarlyReduce,
        Self::EarlyScan,
        Self::LateBroadcast,
        Self::NonBlockingCollective,
        Self::FinalizeWait,
        Self::WaitAtCreate,
        Self::WaitAtFree,
        Self::WaitAtFence,
        Self::EarlyWait,
        Self::SyncLatePost,
        Self::AccessLatePost,
        Self::SyncLockContention,
        Self::AccessLockContention,
        Self::SyncProgress,
        Self::AccessProgress,
        Self::ExplicitBarrierWait,
        Self::ImplicitBarrierWait,
        Self::LockContention,
        Self::CriticalContention,
        Self::MutexContention,
        Self::ConditionContention,
        Self::JoinWait,
        Self::DeviceWait,
    ];
}

impl Wire for Metric {
    #[inline(always)]
    fn put(&self, out: &mut impl Sink) {
        out.write([*self as u8]);
    }

    #[inline(always)]
    fn get(input: &mut &[u8]) -> Option<Self> {
        Self::ALL.get(usize::from(u8::get(input)?)).copied()
    }
}
