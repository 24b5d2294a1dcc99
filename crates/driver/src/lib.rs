//! Turns a compiler command into an instrumenting one. [`options`] reads scorep's own flags,
//! `arguments` reads the compiler's, `compiler` finds out what the compiler is, and [`plan`] joins
//! them into one [`Invocation`]: the user's arguments, intact and in order, between ours. The crate
//! knows where the runtime's files lie below a prefix, but not how they got there.

#![forbid(unsafe_code)]

mod arguments;
mod attachment;
pub mod bypass;
pub mod ccache;
mod compiler;
mod elf;
mod error;
mod files;
mod filter;
mod invocation;
mod link;
pub mod nvcc;
pub mod options;
mod paradigm;
mod plan;
mod probes;
pub mod wrapper;

pub use error::Error;
pub use invocation::Invocation;
pub use plan::{Plan, plan};
use scorep_paradigm::Paradigm;

/// Reads a compiler's arguments and their response files as [`plan`] does, and runs nothing.
pub fn check_arguments(compiler: &str, words: &[std::ffi::OsString]) -> Result<(), Error> {
    arguments::parse_for(compiler.as_ref(), words).map(drop)
}
