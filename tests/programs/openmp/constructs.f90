! Fortran's lock calls reach libgomp's current version, in which a task owns a nested lock. In the
! old one a thread does, and the task's test would succeed.
!@ flags: -fopenmp
!@ env: OMP_NUM_THREADS=2 OMP_WAIT_POLICY=passive
!@ total: omp_set_nest_lock visits=1
!@ total: omp_test_nest_lock visits=1
!@ total: omp_set_lock visits=10
!@ total: !$omp for/do @* visits=2
!@ total: !$omp critical sblock @* visits=2
!@ total: !$omp task @* visits=5
program locking
  use omp_lib
  integer(omp_lock_kind) :: lock
  integer(omp_nest_lock_kind) :: nest
  integer :: i, depth, total, table(8)
  total = 0
  call omp_init_lock(lock)
  call omp_init_nest_lock(nest)
  call omp_set_nest_lock(nest)
  !$omp task shared(depth, nest)
  depth = omp_test_nest_lock(nest)
  !$omp end task
  !$omp taskwait
  call omp_unset_nest_lock(nest)
  !$omp parallel
  !$omp do schedule(guided)
  do i = 1, 10
    call omp_set_lock(lock)
    total = total + i
    call omp_unset_lock(lock)
  end do
  !$omp critical
  total = total + 100
  !$omp end critical
  !$omp single
  !$omp taskloop num_tasks(4)
  do i = 1, 8
    table(i) = i * i
  end do
  !$omp end single
  !$omp end parallel
  print *, depth, total, table
end program
