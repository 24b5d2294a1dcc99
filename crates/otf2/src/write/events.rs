//! Encoding one location's events. This runs inside measured programs: it allocates nothing and
//! leaves all I/O to a [`Sink`].

use super::TooLarge;
use crate::records::events::Measured;
use crate::wire::{self, Cursor, Output};
use crate::{Attribute, ChunkSize, Event, RegionRef};

/// Takes the bytes of an event file. It keeps its errors to itself, for its owner to look at.
pub trait Sink {
    fn write_at(&mut self, offset: u64, bytes: &[u8]);
}

impl<S: Sink + ?Sized> Sink for &mut S {
    fn write_at(&mut self, offset: u64, bytes: &[u8]) {
        (**self).write_at(offset, bytes);
    }
}

/// A file in memory.
impl Sink for Vec<u8> {
    fn write_at(&mut self, offset: u64, bytes: &[u8]) {
        let (start, end) = (offset as usize, offset as usize + bytes.len());
        self.resize(self.len().max(end), 0);
        self[start..end].copy_from_slice(bytes);
    }
}

/// What an event file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Written {
    pub events: u64,
    /// The time of the last event, or 0.
    pub last_time: u64,
    /// The length of the file.
    pub bytes: u64,
}

/// Where the next event goes.
#[derive(Clone, Copy)]
pub(super) struct Position {
    /// Bytes of the chunk in use, its header included.
    pub used: usize,
    pub time: u64,
    pub events: u64,
    pub events_before_chunk: u64,
    pub chunk_offset: u64,
}

impl Position {
    pub const START: Self = Self {
        used: wire::HEADER_LEN,
        time: 0,
        events: 0,
        events_before_chunk: 0,
        chunk_offset: 0,
    };

    fn header(&self) -> [u8; wire::HEADER_LEN] {
        wire::chunk_header(self.events_before_chunk, self.events)
    }
}

/// A place between two events of one writer.
#[derive(Clone, Copy)]
pub struct Bookmark(Position);

/// Fills a buffer with events and hands it to the sink whenever it is full.
///
/// Time cannot run backwards in OTF2, so an event that is too early gets the time of the one
/// before it. The file is valid after [`checkpoint`](Self::checkpoint) or [`finish`](Self::finish),
/// until the next full chunk; at other times [`repair`](crate::repair) makes it so.
pub struct EventWriter<S, B = Box<[u8]>> {
    pub(super) buffer: B,
    pub(super) position: Position,
    sink: S,
}

impl<S: Sink> EventWriter<S> {
    pub fn new(sink: S, chunk: ChunkSize) -> Self {
        Self::with_buffer(sink, vec![0; chunk.bytes()].into())
    }
}

impl<S: Sink, B: AsRef<[u8]> + AsMut<[u8]>> EventWriter<S, B> {
    /// Uses the caller's memory, whatever it holds, and touches it only as far as events fill it.
    ///
    /// # Panics
    /// If the buffer's length, which must be the archive's event chunk size, is no [`ChunkSize`].
    pub fn with_buffer(sink: S, buffer: B) -> Self {
        assert!(ChunkSize::new(buffer.as_ref().len()).is_some(), "the buffer is no OTF2 chunk");
        Self { buffer, position: Position::START, sink }
    }

    #[inline(always)]
    pub fn enter(&mut self, time: u64, region: RegionRef) {
        self.enter_or_leave(Event::Enter { region }.number(), time, region);
    }

    #[inline(always)]
    pub fn leave(&mut self, time: u64, region: RegionRef) {
        self.enter_or_leave(Event::Leave { region }.number(), time, region);
    }

