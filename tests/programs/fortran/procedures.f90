! Module, external and internal procedures. The `main` that gfortran generates adds no node, and
! an internal procedure that uses its host's variables returns to the right frame.
!@ levels: O0 O1 O2 O3 Os
!@ probes: fast portable
!@ flags: -fno-inline
!@ tree:
!@   heat visits=1 mangled=MAIN__ file=procedures.f90 line=${heat}
!@     grid::relax visits=2 mangled=__grid_MOD_relax line=${relax}
!@       accumulate visits=6 line=${accumulate}
!@         grid::tick visits=6
!@       grid::tick visits=2
!@     report visits=1 mangled=report_ line=${report}
module grid
  implicit none
  integer, volatile :: ticks = 0
contains
  subroutine tick()
    ticks = ticks + 1
  end subroutine

  subroutine relax(total) ! <- relax
    integer, intent(inout) :: total
    integer :: i, partial
    partial = 0
    do i = 1, 3
      call accumulate()
    end do
    call tick()
    total = total + partial
  contains
    subroutine accumulate() ! <- accumulate
      partial = partial + i * ticks
      call tick()
    end subroutine
  end subroutine
end module

subroutine report(total) ! <- report
  integer, intent(in) :: total
  print *, total
end subroutine

program heat ! <- heat
  use grid
  implicit none
  integer :: total = 0
  call relax(total)
  call relax(total)
  call report(total)
end program
