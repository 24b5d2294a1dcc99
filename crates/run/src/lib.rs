//! Measures a program that was never instrumented. [`launch`] turns `scorep-run`'s [`OPTIONS`] into
//! variables, and preloads the library in `runtime/stubs/run`, which decides in each process what
//! to measure. [`preload_init`] prepares a fixed `LD_PRELOAD` instead. The crate knows where the
//! runtime's files lie below a prefix, but not how they got there.

#![forbid(unsafe_code)]

mod binary;
pub mod launch;
mod options;
pub mod preload_init;
mod preload_list;

pub use options::{Argument, OPTIONS, RunOption};
