//! Records NVTX ranges and marks as regions. It needs no GPU and nothing of CUDA.

mod injection;
mod names;
mod ranges;
