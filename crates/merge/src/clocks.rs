//! Measures how far each clock of a job is from rank 0's.

use rustc_hash::FxHashMap;
use scorep_model::{ClockOffset, Transport, TransportError};

use crate::error::Stopped;
use crate::reduce::{Numbering, Table, unify};
use crate::{Error, message};

/// The fastest of these round trips counts, as it leaves the least doubt.
const ROUND_TRIPS: usize = 20;

/// Every rank must call this. Ranks that give the same `clock_name` read the same clock, and get
/// the same offset: measuring each on its own would only add noise between them.
///
/// Only rank 0 learns the cause of a failure; the others then get `None`.
pub fn measure_clock_offset(
    transport: &mut dyn Transport,
    clock_name: &str,
    now: impl Fn() -> u64,
) -> Result<Option<ClockOffset>, Error> {
    Stopped::unless_called_off(measure(transport, clock_name, now).map(Some))
}

fn measure(
    transport: &mut dyn Transport,
    clock_name: &str,
    now: impl Fn() -> u64,
) -> Result<ClockOffset, Stopped> {
    let rank = transport.rank();
    let readers = unify(transport, Ok(Clocks::of(clock_name, rank)), |clocks| {
        (clocks.first_ranks.clone(), clocks.first_ranks)
    })?;
    let mut offsets = FxHashMap::default();
    let outcome = match readers.whole {
        Some(first_ranks) => first_ranks.into_iter().try_for_each(|reader| {
            offsets.insert(reader, offset_of(transport, reader, &now)?);
            Ok(())
        }),
        None if readers.ids[0] == rank => tell_time(transport, &now),
        None => Ok(()),
    };
    let own = outcome.map(|()| Clocks::of(clock_name, rank)).map_err(|error| error.to_string());
    let hand_out = |clocks: Clocks| ((), clocks.first_ranks.iter().map(|it| offsets[it]).collect());
    Ok(unify(transport, own, hand_out)?.ids[0])
}

fn offset_of(
    transport: &mut dyn Transport,
    reader: u32,
    now: impl Fn() -> u64,
) -> Result<ClockOffset, TransportError> {
    let mut best = (u64::MAX, ClockOffset { time: now(), offset: 0 });
    for _ in (0..ROUND_TRIPS).take_while(|_| reader != 0) {
        let sent = now();
        // As long as the answer, so that both ways take the same time.
        message::send(transport, reader, &sent)?;
        let time: u64 = message::receive(transport, reader)?;
        let round_trip = now().saturating_sub(sent);
        if round_trip < best.0 {
            let offset = (sent + round_trip / 2).wrapping_sub(time) as i64;
            best = (round_trip, ClockOffset { time, offset });
        }
    }
    Ok(best.1)
}

fn tell_time(transport: &mut dyn Transport, now: impl Fn() -> u64) -> Result<(), TransportError> {
    (0..ROUND_TRIPS).try_for_each(|_| {
        message::receive::<u64>(transport, 0)?;
        message::send(transport, 0, &now())
    })
}

/// The distinct clocks, each with the lowest rank that reads it.
#[derive(Default)]
struct Clocks {
    names: Numbering<String>,
    first_ranks: Vec<u32>,
}

impl Clocks {
    fn of(name: &str, rank: u32) -> Self {
        let mut clocks = Self::default();
        clocks.absorb(vec![(name.into(), rank)]);
        clocks
    }
}

impl Table for Clocks {
    type Message = Vec<(String, u32)>;

    fn into_message(self) -> Self::Message {
        self.names.into_keys().into_iter().zip(self.first_ranks).collect()
    }

    fn absorb(&mut self, other: Self::Message) -> Vec<u32> {
        let insert = |(name, rank)| {
            let (index, is_new) = self.names.number(name);
            self.first_ranks.extend(is_new.then_some(rank));
            index
        };
        other.into_iter().map(insert).collect()
    }
}
