! Each thread of each rank calls `work` three times.
subroutine work()
end subroutine

program trial
#ifdef WITH_MPI
  use mpi
  integer :: error
  call MPI_Init(error)
  call MPI_Barrier(MPI_COMM_WORLD, error)
#endif
  !$omp parallel num_threads(2)
  call work()
  call work()
  call work()
  !$omp end parallel
#ifdef WITH_MPI
  call MPI_Finalize(error)
#endif
end program
