! STOP in another file's module ends the run with its code. The program is small enough for the
! optimiser to inline it into the generated `main`, and keeps its name all the same.
!@ levels: O0 O2
!@ sources: parts/checks.f90
!@ status: 4
!@ tree:
!@   countdown visits=1
!@     checks::require_positive visits=3 file=checks.f90 line=${require}
program countdown
  use checks
  call require_positive(2)
  call require_positive(1)
  call require_positive(0)
end program
