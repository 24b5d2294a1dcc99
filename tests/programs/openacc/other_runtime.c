// A stand-in for a runtime with a device, which names lines and looks for acc_register_library.
//@ compilers: gcc
//@ scorep-flags: --openacc
//@ plain-library: parts/runtime.c
//@ case: all
//@ env: SCOREP_OPENACC_ENABLE=yes,device_alloc,variable_names
//@ stderr: have no effect: 'variable_names'
//@ tree:
//@   main visits=1
//@     acc_init visits=1
//@     acc_data_enter@jacobi.f90:7 visits=2 acc_bytes_allocated=2048
//@       acc_upload@jacobi.f90:7 visits=2 acc_bytes_uploaded=2048
//@     acc_compute@jacobi.f90:7 visits=2 file=/src/jacobi.f90 line=7
//@       acc_launch_kernel@jacobi.f90:7 visits=2
//@       acc_wait@jacobi.f90:7 visits=2
//@     acc_data_exit@jacobi.f90:7 visits=2 acc_bytes_freed=2048
//@       acc_download@jacobi.f90:7 visits=2 acc_bytes_downloaded=2048
//@     acc_shutdown visits=1
//@ case: wait
//@ env: SCOREP_OPENACC_ENABLE=wait
//@ tree:
//@   main visits=1
//@     acc_wait@jacobi.f90:7 visits=2
void offload(int times);

int main(void) { offload(2); }
