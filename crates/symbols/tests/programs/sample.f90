module fluid
  interface
    module subroutine elsewhere(x)
    end subroutine
  end interface
contains
  subroutine spread(x) ! spread begins
    x = 1
    !$omp parallel ! directive
    x = x + 1
    !$omp end parallel
    print *, x
  end subroutine ! spread ends
end module

submodule (fluid) impl
contains
  module subroutine elsewhere(x)
    call hidden(x)
  end subroutine
  subroutine hidden(x)
    x = 3
  end subroutine
end submodule

subroutine first(x)
  x = 1
entry second(x)
  x = x + 2
end

program demo
  use fluid
  call spread(x)
  call inner
  !$omp parallel
  call first(x)
  !$omp end parallel
contains
  subroutine inner
    print *, x
  end subroutine
end program
