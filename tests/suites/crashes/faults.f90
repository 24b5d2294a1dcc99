subroutine fault(stops)
  logical :: stops
  integer, pointer, volatile :: nowhere => null()
  if (stops) error stop 3
  nowhere = 1
end subroutine

program faults
  call fault(command_argument_count() > 0)
end program
