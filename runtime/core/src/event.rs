//! What adapters record besides entering and leaving regions.

pub use otf2::Event as Record;

use crate::metrics::MetricHandle;

#[derive(Clone, Copy, Debug)]
pub enum Event {
    /// Bytes that the innermost open region moved, where no record tells them.
    Transfer { sent: u64, received: u64 },
    /// For the innermost open region in the profile, in the bits of the metric's type.
    Amount { metric: MetricHandle, bits: u64 },
    /// A record for the trace, whose ids are from [`crate::trace::define`]. The profile counts the
    /// bytes of MPI messages in it, so that the two always agree.
    Record(Record<'static>),
}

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
            Self::Amount { .. } | Self::Record(_) => (0, 0),
        }
    }
}
