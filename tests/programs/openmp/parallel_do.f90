! A parallel loop in Fortran.
!@ levels: O0 O2
!@ flags: -fopenmp -fno-inline
!@ env: OMP_NUM_THREADS=2 OMP_WAIT_POLICY=passive
!@ locations: Master thread, OMP thread 1
!@ tree:
!@   squares visits=1
!@     !$omp parallel @parallel_do.f90:${region} visits=2
!@       !$omp implicit barrier @parallel_do.f90:${region} visits=2
!@       fill visits=10
!@ tree on OMP thread 1:
!@   squares visits=0
!@     !$omp parallel @parallel_do.f90:${region} visits=1
!@       !$omp implicit barrier @parallel_do.f90:${region} visits=1
!@       fill visits=5
subroutine fill(element, i)
  integer :: element, i
  element = i * i
end subroutine

program squares
  integer :: i, table(10)
  !$omp parallel do schedule(static) ! <- region
  do i = 1, 10
    call fill(table(i), i)
  end do
  print *, sum(table)
end program
