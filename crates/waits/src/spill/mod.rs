//! Divides work among threads and ranks, and moves sorted records between them.

mod cluster;
mod exchange;
mod session;
mod store;
mod wire;

pub(crate) use cluster::{Cluster, lock};
pub(crate) use exchange::{Exchange, Record, Route, Sender, Stream};
pub use session::Ranks;
pub(crate) use wire::{Sink, Wire, codes, wire};
