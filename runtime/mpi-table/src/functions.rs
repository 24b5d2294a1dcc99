//! The table of MPI functions, up to MPI 5.0.
//!
//! Left out are the clocks, address arithmetic, conversions of handles and statuses, `MPI_Abi_*`
//! and `MPI_T_*`. All others take at most 13 integers or pointers and return an `int`.
//!
//! So is `MPI_Get_version`: mpi4py takes whatever exports it for the MPI library.

use scorep_model::Role::{self, *};

use crate::Direction::*;
use crate::Form::*;
use crate::Place::*;
use crate::Shape::{self, *};
use crate::Sharing::*;
use crate::{Access, Collective as Op, Epoch, Origin, Requests};

/// Groups, role, shape, and the names without `MPI_`. A `+` adds the large-count form `_c`.
#[rustfmt::skip]
pub const ROWS: &[(&str, Role, Shape, &str)] = &[
    // Start and end
    ("env", Function, Init, "Init Init_thread"),
    ("env", Function, Finalize, "Finalize"),
    ("env", Function, SessionInit, "Session_init"),
    ("env", Function, SessionFinalize, "Session_finalize"),
    ("env", Function, BindingHelper, "Initialized"),
    ("env", Function, Timed,
        "Finalized Query_thread Is_thread_main Get_library_version Session_get_info
         Session_get_nth_pset Session_get_num_psets Session_get_pset_info"),

    // Point-to-point
    ("p2p", PointToPoint, Send(Blocking), "Send+ Bsend+ Rsend+ Ssend+"),
    ("p2p", PointToPoint, Send(Immediate), "Isend+ Ibsend+ Irsend+ Issend+"),
    ("p2p", PointToPoint, Send(Persistent), "Send_init+ Bsend_init+ Rsend_init+ Ssend_init+"),
    ("p2p", PointToPoint, Receive(Blocking), "Recv+"),
    ("p2p", PointToPoint, Receive(Immediate), "Irecv+"),
    ("p2p", PointToPoint, Receive(Persistent), "Recv_init+"),
    ("p2p", PointToPoint, SendReceive(Blocking), "Sendrecv+"),
    ("p2p", PointToPoint, SendReceive(Immediate), "Isendrecv+"),
    ("p2p", PointToPoint, SendReceiveReplace(Blocking), "Sendrecv_replace+"),
    ("p2p", PointToPoint, SendReceiveReplace(Immediate), "Isendrecv_replace+"),
    ("p2p", PointToPoint, PartitionedSend, "Psend_init+"),
    ("p2p", PointToPoint, PartitionedReceive, "Precv_init+"),
    ("p2p", PointToPoint, MatchedReceive(Blocking), "Mrecv+"),
    ("p2p", PointToPoint, MatchedReceive(Immediate), "Imrecv+"),
    ("p2p", PointToPoint, MatchingProbe(Blocking), "Mprobe"),
    ("p2p", PointToPoint, MatchingProbe(Immediate), "Improbe"),
    ("p2p", PointToPoint, Poll(3), "Iprobe"),
    ("p2p", PointToPoint, Poll(2), "Parrived"),
    ("p2p", PointToPoint, Timed, "Probe Pready Pready_list Pready_range"),
    ("p2p", Function, Timed,
        "Buffer_attach+ Buffer_detach+ Buffer_flush Comm_attach_buffer+ Comm_detach_buffer+
         Comm_flush_buffer Session_attach_buffer+ Session_detach_buffer+ Session_flush_buffer"),
    ("p2p", Function, OtherRequest(0), "Buffer_iflush"),
    ("p2p", Function, OtherRequest(1), "Comm_iflush_buffer Session_iflush_buffer"),

    // Requests
    ("request", Function, Start, "Start"),
    ("request", Function, StartAll, "Startall"),
    ("request", Function, Wait(Requests::One), "Wait"),
    ("request", Function, Wait(Requests::Any), "Waitany"),
    ("request", Function, Wait(Requests::Some), "Waitsome"),
    ("request", Function, Wait(Requests::All), "Waitall"),
    ("request", Function, Test(Requests::One), "Test"),
    ("request", Function, Test(Requests::Any), "Testany"),
    ("request", Function, Test(Requests::Some), "Testsome"),
    ("request", Function, Test(Requests::All), "Testall"),
    ("request", Function, GetStatus(Requests::One), "Request_get_status"),
    ("request", Function, GetStatus(Requests::Any), "Request_get_status_any"),
    ("request", Function, GetStatus(Requests::Some), "Request_get_status_some"),
    ("request", Function, GetStatus(Requests::All), "Request_get_status_all"),
    ("request", Function, Cancel, "Cancel"),
    ("request", Function, FreeRequest, "Request_free"),
    ("request", Function, Timed, "Test_cancelled"),

    // Collectives
    ("coll", Barrier, Collective(Op::Barrier, Blocking), "Barrier"),
    ("coll", Barrier, Collective(Op::Barrier, Immediate), "Ibarrier"),
    ("coll", Barrier, Collective(Op::Barrier, Persistent), "Barrier_init"),
    ("coll", OneToAll, Collective(Op::Bcast, Blocking), "Bcast+"),
    ("coll", OneToAll, Collective(Op::Bcast, Immediate), "Ibcast+"),
    ("coll", OneToAll, Collective(Op::Bcast, Persistent), "Bcast_init+"),
    ("coll", OneToAll, Collective(Op::Scatter, Blocking), "Scatter+"),
    ("coll", OneToAll, Collective(Op::Scatter, Immediate), "Iscatter+"),
    ("coll", OneToAll, Collective(Op::Scatter, Persistent), "Scatter_init+"),
    ("coll", OneToAll, Collective(Op::Scatterv, Blocking), "Scatterv+"),
    ("coll", OneToAll, Collective(Op::Scatterv, Immediate), "Iscatterv+"),
    ("coll", OneToAll, Collective(Op::Scatterv, Persistent), "Scatterv_init+"),
    ("coll", AllToOne, Collective(Op::Gather, Blocking), "Gather+"),
    ("coll", AllToOne, Collective(Op::Gather, Immediate), "Igather+"),
    ("coll", AllToOne, Collective(Op::Gather, Persistent), "Gather_init+"),
    ("coll", AllToOne, Collective(Op::Gatherv, Blocking), "Gatherv+"),
    ("coll", AllToOne, Collective(Op::Gatherv, Immediate), "Igatherv+"),
    ("coll", AllToOne, Collective(Op::Gatherv, Persistent), "Gatherv_init+"),
    ("coll", AllToOne, Collective(Op::Reduce, Blocking), "Reduce+"),
    ("coll", AllToOne, Collective(Op::Reduce, Immediate), "Ireduce+"),
    ("coll", AllToOne, Collective(Op::Reduce, Persistent), "Reduce_init+"),
    ("coll", AllToAll, Collective(Op::Allgather, Blocking), "Allgather+"),
    ("coll", AllToAll, Collective(Op::Allgather, Immediate), "Iallgather+"),
    ("coll", AllToAll, Collective(Op::Allgather, Persistent), "Allgather_init+"),
    ("coll", AllToAll, Collective(Op::Allgatherv, Blocking), "Allgatherv+"),
    ("coll", AllToAll, Collective(Op::Allgatherv, Immediate), "Iallgatherv+"),
    ("coll", AllToAll, Collective(Op::Allgatherv, Persistent), "Allgatherv_init+"),
    ("coll", AllToAll, Collective(Op::Alltoall, Blocking), "Alltoall+"),
    ("coll", AllToAll, Collective(Op::Alltoall, Immediate), "Ialltoall+"),
    ("coll", AllToAll, Collective(Op::Alltoall, Persistent), "Alltoall_init+"),
    ("coll", AllToAll, Collective(Op::Alltoallv, Blocking), "Alltoallv+"),
    ("coll", AllToAll, Collective(Op::Alltoallv, Immediate), "Ialltoallv+"),
    ("coll", AllToAll, Collective(Op::Alltoallv, Persistent), "Alltoallv_init+"),
    ("coll", AllToAll, Collective(Op::Alltoallw, Blocking), "Alltoallw+"),
    ("coll", AllToAll, Collective(Op::Alltoallw, Immediate), "Ialltoallw+"),
    ("coll", AllToAll, Collective(Op::Alltoallw, Persistent), "Alltoallw_init+"),
    ("coll", AllToAll, Collective(Op::Allreduce, Blocking), "Allreduce+"),
    ("coll", AllToAll, Collective(Op::Allreduce, Immediate), "Iallreduce+"),
    ("coll", AllToAll, Collective(Op::Allreduce, Persistent), "Allreduce_init+"),
    ("coll", AllToAll, Collective(Op::ReduceScatter, Blocking), "Reduce_scatter+"),
    ("coll", AllToAll, Collective(Op::ReduceScatter, Immediate), "Ireduce_scatter+"),
    ("coll", AllToAll, Collective(Op::ReduceScatter, Persistent), "Reduce_scatter_init+"),
    ("coll", AllToAll, Collective(Op::ReduceScatterBlock, Blocking), "Reduce_scatter_block+"),
    ("coll", AllToAll, Collective(Op::ReduceScatterBlock, Immediate), "Ireduce_scatter_block+"),
    ("coll", AllToAll, Collective(Op::ReduceScatterBlock, Persistent), "Reduce_scatter_block_init+"),
    ("coll", OtherCollective, Collective(Op::Scan, Blocking), "Scan+"),
    ("coll", OtherCollective, Collective(Op::Scan, Immediate), "Iscan+"),
    ("coll", OtherCollective, Collective(Op::Scan, Persistent), "Scan_init+"),
    ("coll", OtherCollective, Collective(Op::Exscan, Blocking), "Exscan+"),
    ("coll", OtherCollective, Collective(Op::Exscan, Immediate), "Iexscan+"),
    ("coll", OtherCollective, Collective(Op::Exscan, Persistent), "Exscan_init+"),
    ("coll", Function, Timed, "Reduce_local+"),
    ("topo", AllToAll, Neighborhood(Op::Allgather, Blocking), "Neighbor_allgather+"),
    ("topo", AllToAll, Neighborhood(Op::Allgather, Immediate), "Ineighbor_allgather+"),
    ("topo", AllToAll, Neighborhood(Op::Allgather, Persistent), "Neighbor_allgather_init+"),
    ("topo", AllToAll, Neighborhood(Op::Allgatherv, Blocking), "Neighbor_allgatherv+"),
    ("topo", AllToAll, Neighborhood(Op::Allgatherv, Immediate), "Ineighbor_allgatherv+"),
    ("topo", AllToAll, Neighborhood(Op::Allgatherv, Persistent), "Neighbor_allgatherv_init+"),
    ("topo", AllToAll, Neighborhood(Op::Alltoall, Blocking), "Neighbor_alltoall+"),
    ("topo", AllToAll, Neighborhood(Op::Alltoall, Immediate), "Ineighbor_alltoall+"),
    ("topo", AllToAll, Neighborhood(Op::Alltoall, Persistent), "Neighbor_alltoall_init+"),
    ("topo", AllToAll, Neighborhood(Op::Alltoallv, Blocking), "Neighbor_alltoallv+"),
    ("topo", AllToAll, Neighborhood(Op::Alltoallv, Immediate), "Ineighbor_alltoallv+"),
    ("topo", AllToAll, Neighborhood(Op::Alltoallv, Persistent), "Neighbor_alltoallv_init+"),
    ("topo", AllToAll, Neighborhood(Op::Alltoallw, Blocking), "Neighbor_alltoallw+"),
    ("topo", AllToAll, Neighborhood(Op::Alltoallw, Immediate), "Ineighbor_alltoallw+"),
    ("topo", AllToAll, Neighborhood(Op::Alltoallw, Persistent), "Neighbor_alltoallw_init+"),

    // Communicators and groups
    ("cg", Function, NewCommunicator(Origin::Parent, 1), "Comm_dup"),
    ("cg", Function, NewCommunicator(Origin::Parent, 2),
        "Comm_dup_with_info Comm_create Intercomm_merge"),
    ("cg", Function, NewCommunicator(Origin::Parent, 3), "Comm_split"),
    ("cg", Function, NewCommunicator(Origin::Parent, 4), "Comm_split_type"),
    ("cg", Function, NewCommunicator(Origin::Subgroup, 3), "Comm_create_group"),
    ("cg", Function, NewCommunicator(Origin::Labelled(1), 4), "Comm_create_from_group"),
    ("cg", Function, NewCommunicator(Origin::Labelled(4), 7), "Intercomm_create_from_groups"),
    ("cg", Function, NewCommunicator(Origin::Members, 5), "Intercomm_create"),
    ("cg", Function, FutureCommunicator(1), "Comm_idup"),
    ("cg", Function, FutureCommunicator(2), "Comm_idup_with_info"),
    ("cg", Function, FreeCommunicator, "Comm_free"),
    ("cg", Function, BindingHelper, "Comm_rank Comm_size Comm_remote_size Comm_test_inter"),
    ("cg", Function, Timed,
        "Comm_compare Comm_group Comm_remote_group Group_compare Group_difference Group_excl
         Group_free Group_from_session_pset Group_incl Group_intersection Group_range_excl
         Group_range_incl Group_rank Group_size Group_translate_ranks Group_union"),
    ("cg ext", Function, NameCommunicator, "Comm_set_name"),
    ("cg ext", Function, Timed,
        "Comm_get_name Comm_get_info Comm_set_info Attr_delete Keyval_free Comm_delete_attr
         Comm_free_keyval"),
    ("cg ext", Function, OwnFortran,
        "Attr_get Attr_put Keyval_create Comm_get_attr Comm_set_attr Comm_create_keyval"),

    // Topologies
    ("topo", Function, NewCommunicator(Origin::Parent, 2), "Cart_sub"),
    ("topo", Function, NewCommunicator(Origin::Parent, 5), "Cart_create Graph_create"),
    ("topo", Function, NewCommunicator(Origin::Parent, 8), "Dist_graph_create"),
    ("topo", Function, NewCommunicator(Origin::Parent, 9), "Dist_graph_create_adjacent"),
    ("topo", Function, BindingHelper,
        "Cartdim_get Topo_test Graph_neighbors_count Dist_graph_neighbors_count"),
    ("topo", Function, Timed,
        "Cart_coords Cart_get Cart_map Cart_rank Cart_shift Dims_create Dist_graph_neighbors
         Graph_get Graph_map Graph_neighbors Graphdims_get"),

    // Other processes
    ("spawn", Function, FreeCommunicator, "Comm_disconnect"),
    ("spawn", Function, NewCommunicator(Origin::Members, 1), "Comm_join"),
    ("spawn", Function, NewCommunicator(Origin::Members, 4), "Comm_accept Comm_connect"),
    ("spawn", Function, Timed,
        "Comm_spawn Comm_spawn_multiple Comm_get_parent Open_port Close_port Publish_name
         Unpublish_name Lookup_name"),

    // One-sided communication
    ("rma", Rma, RemoteAccess(Access::Put, Blocking), "Put+"),
    ("rma", Rma, RemoteAccess(Access::Put, Immediate), "Rput+"),
    ("rma", Rma, RemoteAccess(Access::Get, Blocking), "Get+"),
    ("rma", Rma, RemoteAccess(Access::Get, Immediate), "Rget+"),
    ("rma", Atomic, RemoteAccess(Access::Accumulate, Blocking), "Accumulate+"),
    ("rma", Atomic, RemoteAccess(Access::Accumulate, Immediate), "Raccumulate+"),
    ("rma", Atomic, RemoteAccess(Access::GetAccumulate, Blocking), "Get_accumulate+"),
    ("rma", Atomic, RemoteAccess(Access::GetAccumulate, Immediate), "Rget_accumulate+"),
    ("rma", Atomic, RemoteAccess(Access::FetchAndOp, Blocking), "Fetch_and_op"),
    ("rma", Atomic, RemoteAccess(Access::CompareAndSwap, Blocking), "Compare_and_swap"),
    ("rma", Allocate, NewWindow(3, 5), "Win_allocate+ Win_allocate_shared+"),
    ("rma", Function, NewWindow(4, 5), "Win_create+"),
    ("rma", Function, NewWindow(1, 2), "Win_create_dynamic"),
    ("rma", Function, FreeWindow, "Win_free"),
    ("rma", Function, Synchronise(Epoch::Fence), "Win_fence"),
    ("rma", Function, Synchronise(Epoch::Start), "Win_start"),
    ("rma", Function, Synchronise(Epoch::Complete), "Win_complete"),
    ("rma", Function, Synchronise(Epoch::Post), "Win_post"),
    ("rma", Function, Synchronise(Epoch::Wait), "Win_wait"),
    ("rma", Function, Synchronise(Epoch::Test), "Win_test"),
    ("rma", Function, Synchronise(Epoch::Lock), "Win_lock"),
    ("rma", Function, Synchronise(Epoch::LockAll), "Win_lock_all"),
    ("rma", Function, Synchronise(Epoch::Unlock), "Win_unlock"),
    ("rma", Function, Synchronise(Epoch::UnlockAll), "Win_unlock_all"),
    ("rma", Function, Synchronise(Epoch::Flush), "Win_flush Win_flush_local"),
    ("rma", Function, Synchronise(Epoch::FlushAll), "Win_flush_all Win_flush_local_all"),
    ("rma", Function, Timed, "Win_sync Win_attach Win_detach Win_get_group Win_shared_query+"),
    ("rma ext", Function, NameWindow, "Win_set_name"),
    ("rma ext", Function, Timed,
        "Win_get_info Win_set_info Win_get_name Win_delete_attr Win_free_keyval"),
    ("rma ext", Function, OwnFortran, "Win_get_attr Win_set_attr Win_create_keyval"),

    // Files
    ("io", FileIoMetadata, OpenFile, "File_open"),
    ("io", FileIoMetadata, CloseFile, "File_close"),
    ("io", FileIoMetadata, DeleteFile, "File_delete"),
    ("io", FileIoMetadata, Timed, "File_seek File_seek_shared"),
    ("io", FileIo, Timed, "File_sync"),
    ("io", FileIo, FileAccess(Read, Pointer, Alone, Blocking), "File_read+ File_read_shared+"),
    ("io", FileIo, FileAccess(Read, Pointer, Together, Blocking), "File_read_all+ File_read_ordered+"),
    ("io", FileIo, FileAccess(Read, Offset, Alone, Blocking), "File_read_at+"),
    ("io", FileIo, FileAccess(Read, Offset, Together, Blocking), "File_read_at_all+"),
    ("io", FileIo, FileAccess(Read, Pointer, Alone, Immediate), "File_iread+ File_iread_shared+"),
    ("io", FileIo, FileAccess(Read, Pointer, Together, Immediate), "File_iread_all+"),
    ("io", FileIo, FileAccess(Read, Offset, Alone, Immediate), "File_iread_at+"),
    ("io", FileIo, FileAccess(Read, Offset, Together, Immediate), "File_iread_at_all+"),
    ("io", FileIo, BeginFileAccess(Read, Pointer), "File_read_all_begin+ File_read_ordered_begin+"),
    ("io", FileIo, BeginFileAccess(Read, Offset), "File_read_at_all_begin+"),
    ("io", FileIo, EndFileAccess(Read),
        "File_read_all_end File_read_at_all_end File_read_ordered_end"),
    ("io", FileIo, FileAccess(Write, Pointer, Alone, Blocking), "File_write+ File_write_shared+"),
    ("io", FileIo, FileAccess(Write, Pointer, Together, Blocking), "File_write_all+ File_write_ordered+"),
    ("io", FileIo, FileAccess(Write, Offset, Alone, Blocking), "File_write_at+"),
    ("io", FileIo, FileAccess(Write, Offset, Together, Blocking), "File_write_at_all+"),
    ("io", FileIo, FileAccess(Write, Pointer, Alone, Immediate), "File_iwrite+ File_iwrite_shared+"),
    ("io", FileIo, FileAccess(Write, Pointer, Together, Immediate), "File_iwrite_all+"),
    ("io", FileIo, FileAccess(Write, Offset, Alone, Immediate), "File_iwrite_at+"),
    ("io", FileIo, FileAccess(Write, Offset, Together, Immediate), "File_iwrite_at_all+"),
    ("io", FileIo, BeginFileAccess(Write, Pointer), "File_write_all_begin+ File_write_ordered_begin+"),
    ("io", FileIo, BeginFileAccess(Write, Offset), "File_write_at_all_begin+"),
    ("io", FileIo, EndFileAccess(Write),
        "File_write_all_end File_write_at_all_end File_write_ordered_end"),
    ("io", Function, Timed,
        "File_get_amode File_get_atomicity File_get_byte_offset File_get_group File_get_info
         File_get_position File_get_position_shared File_get_size File_get_type_extent+
         File_get_view File_preallocate File_set_atomicity File_set_info File_set_size
         File_set_view Register_datarep+"),

    // Datatypes
    ("type", Function, BindingHelper,
        "Type_commit Type_free Type_contiguous+ Type_create_hvector+ Type_size+"),
    ("type", Function, Timed,
        "Pack+ Pack_external+ Pack_external_size+ Pack_size+ Unpack+ Unpack_external+
         Type_create_darray+ Type_create_f90_complex Type_create_f90_integer Type_create_f90_real
         Type_create_hindexed+ Type_create_hindexed_block+ Type_create_indexed_block+
         Type_create_resized+ Type_create_struct+ Type_create_subarray+ Type_dup Type_extent
         Type_get_contents+ Type_get_envelope+ Type_get_extent+ Type_get_extent_x
         Type_get_true_extent+ Type_get_true_extent_x Type_get_value_index Type_hindexed
         Type_indexed+ Type_lb Type_size_x Type_struct Type_hvector Type_ub Type_vector+"),
    ("type", Function, OwnFortran, "Type_match_size"),
    ("type ext", Function, Timed, "Type_get_name Type_set_name Type_delete_attr Type_free_keyval"),
    ("type ext", Function, OwnFortran, "Type_get_attr Type_set_attr Type_create_keyval"),

    // Errors
    ("err", Function, Timed,
        "Add_error_class Add_error_code Add_error_string Remove_error_class Remove_error_code
         Remove_error_string Error_class Error_string Errhandler_free Errhandler_get
         Errhandler_set"),
    ("err", Function, OwnFortran, "Errhandler_create"),
    ("cg err", Function, Timed, "Comm_call_errhandler Comm_get_errhandler Comm_set_errhandler"),
    ("cg err", Function, OwnFortran, "Comm_create_errhandler"),
    ("env err", Function, Timed,
        "Session_call_errhandler Session_get_errhandler Session_set_errhandler"),
    ("env err", Function, OwnFortran, "Session_create_errhandler"),
    ("io err", Function, Timed, "File_call_errhandler File_get_errhandler File_set_errhandler"),
    ("io err", Function, OwnFortran, "File_create_errhandler"),
    ("rma err", Function, Timed, "Win_call_errhandler Win_get_errhandler Win_set_errhandler"),
    ("rma err", Function, OwnFortran, "Win_create_errhandler"),

    // The rest
    ("ext", Function, Abort, "Abort"),
    ("ext", Function, OtherRequest(4), "Grequest_start"),
    ("ext", Function, Timed,
        "Get_count+ Get_elements+ Get_elements_x Get_hw_resource_info Get_processor_name
         Grequest_complete Status_get_error Status_get_source Status_get_tag Status_set_cancelled
         Status_set_elements+ Status_set_elements_x Status_set_error Status_set_source
         Status_set_tag"),
    ("misc", Allocate, Timed, "Alloc_mem"),
    ("misc", Deallocate, Timed, "Free_mem"),
    ("misc", Function, Timed,
        "Address Get_address Op_commutative Op_create+ Op_free Info_create
         Info_create_env Info_delete Info_dup Info_free Info_get Info_get_nkeys Info_get_nthkey
         Info_get_string Info_get_valuelen Info_set"),
    ("perf", Function, Timed, "Pcontrol"),
];
