//! Typed messages over a [`Transport`].

use scorep_model::{Transport, TransportError};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// The executables of one job may be linked with different releases.
const VERSION: u8 = 2;

pub fn send<T: Serialize>(
    transport: &mut dyn Transport,
    to: u32,
    message: &T,
) -> Result<(), TransportError> {
    let bytes = postcard::to_extend(message, vec![VERSION])
        .map_err(|error| TransportError { peer: to, cause: error.to_string() })?;
    transport.send(to, &bytes)
}

pub fn receive<T: DeserializeOwned>(
    transport: &mut dyn Transport,
    from: u32,
) -> Result<T, TransportError> {
    match transport.receive(from)?.as_slice() {
        [VERSION, body @ ..] => postcard::from_bytes(body).ok(),
        _ => None,
    }
    .ok_or_else(|| unreadable(from))
}

pub fn unreadable(peer: u32) -> TransportError {
    let cause = "its message is unreadable; it may use another release of scorep";
    TransportError { peer, cause: cause.into() }
}
