//! MPI jobs that take more than one source file and one `mpirun`.

mod executables;
mod job;
mod loading;
mod tables;
