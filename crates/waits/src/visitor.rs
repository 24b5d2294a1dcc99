//! Single findings, as the analysis comes across them.
//!
//! Times are seconds since the start of the trace. Locations index
//! [`Analysis::definitions`](crate::Analysis::definitions), and
//! [`Analysis::node`](crate::Analysis::node) resolves call paths once the analysis is done.

use otf2::{Event, LocationRef};

use crate::{Metric, PathId};

/// Its methods are called from many threads at once and, but for `segment`, in no fixed order.
pub trait Visitor: Sync {
    /// Whoever wants a location's events, as they are read. All reading comes before the first wait
    /// or message. A location may be read again, from its start.
    fn listener(&self, _: LocationRef) -> Option<Box<dyn Listener + '_>> {
        None
    }

    fn wait(&self, _: &Wait) {}

    fn message(&self, _: &Message) {}

    /// The critical path, from its end to its start.
    fn segment(&self, _: &Segment) {}

    fn progress(&self, _stage: &'static str, _done: u64, _total: u64) {}
}

impl Visitor for () {}

pub trait Listener {
    /// `ticks` is the record's own stamp.
    fn event(&mut self, ticks: u64, event: &Event);

    /// The events have ended, or are cut off.
    fn finish(self: Box<Self>);
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Wait {
    /// One of [`Metric::WAITS`].
    pub metric: Metric,
    pub location: usize,
    pub path: PathId,
    pub start: f64,
    pub end: f64,
    /// The location that it waited for.
    pub awaited: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Message {
    pub sender: usize,
    pub send_path: PathId,
    pub sent: f64,
    pub receiver: usize,
    /// Of the call that completed the receive.
    pub receive_path: PathId,
    pub received: f64,
    pub tag: u32,
    pub bytes: u64,
}

/// A stretch of the critical path that stays on one location.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Segment {
    pub location: usize,
    pub start: f64,
    pub end: f64,
}
