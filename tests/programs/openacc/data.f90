! A data construct in Fortran.
!@ levels: O0 O2
!@ flags: -fopenacc -foffload=disable
!@ scorep-flags: --openacc
!@ env: SCOREP_OPENACC_ENABLE=regions
!@ tree:
!@   squares visits=1
!@     acc_init visits=1
!@     acc_data_enter@data.f90:${data} visits=1
!@     acc_compute@data.f90:${compute} visits=1
!@     acc_data_exit@data.f90:${data} visits=1
program squares
  integer :: i, table(10)
  !$acc data copyout(table) ! <- data
  !$acc parallel loop ! <- compute
  do i = 1, 10
    table(i) = i * i
  end do
  !$acc end data
  print *, sum(table)
end program
