//! Reading one location's events.

use super::decode::{self, Lists};
use super::{Translation, Window};
use crate::records::events;
use crate::wire::{self, Fault, Input};
use crate::{Attribute, Error, Event, LocationRef};

/// The longest event that has a one-byte length and no attributes, with its time.
const SHORT_EVENT: usize = wire::TIMESTAMP_LEN + 2 + u8::MAX as usize;

/// An event with its circumstances. It lasts until the next read.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Record<'a> {
    pub location: LocationRef,
    pub time: u64,
    pub event: Event<'a>,
    pub attributes: &'a [Attribute],
}

/// Streams one location's events, skipping those of unknown kinds.
pub struct EventReader {
    window: Window,
    translation: Translation,
    location: LocationRef,
    /// The latest time in the file, and as corrected.
    local_time: u64,
    time: u64,
    /// How many events have been found, known or not.
    count: u64,
    attributes: Vec<Attribute>,
    lists: Lists,
}

/// What a file of events consists of.
enum Item<'a> {
    Time(u64),
    Attributes(Input<'a>),
    Event { known: bool },
    ChunkEnd { last: bool },
}

impl<'a> Item<'a> {
    fn read(input: &mut Input<'a>) -> Result<Self, Fault> {
        Ok(match input.byte()? {
            wire::TIMESTAMP => Self::Time(input.full_u64()?),
            wire::ATTRIBUTE_LIST => Self::Attributes(input.framed()?),
            wire::END_OF_CHUNK => Self::ChunkEnd { last: false },
            wire::END_OF_FILE => Self::ChunkEnd { last: true },
            number => {
                events::skip(number, input)?;
                Self::Event { known: events::is_known(number) }
            }
        })
    }
}

impl EventReader {
    pub(super) fn new(location: LocationRef, window: Window, translation: Translation) -> Self {
        Self {
            window,
            translation,
            location,
            local_time: 0,
            time: 0,
            count: 0,
            attributes: Vec::new(),
            lists: Lists::default(),
        }
    }

    pub fn location(&self) -> LocationRef {
        self.location
    }

    /// How many events lie behind, skipped ones included.
    pub fn events_read(&self) -> u64 {
        self.count
    }

    /// The next event, or nothing at the end. An error ends the stream.
    #[inline(always)]
    pub fn read(&mut self) -> Result<Option<Record<'_>>, Error> {
        if self.find()?.is_some() { self.take().map(Some) } else { Ok(None) }
    }

    /// Moves to the next event, has all its bytes loaded, and returns its time.
    #[inline(always)]
    pub(super) fn find(&mut self) -> Result<Option<u64>, Error> {
        self.attributes.clear();
        if !self.find_short_event() && !self.find_any_event()? {
            return Ok(None);
        }
        self.count += 1;
        self.time = self.translation.time(self.local_time);
        Ok(Some(self.time))
    }

    /// The usual case, which needs no look at the buffer's end.
    #[inline(always)]
    fn find_short_event(&mut self) -> bool {
        let mut input = self.window.input();
        if input.bytes.len() < SHORT_EVENT {
            return false;
        }
        let mut time = self.local_time;
        if input.bytes[0] == wire::TIMESTAMP {
            input.bytes = &input.bytes[1..];
            time = input.full_u64().unwrap_or(time);
        }
        let found = events::is_known(input.bytes[0])
            && input.bytes[1] != wire::LONG_RECORD
            && time >= self.local_time;
        if found {
            self.local_time = time;
            self.window.consume_all_but(input.bytes.len());
        }
        found
    }

    #[inline(never)]
    fn find_any_event(&mut self) -> Result<bool, Error> {
        if self.window.input().bytes.len() < SHORT_EVENT {
            self.window.load()?;
        }
        loop {
            let mut input = self.window.input();
            match Item::read(&mut input) {
                Ok(Item::Event { known: true }) => return Ok(true),
                Ok(Item::Event { known: false }) => {
                    self.count += 1;
                    self.attributes.clear();
                }
                Ok(Item::Time(time)) if time >= self.local_time => self.local_time = time,
                Ok(Item::Time(_)) => return Err(self.window.damaged("time runs backwards")),
                Ok(Item::Attributes(mut list)) => {
                    decode::read_list(&mut list, &mut self.translation, &mut self.attributes)
                        .map_err(|_| self.window.damaged("an attribute list is malformed"))?;
                }
                // A stray zero would otherwise drop the rest of a chunk in silence.
                Ok(Item::ChunkEnd { .. }) if self.count != self.window.events.end => {
                    return Err(self.window.damaged("a chunk's header counts other events"));
                }
                Ok(Item::ChunkEnd { last: true }) => return Ok(false),
                Ok(Item::ChunkEnd { last: false }) => {
                    self.window.next_chunk()?;
                    continue;
                }
                Err(fault) => {
                    self.window.overcome(fault)?;
                    continue;
                }
            }
            self.window.consume_all_but(input.bytes.len());
        }
    }

    /// Decodes the event that was found.
    #[inline(always)]
    pub(super) fn take(&mut self) -> Result<Record<'_>, Error> {
        let mut input = self.window.input();
        let Ok(event) = decode::event(&mut input, &mut self.translation, &mut self.lists) else {
            return Err(self.window.damaged("an event is malformed"));
        };
        self.window.consume_all_but(input.bytes.len());
        Ok(Record { location: self.location, time: self.time, event, attributes: &self.attributes })
    }
}
