//! The log of a thread that has counters: a reading goes before each event.

use std::sync::atomic::Ordering::{Relaxed, Release};

use super::{CAPACITY, Kind, Log, PAYLOAD_SLOTS, Records, Slot};
use crate::containment::is_inside;
use crate::counters::{Meters, Reading};
use crate::{Event, clock};

fn slots_for(values: usize) -> usize {
    (values * size_of::<u64>()).div_ceil(size_of::<Slot>())
}

impl Log {
    pub fn meters(&self) -> Option<&Meters> {
        self.meters.as_deref()
    }

    /// A payload moves no frame, and so needs no reading.
    pub fn reading_for(&self, slot: Slot) -> Option<Reading> {
        self.meters().filter(|_| slot.kind() != Kind::Payload)?.read()
    }

    /// Does a hook's work.
    pub fn try_append_counted_probe(&self, slot: Slot) -> bool {
        if self.meters.is_none() {
            return false;
        }
        if slot.kind() == Kind::Entry {
            self.ignore_returns_below.store(0, Relaxed);
        }
        self.try_append(slot, None)
    }

    /// The caller has set `busy`, and given `slot` its time.
    #[cold]
    #[inline(never)]
    pub(super) fn append_counted(&self, mut slot: Slot, payload: Option<Event>) -> bool {
        let Some(meters) = self.meters() else { return false };
        let mut next = self.cursor.load(Relaxed);
        let value_slots = slots_for(meters.count());
        if next.wrapping_add(1 + value_slots) >= self.start().wrapping_add(CAPACITY) {
            return false;
        }
        // An event without a time takes that of the one before it, and so its reading too.
        let is_read = slot.time != 0 && !(meters.is_foreign() && is_inside());
        // SAFETY: a reading, a slot and a payload fit, and nobody reads past `cursor`.
        unsafe {
            if is_read && let Some(reading) = &self.reading_for(slot) {
                let header = Slot::new(Kind::Counters, meters.count(), reading.valid as usize);
                next.write(Slot { time: reading.taken, ..header });
                next.add(1).cast::<u64>().copy_from(reading.values.as_ptr(), meters.count());
                next = next.add(1 + value_slots);
                if matches!(slot.kind(), Kind::Entry | Kind::PortableEntry | Kind::EnterCall) {
                    slot.time = clock::now();
                }
            }
            next.write(slot);
            next = next.add(1);
            if let Some(event) = payload {
                next.cast::<Event>().write(event);
                next = next.add(PAYLOAD_SLOTS);
            }
        }
        self.cursor.store(next, Release);
        true
    }
}

impl Records {
    /// Gives the reading and its event.
    ///
    /// # Safety
    /// `header`, the slot just taken, is a [`Kind::Counters`].
    pub unsafe fn reading(&mut self, header: Slot) -> (Reading, Slot) {
        let mut reading = Reading::new(header.time, header.stack as u64);
        let values = &mut reading.values[..header.subject()];
        // SAFETY: `append_counted` published the values and the event with that slot.
        unsafe {
            values.as_mut_ptr().copy_from(self.next.cast(), values.len());
            let event = self.next.add(slots_for(values.len()));
            self.next = event.add(1);
            (reading, event.read())
        }
    }
}