    /// An [`enter`](Self::enter) and its [`leave`](Self::leave), at less cost than the two.
    #[inline(always)]
    pub fn visit(&mut self, start: u64, end: u64, region: RegionRef) {
        let Position { used, time, events, .. } = self.position;
        let rest = self.buffer.as_mut().get_mut(used..);
        let Some(room) = rest.and_then(|rest| rest.first_chunk_mut::<{ 2 * ROOM }>()) else {
            return self.visit_near_chunk_end(start, end, region);
        };
        let entered = time.max(start);
        let first = put_short(room, Event::Enter { region }.number(), time, start, region);
        let second =
            put_short(&mut room[first..], Event::Leave { region }.number(), entered, end, region);
        self.position.used = used + first + second;
        self.position.time = entered.max(end);
        self.position.events = events + 2;
    }

    #[cold]
    #[inline(never)]
    fn visit_near_chunk_end(&mut self, start: u64, end: u64, region: RegionRef) {
        self.enter(start, region);
        self.leave(end, region);
    }

    #[inline(always)]
    fn enter_or_leave(&mut self, number: u8, time: u64, region: RegionRef) {
        let room = loop {
            let rest = self.buffer.as_mut().get_mut(self.position.used..);
            match rest.and_then(|rest| rest.first_chunk_mut::<ROOM>()) {
                Some(room) => break room,
                None => self.next_chunk(time),
            }
        };
        let position = &mut self.position;
        position.used += put_short(room, number, position.time, time, region);
        position.time = position.time.max(time);
        position.events += 1;
    }

    /// Only events with a list can be too large.
    #[inline]
    pub fn write(&mut self, time: u64, event: Event) -> Result<(), TooLarge> {
        self.write_with(time, event, &[])
    }

    pub fn write_with(
        &mut self,
        time: u64,
        event: Event,
        attributes: &[Attribute],
    ) -> Result<(), TooLarge> {
        let record = Measured::new(&event, attributes);
        // The slack also leaves room for the end of the chunk or file.
        let needed = wire::TIMESTAMP_LEN + record.size() + Cursor::SLACK;
        let chunk = self.buffer.as_ref().len();
        if self.position.used + needed > chunk {
            if wire::HEADER_LEN + needed > chunk {
                return Err(TooLarge);
            }
            self.next_chunk(time);
        }
        if time > self.position.time {
            self.put_time(time);
        }
        let mut out = Cursor { buffer: self.buffer.as_mut(), at: self.position.used };
        record.put(&mut out);
        self.position.events += 1;
        self.position.used = out.at;
        Ok(())
    }

    #[inline(always)]
    fn put_time(&mut self, time: u64) {
        let mut out = Cursor { buffer: self.buffer.as_mut(), at: self.position.used };
        out.put(&[wire::TIMESTAMP]);
        out.put(&time.to_le_bytes());
        self.position.used = out.at;
        self.position.time = time;
    }

    #[cold]
    #[inline(never)]
    fn next_chunk(&mut self, time: u64) {
        let full = self.position;
        let chunk = self.buffer.as_mut();
        chunk[..wire::HEADER_LEN].copy_from_slice(&full.header());
        chunk[full.used..].fill(wire::END_OF_CHUNK);
        self.sink.write_at(full.chunk_offset, chunk);
        self.position = Position {
            used: wire::HEADER_LEN,
            events_before_chunk: full.events,
            chunk_offset: full.chunk_offset + chunk.len() as u64,
            ..full
        };
        // Readers may start at any chunk, so each begins with a time.
        self.put_time(time.max(full.time));
    }

    /// Gives `sink` the bytes that complete the file up to the latest event, in three pieces of
    /// rising offset. Writing can go on afterwards: later chunks overwrite them.
    pub fn checkpoint(&self, sink: &mut impl Sink) -> Written {
        complete(self.buffer.as_ref(), self.position, sink)
    }

    /// As [`checkpoint`](Self::checkpoint), to the writer's own sink.
    pub fn finish(&mut self) -> Written {
        complete(self.buffer.as_ref(), self.position, &mut self.sink)
    }

