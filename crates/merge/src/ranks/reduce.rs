//! Reduction and broadcast along a binomial tree of ranks.

use scorep_model::{Transport, TransportError};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{children, message, parent};
use crate::Error;
use crate::error::Stopped;

/// Gives every rank the `message` of rank 0, where `None` counts as empty. Others pass `None`.
pub fn broadcast(
    transport: &mut dyn Transport,
    message: Option<Vec<u8>>,
) -> Result<Vec<u8>, TransportError> {
    let message = match parent(transport.rank()) {
        Some(parent) => transport.receive(parent)?,
        None => message.unwrap_or_default(),
    };
    for child in children(transport.rank(), transport.size()).into_iter().rev() {
        transport.send(child, &message)?;
    }
    Ok(message)
}

/// A growing list of distinct definitions.
pub trait Table {
    type Message: Serialize + DeserializeOwned;

    fn into_message(self) -> Self::Message;
    /// Adds another rank's entries, and returns the index that each has here.
    fn absorb(&mut self, other: Self::Message) -> Vec<u32>;
}

pub struct Unified<Whole, Id> {
    /// On rank 0 only.
    pub whole: Option<Whole>,
    /// The job-wide id of each entry of this rank's table. Further ids may follow.
    pub ids: Vec<Id>,
}

/// Joins the tables of all ranks. Rank 0 calls `finish`, which gives each entry its id.
///
/// A failure on any rank fails all: rank 0 learns the cause, the others get [`Stopped::CalledOff`].
pub fn unify<T: Table, Whole, Id: Copy + Serialize + DeserializeOwned>(
    transport: &mut dyn Transport,
    own: Result<T, Error>,
    finish: impl FnOnce(T) -> (Whole, Vec<Id>),
) -> Result<Unified<Whole, Id>, Stopped> {
    let children = children(transport.rank(), transport.size());
    let (table, child_indices) =
        collect(transport, own.map_err(|error| error.to_string()), &children);
    let outcome = match parent(transport.rank()) {
        Some(parent) => ask_parent(transport, parent, table),
        None => table
            .map(finish)
            .map(|(whole, ids)| Unified { whole: Some(whole), ids })
            .map_err(|cause| Error::Rank(cause).into()),
    };
    let mut delivery = Ok(());
    for (&child, indices) in children.iter().zip(child_indices).rev() {
        let ids: Option<Vec<Id>> = outcome
            .as_ref()
            .ok()
            .map(|unified| indices.iter().map(|&index| unified.ids[index as usize]).collect());
        delivery = delivery.and(message::send(transport, child, &ids));
    }
    let unified = outcome?;
    delivery?;
    Ok(unified)
}

/// Succeeds only if all ranks did.
pub fn agree(transport: &mut dyn Transport, own: Result<(), Error>) -> Result<(), Stopped> {
    unify(transport, own, |()| ((), Vec::<()>::new())).map(drop)
}

impl Table for () {
    type Message = ();

    fn into_message(self) {}

    fn absorb(&mut self, (): ()) -> Vec<u32> {
        Vec::new()
    }
}

/// Hears every child, also after a failure, since a child's send may wait for it.
fn collect<T: Table>(
    transport: &mut dyn Transport,
    mut table: Result<T, String>,
    children: &[u32],
) -> (Result<T, String>, Vec<Vec<u32>>) {
    let mut child_indices = vec![Vec::new(); children.len()];
    for (&child, indices) in children.iter().zip(&mut child_indices) {
        let received = message::receive::<Result<T::Message, String>>(transport, child)
            .unwrap_or_else(|error| Err(error.to_string()));
        table = table.and_then(|mut table| {
            *indices = table.absorb(received?);
            Ok(table)
        });
    }
    (table, child_indices)
}

fn ask_parent<T: Table, Whole, Id: DeserializeOwned>(
    transport: &mut dyn Transport,
    parent: u32,
    table: Result<T, String>,
) -> Result<Unified<Whole, Id>, Stopped> {
    message::send(transport, parent, &table.map(T::into_message))?;
    let ids: Option<Vec<Id>> = message::receive(transport, parent)?;
    Ok(Unified { whole: None, ids: ids.ok_or(Stopped::CalledOff)? })
}
