module checks
contains
  subroutine require_positive(n) ! <- require
    integer, intent(in) :: n
    print *, n
    if (n <= 0) stop 4
  end subroutine
end module