    /// A writer that goes on from here without changing this one.
    ///
    /// # Panics
    /// If `buffer` has another length than this writer's.
    pub fn branch(&self, sink: S, mut buffer: B) -> Self {
        let (own, used) = (self.buffer.as_ref(), ..self.position.used);
        assert_eq!(buffer.as_ref().len(), own.len());
        buffer.as_mut()[used].copy_from_slice(&own[used]);
        Self { buffer, position: self.position, sink }
    }

    pub fn bookmark(&self) -> Bookmark {
        Bookmark(self.position)
    }

    /// Discards the events since `bookmark`. If its chunk is full by now, `take_back` gets that
    /// chunk's offset, and must remove it and all later ones from the sink; or it gives `None`, and
    /// this `false`.
    pub fn return_to(
        &mut self,
        Bookmark(position): Bookmark,
        take_back: impl FnOnce(&mut S, u64) -> Option<Box<[u8]>>,
    ) -> bool {
        if position.chunk_offset != self.position.chunk_offset {
            let Some(chunk) = take_back(&mut self.sink, position.chunk_offset) else {
                return false;
            };
            self.buffer.as_mut()[..position.used].copy_from_slice(&chunk[..position.used]);
        }
        self.position = position;
        true
    }

    pub fn events(&self) -> u64 {
        self.position.events
    }

    /// The time of the latest event, or 0.
    pub fn last_time(&self) -> u64 {
        self.position.time
    }

    pub fn sink(&self) -> &S {
        &self.sink
    }

    pub fn sink_mut(&mut self) -> &mut S {
        &mut self.sink
    }

    pub fn into_sink(self) -> S {
        self.sink
    }
}

/// What [`put_short`] may overwrite, and the end of the chunk or file behind it.
const ROOM: usize = 24;

/// The general encoding of an `Enter` or a `Leave`, done in three stores. Returns its length.
#[inline(always)]
fn put_short(room: &mut [u8], number: u8, last_time: u64, time: u64, region: RegionRef) -> usize {
    room[0] = wire::TIMESTAMP;
    room[1..wire::TIMESTAMP_LEN].copy_from_slice(&time.to_le_bytes());
    // If the time is not new, the record overwrites it.
    let start = if time > last_time { wire::TIMESTAMP_LEN } else { 0 };
    let id = u64::from(region.0);
    let id_len = u64::from((id << 8 | 0xff).ilog2() / 8);
    let record = u64::from(number) | id_len << 8 | id << 16;
    room[start..start + 8].copy_from_slice(&record.to_le_bytes());
    start + 2 + id_len as usize
}

fn complete(chunk: &[u8], position: Position, sink: &mut impl Sink) -> Written {
    // A chunk of libotf2's may have room for the trailer's first byte only.
    let trailer = &wire::TRAILER[..wire::TRAILER.len().min(chunk.len() - position.used)];
    let mut end = position.chunk_offset;
    for piece in [&position.header(), &chunk[wire::HEADER_LEN..position.used], trailer] {
        sink.write_at(end, piece);
        end += piece.len() as u64;
    }
    Written { events: position.events, last_time: position.time, bytes: end }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_visit_has_the_bytes_of_its_two_events() {
        let chunk = ChunkSize::new(1 << 18).unwrap();
        let [mut whole, mut halves] = [(); 2].map(|()| EventWriter::new(Vec::new(), chunk));
        // Ids of every length, and times that rise, stay and fall, over several chunks.
        for step in 0..100_000_u64 {
            let region = RegionRef((0x8000_0000_u64 >> (step % 33)) as u32);
            let (start, end) = (2 * step + step % 5, 2 * step + step % 7);
            whole.visit(start, end, region);
            halves.enter(start, region);
            halves.leave(end, region);
        }
        assert_eq!(whole.finish(), halves.finish());
        assert!(whole.sink().len() > 3 * chunk.bytes() && whole.sink() == halves.sink());
    }
}
