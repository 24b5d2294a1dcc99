//! Measures how far each clock of a job is from rank 0's.
//!
//! Rank 0 measures each clock itself, since errors would add up along a tree. The tree only finds
//! stretches of consecutive ranks on one clock. Rank 0 talks to the first rank of each, which
//! passes the offset on to its followers.

use rustc_hash::FxHashMap;
use scorep_model::{ClockOffset, Transport, TransportError};
use serde::{Deserialize, Serialize};

use super::{WRITER, children, message, parent};

/// The fastest of these round trips counts, as it leaves the least doubt.
const ROUND_TRIPS: usize = 20;

/// The ranks from the sender's on that read the same clock, as far as it knows.
#[derive(Serialize, Deserialize)]
struct Stretch {
    clock_name: String,
    length: u32,
}

#[derive(Serialize, Deserialize)]
enum Request {
    Stretch,
    /// Carries a time, so that it is as long as its answer and both ways take equally long.
    Time(u64),
    Accept(ClockOffset),
}

/// Every rank must call this. Ranks that give the same `clock_name` read the same clock, and get
/// the same offset: measuring each on its own would only add noise between them.
pub fn measure_clock_offset(
    transport: &mut dyn Transport,
    clock_name: &str,
    now: impl Fn() -> u64,
) -> Result<ClockOffset, TransportError> {
    measure(transport, clock_name, now).inspect_err(|_| transport.give_up())
}

fn measure(
    transport: &mut dyn Transport,
    clock_name: &str,
    now: impl Fn() -> u64,
) -> Result<ClockOffset, TransportError> {
    let (stretch, followers) = extend_stretch(transport, clock_name)?;
    let offset = match parent(transport.rank()) {
        None => measure_stretches(transport, stretch, now)?,
        Some(parent) => {
            message::send(transport, parent, &stretch)?;
            match message::receive(transport, parent)? {
                true => message::receive(transport, parent)?,
                false => answer_writer(transport, &stretch, now)?,
            }
        }
    };
    followers.into_iter().rev().try_for_each(|to| message::send(transport, to, &offset))?;
    Ok(offset)
}

/// Tells each child whether it follows this rank, and returns those that do.
fn extend_stretch(
    transport: &mut dyn Transport,
    clock_name: &str,
) -> Result<(Stretch, Vec<u32>), TransportError> {
    let (rank, mut length, mut followers) = (transport.rank(), 1, Vec::new());
    for child in children(rank, transport.size()) {
        let theirs: Stretch = message::receive(transport, child)?;
        let follows = child == rank + length && theirs.clock_name == clock_name;
        message::send(transport, child, &follows)?;
        if follows {
            length += theirs.length;
            followers.push(child);
        }
    }
    Ok((Stretch { clock_name: clock_name.into(), length }, followers))
}

fn measure_stretches(
    transport: &mut dyn Transport,
    own: Stretch,
    now: impl Fn() -> u64,
) -> Result<ClockOffset, TransportError> {
    let none = ClockOffset { time: now(), offset: 0 };
    let mut offsets = FxHashMap::from_iter([(own.clock_name, none)]);
    let mut first = own.length;
    while first < transport.size() {
        message::send(transport, first, &Request::Stretch)?;
        let Stretch { clock_name, length } = message::receive(transport, first)?;
        let offset = match offsets.get(&clock_name) {
            Some(&known) => known,
            None => offset_of(transport, first, &now)?,
        };
        offsets.insert(clock_name, offset);
        message::send(transport, first, &Request::Accept(offset))?;
        first += length;
    }
    Ok(none)
}

fn offset_of(
    transport: &mut dyn Transport,
    reader: u32,
    now: impl Fn() -> u64,
) -> Result<ClockOffset, TransportError> {
    let mut best = (u64::MAX, ClockOffset::default());
    for _ in 0..ROUND_TRIPS {
        let sent = now();
        message::send(transport, reader, &Request::Time(sent))?;
        let time: u64 = message::receive(transport, reader)?;
        let round_trip = now().saturating_sub(sent);
        if round_trip < best.0 {
            let offset = (sent + round_trip / 2).wrapping_sub(time) as i64;
            best = (round_trip, ClockOffset { time, offset });
        }
    }
    Ok(best.1)
}

fn answer_writer(
    transport: &mut dyn Transport,
    stretch: &Stretch,
    now: impl Fn() -> u64,
) -> Result<ClockOffset, TransportError> {
    loop {
        match message::receive(transport, WRITER)? {
            Request::Stretch => message::send(transport, WRITER, stretch)?,
            Request::Time(_) => message::send(transport, WRITER, &now())?,
            Request::Accept(offset) => return Ok(offset),
        }
    }
}
