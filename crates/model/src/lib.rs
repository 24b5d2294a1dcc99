//! What one process measured, as plain data. The runtime produces a [`Part`] and the merge consumes
//! it, over MPI or from disk. This crate knows neither of them, nor any output format.

#![forbid(unsafe_code)]

mod checkpoint;
mod counter;
mod labels;
mod metric;
mod part;
mod ranks;
mod region;
mod stored;
mod trace;
mod transport;
mod validate;

pub use checkpoint::{Checkpoint, Ending, EventTail, OpenCall, Position};
pub use counter::{Counter, CounterSet, Mode, Number, Origin, Scope, Span, Timing};
pub use labels::{Dimension, Labels, Topology};
pub use metric::{Metric, MetricId, ValueType};
pub use part::{
    CallPath, Location, Notes, Parameter, ParameterValue, Part, Process, Program, Remarks,
    StreamName, ThreadKind, Values,
};
pub use ranks::Ranks;
pub use region::{Binary, CodeAddress, Name, Paradigm, Place, Region, RegionId, Role, Source};
pub use stored::ReadError;
pub use trace::{
    ClockOffset, Communicator, Definition, DefinitionId, FileHandle, InterruptGenerator,
    LocalHandle, Members, ParameterType, SharedKey, Trace, TracedLocation, Window, location_id,
};
pub use transport::{Alone, Transport, TransportError};
pub use validate::InvalidPart;
