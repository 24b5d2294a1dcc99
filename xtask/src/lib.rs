//! What the project's chores share with its tests: where things are in the checkout, how to run
//! other programs, and how to build and install the product.

#![forbid(unsafe_code)]

pub mod arm;
pub mod bindings;
pub mod browser;
pub mod checkout;
mod conda;
pub mod cuda;
pub mod cupti;
pub mod dist;
pub mod gpu_suite;
pub mod install;
pub mod mpi;
pub mod process;
pub mod python;
