//! Reads and writes `.cubex` call-path profiles: a tar archive that holds the [`Definitions`] as
//! XML and, per metric, a sparse matrix with a row per call node and a column per location.
//! Values are streamed in both directions, so no caller needs a whole matrix in memory. This crate
//! knows nothing of the runtime.

#![forbid(unsafe_code)]

mod definitions;
mod layout;
mod metric;
mod read;
pub mod tree;
mod write;

pub use definitions::{
    Attribute, CREATOR_ATTRIBUTE, CallNode, Coordinate, Definitions, Dimension, Location,
    LocationGroup, PARTIAL_ATTRIBUTE, Parameter, ParameterValue, Region, SystemNode,
    THROTTLED_ATTRIBUTE, Topology,
};
pub use metric::{Metric, MetricKind, Value, ValueType};
pub use read::{Profile, ReadError, Rows};
pub use write::{ScatteredWriter, WriteError, Writer};
