! The Fortran runtime reads and writes for its caller.
!@ env: SCOREP_IO_POSIX=true
!@ total: write io_bytes_written=400
!@ total: read io_bytes_read=400
program units
  implicit none
  integer :: numbers(100) = 7
  open(10, file='numbers', access='stream', status='replace')
  write(10) numbers
  close(10)
  open(10, file='numbers', access='stream', status='old')
  read(10) numbers
  close(10, status='delete')
end program
