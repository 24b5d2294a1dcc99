//! The type of events and their encoding, generated from the table.

use super::event_table;
use crate::wire::{self, Encode, Fault, Input, Output};
use crate::*;

macro_rules! events {
    ($(
        $(#[$doc:meta])* $number:literal $([$bare:ident])? $name:ident $printed:literal
        { $($field:ident: $type:ty $(as $how:ident $arguments:tt)?),* } $line:literal;
    )*) => {
        /// What happened on a location. Ranks count within the event's communicator or window.
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub enum Event<'a> {
            $($(#[$doc])* $name { $($field: $type),* },)*
        }

        impl Event<'_> {
            /// The names of all kinds of event.
            pub const NAMES: &'static [&'static str] = &[$($printed),*];

            /// The name that `otf2-print` shows.
            pub fn name(&self) -> &'static str {
                match self {
                    $(Self::$name { .. } => $printed,)*
                }
            }

            #[inline(always)]
            pub(crate) const fn number(&self) -> u8 {
                match self {
                    $(Self::$name { .. } => $number,)*
                }
            }
        }

        impl Encode for Event<'_> {
            #[inline]
            fn encode(&self, out: &mut impl Output) {
                match self {
                    $(Self::$name { $($field),* } => { $($field.encode(out);)* })*
                }
            }
        }

        #[inline(always)]
        #[allow(clippy::manual_range_patterns, reason = "the table happens to have no gaps")]
        pub(crate) fn is_known(number: u8) -> bool {
            matches!(number, $($number)|*)
        }

        /// Whether the record is one compressed integer, with no length before it.
        #[inline(always)]
        pub(crate) fn is_bare(number: u8) -> bool {
            $($(let $bare = number == $number; if $bare { return true; })?)*
            false
        }
    };
}
event_table!(events);

/// An event and its attributes, measured and ready to be written.
pub(crate) struct Measured<'a> {
    event: &'a Event<'a>,
    event_len: usize,
    attributes: &'a [Attribute],
    attributes_len: usize,
}

impl<'a> Measured<'a> {
    #[inline(always)]
    pub fn new(event: &'a Event<'a>, attributes: &'a [Attribute]) -> Self {
        let attributes_len = if attributes.is_empty() { 0 } else { wire::encoded_len(&attributes) };
        Self { event, event_len: wire::encoded_len(event), attributes, attributes_len }
    }

    #[inline(always)]
    pub fn size(&self) -> usize {
        let list =
            if self.attributes.is_empty() { 0 } else { wire::framed_len(self.attributes_len) };
        let bare = is_bare(self.event.number());
        list + if bare { 1 + self.event_len } else { wire::framed_len(self.event_len) }
    }

    #[inline(always)]
    pub fn put(&self, out: &mut impl Output) {
        if !self.attributes.is_empty() {
            wire::put_framed(out, wire::ATTRIBUTE_LIST, self.attributes_len, &self.attributes);
        }
        let number = self.event.number();
        if is_bare(number) {
            number.encode(out);
            self.event.encode(out);
        } else {
            wire::put_framed(out, number, self.event_len, self.event);
        }
    }
}

impl Event<'_> {
    /// The bytes that this event takes in a file, with its attributes and a time of its own.
    pub fn encoded_len(&self, attributes: &[Attribute]) -> usize {
        wire::TIMESTAMP_LEN + Measured::new(self, attributes).size()
    }
}

/// Passes over the rest of an event or attribute list, of a known kind or not.
pub(crate) fn skip(number: u8, input: &mut Input) -> Result<(), Fault> {
    if is_bare(number) { input.compressed(8).map(drop) } else { input.framed().map(drop) }
}
