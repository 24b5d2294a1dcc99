//! MPI jobs that take more than one source file and one `mpirun`.

mod job;
mod loading;
mod tables;
