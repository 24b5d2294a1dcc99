//! Computes what the tools print from a profile.

#![forbid(unsafe_code)]

mod region_type;
pub mod score;
mod text;

pub use region_type::{RegionType, region_types};
