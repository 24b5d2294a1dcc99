//! The decoder of events, generated from the table.

use super::{Translate, Translation};
use crate::records::values::{Element, decode_list};
use crate::records::{event_table, events};
use crate::wire::{Decode, Fault, Input};
use crate::*;

/// Holds the list of the latest event, so that reading allocates nothing.
#[derive(Default)]
pub(super) struct Lists {
    values: Vec<MetricValue>,
    strings: Vec<StringRef>,
}

/// `lists` is taken by the one field of an event that needs it.
trait Field<'a>: Sized {
    fn read(
        input: &mut Input,
        translation: &mut Translation,
        lists: &mut Option<&'a mut Lists>,
    ) -> Result<Self, Fault>;
}

impl<'a, T: Decode + Translate> Field<'a> for T {
    #[inline(always)]
    fn read(
        input: &mut Input,
        translation: &mut Translation,
        _: &mut Option<&'a mut Lists>,
    ) -> Result<Self, Fault> {
        let mut field: T = input.get()?;
        field.translate(translation);
        Ok(field)
    }
}

macro_rules! list_fields {
    ($($list:ident: $element:ty),*) => {$(
        impl<'a> Field<'a> for &'a [$element] {
            fn read(
                input: &mut Input,
                translation: &mut Translation,
                lists: &mut Option<&'a mut Lists>,
            ) -> Result<Self, Fault> {
                let list = &mut lists.take().expect("no event has two lists").$list;
                read_list(input, translation, list)?;
                Ok(list)
            }
        }
    )*};
}
list_fields!(values: MetricValue, strings: StringRef);

pub(super) fn read_list<T: Element + Decode + Translate>(
    input: &mut Input,
    translation: &mut Translation,
    list: &mut Vec<T>,
) -> Result<(), Fault> {
    decode_list(input, list)?;
    list.iter_mut().for_each(|element| element.translate(translation));
    Ok(())
}

/// Decodes the event at the start of `input`, which is of a known kind.
#[inline(always)]
pub(super) fn event<'a>(
    input: &mut Input,
    translation: &mut Translation,
    lists: &'a mut Lists,
) -> Result<Event<'a>, Fault> {
    const ENTER: u8 = Event::Enter { region: RegionRef::UNDEFINED }.number();
    const LEAVE: u8 = Event::Leave { region: RegionRef::UNDEFINED }.number();
    let number = input.byte()?;
    // These two are most of a trace, and the only ones worth inlining into the caller's loop.
    if let ENTER | LEAVE = number {
        let region = Field::read(input, translation, &mut None)?;
        return Ok(if number == ENTER { Event::Enter { region } } else { Event::Leave { region } });
    }
    let content = *input;
    events::skip(number, input)?;
    // Without a place of its own for this result, enters and leaves go through memory as well, and
    // copying them from there stalls the processor.
    Ok(std::hint::black_box(any_event(number, content, translation, lists)?))
}

macro_rules! decoder {
    ($(
        $(#[$doc:meta])* $number:literal $([$bare:ident])? $name:ident $printed:literal
        { $($field:ident: $type:ty $(as $how:ident $arguments:tt)?),* } $line:literal;
    )*) => {
        /// Ignores fields that later versions added.
        #[inline(never)]
        fn any_event<'a>(
            number: u8,
            mut input: Input,
            translation: &mut Translation,
            lists: &'a mut Lists,
        ) -> Result<Event<'a>, Fault> {
            if !events::is_bare(number) {
                input = input.framed()?;
            }
            let lists = &mut Some(lists);
            match number {
                $($number => Ok(Event::$name {
                    $($field: Field::read(&mut input, translation, lists)?),*
                }),)*
                _ => Err(Fault::Invalid),
            }
        }
    };
}
event_table!(decoder);
