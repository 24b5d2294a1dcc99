//! Computes what the tools print from a profile.

#![forbid(unsafe_code)]

mod call_tree;
pub mod hierarchy;
pub mod matching;
mod region_type;
pub mod score;
mod text;
pub mod values;

pub use call_tree::{CallTree, call_path, node_label, node_name};
pub use region_type::{RegionType, region_types};
pub use text::with_commas;
