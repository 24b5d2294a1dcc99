//! What adapters record besides entering and leaving regions.

pub use otf2::Event as Record;

use crate::marks::Mark;
use crate::metrics::{Claim, MetricHandle};

#[derive(Clone, Copy, Debug)]
pub enum Event {
    /// Bytes that the innermost open region moved, where no record tells them.
    Transfer { sent: u64, received: u64 },
    /// For the innermost open region in the profile, in the bits of the metric's type.
    Amount { metric: MetricHandle, bits: u64 },
    /// A record for the trace, whose ids are from [`crate::trace::define`]. The profile counts the
    /// bytes of MPI messages in it, so that the two always agree.
    Record(Record<'static>),
    /// See [`crate::Thread::mark`].
    Mark(Mark),
    /// See [`crate::metrics::StaticMetric::claim`].
    Claim(Claim),
    /// For the trace alone: the value of a [`scorep_model::Definition::Gauge`] of counts.
    Level { metric: otf2::MetricRef, value: u64 },
}

const _: () = assert!(size_of::<Event>() <= size_of::<Record>().next_multiple_of(24));

impl Event {
    /// Sent and received.
    #[inline]
    pub(crate) fn bytes(&self) -> (u64, u64) {
        match *self {
            Self::Transfer { sent, received }
            | Self::Record(
                Record::MpiCollectiveEnd { sent, received, .. }
                | Record::NonBlockingCollectiveComplete { sent, received, .. },
            ) => (sent, received),
            Self::Record(Record::MpiSend { bytes, .. } | Record::MpiIsend { bytes, .. }) => {
                (bytes, 0)
            }
            Self::Record(Record::MpiRecv { bytes, .. } | Record::MpiIrecv { bytes, .. }) => {
                (0, bytes)
            }
            _ => (0, 0),
        }
    }
}
