//! Whole lines, generated from the tables.

use std::fmt::{self, Display};

use super::{Names, display, joined};
use crate::records::{definition_table, event_table};
use crate::*;

/// The widths of the first column.
pub(super) const EVENT_WIDTH: usize = 32;
pub(super) const DEFINITION_WIDTH: usize = 27;
/// Where an event's fields start.
const INDENT: usize = EVENT_WIDTH + 39;

macro_rules! shown {
    ($names:ident, $field:ident) => { $names.of($field) };
    ($names:ident, $field:ident $how:ident($($argument:expr),*)) => {
        $names.$how($field $(, $argument)*)
    };
}

macro_rules! event_lines {
    ($(
        $(#[$doc:meta])* $number:literal $([$bare:ident])? $name:ident $printed:literal
        { $($field:ident: $type:ty $(as $how:ident $arguments:tt)?),* } $line:literal;
    )*) => {
        fn write_event(names: Names, event: &Event, out: &mut fmt::Formatter) -> fmt::Result {
            match event {$(
                Event::$name { $($field),* } => {
                    let ($($field,)*) = ($(shown!(names, $field $($how $arguments)?),)*);
                    write!(out, $line)
                }
            )*}
        }
    };
}
event_table!(event_lines);

macro_rules! definition_lines {
    ($(
        $(#[$doc:meta])* $number:literal $name:ident $plural:ident $printed:literal {$(
            $field:ident: $type:ty $(as $how:ident $arguments:tt)? $([$obsolete:expr])?
            $(= $default:expr)?
        ),*} $line:literal;
    )*) => {
        fn definition_text(names: Names, definition: &Definition) -> String {
            match definition {$(
                Definition::$name(definitions::$name { $($field),* }) => {
                    let ($($field,)*) = ($(shown!(names, $field $($how $arguments)?),)*);
                    format!($line)
                }
            )*}
        }
    };
}
definition_table!(definition_lines);

fn definition_line(name: &str, id: impl Display, fields: impl Display) -> String {
    format!("{name:DEFINITION_WIDTH$} {id:>12}  {fields}")
}

impl Names<'_> {
    /// An event's line, and a second one if it has attributes.
    pub fn event(self, record: Record) -> impl Display {
        let Record { location, time, event, attributes } = record;
        let names = Self { location, ..self };
        display(move |out| {
            let time = names.of(Timestamp(time));
            write!(out, "{:EVENT_WIDTH$} {:15} {time:>20}  ", event.name(), location.0)?;
            write_event(names, &event, out)?;
            if !attributes.is_empty() {
                let shown = attributes.iter().map(|it| names.labelled(names.of(it.id), it.value));
                write!(out, "\n{:INDENT$}ADDITIONAL ATTRIBUTES: {}", "", joined(", ", shown))?;
            }
            Ok(())
        })
    }

    /// The stack of a calling-context event, one line a frame, marked by what has changed.
    pub(super) fn stack(self, event: Event) -> Vec<String> {
        let (innermost, distance) = match event {
            Event::CallingContextEnter { context, unwind_distance }
            | Event::CallingContextSample { context, unwind_distance, .. } => {
                (context, unwind_distance)
            }
            Event::CallingContextLeave { context } => (context, 1),
            _ => return Vec::new(),
        };
        let frames = std::iter::successors(Some(innermost), |&frame| {
            Some(self.definitions.get(frame)?.parent)
        });
        // The limit ends a cycle of parents.
        let frames = frames.take(self.definitions.calling_contexts.len() + 1);
        let frames = frames.take_while(|&frame| frame != CallingContextRef::UNDEFINED);
        let line = |(depth, frame)| {
            let mark = match distance.saturating_sub(depth) {
                _ if distance == u32::MAX => '?',
                0 => ' ',
                1 => '*',
                _ => '+',
            };
            format!("{:INDENT$}{mark}{}", "", self.of(frame))
        };
        (0..).zip(frames).map(line).collect()
    }

    pub fn definition(self, definition: &Definition) -> String {
        let text = definition_text(self, definition);
        let (id, fields) = text.split_once('\t').expect("each row of the table has a tab");
        definition_line(definition.name(), id, fields)
    }

    pub(super) fn mapping(self, location: LocationRef, kind: MappingType, map: &IdMap) -> String {
        let global = |id| self.unless(id, u64::MAX);
        let table = match map {
            IdMap::Dense(globals) => format!("[{}]", joined(",", globals.iter().map(global))),
            IdMap::Sparse(pairs) => {
                let pairs = pairs.iter().map(|(local, id)| format!("{local}=>{}", global(id)));
                format!("{{{}}}", joined(",", pairs))
            }
        };
        definition_line("MAPPING_TABLE", location.0, format_args!("Type: {kind}, {table}"))
    }

    pub(super) fn clock_offset(self, location: LocationRef, offset: &ClockOffset) -> String {
        let ClockOffset { time, offset, standard_deviation } = offset;
        let deviation = self.of(standard_deviation);
        let fields = format!("Time: {time}, Offset: {offset:+}, StdDev: {deviation}");
        definition_line("CLOCK_OFFSET", location.0, fields)
    }
}
