//! Cube's commands, which print, remap and combine `.cubex` profiles. Each has a module with its
//! command line, which is a [`Tool`]. Values pass through row by row, so memory follows the number
//! of call paths plus that of locations, and not their product.

#![forbid(unsafe_code)]

pub mod algebra;
pub mod calltree;
pub mod dump;
mod error;
pub mod info;
mod input;
mod metrics;
mod output;
pub mod remap;
pub mod stat;
mod text;
mod tool;

pub use error::Error;
pub use input::Input;
pub use tool::{Console, Tool, main};
