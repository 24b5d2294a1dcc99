//! What adapters record besides entering and leaving regions.

#[derive(Clone, Copy, Debug)]
pub enum Event {
    /// Bytes that the innermost open region moved.
    Transfer { sent: u64, received: u64 },
}
