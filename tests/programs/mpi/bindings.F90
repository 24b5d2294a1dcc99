! Every Fortran binding counts each call once. What a binding or ROMIO calls for itself is left out.
!@ mpi: openmpi mpich
!@ env: SCOREP_MPI_ENABLE_GROUPS=all
!@ tree:
!@   bindings visits=2
!@     MPI_Init visits=2
!@     MPI_Comm_rank visits=2
!@     MPI_Comm_size visits=2
!@     MPI_Comm_get_attr visits=2
!@     MPI_Type_contiguous visits=2
!@     MPI_Type_free visits=2
!@     MPI_Irecv visits=2
!@     MPI_Send visits=2 bytes_sent=32
!@     MPI_Waitall visits=2 bytes_received=32
!@     MPI_Sendrecv visits=2 bytes_sent=24 bytes_received=24
!@     MPI_Allreduce visits=2 bytes_sent=8 bytes_received=8
!@     MPI_Gatherv visits=2 bytes_sent=8 bytes_received=8
!@     MPI_File_open visits=2
!@     MPI_File_write_at_all visits=2 io_bytes_written=64
!@     MPI_File_close visits=2
!@     MPI_Comm_idup visits=2
!@     MPI_Wait visits=2
!@     MPI_Win_create visits=2
!@     MPI_Win_fence visits=4
!@     MPI_Put visits=2 bytes_put=16
!@     MPI_Win_free visits=2
!@     MPI_Comm_free visits=2
!@     MPI_Finalize visits=2
!@ trace: RMA_WIN 0 .*Communicator: "" <2>
!@ case: mpif.h
!@ flags: -DHEADER -fallow-argument-mismatch
!@ case: mpi
!@ flags: -DMODULE
!@ case: mpi_f08
!@ flags: -DF08
program bindings
#if defined(F08)
  use mpi_f08
#elif defined(MODULE)
  use mpi
#endif
  implicit none
#if defined(HEADER)
  include 'mpif.h'
#endif
#if defined(F08)
  type(MPI_Request) :: requests(1)
  type(MPI_Datatype) :: pair
  type(MPI_File) :: file
  type(MPI_Comm) :: copy
  type(MPI_Win) :: window
#else
  integer :: requests(1), pair, file, copy, window
#endif
  integer :: rank, ranks, error, outgoing(8), incoming(8)
  integer(MPI_ADDRESS_KIND) :: largest_tag, bytes = 32, start = 0
  integer(MPI_OFFSET_KIND) :: offset
  logical :: found

  call MPI_Init(error)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks, error)
  call MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_TAG_UB, largest_tag, found, error)
  call MPI_Type_contiguous(2, MPI_INTEGER, pair, error)
  call MPI_Type_free(pair, error)
  outgoing = rank + 1
  call MPI_Irecv(incoming, 8, MPI_INTEGER, MPI_ANY_SOURCE, 1, MPI_COMM_WORLD, requests(1), error)
  call MPI_Send(outgoing(1:8:2), 4, MPI_INTEGER, 1 - rank, 1, MPI_COMM_WORLD, error)
  call MPI_Waitall(1, requests, MPI_STATUSES_IGNORE, error)
  call MPI_Sendrecv(outgoing, 3, MPI_INTEGER, 1 - rank, 2, incoming, 8, MPI_INTEGER, 1 - rank, 2, &
                    MPI_COMM_WORLD, MPI_STATUS_IGNORE, error)
  call MPI_Allreduce(MPI_IN_PLACE, incoming, 1, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD, error)
  print *, ranks, found, largest_tag, incoming(1:4)
  call MPI_Gatherv(outgoing, 1, MPI_INTEGER, incoming, [1, 1], [0, 1], MPI_INTEGER, 0, MPI_COMM_WORLD, error)
  offset = 32 * rank
  call MPI_File_open(MPI_COMM_WORLD, 'data', MPI_MODE_CREATE + MPI_MODE_WRONLY, MPI_INFO_NULL, file, error)
  call MPI_File_write_at_all(file, offset, outgoing, 8, MPI_INTEGER, MPI_STATUS_IGNORE, error)
  call MPI_File_close(file, error)
  call MPI_Comm_idup(MPI_COMM_WORLD, copy, requests(1), error)
  call MPI_Wait(requests(1), MPI_STATUS_IGNORE, error)
  call MPI_Win_create(incoming, bytes, 4, MPI_INFO_NULL, copy, window, error)
  call MPI_Win_fence(0, window, error)
  call MPI_Put(outgoing, 2, MPI_INTEGER, 1 - rank, start, 2, MPI_INTEGER, window, error)
  call MPI_Win_fence(0, window, error)
  call MPI_Win_free(window, error)
  call MPI_Comm_free(copy, error)
  call MPI_Finalize(error)
end program
