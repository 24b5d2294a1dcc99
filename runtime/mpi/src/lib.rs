//! Measures MPI calls under any supported ABI.
