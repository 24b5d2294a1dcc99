! The buffers of the Fortran runtime do not show.
!@ env: SCOREP_MEMORY_RECORDING=true
!@ levels: O0
!@ tree:
!@   arrays
!@     work::automatic
!@       malloc allocation_size=8000 bytes_leaked=0 maximum_heap_memory_allocated=8000
!@       free deallocation_size=8000
!@     work::forgetful
!@       malloc allocation_size=400 bytes_leaked=400
module work
  implicit none
contains
  subroutine automatic()
    real(8), allocatable :: values(:)
    allocate(values(1000))
    values = 1
    print *, sum(values)
  end subroutine

  subroutine forgetful()
    integer, pointer :: numbers(:)
    allocate(numbers(100))
  end subroutine
end module

program arrays
  use work
  call automatic()
  call forgetful()
end program
