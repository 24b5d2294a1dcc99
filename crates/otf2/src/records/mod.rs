//! What records exist, and what their fields are.

pub mod codes;
mod definition_table;
pub mod definitions;
mod event_table;
pub mod events;
pub mod ids;
pub mod values;

pub(crate) use definition_table::definition_table;
pub(crate) use event_table::event_table;
