//! How the processes of a job talk to each other.

#[derive(Debug, thiserror::Error)]
#[error("cannot exchange results with rank {peer}: {cause}")]
pub struct TransportError {
    pub peer: u32,
    pub cause: String,
}

/// Ordered messages of any size between ranks. A send may wait for its receive.
pub trait Transport {
    fn rank(&self) -> u32;
    fn size(&self) -> u32;
    fn send(&mut self, to: u32, message: &[u8]) -> Result<(), TransportError>;
    fn receive(&mut self, from: u32) -> Result<Vec<u8>, TransportError>;
    /// Leaves the steps that all ranks take together. Their receives then fail instead of waiting.
    fn give_up(&mut self) {}
}

/// The job of a single process.
pub struct Alone;

impl Alone {
    fn no_such_peer(peer: u32) -> TransportError {
        TransportError { peer, cause: "this job has one process".into() }
    }
}

impl Transport for Alone {
    fn rank(&self) -> u32 {
        0
    }

    fn size(&self) -> u32 {
        1
    }

    fn send(&mut self, to: u32, _: &[u8]) -> Result<(), TransportError> {
        Err(Self::no_such_peer(to))
    }

    fn receive(&mut self, from: u32) -> Result<Vec<u8>, TransportError> {
        Err(Self::no_such_peer(from))
    }
}
