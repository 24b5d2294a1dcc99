module sums
  use iso_c_binding
contains
  integer(c_int) function total(n) bind(c)
    integer(c_int), value :: n
    total = n * (n + 1) / 2
  end function
end module
