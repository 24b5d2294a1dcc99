//! Reading many locations in the order of time.

use super::{EventReader, Record};
use crate::Error;

/// An event's time in the upper half and its reader's index in the lower, so that one comparison
/// orders by both.
type Key = u128;
const ENDED: Key = Key::MAX;

/// Streams the events of several locations by time, and by location at equal times.
pub struct MergedReader {
    readers: Vec<EventReader>,
    /// A tournament: the second half holds each reader's next event, and entry `i` of the first
    /// the earlier of `2 i` and `2 i + 1`. Unlike in a heap, a replay needs no branch.
    tournament: Vec<Key>,
    /// The reader of the event that was last handed out. It moves on only at the next read, since
    /// that event borrows from it.
    behind: Option<usize>,
}

impl MergedReader {
    pub fn new(mut readers: Vec<EventReader>) -> Result<Self, Error> {
        readers.sort_by_key(EventReader::location);
        let tournament = vec![ENDED; 2 * readers.len().max(1)];
        let mut merged = Self { readers, tournament, behind: None };
        for index in 0..merged.readers.len() {
            merged.advance(index)?;
        }
        Ok(merged)
    }

    /// The next event, or nothing at the end. An error ends the stream.
    #[inline(always)]
    pub fn read(&mut self) -> Result<Option<Record<'_>>, Error> {
        let earliest = match self.behind {
            Some(index) => self.advance(index)?,
            None => self.tournament[1],
        };
        let index = earliest as usize;
        let Some(reader) = self.readers.get_mut(index) else { return Ok(None) };
        self.behind = Some(index);
        reader.take().map(Some)
    }

    /// Finds one reader's next event, and returns the earliest of all.
    #[inline(always)]
    fn advance(&mut self, index: usize) -> Result<Key, Error> {
        let time = self.readers[index].find()?;
        let mut key = time.map_or(ENDED, |time| Key::from(time) << 64 | index as Key);
        let mut node = self.readers.len() + index;
        while node > 1 {
            self.tournament[node] = key;
            let rival = self.tournament[node ^ 1];
            key = std::hint::select_unpredictable(rival < key, rival, key);
            node /= 2;
        }
        self.tournament[1] = key;
        Ok(key)
    }
}
