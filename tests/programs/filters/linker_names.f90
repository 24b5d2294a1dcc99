! Fortran users list linker names as plain patterns, beside the names that the profile shows.
!@ levels: O0
!@ filter:
!@   SCOREP_REGION_NAMES_BEGIN
!@     EXCLUDE *
!@     INCLUDE MAIN__ vspow_ physics::flux
!@   SCOREP_REGION_NAMES_END
!@ tree:
!@   model visits=1
!@     physics::flux visits=1
!@     vspow visits=1
module physics
contains
  subroutine flux()
  end subroutine

  subroutine source()
    call vspow()
  end subroutine
end module

subroutine vspow()
end subroutine

program model
  use physics
  call flux()
  call source()
end program
